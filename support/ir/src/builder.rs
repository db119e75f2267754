//! The domain of IR values: applying an opcode builds its op in the right dialect.

use crate::{Def, Flavor, Ir, dialect, tables::Request};
use gpu_opt_mlir::{Attribute, Block, Location, NewOp, Op, Signature, Type, Value};
use gpu_opt_semantics::{Constraint, Domain, Flags, OpDef, Opcode, Scalar, Term, TermKind, Typed};
use gpu_opt_semantics::{evaluate, mask, sign_extend};
use smallvec::SmallVec;

/// Where and how to build. Constants stay terms, and fold, until an op needs them. Terms may pass
/// between the builders of one [`Ir`].
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub ir: &'a Ir<'a>,
    pub block: Block,
    /// New ops go before this one, or else at the end of the block.
    pub anchor: Option<Op>,
    pub location: Location,
    pub flavor: Flavor,
    /// A vector type whose shape all results take; `None` for scalars.
    pub lanes: Option<Type>,
}

impl Ir<'_> {
    /// A builder for the replacement of `op`: before it, at its location, in its flavor, and with the
    /// lanes of its first result.
    pub fn before(&self, op: Op) -> Builder<'_> {
        Builder {
            ir: self,
            block: op.block().expect("the op is erased"),
            anchor: Some(op),
            location: op.location(),
            flavor: self.flavor_of(op),
            lanes: op.results().next().and_then(|result| self.ty(result)?.lanes()),
        }
    }
}

impl<'a> Builder<'a> {
    pub fn before(self, op: Op) -> Self {
        Self { block: op.block().expect("the op is erased"), anchor: Some(op), ..self }
    }

    pub fn at_end(self, block: Block) -> Self {
        Self { block, anchor: None, ..self }
    }

    pub fn with_lanes(self, lanes: Option<Type>) -> Self {
        Self { lanes, ..self }
    }

    /// The type of a result of `scalar` elements.
    #[inline]
    pub fn ty(&self, scalar: Scalar) -> Type {
        self.ir.tables.ty(self.ir.context(), scalar, self.lanes)
    }

    /// # Panics
    /// If the view does not know the type of `value`.
    #[inline]
    pub fn term(&self, value: Value) -> Term {
        match self.ir.def(value) {
            Def::Constant(term) => term,
            _ => self.symbol(self.ir.ty(value).expect("the value is not a number").scalar, value),
        }
    }

    /// The term for a value of `scalar` elements, without asking whether it is a constant.
    #[inline]
    pub fn symbol(&self, scalar: Scalar, value: Value) -> Term {
        let mut symbols = self.ir.symbols.borrow_mut();
        symbols.push(value);
        Term::symbol(scalar, symbols.len() - 1)
    }

    /// `value` as an `I32`, `F64`, `Int` and so on.
    #[inline]
    pub fn typed<'d, T: Typed<'d, Self>>(&'d self, value: Value) -> T {
        T::new(self, self.term(value))
    }

    /// The value of an `I32`, `F64`, `Int` and so on.
    #[inline]
    pub fn finish<'d>(&'d self, typed: impl Typed<'d, Self>) -> Value {
        self.value(typed.term())
    }

    #[inline(always)]
    pub fn value(&self, term: Term) -> Value {
        match term.kind {
            TermKind::Symbol(number) => self.ir.symbols.borrow()[number as usize],
            TermKind::Known(bits) => self.constant(term.ty, bits),
            TermKind::Poison => self.poison(self.ty(term.ty)),
        }
    }

    /// The constant with the low bits of `bits` in every lane.
    pub fn constant(&self, scalar: Scalar, bits: u128) -> Value {
        let (ty, bits, flavor) =
            (self.ty(scalar), bits & mask(scalar.width()), self.flavor_for(scalar));
        if self.ir.is_pattern() {
            return self.insert(self.ir.new_constant(self.location, ty, bits, flavor)).result(0);
        }
        self.ir.pooled_constant(self.block, self.location, ty, bits, flavor)
    }

    pub fn poison(&self, ty: Type) -> Value {
        let name = if self.flavor == Flavor::Llvm { "llvm.mlir.poison" } else { "ub.poison" };
        self.build(name, &[], &[], ty)
    }

    /// Starts any op; [`create`](Self::create) finishes it.
    #[inline]
    pub fn op<'parts>(&self, name: &'static str) -> NewOp<'parts> {
        NewOp::named(self.ir.tables.name(self.ir.context(), name))
    }

    #[inline]
    pub fn create(&self, op: NewOp) -> Op {
        self.insert(op.create(self.location))
    }

    /// Places a detached op.
    #[inline]
    pub fn insert(&self, op: Op) -> Op {
        self.ir.insert(self.block, self.anchor, op);
        op
    }

    /// Builds any op that has one result.
    pub fn build(
        &self,
        name: &'static str,
        operands: &[Value],
        attributes: &[(&str, Attribute)],
        ty: Type,
    ) -> Value {
        self.create(self.op(name).operands(operands).attributes(attributes).results(&[ty]))
            .result(0)
    }

    /// `value` as a `ty` of as many bits, which may have other lanes.
    pub fn reinterpret(&self, value: Value, ty: Type) -> Value {
        if value.ty() == ty { value } else { self.build("llvm.bitcast", &[value], &[], ty) }
    }

    /// Builds a target op. `attributes` follows the definition's order.
    pub fn target(
        &self,
        op: &'static OpDef,
        operands: &[Value],
        attributes: &[i64],
        result: Option<Type>,
    ) -> Op {
        let attributes = dialect::encode_attributes(self.ir.context(), op, attributes);
        self.create(
            self.op(op.name).operands(operands).attributes(&attributes).results(result.as_slice()),
        )
    }

    /// Calls an LLVM intrinsic by its full name.
    pub fn intrinsic(&self, name: &str, operands: &[Value], result: Option<Type>) -> Op {
        let (context, tables, count) = (self.ir.context(), &self.ir.tables, operands.len());
        let [name, bundles] = (tables.intrinsics)
            .get(name, || [Attribute::string(context, name), Attribute::i32_array(context, &[])]);
        let segments =
            tables.call_segments.get(&count, || Attribute::i32_array(context, &[count as i32, 0]));
        let attributes =
            [("intrin", name), ("op_bundle_sizes", bundles), ("operandSegmentSizes", segments)];
        let call = self.op("llvm.call_intrinsic").operands(operands).attributes(&attributes);
        self.create(call.results(result.as_slice()))
    }

    /// The flavor that holds values of `scalar` elements.
    #[inline]
    fn flavor_for(&self, scalar: Scalar) -> Flavor {
        match (self.flavor, scalar == Scalar::Index) {
            (Flavor::Llvm, false) => Flavor::Llvm,
            (Flavor::Index, true) if self.lanes.is_none() => Flavor::Index,
            _ => Flavor::Arith,
        }
    }

    /// A builder that can widen `value`, and what to widen in its place. Upstream folds the cast of
    /// an `arith` constant as if `index` had 64 bits, so where that matters both are of `index`.
    pub fn for_widening(self, value: Value, signed: bool) -> (Self, Value) {
        if self.ir.ty(value).is_none_or(|ty| ty.scalar != Scalar::Index) {
            return (self, value);
        }
        let widths = self.ir.index_widths();
        let (wide, narrow) = (widths[0], widths[widths.len() - 1]);
        let at = |width| self.ir.facts_at(value, width).constant();
        let read = |bits, width| if signed { sign_extend(bits, width) } else { bits as i128 };
        let Some(all) = at(wide).map(|bits| sign_extend(bits, wide) as u128 & mask(64)) else {
            return (self, value);
        };
        let own = Self { flavor: Flavor::Index, ..self };
        match at(narrow) {
            Some(low) if read(all, 64) == read(low, narrow) => (self, value),
            Some(low) if all & mask(narrow) == low => (own, own.constant(Scalar::Index, all)),
            _ => (own, value),
        }
    }

    /// Builds the op for `opcode`, without folding.
    #[inline]
    pub fn emit(&self, opcode: Opcode, flags: Flags, scalar: Scalar, operands: &[Term]) -> Value {
        let flavor =
            self.flavor_for(if operands[0].ty == Scalar::Index { Scalar::Index } else { scalar });
        let request = Request { opcode, flags, flavor, scalar, lanes: self.lanes };
        let (stamp, ty) = self.ir.tables.recipe(self.location, &request);
        let mut values = [self.value(operands[0]); 3];
        for (slot, &operand) in values[1..].iter_mut().zip(&operands[1..]) {
            *slot = self.value(operand);
        }
        self.stamp(&stamp, &values[..operands.len()], ty)
    }

    /// Builds an op like the one that `stamp` came from.
    #[inline]
    pub(crate) fn stamp(&self, stamp: &Signature, operands: &[Value], ty: Type) -> Value {
        if self.ir.is_pattern() {
            return self.create(NewOp::like(stamp).operands(operands).results(&[ty])).result(0);
        }
        let spare = self.ir.spares.take(stamp.name());
        self.block.insert_like(self.anchor, stamp, operands, ty, self.location, spare)
    }
}

impl Ir<'_> {
    /// The result of `opcode` on known operands, if it is defined and the same at each width of `index`.
    pub fn fold(
        &self,
        opcode: Opcode,
        flags: Flags,
        ty: Scalar,
        operands: &[Term],
    ) -> Option<Term> {
        if opcode == Opcode::Rcp
            || operands.iter().any(|term| matches!(term.kind, TermKind::Symbol(_)))
        {
            return None;
        }
        let at = |width: u32| {
            let resolve = |term: &Term| match term.kind {
                TermKind::Known(bits) => Term::known(term.ty.at(width), bits),
                _ => Term::poison(term.ty.at(width)),
            };
            let operands: SmallVec<[Term; 3]> = operands.iter().map(resolve).collect();
            evaluate(opcode, flags, ty.at(width), &operands, Default::default()).ok()
        };
        let (widest, others) = self.index_widths().split_first()?;
        let result = at(*widest)?;
        if ty == Scalar::Index || operands[0].ty == Scalar::Index {
            for &width in others {
                let expected = result.bits().map(|bits| bits & mask(ty.at(width).width()));
                (at(width)?.bits() == expected).then_some(())?;
            }
        }
        Some(match result.bits() {
            // MLIR stores a narrower `index` constant sign-extended.
            Some(bits) => {
                Term::known(ty, gpu_opt_semantics::sign_extend(bits, result.ty.width()) as u128)
            }
            None => Term::poison(ty),
        })
    }
}

/// The result of an op that a neutral or absorbing operand makes needless.
#[inline]
fn shortcut(opcode: Opcode, operands: &[Term]) -> Option<Term> {
    use Opcode::*;
    match (opcode, operands) {
        (Select, &[condition, if_true, if_false]) => {
            condition.bits().map(|holds| if holds != 0 { if_true } else { if_false })
        }
        (_, &[left, right]) => {
            let swap = left.bits().is_some() && opcode.is_commutative();
            let (other, known) = if swap { (right, left) } else { (left, right) };
            match (opcode, known.bits()?) {
                (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => Some(other),
                (And | Mul, 0) => Some(known),
                (And, bits) if bits == mask(known.ty.width()) => Some(other),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Domain for Builder<'_> {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        let is_symbol = |term: &Term| matches!(term.kind, TermKind::Symbol(_));
        if !operands.iter().all(is_symbol)
            && let Some(simpler) =
                self.ir.fold(opcode, flags, ty, operands).or_else(|| shortcut(opcode, operands))
        {
            return simpler;
        }
        self.symbol(ty, self.emit(opcode, flags, ty, operands))
    }

    /// Target ops are scalar, so a vector takes one for each lane.
    fn target_op(&self, op: &'static OpDef, operands: &[Term], attributes: &[i64]) -> Option<Term> {
        let Some(Constraint::Scalar(scalar)) = op.result else { panic!("{op:?} gives no scalar") };
        if let Some(folded) = dialect::fold(op, operands, attributes) {
            return Some(folded);
        }
        let values: SmallVec<[Value; 4]> = operands.iter().map(|&term| self.value(term)).collect();
        let result = self.per_lane(&values, self.ty(scalar), |lane, values| {
            lane.target(op, values, attributes, Some(lane.ty(scalar))).result(0)
        });
        Some(self.symbol(scalar, result))
    }
}
