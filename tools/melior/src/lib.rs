//! The dialects, passes and patterns of gpu-opt, for compilers built on [`melior`].
//!
//! # Running a pass
//!
//! Each pass is a struct of its options, in [`passes`].
//!
//! ```
//! use gpu_opt_melior::{PassOptions, passes::LegalizeAmdgpu};
//! use melior::{Context, ir::Module, pass::PassManager};
//!
//! let context = Context::new();
//! gpu_opt_melior::load_dialects(&context);
//! let source = "func.func @f(%a: i32, %b: i32) -> i32 {
//!                 %q = arith.divui %a, %b : i32
//!                 return %q : i32
//!               }";
//! let mut module = Module::parse(&context, source).ok_or("bad source")?;
//!
//! let passes = PassManager::new(&context);
//! let options = LegalizeAmdgpu { chipset: Some("gfx942".parse()?), ..Default::default() };
//! passes.add_pass(options.create()?);
//! passes.run(&mut module)?;
//! assert!(!module.as_operation().to_string().contains("arith.divui"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Patterns`] adds a pass's rewrites to a pattern set of your own instead.
//!
//! # Building ops
//!
//! Each op is a function in [`amdgcn`] or [`r600`]. It checks the op as the verifier would, and
//! works out the result's type where the operands settle it.
//!
//! ```
//! use gpu_opt_melior::{Error, amdgcn};
//! use melior::Context;
//! use melior::ir::{Block, BlockLike, Location, Type};
//!
//! let context = Context::new();
//! gpu_opt_melior::load_dialects(&context);
//! let location = Location::unknown(&context);
//! let block = Block::new(&[(Type::float32(&context), location)]);
//! let x = block.argument(0)?.into();
//!
//! let reciprocal = block.append_operation(amdgcn::rcp(x, location)?);
//! assert!(reciprocal.to_string().contains("amdgcn.rcp"));
//! assert!(matches!(amdgcn::ffbh_u(x, location), Err(Error::InvalidOp { .. })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod handles;
mod options;

// Written by tests/generated.rs from the definitions of the ops and passes.
#[path = "generated/amdgcn.rs"]
pub mod amdgcn;
#[path = "generated/passes.rs"]
pub mod passes;
#[path = "generated/r600.rs"]
pub mod r600;

pub use gpu_opt_registry::{Error as OptionError, register_passes};
pub use melior;
pub use options::{AmdgcnChip, R600Chip, RcpRounding, WaveSize};

use melior::{Context, RewritePatternSet, dialect::DialectRegistry, pass::Pass};

/// What can go wrong outside a running pass, whose errors are MLIR diagnostics.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A chip that gpu-opt does not know, or one of the other family.
    #[error("{why}")]
    UnknownChip {
        /// The text that was given.
        name: String,
        /// The whole message, which lists the known chips.
        why: String,
    },
    /// Options that a pass or its patterns cannot take.
    #[error(transparent)]
    Options(#[from] OptionError),
    /// An op was built before [`load_dialects`].
    #[error("the dialect '{0}' is not loaded")]
    DialectNotLoaded(&'static str),
    /// An op that the verifier would reject.
    #[error("'{op}' op {why}")]
    InvalidOp {
        /// Its name, dialect included.
        op: &'static str,
        /// The verifier's complaint.
        why: String,
    },
    /// See [`check_patterns`].
    #[error("a pattern of gpu-opt failed, and emitted a diagnostic")]
    PatternFailed,
}

/// Lets contexts that get `registry` load the dialects `amdgcn` and `r600`, and the upstream ones that
/// gpu-opt works on.
pub fn insert_dialects(registry: &DialectRegistry) {
    gpu_opt_registry::insert_dialects(handles::registry(registry));
}

/// Loads the dialects `amdgcn` and `r600`, and makes available the upstream ones that gpu-opt works on.
pub fn load_dialects(context: &Context) {
    gpu_opt_registry::load_dialects(handles::context(context));
}

/// The options of one pass.
pub trait PassOptions {
    /// The pass's name in pipelines and on the command line.
    const ARGUMENT: &'static str;

    /// The names and values of the options that are set.
    fn values(&self) -> Vec<(&'static str, String)>;

    /// Creates the pass, which needs no [`register_passes`] and loads the dialects that it uses.
    fn create(&self) -> Result<Pass, Error> {
        let pass = gpu_opt_registry::create_pass(Self::ARGUMENT, &borrow(&self.values()))?;
        Ok(handles::owned_pass(pass))
    }
}

/// The options of a pass that also offers its rewrites as patterns.
///
/// ```
/// use gpu_opt_melior::{Patterns, passes::GpuCombine};
/// use melior::{Context, GreedyRewriteDriverConfig, RewritePatternSet, ir::Module};
///
/// let context = Context::new();
/// let patterns = RewritePatternSet::new(&context);
/// GpuCombine::default().populate(&context, &patterns)?;
///
/// let source = "func.func @f(%x: i32) -> i32 {
///                 %c = arith.constant 16 : i32
///                 %r = arith.remui %x, %c : i32
///                 return %r : i32
///               }";
/// let module = Module::parse(&context, source).ok_or("bad source")?;
/// let config = GreedyRewriteDriverConfig::new();
/// melior::apply_patterns_and_fold_greedily(&module, patterns.freeze(), &config)?;
/// gpu_opt_melior::check_patterns()?;
/// assert!(module.as_operation().to_string().contains("arith.andi"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Patterns: PassOptions {
    /// Adds the rewrites to `patterns`, a set that was made for `context`. This loads dialects, which
    /// MLIR forbids while passes run: to call it in a pass, load all available dialects before.
    fn populate<'c>(
        &self,
        context: &'c Context,
        patterns: &RewritePatternSet<'c>,
    ) -> Result<(), Error> {
        let (context, patterns) = (handles::context(context), handles::pattern_set(patterns));
        let values = self.values();
        Ok(gpu_opt_registry::populate_patterns(
            context,
            patterns,
            Self::ARGUMENT,
            &borrow(&values),
        )?)
    }
}

/// Fails if a pattern of gpu-opt has emitted an error on this thread since the last call: an op could
/// not be legalized, or the pattern panicked. A pattern cannot stop its driver, so call this after the
/// driver returns, and fail your pass if it fails.
pub fn check_patterns() -> Result<(), Error> {
    gpu_opt_mlir::pattern::take_outcome().map_err(|_| Error::PatternFailed)
}

fn borrow<'a>(values: &'a [(&'static str, String)]) -> Vec<(&'a str, &'a str)> {
    values.iter().map(|(name, value)| (*name, value.as_str())).collect()
}
