//! The sizes, strides and offsets of memref arguments and of views into them.

use super::divide::Operand;
use super::{Mode, Rewriter};
use crate::symbolic::{Input, Interval, Invariant, Number};
use gpu_opt_ir::Mixed;
use gpu_opt_mlir::{Attribute, Op, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Where the elements of a memref are, within a kernel argument.
#[derive(Clone)]
pub struct View {
    /// The argument, or a promise about it.
    pub root: Value,
    /// At least the number of elements from the root's base to its last element.
    pub extent: Invariant,
    pub offset: Number,
    pub sizes: Vec<Number>,
    pub strides: Vec<Number>,
    /// Whether each stride is the next one times that one's size.
    pub is_dense: bool,
}

#[derive(Default)]
pub struct Views {
    pub views: FxHashMap<Value, Rc<View>>,
    /// Each root as one dimension that starts at its base.
    pub flat: FxHashMap<Value, Value>,
}

impl Rewriter<'_> {
    pub(super) fn lift_memref_argument(&mut self, root: Value, position: usize) -> Option<()> {
        let (layout, shape) = (root.ty().strided_layout()?, root.ty().shape()?);
        let is_host = self.mode == Mode::Host;
        let algebra = &mut self.algebra;
        let mut field = |known: Option<i64>, input| match known {
            Some(known) => Some(algebra.constant(known)),
            None => algebra.input(input, Interval::ALL, Interval::U31),
        };
        let size = |(at, &size): (usize, &i64)| {
            field((size >= 0).then_some(size), Input::Size(position, at))
        };
        let sizes: Vec<_> = shape.iter().enumerate().map(size).collect::<Option<_>>()?;
        let stride = |(at, &known)| field(known, Input::Stride(position, at));
        let mut strides: Vec<_> =
            layout.strides.iter().enumerate().map(stride).collect::<Option<_>>()?;
        let offset = field(layout.offset, Input::Offset(position))?;
        let extent = if layout.is_identity {
            let (products, count) = self.contiguous(&sizes, None)?;
            // A kernel reads a stride in less time than it takes to multiply sizes.
            strides = if is_host { products } else { strides };
            count
        } else {
            let one = self.algebra.constant(1);
            let past = self.algebra.add(offset, one)?;
            self.dot(past, &sizes, &strides)?
        };
        let extent = self.algebra.as_invariant(extent)?;
        self.memory.views.insert(
            root,
            Rc::new(View { root, extent, offset, sizes, strides, is_dense: layout.is_identity }),
        );
        Some(())
    }

    /// The strides of `sizes` laid out with no gaps, and their product. The last stride is `unit` or 1.
    pub(super) fn contiguous(
        &mut self,
        sizes: &[Number],
        unit: Option<Number>,
    ) -> Option<(Vec<Number>, Number)> {
        let (mut strides, mut count) =
            (Vec::new(), unit.unwrap_or_else(|| self.algebra.constant(1)));
        for &size in sizes.iter().rev() {
            strides.insert(0, count);
            count = self.multiply(count, size)?;
        }
        Some((strides, count))
    }

    pub(super) fn dot(
        &mut self,
        start: Number,
        indices: &[Number],
        strides: &[Number],
    ) -> Option<Number> {
        indices.iter().zip(strides).try_fold(start, |total, (&index, &stride)| {
            let term = self.multiply(index, stride)?;
            self.algebra.add(total, term)
        })
    }

    /// The entries of a list of integers, with the next of `dynamic` for each dynamic one.
    pub(super) fn mixed(
        &mut self,
        list: Attribute,
        dynamic: &mut impl Iterator<Item = Value>,
    ) -> Option<Vec<Operand>> {
        let entry = |entry| match entry {
            Mixed::Varying(value) => self.operand(value),
            Mixed::Constant(known) => Some(self.algebra.constant(known).into()),
        };
        Mixed::list(list, dynamic)?.into_iter().map(entry).collect()
    }

    pub(super) fn lift_memory(&mut self, op: Op) -> Option<()> {
        let name = op.name().as_str().strip_prefix("memref.")?;
        let source = self.memory.views.get(&op.operands().next()?)?.clone();
        let view = match name {
            "dim" => {
                let size =
                    *source.sizes.get(usize::try_from(self.ir.constant(op.operand(1))?).ok()?)?;
                return self.lift(op.result(0), size);
            }
            "extract_strided_metadata" => {
                let fields =
                    [&source.offset].into_iter().chain(&source.sizes).chain(&source.strides);
                op.results()
                    .skip(1)
                    .zip(fields)
                    .for_each(|(result, &field)| self.numbers.set(result, field));
                View {
                    sizes: Vec::new(),
                    strides: Vec::new(),
                    offset: self.algebra.constant(0),
                    ..*source
                }
            }
            "cast" if op.result(0).ty().shape().is_some() => View::clone(&source),
            "assume_alignment" if source.root == op.operand(0) => {
                View { root: op.result(0), ..View::clone(&source) }
            }
            "subview" | "reinterpret_cast" => self.window(op, &source)?,
            "expand_shape" | "collapse_shape" => self.reshaped(op, &source)?,
            _ => return None,
        };
        self.memory.views.insert(op.result(0), Rc::new(view));
        Some(())
    }

    fn numbers_of(
        &mut self,
        op: Op,
        list: &str,
        dynamic: &mut impl Iterator<Item = Value>,
    ) -> Option<Vec<Number>> {
        Some(self.mixed(op.attribute(list)?, dynamic)?.iter().map(|entry| entry.number).collect())
    }

    fn window(&mut self, op: Op, source: &View) -> Option<View> {
        let mut dynamic = op.operands().skip(1);
        let [offsets, sizes, steps] = ["static_offsets", "static_sizes", "static_strides"]
            .map(|list| self.numbers_of(op, list, &mut dynamic));
        let (offsets, sizes, steps) = (offsets?, sizes?, steps?);
        if op.is("memref.reinterpret_cast") {
            return Some(View {
                offset: offsets[0],
                sizes,
                strides: steps,
                is_dense: false,
                ..*source
            });
        }
        let offset = self.dot(source.offset, &offsets, &source.strides)?;
        let mut view =
            View { offset, sizes: Vec::new(), strides: Vec::new(), is_dense: false, ..*source };
        let mut kept = op.result(0).ty().shape()?.into_iter().peekable();
        let stated = op.attribute("static_sizes")?.as_integers()?;
        // Only the result's strides tell which dimensions of size 1 are dropped, if some stay.
        (kept.len() == stated.len() || kept.clone().all(|size| size != 1)).then_some(())?;
        for (at, size) in stated.into_iter().enumerate() {
            if kept.next_if_eq(&size).is_some() {
                view.sizes.push(sizes[at]);
                view.strides.push(self.multiply(steps[at], source.strides[at])?);
            }
        }
        kept.next().is_none().then_some(view)
    }

    fn reshaped(&mut self, op: Op, source: &View) -> Option<View> {
        let groups = op.attribute("reassociation")?.as_array()?;
        let lengths: Vec<_> =
            groups.map(|group| Some(group.as_array()?.len())).collect::<Option<_>>()?;
        let (mut view, mut first) = (View { sizes: Vec::new(), strides: Vec::new(), ..*source }, 0);
        if op.is("memref.expand_shape") {
            view.sizes = self.numbers_of(op, "static_output_shape", &mut op.operands().skip(1))?;
            for (length, &unit) in lengths.into_iter().zip(&source.strides) {
                view.strides
                    .extend(self.contiguous(&view.sizes[first..first + length], Some(unit))?.0);
                first += length;
            }
        } else {
            // With gaps, the stride of a group depends on which of its sizes are 1.
            op.operand(0).ty().strided_layout().filter(|layout| layout.is_identity)?;
            for length in lengths {
                view.sizes.push(self.contiguous(&source.sizes[first..first + length], None)?.1);
                first += length;
                view.strides.push(source.strides[first - 1]);
            }
        }
        (view.strides.len() == op.result(0).ty().shape()?.len()).then_some(view)
    }
}
