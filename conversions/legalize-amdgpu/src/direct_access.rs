//! Making the accesses through a flat pointer use the segment pointer that it was cast from.

use gpu_opt_amdgcn::{space, space_of};
use gpu_opt_ir::{Ir, address_operands};
use gpu_opt_mlir::{Op, Value};

/// What became of the uses of a flat pointer.
pub struct Redirection {
    /// Whether a use is left that LLVM can follow, such as a call, a select or a branch.
    pub may_reach_more_accesses: bool,
    /// Flat address computations and their copies in the segment, bases first.
    steps: Vec<Op>,
}

impl Redirection {
    /// Redirects each access to `flat`, or to an offset from it, to the same place from `direct`.
    pub fn apply(ir: &Ir, flat: Value, direct: Value) -> Self {
        let mut done = Self { may_reach_more_accesses: false, steps: Vec::new() };
        let mut pending = vec![(flat, direct)];
        while let Some((flat, direct)) = pending.pop() {
            let uses: Vec<_> = flat.uses().map(|used| (used.user(), used.position())).collect();
            for (user, position) in uses {
                // The choice of instruction is part of what a volatile access promises.
                if address_operands(user).contains(&position) && !is_volatile(user) {
                    ir.set_operand(user, position, direct);
                } else if user.is("llvm.getelementptr") && user.result(0).ty() == flat.ty() {
                    let copy = user.deep_copy();
                    copy.set_operand(0, direct);
                    copy.result(0).set_type(direct.ty());
                    done.steps.extend([user, ir.before(user).insert(copy)]);
                    pending.push((user.result(0), copy.result(0)));
                } else {
                    done.may_reach_more_accesses |= !loses_track(user);
                }
            }
        }
        done
    }

    /// Erases the address computations that nothing needs, down to the replacement of the cast.
    pub fn sweep(self, ir: &Ir, replacement: Value) {
        if ir.is_pattern() {
            return;
        }
        for op in self.steps.into_iter().rev().chain(replacement.defining_op()) {
            if !ir.is_erased(op) && ir.is_dead(op) {
                ir.erase(op);
            }
        }
    }
}

fn is_volatile(access: Op) -> bool {
    let flag = access.attribute("isVolatile").and_then(|flag| flag.as_integer());
    access.attribute("volatile_").is_some() || flag == Some(1)
}

/// Whether LLVM can no longer tell where a pointer came from, once `user` has taken it.
fn loses_track(user: Op) -> bool {
    let is_shared_memory =
        |address: Value| matches!(space_of(address.ty()), Some(space::GLOBAL | space::LOCAL));
    user.is("llvm.ptrtoint") || user.is("llvm.store") && is_shared_memory(user.operand(1))
}
