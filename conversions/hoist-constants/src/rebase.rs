//! Rewriting `root + C` as `(root + base) + (C - base)`, whose last step is free.
//!
//! Both forms wrap alike. The first step never has flags: it may run where no access does.

use crate::address::{Root, Scaled};
use crate::barrier::hidden;
use crate::dominance::{Site, Tree};
use crate::groups::{Use, costliest};
use gpu_opt_amdgcn::{Access, Chip, Chips};
use gpu_opt_ir::gep::{self, Step};
use gpu_opt_ir::{Builder, Ir, Mixed};
use gpu_opt_mlir::{Op, TypeKind, Value};
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar, Term};

/// The parts of an [`Address`](crate::address::Address) that vary within a group.
#[derive(Clone, Copy)]
pub struct Detail {
    pub access: Access,
    pub operand: usize,
}

pub type Group = [Use<Detail>];

pub struct Rebaser<'a> {
    ir: &'a Ir<'a>,
    chips: Chips,
    tree: &'a Tree,
    replaced: Vec<Op>,
}

impl<'a> Rebaser<'a> {
    pub fn new(ir: &'a Ir<'a>, chips: Chips, tree: &'a Tree) -> Self {
        Self { ir, chips, tree, replaced: Vec::new() }
    }

    /// Does nothing if the offsets would not be free after all.
    pub fn rewrite(&mut self, root: &Root, access: Access, group: &Group) {
        let tree = self.tree;
        let is_memref = root.start.ty().kind() == TypeKind::MemRef;
        let base = match access {
            Access::Global => costliest(group, <[_]>::len),
            _ => group[0].constant,
        };
        let at_base = group.iter().find(|u| u.constant == base).expect("the base is a member").site;
        let inbounds = |candidate: &Use<Detail>| {
            stays_in_bounds(self.ir, candidate, root, base, at_base, tree)
        };
        // Hardware picks the memory, or checks the bounds, before it adds the offset field.
        let needs_inbounds = matches!(access, Access::Flat | Access::Scratch) && !is_memref;
        if needs_inbounds && !group.iter().all(|u| u.constant == base || inbounds(u)) {
            return;
        }

        let anchor = tree.anchor(group.iter().map(|candidate| candidate.site));
        let shared = self.ir.before(at_base.op).before(anchor).with_lanes(None);
        let start = match is_memref {
            true => base_index(&shared, root, base),
            false => self.base_pointer(&shared, root, base),
        };
        let byte = shared.ty(Scalar::Int(8));
        for candidate in group {
            let (op, operand) = (candidate.site.op, candidate.detail.operand);
            let own = Builder { location: op.location(), ..shared.before(op) };
            let offset = candidate.constant - base;
            let address = match root.terms.last() {
                _ if offset == 0 => start,
                Some(term) if is_memref => {
                    add(&own, start, Term::known(Scalar::Index, (offset / term.bytes) as u128))
                }
                _ => Step {
                    base: start,
                    index: Mixed::Constant(offset),
                    element: byte,
                    in_bounds: needs_inbounds,
                }
                .build(&own),
            };
            self.ir.record("rebase_offset", op);
            self.replaced.extend(op.operand(operand).defining_op());
            self.ir.set_operand(op, operand, address);
        }
    }

    /// Not done sooner, since an old address may be the root of another group.
    pub fn erase_old_addresses(self) {
        for op in self.replaced {
            if !self.ir.is_erased(op) && self.ir.is_dead(op) {
                self.ir.erase(op);
            }
        }
    }

    fn base_pointer(&self, builder: &Builder, root: &Root, base: i64) -> Value {
        let advance = |pointer: Value, &Scaled { index, bytes }: &Scaled| {
            let element = match bytes {
                1 => builder.ty(Scalar::Int(8)),
                _ => self.ir.parse_type(&format!("!llvm.array<{} x i8>", bytes as u64)),
            };
            Step::new(pointer, Mixed::Varying(index), element).build(builder)
        };
        let pointer = root.terms.iter().fold(root.start, advance);
        // Adding a 64-bit base takes two moves and an add. A multiply-add extends a 32-bit factor
        // by itself, if the other is an inline constant that LLVM will not turn into a shift.
        let multiplies = !matches!(pointer.ty().kind(), TypeKind::Pointer(3 | 5))
            && self.chips.all(Chip::has_full_rate_multiply);
        let is_factor = |&n: &i64| multiplies && base % n == 0 && n.count_ones() > 1;
        let bytes = (1..=64).rev().find(is_factor).unwrap_or(1);
        let bits = if i32::try_from(base / bytes).is_ok() { 32 } else { 64 };
        advance(pointer, &Scaled { index: hidden(builder, bits, base / bytes), bytes })
    }
}

/// Whether `root + base` lies in the object that `candidate` accesses, whenever that happens.
fn stays_in_bounds(
    ir: &Ir,
    candidate: &Use<Detail>,
    root: &Root,
    base: i64,
    base_access: Site,
    tree: &Tree,
) -> bool {
    let pointer = candidate.site.op.operand(candidate.detail.operand);
    let lies_between = root.terms.is_empty() && (0..=candidate.constant).contains(&base);
    tree.dominates(base_access, candidate.site)
        || lies_between && is_inbounds(ir, pointer, root.start)
}

/// Whether each step on the way from `start` to `pointer` is `inbounds`.
fn is_inbounds(ir: &Ir, pointer: Value, start: Value) -> bool {
    let before =
        |value: &Value| Some(value.defining_op()?.operand(0)).filter(|&next| next != start);
    std::iter::successors(Some(pointer), before)
        .all(|value| value.defining_op().is_some_and(|op| gep::is_in_bounds(ir, op)))
}

fn base_index(builder: &Builder, root: &Root, base: i64) -> Value {
    let innermost = root.terms.last().expect("the memref has a dimension");
    let elements = builder.symbol(Scalar::Int(32), hidden(builder, 32, base / innermost.bytes));
    let elements = builder.apply(Opcode::IndexCast, Flags::empty(), Scalar::Index, &[elements]);
    add(builder, innermost.index, elements)
}

fn add(builder: &Builder, index: Value, elements: Term) -> Value {
    let operands = [builder.symbol(Scalar::Index, index), elements];
    builder.emit(Opcode::Add, Flags::empty(), Scalar::Index, &operands)
}
