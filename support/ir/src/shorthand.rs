//! Shorthands for the op definitions that are spelled out.

use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, OperandDef};

pub const fn operand(name: &'static str, constraint: Constraint) -> OperandDef {
    OperandDef { name, constraint }
}

pub const fn flag(name: &'static str) -> AttributeDef {
    AttributeDef { name, kind: AttributeKind::Flag }
}

pub const fn keyword(name: &'static str, words: &'static [&'static str]) -> AttributeDef {
    AttributeDef { name, kind: AttributeKind::Keyword(words) }
}

pub const fn integer(name: &'static str, min: i64, max: i64) -> AttributeDef {
    AttributeDef { name, kind: AttributeKind::Integer { min, max, default: None } }
}

pub const fn integer_or(default: i64, name: &'static str, min: i64, max: i64) -> AttributeDef {
    AttributeDef { name, kind: AttributeKind::Integer { min, max, default: Some(default) } }
}
