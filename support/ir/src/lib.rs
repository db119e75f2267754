//! The dialect-neutral view, builder and analysis that all passes share.
//!
//! A pass is a [`PassDef`]. It gets an [`Ir`] for each function, reads values with [`Ir::def`] and
//! [`Ir::facts`], builds with [`Ir::before`], and commits with [`Ir::replace`]. The same code serves
//! as a rewrite pattern through [`add_patterns`].

mod analysis;
mod branch;
mod builder;
mod constants;
mod conversion;
mod dialect;
mod edit;
mod function;
mod lanes;
pub mod layout;
mod pass;
mod rocdl_target;
mod session;
mod spelling;
mod tables;
mod view;

pub use analysis::Query;
pub use builder::Builder;
pub use conversion::{Conversion, Legalization};
pub use dialect::{DialectDef, attribute_values};
pub use function::{Function, functions_in, is_kernel};
pub use pass::{PassDef, PassRun, add_patterns};
pub use rocdl_target::RocdlTarget;
pub use session::{Ir, Session};
pub use spelling::{Flavor, spellings};
pub use view::{Def, Inst, Ty};

pub use gpu_opt_mlir::pass::{OptionDef, OptionKind};
