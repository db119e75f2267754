//! Lane-wise ops that no opcode spells, in terms of those that one does.

use super::{Lanes, Lowered, Lowering, Number, lane, unsupported};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::{
    Domain, Flags, FloatPredicate, Machine, Opcode, Scalar, Term, Typed, mask,
};

/// Gives the op's results in one lane.
type Meaning<'a> = fn(&Lowering<'a>, &[Term]) -> Vec<Term>;

impl<'a> Lowering<'a> {
    fn meaning(name: &str) -> Option<Meaning<'a>> {
        use Opcode::{Add, Mul, Shl, Sub};
        const U: Flags = Flags::NUW;
        const S: Flags = Flags::NSW;
        Some(match name.strip_prefix("llvm.intr.").unwrap_or(name) {
            "arith.addui_extended" | "uadd.with.overflow" => |l, x| l.overflowing(Add, U, x),
            "sadd.with.overflow" => |l, x| l.overflowing(Add, S, x),
            "usub.with.overflow" => |l, x| l.overflowing(Sub, U, x),
            "ssub.with.overflow" => |l, x| l.overflowing(Sub, S, x),
            "umul.with.overflow" => |l, x| l.overflowing(Mul, U, x),
            "smul.with.overflow" => |l, x| l.overflowing(Mul, S, x),
            "uadd.sat" => |l, x| l.saturating(Add, U, x),
            "sadd.sat" => |l, x| l.saturating(Add, S, x),
            "usub.sat" => |l, x| l.saturating(Sub, U, x),
            "ssub.sat" => |l, x| l.saturating(Sub, S, x),
            "ushl.sat" => |l, x| l.saturating(Shl, U, x),
            "sshl.sat" => |l, x| l.saturating(Shl, S, x),
            "arith.mului_extended" => |l, x| l.long_product(false, x),
            "arith.mulsi_extended" => |l, x| l.long_product(true, x),
            "bitreverse" => |l, x| vec![reversed(l.number(x[0])).term()],
            "math.copysign" | "copysign" => |l, x| vec![l.copy_sign(x[0], x[1])],
            "math.floor" | "floor" => |l, x| vec![l.rounded(x[0], FloatPredicate::Ogt, -1.0)],
            "math.ceil" | "ceil" => |l, x| vec![l.rounded(x[0], FloatPredicate::Olt, 1.0)],
            "vector.fma" => |l, x| vec![l.plain(Opcode::Fma, x)],
            "fmuladd" => |l, x| {
                let apart = l.plain(Opcode::FAdd, &[l.plain(Opcode::FMul, &x[..2]), x[2]]);
                vec![l.run.either(apart, l.plain(Opcode::Fma, x))]
            },
            "assume" => |l, x| {
                l.run.require(x[0]);
                Vec::new()
            },
            _ => return None,
        })
    }

    pub(super) fn arithmetic(&mut self, op: Op) -> Lowered<Vec<Lanes>> {
        let name = op.name().as_str();
        let is_fence =
            self.ir.intrinsic(op).is_some_and(|n| n.starts_with("llvm.arithmetic.fence"));
        if is_fence && op.operands().map(|v| v.ty()).eq(op.results().map(|v| v.ty())) {
            return self.operands(op);
        }
        let meaning =
            Self::meaning(name).filter(|_| has_no_flags(op)).ok_or_else(|| unsupported(op))?;
        let operands = self.operands(op)?;
        if name.ends_with("_extended") && operands[0][0].ty.width() > 64
            || name.ends_with("assume") && operands.len() > 1
        {
            return Err(unsupported(op));
        }
        let mut results = Vec::<Lanes>::new();
        for index in 0..operands[0].len() {
            let terms: Vec<_> = operands.iter().map(|lanes| lane(lanes, index)).collect();
            let terms = meaning(self, &terms);
            results.resize(terms.len(), Lanes::new());
            results.iter_mut().zip(terms).for_each(|(lanes, term)| lanes.push(term));
        }
        Ok(if op.results().len() == 1 { vec![results.concat()] } else { results })
    }

    fn plain(&self, opcode: Opcode, operands: &[Term]) -> Term {
        self.run.apply(opcode, Flags::NONE, operands[0].ty, operands)
    }

    /// The wrapped result, and whether it breaks `promise`.
    fn overflowing(&self, opcode: Opcode, promise: Flags, operands: &[Term]) -> Vec<Term> {
        let (program, wrapped) = (self.program, self.plain(opcode, operands));
        let broken = program.is_poison(self.run.apply(opcode, promise, wrapped.ty, operands));
        vec![wrapped, program.poison_unless(program.not(program.is_poison(wrapped)), broken)]
    }

    fn saturating(&self, opcode: Opcode, promise: Flags, operands: &[Term]) -> Vec<Term> {
        let (pair, left) = (self.overflowing(opcode, promise, operands), self.number(operands[0]));
        let greatest = mask(left.ty().width() - 1) as i128;
        // A signed result always leaves its range on the side of the left operand.
        let limit = match (promise, opcode) {
            (Flags::NSW, _) => left.slt(0).select(left.literal(!greatest), greatest),
            (_, Opcode::Sub) => left.literal(0),
            _ => left.literal(-1),
        };
        vec![self.program.select(pair[1], limit.term(), pair[0])]
    }

    fn long_product(&self, signed: bool, operands: &[Term]) -> Vec<Term> {
        let [a, b] = [0, 1].map(|side| self.number(operands[side]));
        vec![(a * b).term(), gpu_opt_expansions::mul_high(a, b, signed).term()]
    }

    fn copy_sign(&self, magnitude: Term, sign: Term) -> Term {
        let (ty, width) = (sign.ty, sign.ty.width());
        let [magnitude, sign] = [magnitude, sign].map(|x| {
            self.number(self.run.apply(
                Opcode::Bitcast,
                Flags::NONE,
                Scalar::Int(width as u8),
                &[x],
            ))
        });
        let rest = mask(width - 1) as i128;
        self.run.apply(
            Opcode::Bitcast,
            Flags::NONE,
            ty,
            &[((magnitude & rest) | (sign & !rest)).term()],
        )
    }

    /// `x` truncated, plus `step` where the truncation compares to `x` as `overshot` says.
    fn rounded(&self, x: Term, overshot: FloatPredicate, step: f64) -> Term {
        let step = [Term::known(Scalar::F64, step.to_bits().into())];
        let step = Machine::default().apply(Opcode::FpTrunc, Flags::NONE, x.ty, &step);
        let whole = self.plain(Opcode::FTrunc, &[x]);
        let wrong = self.run.apply(Opcode::FCmp(overshot), Flags::NONE, Scalar::BOOL, &[whole, x]);
        let operands = [wrong, self.plain(Opcode::FAdd, &[whole, step]), whole];
        self.run.apply(Opcode::Select, Flags::NONE, x.ty, &operands)
    }
}

fn reversed(x: Number) -> Number {
    let top = i128::from(x.ty().width() - 1);
    (0..=top).fold(x.literal(0), |all, bit| all | (x.lshr(bit) & 1) << (top - bit))
}

fn has_no_flags(op: Op) -> bool {
    let flags = ["fastmath", "fastmathFlags"].into_iter().filter_map(|name| op.attribute(name));
    flags.map(|flags| flags.to_string()).all(|flags| flags.ends_with("<none>"))
}
