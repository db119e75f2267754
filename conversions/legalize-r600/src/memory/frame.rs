//! Giving each private `llvm.alloca` a constant address in one frame.

use super::{element_type, is_in, stated_alignment};
use crate::State;
use gpu_opt_ir::{Ir, attribute_values, layout::Abi, layout::Layout};
use gpu_opt_mlir::{Block, Op, Trait, Walk};
use gpu_opt_r600::{FRAME_LIMIT, FRAME_OBJECT, FRAME_START, space};
use rustc_hash::{FxHashMap, FxHashSet};

/// The blocks of a function that may run more than once each time their region does.
pub struct CyclicBlocks(FxHashSet<Block>);

impl CyclicBlocks {
    /// In reverse post-order, every block of a cycle lies between the two ends of a backward edge.
    fn of(function: Op) -> Self {
        let mut cyclic = FxHashSet::default();
        function.walk(|op| {
            for blocks in op.regions().map(|region| region.reachable_blocks()) {
                let order: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
                let mut earliest_target = usize::MAX;
                for (position, &block) in blocks.iter().enumerate().rev() {
                    earliest_target = block
                        .successors()
                        .map(|next| order[&next])
                        .fold(earliest_target, usize::min);
                    cyclic.extend((earliest_target <= position).then_some(block));
                }
            }
            Walk::Enter
        });
        Self(cyclic)
    }
}

/// The op whose body holds the frame.
fn owns_frame(op: Op) -> bool {
    op.has(Trait::Function) || op.is("gpu.launch")
}

/// The room that `alloca` takes, or why that is not known before it runs.
fn object(state: &State, ir: &Ir, alloca: Op) -> Result<Layout, String> {
    let count = ir
        .constant(alloca.operand(0))
        .ok_or("private memory is registers, so its size must be a constant")?;
    let cyclic = state.cyclic_blocks.get_or_init(|| CyclicBlocks::of(ir.function().op));
    let repeats =
        |op: Op| op.has(Trait::Loop) || op.block().is_some_and(|block| cyclic.0.contains(&block));
    if alloca.ancestors().take_while(|&op| !owns_frame(op)).any(repeats) {
        return Err("in a loop it takes new registers each time; move it to the entry block".into());
    }
    let layout = element_type(alloca).and_then(|ty| Abi::R600.layout(ty));
    let layout = layout.ok_or("its type has no fixed size")?;
    let align = stated_alignment(alloca).unwrap_or(layout.align).max(4);
    if !align.is_power_of_two() || align > FRAME_LIMIT as u64 {
        return Err(format!("no register has the alignment {align}"));
    }
    let size = u128::from(layout.size).saturating_mul(count).min(u32::MAX.into()) as u64;
    Ok(Layout { size: size.next_multiple_of(4), align })
}

/// Replaces `first` and all other static allocations beside it.
pub fn allocate(state: &State, ir: &Ir, first: Op) -> Result<(), String> {
    object(state, ir, first)?;
    if let Some(why) = state.frame_error.get() {
        return Err(why.clone());
    }
    let owner = first.ancestors().find(|&op| owns_frame(op)).ok_or("it is in no function")?;
    let (mut objects, mut end) = (Vec::new(), FRAME_START as u64);
    let mut allocas = Vec::new();
    owner.walk(|op| {
        if op.is("llvm.alloca") && is_in(op.result(0), space::PRIVATE) {
            allocas.push(op);
        } else if op.is(FRAME_OBJECT.name) {
            let placed = attribute_values(&FRAME_OBJECT, op);
            end = end.max((placed[0] + placed[1]) as u64);
        }
        if op != owner && owns_frame(op) { Walk::Skip } else { Walk::Enter }
    });
    for op in allocas {
        if let Ok(Layout { size, align }) = object(state, ir, op) {
            let address = end.next_multiple_of(align);
            objects.push((op, [address, size, align].map(|number| number as i64)));
            end = address + size;
        }
    }
    if end > FRAME_LIMIT as u64 {
        let why = format!(
            "the private objects here take {} bytes, and the registers hold {}",
            end - FRAME_START as u64,
            FRAME_LIMIT - FRAME_START
        );
        return Err(state.frame_error.get_or_init(|| why).clone());
    }
    // `llc` takes only an allocation in the entry block for a static one.
    let entry = owner.body().ok_or("it is in no function")?;
    for (alloca, attributes) in objects {
        let anchor = entry.first().filter(|_| alloca.block() != Some(entry)).unwrap_or(alloca);
        let builder = ir.before(alloca).before(anchor);
        let object = builder.target(&FRAME_OBJECT, &[], &attributes, Some(alloca.result(0).ty()));
        ir.replace(alloca, &[object.result(0)]);
    }
    Ok(())
}
