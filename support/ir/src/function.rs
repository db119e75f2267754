//! Finding functions, their ops, and which code runs on the device.

use crate::Ir;
use gpu_opt_mlir::{
    Attribute, Block, Context, Location, Op, Region, Trait, Walk, pattern::finished_runs,
};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::iter::successors;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// A function-like op with a body.
#[derive(Clone, Copy)]
pub struct Function {
    pub op: Op,
    /// Whether all of it is device code. A host function may still hold a `gpu.launch`.
    pub on_device: bool,
}

impl Function {
    /// The function around `op`, judged without reading other functions, which other threads may be
    /// changing.
    pub fn around(op: Op) -> Option<Function> {
        let op = op.ancestors().find(|op| op.has(Trait::Function))?;
        let on_device = in_gpu_module(op) || is_kernel(op) || !is_near_host_code(op);
        Some(Function { op, on_device })
    }
}

/// The answer of a search with this many steps is worth keeping.
const LONG_SEARCH: usize = 256;

/// Whether `function` holds a launch or stands beside a `gpu.module`.
///
/// Patterns ask for every op, so the answer of a long search is kept until their driver's run ends.
fn is_near_host_code(function: Op) -> bool {
    type Key = (u64, Op, Location);
    thread_local!(static LATEST: Cell<Option<(Key, bool)>> = const { Cell::new(None) });

    let key = (finished_runs(), function, function.location());
    if let Some((_, answer)) = LATEST.get().filter(|&(latest, _)| latest == key) {
        return answer;
    }
    let mut search = Search::default();
    let answer = search.finds_module_around(function) || search.finds_launch_in(function);
    LATEST.set((search.steps >= LONG_SEARCH).then_some((key, answer)));
    answer
}

/// Whether `function` is an entry point that the host launches.
pub fn is_kernel(function: Op) -> bool {
    const AMDGPU_KERNEL: u32 = 91;
    ["gpu.kernel", "rocdl.kernel"].iter().any(|name| function.attribute(name).is_some())
        || has_convention(function, AMDGPU_KERNEL)
}

/// Whether `function` has the calling convention with this number in LLVM.
pub fn has_convention(function: Op, number: u32) -> bool {
    let is_wanted = |stated| stated == Attribute::calling_convention(function.context(), number);
    function.attribute("CConv").is_some_and(is_wanted)
}

/// The functions with a body in or at `root`, in source order.
///
/// Where there is a `gpu.module` or a `gpu.launch`, only what is inside those is device code; where
/// there is neither, everything is.
pub fn functions_in(root: Op) -> Vec<Function> {
    Listing::of(root, &Siblings::default()).functions
}

/// What one walk finds outside all function bodies. Threads wait for it, so it spares them a second.
#[derive(Default)]
pub struct Listing {
    /// As [`functions_in`] gives them.
    pub functions: Vec<Function>,
    /// The op around each function.
    pub parents: Vec<Option<Op>>,
    /// The ops that are no functions, such as globals.
    pub others: Vec<Op>,
}

impl Listing {
    pub(crate) fn of(root: Op, siblings: &Siblings) -> Self {
        let context = root.context();
        let [module, launch] = ["gpu.module", "gpu.launch"].map(|name| context.op_name(name));
        let mut has_host = in_gpu_module(root) || siblings.include_gpu_module(root);
        let (mut all, mut function_name) = (Self::default(), None);
        root.walk(|op| {
            let name = Some(op.name());
            has_host |= name == module || name == launch;
            if name != function_name && !op.has(Trait::Function) {
                all.others.push(op);
                return Walk::Enter;
            }
            function_name = name;
            if op.body().is_some() {
                all.functions.push(Function { op, on_device: true });
                all.parents.push(op.parent());
            }
            Walk::Skip
        });
        if has_host || launch.is_some() && any_holds_launch(context, &all.functions) {
            for (function, parent) in all.functions.iter_mut().zip(&all.parents) {
                function.on_device = parent.is_some_and(in_gpu_module);
            }
        }
        all
    }
}

fn any_holds_launch(context: Context, functions: &[Function]) -> bool {
    let found = AtomicBool::new(false);
    let search = |function: &Function| {
        if !found.load(Relaxed) && Search::default().finds_launch_in(function.op) {
            found.store(true, Relaxed);
        }
        Ok(())
    };
    context.in_parallel(functions, |function| function.op.location(), search).is_err()
        || found.into_inner()
}

/// Lets a pass that is scheduled on each op of a module search that module once, and not for each.
#[derive(Default)]
pub(crate) struct Siblings {
    /// The answer for each op that has yet to ask, with its parent and that one's location.
    answers: Mutex<FxHashMap<(Op, Op, Location), bool>>,
}

impl Siblings {
    fn include_gpu_module(&self, op: Op) -> bool {
        let Some(parent) = op.parent() else { return false };
        let key = |op| (op, parent, parent.location());
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.remove(&key(op)).unwrap_or_else(|| {
            let mut search = Search::default();
            let answer = search.finds_module_around(op);
            if search.steps >= LONG_SEARCH {
                let later = successors(op.next(), |next| next.next());
                answers.extend(later.filter(|o| o.name() == op.name()).map(|o| (key(o), answer)));
            }
            answer
        })
    }
}

fn in_gpu_module(op: Op) -> bool {
    op.ancestors().any(|op| op.is("gpu.module"))
}

/// A search for signs of host code.
#[derive(Default)]
struct Search {
    steps: usize,
}

impl Search {
    fn finds_module_around(&mut self, op: Op) -> bool {
        let Some(module) = op.context().op_name("gpu.module") else { return false };
        // Modules mostly come before all functions or after them, so this works inwards.
        let mut holds_module = |block: Block| {
            let ends = block.ops().zip(successors(block.last(), |op| op.previous()));
            for (early, late) in ends {
                self.steps += 2;
                if early.name() == module || late.name() == module {
                    return true;
                }
                if early == late || early.next() == Some(late) {
                    break;
                }
            }
            false
        };
        op.ancestors().skip(1).filter_map(Op::body).any(&mut holds_module)
    }

    fn finds_launch_in(&mut self, function: Op) -> bool {
        let Some(launch) = function.context().op_name("gpu.launch") else { return false };
        let mut found = false;
        function.walk(|op| {
            self.steps += 1;
            found |= op.name() == launch;
            if found { Walk::Skip } else { Walk::Enter }
        });
        found
    }
}

impl Ir<'_> {
    /// Whether target ops may stand where `op` does.
    pub fn is_device_code(&self, op: Op) -> bool {
        self.function().on_device || op.ancestors().skip(1).any(|op| op.is("gpu.launch"))
    }

    /// The function's ops as they are now, each after all that dominate it and before those nested in
    /// it. Unreachable blocks and graph regions are left out: a value there may depend on itself.
    pub fn ops(&self) -> Vec<Op> {
        let mut ops = Vec::new();
        let mut pending = Vec::new();
        let enter = |op: Op, pending: &mut Vec<Op>| {
            for region in op.regions().rev().filter(|region| !region.may_be_graph()) {
                pending.extend(
                    Region::reachable_blocks(region).into_iter().rev().filter_map(Block::first),
                );
            }
        };
        enter(self.function().op, &mut pending);
        while let Some(first) = pending.pop() {
            for op in successors(Some(first), |op| op.next()) {
                ops.push(op);
                if op.regions().len() != 0 {
                    pending.extend(op.next());
                    enter(op, &mut pending);
                    break;
                }
            }
        }
        ops
    }
}
