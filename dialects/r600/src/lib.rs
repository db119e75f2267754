//! The `r600` dialect.

use gpu_opt_ir::DialectDef;

pub static DIALECT: DialectDef = DialectDef::new("r600", &[], |_, _| Ok(()));
