//! Rebases and shares expensive constants.
//!
//! One walk over a function collects the uses of constants that cost something where they stand.
//! Those within [reach](groups) of each other form a group. If the group pays, one member becomes
//! its base, which is placed by [dominance] and hidden behind a [barrier], and each use becomes the
//! base plus an offset that is free. [`offsets`] does that for addresses, [`literals`] for operands.

mod address;
mod barrier;
mod dominance;
mod groups;
mod literals;
mod offsets;
mod provenance;
mod rebase;

use dominance::Tree;
use gpu_opt_amdgcn::{CHIPSET, each_function_with_target};
use gpu_opt_ir::{OptionDef, OptionKind, PassDef, PassRun};
use gpu_opt_mlir::Outcome;
use literals::Literals;
use offsets::Offsets;

pub static PASSES: &[&PassDef] = &[&HOIST_CONSTANTS];

pub static HOIST_CONSTANTS: PassDef = PassDef {
    argument: "hoist-constants",
    summary: "Rebase address offsets that miss the instruction's offset field",
    doc: "Accesses off one pointer whose constant offsets miss the offset field, but lie within one \
          field of each other, share one base address. The base is hidden from later folding, so \
          run this pass last.",
    options: &[
        CHIPSET,
        OptionDef {
            name: "size",
            kind: OptionKind::Flag,
            description: "Also share integer literals, for fewer bytes but more instructions",
        },
    ],
    dialects: &[],
    upstream: &[],
    run,
};

fn run(run: &PassRun) -> Outcome {
    let for_size = run.flag("size");
    each_function_with_target(run, |ir, target| {
        // Earlier chips fold offsets under further conditions, which the costs here leave out.
        let Some(target) = target.filter(|target| target.chips.all(|chip| chip.generation >= 9))
        else {
            return Ok(());
        };
        let mut offsets = Offsets::new(ir, target.chips);
        let mut literals = for_size.then(|| Literals::new(ir, target.chips));
        let tree = Tree::walk(ir.function(), |site, summary| {
            offsets.collect(site, summary);
            if let Some(literals) = &mut literals {
                literals.collect(site, summary);
            }
        });
        // Rebasing erases ops that held literals, so it goes first.
        offsets.rebase(&tree);
        if let Some(literals) = literals {
            literals.share(&tree);
        }
        Ok(())
    })
}
