//! Handles to MLIR's IR, and the bridge that defines ops and passes from Rust.
//!
//! This crate holds the project's C++ and all of its `unsafe` but the exported entry points.
//! It names no op and no pass.
//!
//! # What is not checked
//!
//! Handles are `Copy` and carry no lifetime, like their C++ counterparts: a rewrite keeps them in
//! maps while it changes the IR around them, which borrowed handles cannot express. A handle must
//! not be used after the thing it names is destroyed. `gpu_opt_ir::Ir::erase` makes that easy by
//! putting destruction off. Hosts never see these handles; they get melior's.
#![allow(unsafe_code)]

#[macro_use]
mod handle;

mod affine;
mod attribute;
mod block;
mod context;
pub mod dialect;
pub mod driver;
mod ffi;
mod memref;
mod new_op;
mod op;
mod owned;
mod panic;
pub mod pass;
pub mod pattern;
mod types;
mod value;

pub use affine::{AffineExpr, AffineKind, AffineMap};
pub use attribute::Attribute;
pub use block::{Block, Region};
pub use context::{Context, Failed, Identifier, Location, Outcome, Registry};
pub use memref::StridedLayout;
pub use mlir_sys as sys;
pub use new_op::NewOp;
pub use op::{Op, OpName, Signature, Summary, Trait, Walk};
pub use owned::OwnedContext;
pub use types::{Type, TypeKind};
pub use value::{Use, Value};
