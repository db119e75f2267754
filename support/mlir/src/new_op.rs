//! Creating operations.

use crate::{Attribute, Block, Location, Op, OpName, Signature, Type, Value, ffi};
use std::ptr::null;

/// The parts of an op to create.
#[derive(Clone, Copy)]
#[must_use]
pub struct NewOp<'a> {
    name: OpName,
    stamp: Option<&'a Signature>,
    operands: &'a [Value],
    results: &'a [Type],
    attributes: &'a [(&'a str, Attribute)],
    successors: &'a [Block],
    regions: u32,
}

impl<'a> NewOp<'a> {
    /// An op with default properties.
    #[inline]
    pub fn named(name: OpName) -> Self {
        let (operands, results, attributes, successors) = Default::default();
        Self { name, stamp: None, operands, results, attributes, successors, regions: 0 }
    }

    /// An op with the name and properties of the one that `signature` came from.
    #[inline]
    pub fn like(signature: &'a Signature) -> Self {
        Self { stamp: Some(signature), ..Self::named(signature.name) }
    }

    #[inline]
    pub fn operands(self, operands: &'a [Value]) -> Self {
        Self { operands, ..self }
    }

    #[inline]
    pub fn results(self, results: &'a [Type]) -> Self {
        Self { results, ..self }
    }

    /// Inherent and discardable attributes alike.
    pub fn attributes(self, attributes: &'a [(&'a str, Attribute)]) -> Self {
        Self { attributes, ..self }
    }

    pub fn successors(self, successors: &'a [Block]) -> Self {
        Self { successors, ..self }
    }

    /// That many empty regions.
    pub fn regions(self, regions: u32) -> Self {
        Self { regions, ..self }
    }

    /// Creates the op, detached.
    #[inline]
    pub fn create(self, location: Location) -> Op {
        let spec = ffi::NewOp {
            name: self.name,
            properties: self.stamp.map_or(null(), |stamp| stamp.properties.as_ptr().cast()),
            location: location.raw(),
            operands: self.operands.as_ptr().cast(),
            results: self.results.as_ptr().cast(),
            successors: self.successors.as_ptr().cast(),
            operand_count: self.operands.len() as u32,
            result_count: self.results.len() as u32,
            successor_count: self.successors.len() as u32,
            region_count: self.regions,
        };
        let op = Op::wrap(unsafe { ffi::gpuOptCreate(&spec) });
        for &(name, value) in self.attributes {
            op.set_attribute(name, value);
        }
        op
    }
}
