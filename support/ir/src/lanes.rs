//! Taking vectors apart and putting them together.

use crate::{Builder, Flavor, tables::NameKind};
use gpu_opt_mlir::{Attribute, Type, TypeKind, Value};
use gpu_opt_semantics::Scalar;
use smallvec::SmallVec;

/// The coordinates of a lane, counted in row-major order.
fn coordinates(ty: Type, mut lane: usize) -> Vec<i64> {
    let mut shape = ty.shape().expect("a vector has a shape");
    for size in shape.iter_mut().rev() {
        (*size, lane) = (lane as i64 % *size, lane / *size as usize);
    }
    shape
}

impl<'a> Builder<'a> {
    /// Builds a value of type `result` by calling `body` on each lane of `operands`, or once if
    /// `result` is no vector. Scalar operands go to every lane.
    ///
    /// # Panics
    /// If `result` is scalable.
    #[inline]
    pub fn per_lane(
        &self,
        operands: &[Value],
        result: Type,
        mut body: impl FnMut(&Builder<'a>, &[Value]) -> Value,
    ) -> Value {
        let scalar = self.with_lanes(None);
        if !self
            .ir
            .view_type(result)
            .map_or_else(|| result.kind() == TypeKind::Vector, |ty| ty.is_vector)
        {
            return body(&scalar, operands);
        }
        let count = result.lane_count().expect("a scalable vector has no fixed lanes");
        (0..count).fold(self.poison(result), |vector, lane| {
            let values: SmallVec<[Value; 4]> =
                operands.iter().map(|&v| self.extract_lane(v, lane)).collect();
            self.insert_lane(vector, lane, body(&scalar, &values))
        })
    }

    /// One lane of a vector, seeing through constants and splats. A scalar is its own lane.
    pub fn extract_lane(&self, vector: Value, lane: usize) -> Value {
        let (ty, scalar) = (vector.ty(), self.with_lanes(None));
        if ty.kind() != TypeKind::Vector {
            return vector;
        }
        if let Some(source) = vector.defining_op().and_then(|op| self.ir.splat_source(op)) {
            return source;
        }
        if let Some((element, bits)) = self.constant_lane(vector, lane) {
            return scalar.constant(element, bits);
        }
        if self.flavor == Flavor::Llvm {
            let operands = [vector, scalar.constant(Scalar::I32, lane as u128)];
            return self.build("llvm.extractelement", &operands, &[], ty.element());
        }
        let position = Attribute::i64_array(self.ir.context(), &coordinates(ty, lane));
        self.build("vector.extract", &[vector], &[("static_position", position)], ty.element())
    }

    pub fn insert_lane(&self, vector: Value, lane: usize, element: Value) -> Value {
        let ty = vector.ty();
        if self.flavor == Flavor::Llvm {
            let lane = self.with_lanes(None).constant(Scalar::I32, lane as u128);
            return self.build("llvm.insertelement", &[vector, element, lane], &[], ty);
        }
        let position = Attribute::i64_array(self.ir.context(), &coordinates(ty, lane));
        self.build("vector.insert", &[element, vector], &[("static_position", position)], ty)
    }

    fn constant_lane(&self, vector: Value, lane: usize) -> Option<(Scalar, u128)> {
        let (op, element) = (vector.defining_op()?, self.ir.ty(vector)?.scalar);
        if let Some(bits) = self.ir.constant(vector) {
            return Some((element, bits));
        }
        let NameKind::Constant(_) = self.ir.tables.kind(op.name()) else { return None };
        let (bits, width) = op.attribute("value")?.element_bits(lane)?;
        (width == element.width()).then_some((element, bits))
    }
}
