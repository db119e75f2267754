//! What each integer is for. Only index arithmetic may put conditions on the launch: a check on a
//! random seed would fail every time.

use gpu_opt_ir::{Def, Inst, Ir, affine::map_divides};
use gpu_opt_mlir::{Block, Op, TypeKind, Value};
use gpu_opt_semantics::{Flags, Opcode, Scalar, sign_extend};
use rustc_hash::FxHashMap;

/// A larger constant factor marks a hash, not an index.
const MAX_FACTOR: u128 = 1 << 20;

/// The most demanding use that a value flows into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Data,
    Compared,
    /// An address, or the bound of a loop.
    Index,
    Divided,
}

pub struct Roles(FxHashMap<Value, Role>);

impl Roles {
    pub fn new(ir: &Ir, ops: &[Op]) -> Self {
        let mut pending = Vec::new();
        for &op in ops {
            if let Some((role, first)) = role_of_operands(ir, op) {
                let count = if op.is("scf.for") { 3 } else { usize::MAX };
                pending.extend(op.operands().skip(first).take(count).map(|x| (x, role)));
            }
        }
        let mut roles = FxHashMap::default();
        while let Some((value, role)) = pending.pop() {
            if is_index_like(ir, value) && roles.get(&value).is_none_or(|&known| known < role) {
                roles.insert(value, role);
                pending.extend(sources(ir, value).into_iter().map(|source| (source, role)));
            }
        }
        Self(roles)
    }

    /// Gives `new`, which takes the place of `old`, at least its role.
    pub fn pass_on(&mut self, old: Value, new: Value) {
        self.0.insert(new, self.of(old).max(self.of(new)));
    }

    pub fn of(&self, value: Value) -> Role {
        self.0.get(&value).copied().unwrap_or(Role::Data)
    }
}

/// Whether `value` is a scalar `i32`, `i64` or `index`.
pub fn is_index_like(ir: &Ir, value: Value) -> bool {
    ir.ty(value).is_some_and(|ty| {
        !ty.is_vector && matches!(ty.scalar, Scalar::I32 | Scalar::I64 | Scalar::Index)
    })
}

/// Whether `op` is or holds an integer division or remainder.
pub fn divides(ir: &Ir, op: Op) -> bool {
    match ir.spelled_opcode(op) {
        Some(opcode) => opcode.is_division() && matches!(ir.decode(op), Def::Inst(_)),
        _ if op.name().as_str().starts_with("affine.") => {
            let map = op.attribute("map").and_then(|map| map.as_affine_map());
            op.is("affine.delinearize_index") || map.is_some_and(map_divides)
        }
        _ => false,
    }
}

/// Whether `inst` is arithmetic that indices are made of.
pub fn is_index_arithmetic(ir: &Ir, inst: &Inst) -> bool {
    use Opcode::*;
    let constant = |position: usize| ir.constant(inst.operands()[position]);
    let is_huge = |bits| sign_extend(bits, inst.ty.scalar.width()).unsigned_abs() > MAX_FACTOR;
    match inst.opcode {
        Mul => !(0..2).filter_map(constant).any(is_huge),
        Shl => constant(1).is_some_and(|amount| amount <= MAX_FACTOR.ilog2().into()),
        LShr | AShr => constant(1).is_some_and(|amount| amount < 31),
        And => constant(1).is_some_and(|mask| mask < 1 << 30 && (mask + 1).is_power_of_two()),
        Or => inst.flags.contains(Flags::DISJOINT),
        Add | Sub | UMin | UMax | SMin | SMax | Select => true,
        ZExt | SExt | Trunc | IndexCast | IndexCastU => is_index_like(ir, inst.operands()[0]),
        opcode => opcode.is_division(),
    }
}

/// The role that `op` gives its operands, from the one at this position on.
fn role_of_operands(ir: &Ir, op: Op) -> Option<(Role, usize)> {
    match (ir.decode(op), op.name().as_str()) {
        (Def::Inst(Inst { opcode: Opcode::ICmp(_), .. }), _) => Some((Role::Compared, 0)),
        (Def::Inst(inst), _) => inst.opcode.is_division().then_some((Role::Divided, 0)),
        (_, "llvm.getelementptr" | "scf.for" | "affine.for") => Some((Role::Index, 0)),
        _ => {
            // What a store writes comes before its memref.
            let memref = op.operands().position(|x| x.ty().kind() == TypeKind::MemRef);
            match divides(ir, op) {
                true => Some((Role::Divided, memref.unwrap_or(0))),
                false => Some((Role::Index, memref?)),
            }
        }
    }
}

/// The values that `value` is computed from as an index.
fn sources(ir: &Ir, value: Value) -> Vec<Value> {
    if let Some(edges) = value.incoming() {
        return edges.into_iter().map(|(branch, at)| branch.operand(at)).collect();
    }
    let Some(op) = value.defining_op() else {
        let owner = value.block().and_then(|block| block.parent());
        if let Some(owner) = owner.filter(|op| op.is("scf.while")) {
            let exit = |region| owner.region(region).entry().and_then(Block::last);
            return match value.block() == owner.body() {
                true => [Some(owner), exit(1)]
                    .into_iter()
                    .flatten()
                    .map(|op| op.operand(value.position()))
                    .collect(),
                false => Vec::from_iter(exit(0).map(|op| op.operand(1 + value.position()))),
            };
        }
        let counter = owner.filter(|op| op.is("scf.for") && value.position() == 0);
        return counter.map_or(Vec::new(), |op| op.operands().take(3).collect());
    };
    match ir.decode(op) {
        Def::Inst(inst) if is_index_arithmetic(ir, &inst) => inst.operands().to_vec(),
        _ if op.is("scf.if") => {
            let yields = op.regions().filter_map(|region| region.entry()?.last());
            yields.map(|op| op.operand(value.position())).collect()
        }
        _ if op.name().dialect() == "affine" && op.regions().len() == 0 => op.operands().collect(),
        _ => Vec::new(),
    }
}
