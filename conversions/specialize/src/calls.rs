//! Copying small helper functions into a kernel, so that their arithmetic can be bounded.

use crate::rewrite::is_affine_structure;
use gpu_opt_ir::is_control_flow;
use gpu_opt_mlir::{Op, Walk};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

const CALL: &str = "func.call";

/// The most ops that one kernel takes in. This also ends a recursion.
const BUDGET: usize = 1000;

/// The functions that may be copied, by module and name, with the number of their ops.
type Plain = FxHashMap<(Op, &'static str), (Op, usize)>;

pub struct Helpers {
    functions: Vec<Op>,
    /// Found at the first call, as most programs have none.
    plain: OnceLock<Plain>,
}

impl Helpers {
    /// None of `functions` may change while this is in use.
    pub fn among(functions: Vec<Op>) -> Self {
        Self { functions, plain: OnceLock::new() }
    }

    fn plain(&self) -> &Plain {
        let entry = |&f: &Op| Some(((f.parent()?, f.symbol()?), (f, size_if_plain(f)?)));
        let candidates = || self.functions.iter().filter(|function| function.is("func.func"));
        self.plain.get_or_init(|| candidates().filter_map(entry).collect())
    }

    /// A detached copy of `kernel` with its calls replaced. `None` if there is none to replace.
    pub fn inlined(&self, kernel: Op) -> Option<Op> {
        let module = kernel.parent().filter(|_| kernel.context().op_name(CALL).is_some())?;
        let callee = |call: Op| {
            let [name] = call.attribute("callee")?.as_symbol_path()?[..] else { return None };
            self.plain()
                .get(&(module, name))
                .copied()
                .filter(|_| call.attribute("no_inline").is_none())
        };
        calls_in(kernel).into_iter().find_map(callee)?;
        let copy = kernel.deep_copy();
        let (mut pending, mut budget) = (calls_in(copy), BUDGET);
        while let Some(call) = pending.pop() {
            if let Some((helper, size)) = callee(call).filter(|&(_, size)| size <= budget) {
                budget -= size;
                let helper = helper.deep_copy();
                pending.extend(calls_in(helper));
                splice(helper, call);
            }
        }
        Some(copy)
    }
}

/// `None` unless the body of `function` means the same in any block.
fn size_if_plain(function: Op) -> Option<usize> {
    let (mut size, mut is_plain) = (0, function.region(0).blocks().count() == 1);
    is_plain &=
        function.attribute("no_inline").is_none() && function.body()?.last()?.is("func.return");
    function.walk(|op| {
        size += 1;
        is_plain &=
            size <= BUDGET && !is_affine_structure(op) && !op.name().as_str().ends_with(".alloca");
        if is_plain { Walk::Enter } else { Walk::Skip }
    });
    is_plain.then_some(size)
}

fn calls_in(function: Op) -> Vec<Op> {
    let mut calls = Vec::new();
    function.walk(|op| {
        calls.extend(op.is(CALL).then_some(op));
        if op == function || is_control_flow(op) { Walk::Enter } else { Walk::Skip }
    });
    calls
}

/// Puts the ops of the detached `helper` in the place of `call`, and destroys both.
fn splice(helper: Op, call: Op) {
    let body = helper.body().expect("the helper has a body");
    let (block, exit) = call.block().zip(body.last()).expect("the call is placed and returns");
    body.arguments().zip(call.operands()).for_each(|(old, new)| old.replace_all_uses_with(new));
    call.results().zip(exit.operands()).for_each(|(old, new)| old.replace_all_uses_with(new));
    for op in body.ops().filter(|&op| op != exit).collect::<Vec<_>>() {
        op.detach();
        block.insert(Some(call), op);
    }
    call.destroy();
    helper.destroy();
}
