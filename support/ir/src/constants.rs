//! One op per constant, at the top of the function or `gpu.launch` that uses it.

use crate::{Def, Flavor, Ir, memo::empty, tables::NameKind};
use gpu_opt_mlir::{Block, Location, NewOp, Op, Type, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

#[derive(Default)]
pub(crate) struct Constants(RefCell<Pool>);

#[derive(Default)]
struct Pool {
    values: FxHashMap<(Block, Type, u128, Flavor), Value>,
    /// The last of the constants that open each block.
    last: FxHashMap<Block, Option<Op>>,
    /// These stay until the end, used or not, as the maps above name them.
    members: FxHashMap<Op, Value>,
}

impl Constants {
    pub fn holds(&self, op: Op) -> bool {
        self.0.borrow().members.contains_key(&op)
    }

    /// Forgets the constants at the top of `block`, which is going away.
    pub fn forget(&self, block: Block) {
        let pool = &mut *self.0.borrow_mut();
        if pool.last.remove(&block).is_some() {
            pool.values.retain(|key, _| key.0 != block);
            pool.members.retain(|op, _| op.block() != Some(block));
        }
    }

    /// Ends the work on a function.
    pub fn destroy_unused(&self) {
        let Pool { values, last, members } = &mut *self.0.borrow_mut();
        members.iter().filter(|(_, value)| value.is_unused()).for_each(|(op, _)| op.destroy());
        empty(values);
        empty(last);
        empty(members);
    }
}

/// The entry block of the innermost op around `block` that constants must not leave.
fn home(mut block: Block) -> Block {
    while let Some(parent) = block.parent() {
        if crate::is_boundary(parent) {
            return block.region().and_then(|region| region.entry()).unwrap_or(block);
        }
        let Some(outer) = parent.block() else { break };
        block = outer;
    }
    block
}

impl Ir<'_> {
    pub(crate) fn new_constant(&self, at: Location, ty: Type, bits: u128, flavor: Flavor) -> Op {
        NewOp::like(&self.tables.constant_stamp(at, ty, bits, flavor)).results(&[ty]).create(at)
    }

    /// A constant that dominates everything in `block` but the constants that open it.
    pub(crate) fn pooled_constant(
        &self,
        block: Block,
        at: Location,
        ty: Type,
        bits: u128,
        flavor: Flavor,
    ) -> Value {
        let pool = &mut *self.constants.0.borrow_mut();
        if let Some(&value) = pool.values.get(&(block, ty, bits, flavor)) {
            return value;
        }
        let home = if pool.last.contains_key(&block) { block } else { home(block) };
        let last = pool.last.entry(home).or_insert_with(|| {
            let mut last = None;
            for op in home.ops() {
                let NameKind::Constant(flavor) = self.tables.kind(op.name()) else { break };
                let value = op.result(0);
                if let Def::Constant(term) = self.decode(op) {
                    let key = (home, value.ty(), term.bits().unwrap_or_default(), flavor);
                    pool.values.entry(key).or_insert(value);
                }
                pool.members.insert(op, value);
                last = Some(op);
            }
            last
        });
        *pool.values.entry((home, ty, bits, flavor)).or_insert_with(|| {
            let op = self.new_constant(at, ty, bits, flavor);
            home.insert(last.map_or(home.first(), Op::next), op);
            *last = Some(op);
            pool.members.insert(op, op.result(0));
            op.result(0)
        })
    }
}
