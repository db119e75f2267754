//! Ops that make, move or combine lanes.

use super::{Lanes, Lowered, Lowering, unsupported};
use gpu_opt_ir::Mixed;
use gpu_opt_mlir::{Op, Type};
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar, Term, Typed, sign_extend};

fn sizes(ty: Type) -> Vec<usize> {
    ty.shape().into_iter().flatten().map(|size| size as usize).collect()
}

fn integers(op: Op, name: &str) -> Lowered<Vec<i64>> {
    op.attribute(name).and_then(|list| list.as_integers()).ok_or_else(|| unsupported(op))
}

/// The lane of a `source` that broadcasting to `result` copies to `lane`.
fn broadcast_from(source: &[usize], result: &[usize], mut lane: usize) -> usize {
    let (mut found, mut stride) = (0, 1);
    for (&from, &to) in source.iter().rev().zip(result.iter().rev()) {
        (found, stride, lane) = (found + lane % to % from * stride, stride * from, lane / to);
    }
    found
}

impl Lowering<'_> {
    /// `None` for an op of another kind.
    pub(super) fn lane_movement(&mut self, op: Op) -> Lowered<Option<Vec<Lanes>>> {
        let Some(result) = op.results().next().map(|result| result.ty()) else { return Ok(None) };
        let lanes = match op.name().as_str() {
            "arith.constant" | "llvm.mlir.constant" => self.dense_constant(op)?,
            "llvm.mlir.undef" => {
                let (ty, count) = self.shape(result)?;
                self.undefs.push(self.program.placeholder(ty));
                vec![self.program.placeholder(ty); count]
            }
            "vector.step" => {
                let (ty, count) = self.shape(result)?;
                (0..count).map(|lane| Term::known(ty, lane as u128)).collect()
            }
            "vector.broadcast" => {
                let (source, from) = (self.lanes(op.operand(0))?, sizes(op.operand(0).ty()));
                let (count, to) = (self.shape(result)?.1, sizes(result));
                (0..count).map(|lane| source[broadcast_from(&from, &to, lane)]).collect()
            }
            "vector.from_elements" | "vector.shape_cast" => self.operands(op)?.concat(),
            "vector.to_elements" => {
                return Ok(Some(self.lanes(op.operand(0))?.into_iter().map(|x| vec![x]).collect()));
            }
            "vector.extract" => self.extract(op, &integers(op, "static_position")?)?,
            "llvm.extractelement" => self.extract(op, &[Mixed::DYNAMIC])?,
            "vector.insert" => self.insert(op, [1, 0], &integers(op, "static_position")?)?,
            "llvm.insertelement" => self.insert(op, [0, 1], &[Mixed::DYNAMIC])?,
            "vector.shuffle" | "llvm.shufflevector" => {
                let ((ty, count), picks) = (self.shape(result)?, integers(op, "mask")?);
                let (both, row) = (self.operands(op)?.concat(), count / picks.len().max(1));
                let pick = |lane| match usize::try_from(picks[lane / row]) {
                    Ok(pick) => both[pick * row + lane % row],
                    Err(_) => Term::poison(ty),
                };
                (0..count).map(pick).collect()
            }
            "llvm.bitcast" | "vector.bitcast" => {
                let (ty, count) = self.shape(result)?;
                self.repack(&self.lanes(op.operand(0))?, ty, count)
            }
            // The only aggregates that have lanes are the pairs of the ops that report overflow.
            "llvm.extractvalue" => {
                let (pair, count) = (self.lanes(op.operand(0))?, self.shape(result)?.1);
                pair[integers(op, "position")?[0] as usize * count..][..count].to_vec()
            }
            "vector.reduction" => vec![self.reduce(op)?],
            _ => return Ok(None),
        };
        Ok(Some(vec![lanes]))
    }

    fn dense_constant(&mut self, op: Op) -> Lowered<Lanes> {
        let result = op.result(0).ty();
        let ((ty, count), value) = (self.shape(result)?, op.attribute("value"));
        let stored = self.ir.view_type(result).map(|ty| ty.scalar.width());
        let element = |lane| {
            let (bits, width) = value?.element_bits(lane)?;
            (Some(width) == stored).then(|| Term::known(ty, sign_extend(bits, width) as u128))
        };
        (0..count).map(element).collect::<Option<_>>().ok_or_else(|| unsupported(op))
    }

    /// Each first lane that a position may name, with the condition that it does. A position out of
    /// bounds names none.
    fn places(&self, shape: &[usize], position: &[i64], dynamic: &[Lanes]) -> Vec<(usize, Term)> {
        let (mut places, mut dynamic) = (vec![(0, Term::known(Scalar::BOOL, 1))], dynamic.iter());
        for (axis, &coordinate) in position.iter().enumerate() {
            let stride: usize = shape[axis + 1..].iter().product();
            let coordinate = match (coordinate == Mixed::DYNAMIC).then(|| dynamic.next()).flatten()
            {
                Some(lanes) => self.number(lanes[0]),
                None => self.number(Term::known(Scalar::I64, coordinate as u128)),
            };
            let wide = Scalar::Int(coordinate.ty().width().max(16) as u8);
            let mut longer = Vec::new();
            for step in 0..shape[axis] {
                let here =
                    self.program.holds(coordinate.resize(wide, false).eq(step as i128).term());
                let extend = |&(lane, when)| (lane + step * stride, self.program.and(when, here));
                longer.extend(places.iter().map(extend).filter(|(_, when)| when.bits() != Some(0)));
            }
            places = longer;
        }
        places
    }

    fn pick(&self, condition: Term, if_true: Term, if_false: Term) -> Term {
        match condition.bits() {
            Some(bit) => [if_false, if_true][bit as usize],
            None => self.run.apply(
                Opcode::Select,
                Flags::NONE,
                if_true.ty,
                &[condition, if_true, if_false],
            ),
        }
    }

    fn extract(&mut self, op: Op, position: &[i64]) -> Lowered<Lanes> {
        let ((ty, count), operands) = (self.shape(op.result(0).ty())?, self.operands(op)?);
        let places = self.places(&sizes(op.operand(0).ty()), position, &operands[1..]);
        let lane = |lane: usize| {
            let pick = |rest, &(first, when): &(usize, _)| {
                self.pick(when, operands[0][first + lane], rest)
            };
            places.iter().fold(Term::poison(ty), pick)
        };
        Ok((0..count).map(lane).collect())
    }

    /// `whole` and `part` are the numbers of those operands.
    fn insert(&mut self, op: Op, [whole, part]: [usize; 2], position: &[i64]) -> Lowered<Lanes> {
        let operands = self.operands(op)?;
        let (mut lanes, mut inside) = (operands[whole].clone(), Term::known(Scalar::BOOL, 0));
        for (first, when) in self.places(&sizes(op.result(0).ty()), position, &operands[2..]) {
            for (lane, &new) in lanes[first..].iter_mut().zip(&operands[part]) {
                *lane = self.pick(when, new, *lane);
            }
            inside = self.program.or(inside, when);
        }
        Ok(lanes.into_iter().map(|lane| self.pick(inside, lane, Term::poison(lane.ty))).collect())
    }

    /// The same bits in other lanes, least significant first.
    fn repack(&self, source: &[Term], ty: Scalar, count: usize) -> Lanes {
        let bitcast = |x: Term, ty| self.run.apply(Opcode::Bitcast, Flags::NONE, ty, &[x]);
        let [from, to] = [source[0].ty, ty].map(|ty| ty.width() as usize);
        let lane = |lane: usize| {
            let start = lane * to;
            let piece = |part: usize| {
                let bits = self.number(bitcast(source[part], Scalar::Int(from as u8)));
                let bits = bits.lshr(start.saturating_sub(part * from) as i128);
                bits.resize(Scalar::Int(to as u8), false)
                    << (part * from).saturating_sub(start) as i128
            };
            let parts = start / from + 1..(start + to).div_ceil(from);
            bitcast(parts.map(piece).fold(piece(start / from), |a, b| a | b).term(), ty)
        };
        (0..count).map(lane).collect()
    }

    /// Integers only: the order in which floats are combined is not fixed.
    fn reduce(&mut self, op: Op) -> Lowered<Term> {
        use Opcode::*;
        const KINDS: [(&str, Opcode); 9] = [
            ("<add>", Add),
            ("<mul>", Mul),
            ("<and>", And),
            ("<or>", Or),
            ("<xor>", Xor),
            ("<minui>", UMin),
            ("<maxui>", UMax),
            ("<minsi>", SMin),
            ("<maxsi>", SMax),
        ];
        let ty = self.shape(op.result(0).ty())?.0;
        let kind = op.attribute("kind").map(|kind| kind.to_string()).unwrap_or_default();
        let found = KINDS.iter().find(|(name, _)| kind.ends_with(name) && ty.is_integer());
        let lanes = self.operands(op)?.concat().into_iter();
        let reduce =
            |&(_, opcode)| lanes.reduce(|a, b| self.run.apply(opcode, Flags::NONE, ty, &[a, b]));
        found.and_then(reduce).ok_or_else(|| unsupported(op))
    }
}
