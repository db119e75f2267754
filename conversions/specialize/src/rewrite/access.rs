//! Loads and stores, as one offset from the base of an argument.
//!
//! An offset of less than 2^32 bytes lets the GPU add it to a scalar base for free.

use super::Rewriter;
use super::divide::Operand;
use super::memory::View;
use super::roles::Role;
use crate::symbolic::{Interval, Number};
use gpu_opt_amdgcn::fence_wide;
use gpu_opt_ir::{Builder, Mixed, gep::Step, layout::Abi};
use gpu_opt_mlir::{AffineKind, Attribute, Op, TypeKind, Value};
use gpu_opt_semantics::{Int, Opcode, Scalar, Term};

/// The issue slots that a narrow product saves.
const STRIDE_SAVINGS: usize = 5;

/// Each access that takes its indices right after its memref, and where that is.
const ACCESSES: [(&str, usize); 12] = [
    ("memref.load", 0),
    ("memref.store", 1),
    ("memref.atomic_rmw", 1),
    ("memref.generic_atomic_rmw", 0),
    ("affine.load", 0),
    ("affine.store", 1),
    ("vector.load", 0),
    ("vector.store", 1),
    ("vector.maskedload", 0),
    ("vector.maskedstore", 0),
    ("vector.transfer_read", 0),
    ("vector.transfer_write", 1),
];

/// Where the memref of an access is among its operands.
pub fn memref_position(op: Op) -> Option<usize> {
    ACCESSES.iter().find(|access| op.is(access.0)).map(|access| access.1)
}

impl Rewriter<'_> {
    /// Rewrites the access `op` to take one index.
    pub(super) fn flatten(&mut self, op: Op) -> Option<()> {
        let position = memref_position(op)?;
        let view = self.memory.views.get(&op.operand(position))?.clone();
        let (rank, dialect) = (view.strides.len(), op.name().dialect());
        (rank > 0 && is_global(view.root) && (dialect != "vector" || is_one_row(op, position)))
            .then_some(())?;
        let indices: Vec<_> = match dialect {
            "affine" => self.map_results(op, "map", position + 1)?,
            _ => op
                .operands()
                .skip(position + 1)
                .take(rank)
                .map(|x| self.operand(x))
                .collect::<Option<_>>()?,
        };
        let likely = self.with_likely_sizes(&view, &indices);
        let (indices, strides) = self.rejoined(likely.as_ref().unwrap_or(&view), indices);
        let numbers: Vec<_> = indices.iter().map(|index| index.number).collect();
        let whole = self.dot(view.offset, &numbers, &strides);
        let products: Vec<_> = numbers.into_iter().zip(strides.iter().copied()).collect();
        let bytes = element_bytes(view.root);
        let index = match whole.and_then(|whole| self.narrow_offset(bytes, whole, &products)) {
            Some((term, is_signed)) => self.extended(term, Scalar::Index, is_signed),
            None if rank > 1 => self.wide_offset(view.offset, &indices, &strides)?,
            None => return None,
        };
        let dynamic =
            view.strides.iter().filter(|&&stride| self.algebra.as_constant(stride).is_none());
        // LLVM multiplies nothing in a loop that steps the address.
        let steps = indices.iter().any(|&index| self.steps(self.lifted(index)));
        self.savings += if steps { 0 } else { STRIDE_SAVINGS * dynamic.count() };
        let flat = self.flat(&view);
        let count = if dialect == "affine" { op.operands().len() - position - 1 } else { rank };
        let mut operands: Vec<_> = op.operands().collect();
        operands.splice(position..=position + count, [flat, index]);
        self.reindex(op, position, &operands)
    }

    /// The indices and strides, with a quotient and its remainder put together again where the
    /// divisor is the size between them.
    fn rejoined(&mut self, view: &View, indices: Vec<Operand>) -> (Vec<Operand>, Vec<Number>) {
        let (mut joined, mut strides) = (Vec::<Operand>::new(), Vec::new());
        for (at, index) in indices.into_iter().enumerate() {
            let pair = joined.last().map(|outer| [outer.number.form, index.number.form]);
            let whole = pair.and_then(|pair| self.dividends.get(&pair).copied());
            match whole.filter(|[_, d]| view.is_dense && d.form == view.sizes[at].form) {
                Some([n, d]) => {
                    [n, d, view.sizes[at]].into_iter().for_each(|x| self.algebra.rely_on(x));
                    strides.pop();
                    joined.pop();
                    joined.push(n.into());
                }
                None => joined.push(index),
            }
            strides.push(view.strides[at]);
        }
        (joined, strides)
    }

    fn reindex(&mut self, op: Op, position: usize, operands: &[Value]) -> Option<()> {
        let context = self.ir.context();
        if op.name().dialect() == "affine" {
            let types: Vec<_> = op.results().map(Value::ty).collect();
            let plain = self.builder.op(if position == 0 { "memref.load" } else { "memref.store" });
            let plain = self.builder.create(plain.operands(operands).results(&types));
            for (old, new) in op.results().zip(plain.results()) {
                self.roles.pass_on(old, new);
                old.replace_all_uses_with(new);
            }
            self.superseded.push(op);
            return Some(());
        }
        op.set_operands(operands);
        if let Some(segments) = op.attribute("operandSegmentSizes").and_then(Attribute::as_integers)
        {
            let mut segments: Vec<_> = segments.into_iter().map(|size| size as i32).collect();
            segments[position + 1] = 1;
            op.set_attribute("operandSegmentSizes", Attribute::i32_array(context, &segments));
            op.set_attribute(
                "permutation_map",
                Attribute::parse(context, "affine_map<(d0) -> (d0)>")?,
            );
        }
        Some(())
    }

    /// Rewrites an address that is an argument plus a natural number of elements.
    pub(super) fn narrow_step(&mut self, op: Op) -> Option<()> {
        let Step { base, index: Mixed::Varying(index), element, .. } = Step::of(self.ir, op)?
        else {
            return None;
        };
        let is_given = base.defining_op().is_none() && base.block() == self.ir.function().op.body();
        (is_given && matches!(base.ty().kind(), TypeKind::Pointer(0 | 1 | 4))).then_some(())?;
        let offset = self.exact(index).filter(Number::is_non_negative)?;
        let (term, _) = self.narrow_offset(Abi::Amdgcn.layout(element)?.size, offset, &[])?;
        op.set_operand(1, self.extended(term, self.scalar(index), false));
        Some(())
    }

    /// The offset in elements of so many `bytes`, and whether it may be negative.
    fn narrow_offset(
        &mut self,
        bytes: u64,
        offset: Number,
        products: &[(Number, Number)],
    ) -> Option<(Term, bool)> {
        let max = (1 << 32) / i128::from(bytes.clamp(2, 1 << 31).next_power_of_two()) - 1;
        let offset = self.likely_natural(offset).unwrap_or(offset);
        let is_natural = offset.is_non_negative();
        let wanted = if is_natural { Interval { max, ..Interval::I32 } } else { Interval::I32 };
        // A kernel pays little to tighten the check on one input.
        let is_cheap = offset.bounds().is_within(Interval::U31)
            && self.algebra.invariants.is_linear_in_one_factor(offset.range.high);
        let offset =
            (self.within(offset, wanted, if is_cheap { Role::Divided } else { Role::Index }))?;
        if is_natural && let Some(term) = self.stepped_in_bytes(offset, bytes) {
            return Some((term, false));
        }
        let mut term = self.emit_sum(offset, products);
        if is_natural {
            // The mask changes nothing. It tells LLVM that the offset in bytes fits, and then goes.
            term = self.apply(Opcode::And, term, Term::known(Scalar::I32, max as u128));
        }
        Some((term, !is_natural))
    }

    /// The offset as a sum of wide products of narrow factors.
    fn wide_offset(
        &mut self,
        start: Number,
        indices: &[Operand],
        strides: &[Number],
    ) -> Option<Value> {
        let (mut narrow, mut products) = (start, Vec::new());
        for (&index, &stride) in indices.iter().zip(strides) {
            let sum =
                self.multiply(index.number, stride).and_then(|term| self.algebra.add(narrow, term));
            match sum.and_then(|sum| self.within(sum, Interval::I32, Role::Index)) {
                Some(sum) => narrow = sum,
                None => {
                    let fitted = self.within(index.number, Interval::I32, Role::Index);
                    let index = fitted.map(Operand::from).or(index.value.map(|_| index))?;
                    products.push((index, self.within(stride, Interval::I32, Role::Index)?));
                }
            }
        }
        let narrow = self.within(narrow, Interval::I32, Role::Index)?;
        self.pace();
        let (builder, is_sum) = (self.builder, !products.is_empty());
        let mut total = builder.typed::<Int<_>>(self.emit_as(narrow, Scalar::Index));
        for (index, stride) in products {
            let index = index.value.unwrap_or_else(|| self.emit_as(index.number, Scalar::Index));
            let [index, stride] = [index, self.emit_as(stride, Scalar::Index)];
            total = total + builder.typed::<Int<_>>(index) * builder.typed::<Int<_>>(stride);
        }
        // LLVM scales each term of a sum that it can see to bytes on its own. That pays only where
        // it can then step the address with a loop, or lift a term out of one.
        let numbers: Vec<_> =
            indices.iter().map(|&index| self.lifted(index)).chain([start]).collect();
        let suits_loop = numbers.iter().any(|&x| self.steps(x) || self.outlasts_loop(x));
        if is_sum && !suits_loop && self.target.is_some() {
            total = fence_wide(total.as_signed()).resize(Scalar::Index, true);
        }
        Some(builder.finish(total))
    }

    /// The formula of `index`, even if that does not fit 32 bits.
    fn lifted(&self, index: Operand) -> Number {
        index.value.and_then(|value| self.numbers.get(value)).unwrap_or(index.number)
    }

    fn flat(&mut self, view: &View) -> Value {
        let (root, ty) = (view.root, view.root.ty().contiguous_memref(1));
        if root.ty() == ty {
            return root;
        }
        *self.memory.flat.entry(root).or_insert_with(|| {
            let extent =
                self.prologue.wrapped(&self.algebra.invariants, view.extent, Scalar::Index);
            let builder = self.prologue.builder;
            let builder =
                root.defining_op().and_then(Op::next).map_or(builder, |next| builder.before(next));
            flat_view(builder, root, builder.value(extent))
        })
    }
}

/// The first `extent` elements from the base of `memref`, as one row.
pub fn flat_view(builder: Builder, memref: Value, extent: Value) -> Value {
    let context = builder.ir.context();
    let list = |entry| Attribute::i64_array(context, &[entry]);
    let attributes = [
        ("operandSegmentSizes", Attribute::i32_array(context, &[1, 0, 1, 0])),
        ("static_offsets", list(0)),
        ("static_sizes", list(Mixed::DYNAMIC)),
        ("static_strides", list(1)),
    ];
    let ty = memref.ty().contiguous_memref(1);
    builder.build("memref.reinterpret_cast", &[memref, extent], &attributes, ty)
}

fn element_bytes(memref: Value) -> u64 {
    let element = memref.ty().element();
    let lanes = element.shape().map_or(1, |shape| shape.iter().product::<i64>());
    u64::from(element.element().bit_width().unwrap_or(64)).saturating_mul(lanes as u64).div_ceil(8)
}

/// Whether `memref` is addressed by plain 64-bit pointers.
pub fn is_global(memref: Value) -> bool {
    memref.ty().memory_space().is_none_or(|space| {
        space.as_integer() == Some(1) || space.to_string() == "#gpu.address_space<global>"
    })
}

/// Whether a vector access takes adjacent elements, and does not look at its memref's sizes.
fn is_one_row(op: Op, position: usize) -> bool {
    let memref = op.operand(position).ty();
    let data = op
        .results()
        .next()
        .unwrap_or_else(|| op.operand(if position == 0 { op.operands().len() - 1 } else { 0 }));
    let is_plain_transfer = || {
        let map = op.attribute("permutation_map")?.as_affine_map()?;
        let last = matches!(map.kind(map.results().next()?), AffineKind::Operand(at) if at + 1 == map.operand_count());
        Some(last && op.attribute("in_bounds")?.as_array()?.next()?.as_integer() == Some(1))
    };
    data.ty().shape().is_some_and(|shape| shape.len() == 1)
        && memref.element().shape().is_none()
        && memref.strided_layout().is_some_and(|layout| layout.strides.last() == Some(&Some(1)))
        && (!op.name().as_str().starts_with("vector.transfer") || is_plain_transfer() == Some(true))
}
