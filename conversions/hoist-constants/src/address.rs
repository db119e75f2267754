//! Reading an access's address as a variable root and a constant number of bytes.

use gpu_opt_amdgcn::{Access, memref_space};
use gpu_opt_ir::layout::Abi;
use gpu_opt_ir::{Def, Ir, gep};
use gpu_opt_mlir::{Op, OpName, Type, TypeKind, Value};
use gpu_opt_semantics::{Flags, Opcode, Term, sign_extend};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// How many ops of a chain are read for one access.
const MAX_DEPTH: usize = 8;

/// Each access, with the position of its pointer or memref. A memref's indices follow it.
const ACCESSES: [(&str, usize); 9] = [
    ("llvm.load", 0),
    ("llvm.store", 1),
    ("llvm.atomicrmw", 0),
    ("llvm.cmpxchg", 0),
    ("memref.load", 0),
    ("memref.store", 1),
    ("memref.atomic_rmw", 1),
    ("vector.load", 0),
    ("vector.store", 1),
];

/// A variable number of elements of `bytes` each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scaled {
    pub index: Value,
    pub bytes: i64,
}

/// `start` plus each of `terms`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Root {
    /// A pointer, which has at most one term, or a memref, which has one for each dimension. An
    /// outer dimension whose stride is dynamic counts as having none.
    pub start: Value,
    pub terms: SmallVec<[Scaled; 1]>,
}

pub struct Address {
    pub root: Root,
    pub offset: i64,
    pub access: Access,
    /// The operand that holds the pointer, or the innermost index.
    pub operand: usize,
}

/// One step from `base` to a pointer.
#[derive(Clone, Copy)]
struct Hop {
    base: Value,
    constant: i64,
    term: Option<Scaled>,
}

struct MemRef {
    access: Access,
    strides: Vec<i64>,
}

pub struct Reader<'a> {
    pub ir: &'a Ir<'a>,
    accesses: SmallVec<[(OpName, usize); 9]>,
    step_name: Option<OpName>,
    memrefs: FxHashMap<Type, Option<Rc<MemRef>>>,
    /// The pointers that were last read at each depth, as neighbouring accesses share most of them.
    latest: [Option<(Value, Option<Hop>)>; MAX_DEPTH],
}

fn access_in(space: u32) -> Option<Access> {
    match space {
        0 => Some(Access::Flat),
        1 | 4 => Some(Access::Global),
        3 => Some(Access::Lds),
        5 => Some(Access::Scratch),
        _ => None,
    }
}

fn signed(constant: Term) -> Option<i64> {
    Some(sign_extend(constant.bits()?, constant.ty.width()) as i64)
}

impl<'a> Reader<'a> {
    pub fn new(ir: &'a Ir<'a>) -> Self {
        let name = |name| ir.context().op_name(name);
        Self {
            ir,
            accesses: ACCESSES.iter().filter_map(|&(op, at)| Some((name(op)?, at))).collect(),
            step_name: name(gep::NAME),
            memrefs: FxHashMap::default(),
            latest: [None; MAX_DEPTH],
        }
    }

    /// `None` if `op` is no access, or one that this does not understand. The function must not change
    /// between calls.
    #[inline]
    pub fn address(&mut self, op: Op, name: OpName) -> Option<Address> {
        let &(_, position) = self.accesses.iter().find(|(access, _)| *access == name)?;
        let start = op.operand(position);
        match start.ty().kind() {
            TypeKind::Pointer(space) => self.pointer_address(start, space, position),
            _ => self.memref_address(op, position),
        }
    }

    fn pointer_address(&mut self, mut start: Value, space: u32, operand: usize) -> Option<Address> {
        let (access, bits) = (access_in(space)?, Abi::Amdgcn.pointer_bits(space));
        let (mut offset, mut terms) = (0_i64, SmallVec::new());
        for depth in 0..MAX_DEPTH {
            let hop = match self.latest[depth] {
                Some((pointer, hop)) if pointer == start => hop,
                _ => self.hop(start, bits),
            };
            self.latest[depth] = Some((start, hop));
            let Some(Hop { base, constant, term }) = hop else { break };
            (start, offset) = (base, offset.wrapping_add(constant));
            if let Some(term) = term {
                terms.push(term);
                break;
            }
        }
        let offset = sign_extend(offset as u128, bits) as i64;
        Some(Address { root: Root { start, terms }, offset, access, operand })
    }

    /// `None` if `pointer` is better taken as a root.
    fn hop(&self, pointer: Value, bits: u32) -> Option<Hop> {
        let (op, step) = self.step(pointer)?;
        let (mut sum, mut term) = (step.constant, None);
        for (&bytes, position) in step.scales.iter().zip(1..) {
            let (variable, constant) = self.split(op.operand(position), bits);
            sum = sum.wrapping_add(constant.wrapping_mul(bytes));
            if variable.is_some_and(|index| term.replace(Scaled { index, bytes }).is_some()) {
                return None;
            }
        }
        (term.is_none() || sum != 0).then(|| Hop { base: op.operand(0), constant: sum, term })
    }

    fn memref_address(&mut self, op: Op, position: usize) -> Option<Address> {
        let start = op.operand(position);
        let memref = self.memref(start.ty())?;
        let operand = op.operands().len() - 1;
        let bytes = *memref.strides.last()?;
        let (innermost, constant) = self.split(op.operand(operand), 32);
        let offset = i64::from(i32::try_from(constant).ok()?).checked_mul(bytes)?;
        let indices = op.operands().take(operand).skip(position + 1).chain([innermost?]);
        let terms = indices.zip(&memref.strides).map(|(index, &bytes)| Scaled { index, bytes });
        let root = Root { start, terms: terms.collect() };
        Some(Address { root, offset, access: memref.access, operand })
    }

    /// `index` as a variable plus a constant, which is exact in its low `bits` once sign-extended.
    fn split(&self, mut index: Value, bits: u32) -> (Option<Value>, i64) {
        let mut sum = 0_i64;
        for _ in 0..MAX_DEPTH {
            let inst = match self.ir.def(index) {
                Def::Constant(term) if term.ty.width() <= 64 => {
                    return (None, sum.wrapping_add(signed(term).unwrap_or_default()));
                }
                Def::Inst(inst) => inst,
                _ => break,
            };
            let is_exact = inst.ty.scalar.width() >= bits || inst.flags.contains(Flags::NSW);
            let addend = match (inst.opcode, inst.operands()) {
                (Opcode::Add, &[a, b]) if is_exact => self.addend(a, b),
                (Opcode::Or, &[a, b]) if inst.flags.contains(Flags::DISJOINT) => self.addend(a, b),
                (Opcode::Sub, &[a, b]) if is_exact => self.signed(b).map(|c| (a, c.wrapping_neg())),
                _ => None,
            };
            let Some((rest, constant)) = addend else { break };
            (index, sum) = (rest, sum.wrapping_add(constant));
        }
        (Some(index), sum)
    }

    fn addend(&self, a: Value, b: Value) -> Option<(Value, i64)> {
        self.signed(b).map(|constant| (a, constant)).or_else(|| Some((b, self.signed(a)?)))
    }

    pub fn signed(&self, value: Value) -> Option<i64> {
        let Def::Constant(term) = self.ir.def(value) else { return None };
        signed(term)
    }

    #[inline]
    pub fn step(&self, pointer: Value) -> Option<(Op, gep::Offset)> {
        let op = pointer.defining_op().filter(|op| Some(op.name()) == self.step_name)?;
        Some((op, gep::Offset::of(self.ir, op, Abi::Amdgcn)?))
    }

    /// How memory is accessed through a pointer or memref of type `ty`.
    pub fn access_through(&mut self, ty: Type) -> Option<Access> {
        match ty.kind() {
            TypeKind::Pointer(space) => access_in(space),
            TypeKind::MemRef => self.memref(ty).map(|memref| memref.access),
            _ => None,
        }
    }

    fn memref(&mut self, ty: Type) -> Option<Rc<MemRef>> {
        self.memrefs.entry(ty).or_insert_with(|| MemRef::of(ty)).clone()
    }
}

impl MemRef {
    /// Knows only the default layout. The strides merely guide the costs.
    fn of(ty: Type) -> Option<Rc<MemRef>> {
        ty.strided_layout().filter(|layout| layout.is_identity)?;
        let access = access_in(memref_space(ty)?)?;
        let mut stride = i64::try_from(Abi::Amdgcn.layout(ty.element())?.size).ok()?;
        let mut strides = ty.shape().filter(|_| stride > 0)?;
        for size in strides.iter_mut().rev() {
            (*size, stride) = (stride, stride.wrapping_mul((*size).max(0)));
        }
        Some(Rc::new(MemRef { access, strides }))
    }
}
