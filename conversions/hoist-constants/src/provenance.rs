//! Looking behind a root as far as LLVM will. This guides the costs, and no rewrite rests on it.

use crate::address::{Reader, Root};
use gpu_opt_amdgcn::Access;
use gpu_opt_mlir::{Block, Trait, TypeKind, Value, Walk};
use gpu_opt_semantics::Opcode;
use rustc_hash::FxHashSet;

/// How many values are read for one root.
const MAX_VALUES: usize = 64;

/// The ops that give the address of a variable.
const VARIABLES: [&str; 6] = [
    "gpu.dynamic_shared_memory",
    "llvm.alloca",
    "llvm.mlir.addressof",
    "memref.alloc",
    "memref.alloca",
    "memref.get_global",
];

#[derive(Default)]
pub struct Provenance {
    /// The sum of the constants inside the root, which LLVM may add to the offset.
    pub offset: i64,
    /// What the pointer was before a cast to the flat address space.
    pub cast_from: Option<Access>,
    /// Whether it depends on a value that a loop or a branch hands on, or is too deep to tell.
    pub is_carried: bool,
    /// The variable that it points into.
    pub variable: Option<Value>,
}

impl Reader<'_> {
    pub fn provenance(&mut self, root: &Root) -> Provenance {
        let mut found = Provenance::default();
        let mut pending = vec![(root.start, 1_i64)];
        pending.extend(root.terms.iter().map(|term| (term.index, term.bytes)));
        for _ in 0..MAX_VALUES {
            let Some((value, scale)) = pending.pop() else { break };
            let constant = self.expand(value, &mut found, |part, factor| {
                pending.push((part, scale.wrapping_mul(factor)));
            });
            found.offset = found.offset.wrapping_add(constant.wrapping_mul(scale));
        }
        found.is_carried |= !pending.is_empty();
        found
    }

    /// Reads `value` as a constant plus multiples of its `part`s, whether or not that can wrap.
    fn expand(
        &mut self,
        value: Value,
        found: &mut Provenance,
        mut part: impl FnMut(Value, i64),
    ) -> i64 {
        let Some(op) = value.defining_op() else {
            let block = value.block().expect("an argument has a block");
            let in_loop = block.parent().is_some_and(|op| op.has(Trait::Loop));
            found.is_carried |= !block.is_entry() || in_loop;
            if value.ty().kind() == TypeKind::MemRef {
                found.variable = Some(value);
            }
            return 0;
        };
        if let Some((_, step)) = self.step(value) {
            part(op.operand(0), 1);
            op.operands().skip(1).zip(&step.scales).for_each(|(index, &bytes)| part(index, bytes));
            return step.constant;
        }
        let Some(inst) = self.ir.inst(value) else {
            match op.name().as_str() {
                "llvm.addrspacecast" | "memref.memory_space_cast" => {
                    found.cast_from = self.access_through(op.operand(0).ty());
                    part(op.operand(0), 1);
                }
                "memref.view" => op.operands().take(2).for_each(|operand| part(operand, 1)),
                name if VARIABLES.contains(&name) => found.variable = Some(value),
                // Their own constants are not read, but a loop counter among the operands is.
                "affine.apply" | "affine.linearize_index" => op.operands().for_each(|v| part(v, 0)),
                _ => {}
            }
            return self.signed(value).unwrap_or_default();
        };
        use Opcode::*;
        let factor = |value| self.signed(value).unwrap_or_default();
        match (inst.opcode, inst.operands()) {
            (Add | Or, &[a, b]) => [(a, 1), (b, 1)].into_iter().for_each(|(v, f)| part(v, f)),
            (Sub, &[a, b]) => [(a, 1), (b, -1)].into_iter().for_each(|(v, f)| part(v, f)),
            (Mul, &[a, b]) if self.signed(b).is_some() => part(a, factor(b)),
            (Mul, &[a, b]) => [(a, 0), (b, factor(a))].into_iter().for_each(|(v, f)| part(v, f)),
            (Shl, &[a, b]) => part(a, 1_i64.wrapping_shl(factor(b) as u32)),
            (ZExt | SExt | Trunc | IndexCast | IndexCastU, &[a]) => part(a, 1),
            _ => {}
        }
        0
    }

    /// How many variables in LDS the function names.
    pub fn lds_variables(&mut self) -> usize {
        let mut variables = FxHashSet::default();
        self.ir.function().op.walk(|op| {
            let has_attributions = op.is("gpu.func") || op.is("gpu.launch");
            let attributions = op.body().filter(|_| has_attributions).map(Block::arguments);
            let results = VARIABLES.contains(&op.name().as_str()).then(|| op.results());
            for value in attributions.into_iter().flatten().chain(results.into_iter().flatten()) {
                if self.access_through(value.ty()) == Some(Access::Lds) {
                    let symbol = op.attribute("global_name").or(op.attribute("name"));
                    variables.insert(symbol.ok_or(value));
                }
            }
            Walk::Enter
        });
        variables.len()
    }
}
