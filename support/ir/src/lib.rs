//! The dialect-neutral view, builder and analysis that all passes share.
//!
//! A pass is a [`PassDef`]. It gets an [`Ir`] for each function, reads values with [`Ir::def`] and
//! [`Ir::facts`], builds with [`Ir::before`], and commits with [`Ir::replace`]. The same code serves
//! as a rewrite pattern through [`add_patterns`].

mod access;
pub mod affine;
mod analysis;
mod axes;
mod branch;
mod builder;
mod constants;
mod conversion;
mod dialect;
mod dominance;
mod edit;
mod function;
pub mod gep;
mod lanes;
pub mod layout;
mod memo;
mod mixed;
mod pass;
mod regions;
mod rocdl_target;
mod session;
pub mod shorthand;
mod spares;
mod spelling;
mod tables;
mod text;
mod view;

pub use access::address_operands;
pub use analysis::Query;
pub use axes::{AXES, axis_of};
pub use builder::Builder;
pub use conversion::{Conversion, Legalization};
pub use dialect::{DialectDef, attribute_values};
pub use dominance::DominatorTree;
pub use function::{Function, Listing, functions_in, has_convention, is_kernel};
pub use memo::Quick;
pub use mixed::Mixed;
pub use pass::{PassDef, PassRun, add_patterns};
pub use regions::{is_boundary, is_control_flow};
pub use rocdl_target::RocdlTarget;
pub use session::{Ir, Session};
pub use spelling::{Flavor, spellings};
pub use view::{Def, Inst, Ty};

pub use gpu_opt_mlir::pass::{OptionDef, OptionKind};
