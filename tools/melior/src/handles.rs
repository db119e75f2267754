//! Passes melior's handles to gpu-opt and back. Each of gpu-opt's is used only during the call that
//! borrows melior's, which is what keeps it valid.
#![allow(unsafe_code)]

use crate::Error;
use gpu_opt_ir::DialectDef;
use gpu_opt_mlir::{self as ours, pattern::PatternSet, sys};
use melior::ir::{Location, Operation, Type, TypeLike, Value, ValueLike};
use melior::{Context, RewritePatternSet, dialect::DialectRegistry, pass::Pass};

const NOT_NULL: &str = "melior's handles are never null";

pub fn context(context: &Context) -> ours::Context {
    unsafe { ours::Context::from_raw(context.to_raw()) }.expect(NOT_NULL)
}

pub fn registry(registry: &DialectRegistry) -> ours::Registry {
    unsafe { ours::Registry::from_raw(registry.to_raw()) }.expect(NOT_NULL)
}

pub fn pattern_set(patterns: &RewritePatternSet) -> PatternSet {
    // melior has no `to_raw` for this type, whose only field with a size is the C handle.
    const { assert!(size_of::<RewritePatternSet>() == size_of::<sys::MlirRewritePatternSet>()) };
    unsafe { PatternSet::from_raw(std::mem::transmute_copy(patterns)) }.expect(NOT_NULL)
}

pub fn owned_pass(pass: sys::MlirPass) -> Pass {
    unsafe { Pass::from_raw(pass) }
}

/// Creates the op of `dialect` that is called `name`.
pub fn create_op<'c>(
    dialect: &DialectDef,
    name: &'static str,
    operands: &[Value<'c, '_>],
    attributes: &[i64],
    result: Option<Type<'c>>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    let location = unsafe { ours::Location::from_raw(location.to_raw()) }.expect(NOT_NULL);
    let loaded = location.context().op_name(name);
    let definition = loaded.and(dialect.ops.iter().find(|op| op.name == name));
    let definition = definition.ok_or(Error::DialectNotLoaded(dialect.name))?;

    let value = |value: &Value| unsafe { ours::Value::from_raw(value.to_raw()) }.expect(NOT_NULL);
    let operands: Vec<_> = operands.iter().map(value).collect();
    let result = result.and_then(|ty| unsafe { ours::Type::from_raw(ty.to_raw()) });
    match dialect.create(definition, &operands, attributes, result, location) {
        Ok(op) => Ok(unsafe { Operation::from_raw(op.raw()) }),
        Err(why) => Err(Error::InvalidOp { op: name, why }),
    }
}
