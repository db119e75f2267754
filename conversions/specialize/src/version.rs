//! One function that holds both versions of a kernel.

use crate::fallback::restrain;
use crate::kernel::prologue;
use gpu_opt_ir::{Builder, Flavor, Function, Session};
use gpu_opt_mlir::{Attribute, Block, Op, Value, Walk};

/// Makes the function of `builder` run the body of `original` if `fails`, and its own ops from the
/// builder's anchor on if not. `fails` must be the same in all threads of a block, since each version
/// has its own barriers. `arguments` stand for those of the original's entry block.
///
/// The original is the first arm because LLVM then lays it out last. The other way round, the thread
/// ids stay live across it, which costs vector registers.
pub fn add_fallback(
    session: &Session,
    builder: Builder,
    fails: Value,
    original: Op,
    arguments: &[Value],
    is_for_amdgpu: bool,
) {
    let (function, entry, copy) = (builder.ir.function().op, builder.block, original.deep_copy());
    if is_for_amdgpu {
        let ir = session.open(Function { op: copy, on_device: true });
        // Its entry block may be split.
        let (start, marker) = prologue(&ir);
        gather_slots(start.block, start);
        ir.erase(marker);
        restrain(&ir);
    }
    let is_structured = is_structured(copy);
    let slow = copy.body().expect("the kernel has a body");
    slow.arguments().zip(arguments).for_each(|(old, &new)| old.replace_all_uses_with(new));
    (0..arguments.len()).rev().for_each(|position| slow.erase_argument(position));
    let fast = Block::detached();
    let rest: Vec<_> = std::iter::successors(builder.anchor, |op| op.next()).collect();
    rest.into_iter().for_each(|op| move_to_end(op, fast));
    let builder = builder.at_end(entry);
    [fast, slow].into_iter().for_each(|block| gather_slots(block, builder));
    let blocks: Vec<_> = copy.region(0).blocks().collect();
    blocks.iter().for_each(|block| block.detach());
    copy.destroy();
    if is_structured && function.region(0).blocks().count() == 1 {
        let branch = builder.create(builder.op("scf.if").operands(&[fails]).regions(2));
        for (region, arm) in branch.regions().zip([slow, fast]) {
            let exit = arm.last().expect("a block has a terminator");
            region.append(arm);
            if arm == fast {
                move_to_end(exit, entry)
            } else {
                exit.destroy()
            }
            builder.at_end(arm).create(builder.op("scf.yield"));
        }
        return;
    }
    function.region(0).insert_after(entry, fast);
    blocks.into_iter().for_each(|block| function.region(0).append(block));
    let name = if builder.flavor == Flavor::Llvm { "llvm.cond_br" } else { "cf.cond_br" };
    let segments = [("operandSegmentSizes", Attribute::i32_array(function.context(), &[1, 0, 0]))];
    builder.create(
        builder.op(name).operands(&[fails]).attributes(&segments).successors(&[slow, fast]),
    );
}

/// Moves the stack slots of `block` to `place`. Outside the entry block they would be allocated at
/// run time.
fn gather_slots(block: Block, place: Builder) {
    for op in block.ops().collect::<Vec<_>>() {
        let is_slot = op.is("llvm.alloca") || op.is("memref.alloca");
        if is_slot && op.operands().all(|size| place.ir.constant(size).is_some()) {
            let sizes: Vec<_> = op.operands().map(|size| place.value(place.term(size))).collect();
            op.set_operands(&sizes);
            op.detach();
            place.block.insert(place.anchor, op);
        }
    }
}

pub fn move_to_end(op: Op, block: Block) {
    op.detach();
    block.insert(None, op);
}

/// Whether the body of `kernel` can stand in an `scf.if`, where its values are no affine symbols.
fn is_structured(kernel: Op) -> bool {
    let exit = kernel.body().and_then(Block::last);
    let mut is_structured = kernel.region(0).blocks().count() == 1
        && exit.is_some_and(|exit| {
            exit.operands().len() == 0 && (exit.is("gpu.return") || exit.is("func.return"))
        });
    kernel.walk(|op| {
        is_structured &= !crate::rewrite::is_affine_structure(op);
        Walk::Enter
    });
    is_structured
}
