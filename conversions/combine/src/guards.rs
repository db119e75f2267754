//! Decides whether a form whose shape matched may fire.
//!
//! A form is proved for one lane and one width. So it is checked once for each lane in which its
//! constants differ and for each width that `index` may have, and must pass in every such case.

use crate::case::Case;
use crate::combiner::Combiner;
use crate::graph::{Id, lane_count};
use crate::head::subject;
use gpu_opt_ir::Inst;
use gpu_opt_rules::{Expr, ExprKind, Form, Guard, Hint, VariableKind};
use gpu_opt_semantics::facts::Facts;
use gpu_opt_semantics::{Flags, FloatPredicate, Opcode, Scalar, Term, mask};
use smallvec::SmallVec;

/// How many additions and subtractions to look through for terms that cancel.
const CANCELLING_DEPTH: u32 = 2;

/// Uses are counted no further.
const MANY_USES: usize = 16;

/// A constant plus multiples of values.
#[derive(Default)]
struct Sum {
    constant: u128,
    terms: SmallVec<[(Id, i32); 4]>,
}

impl Combiner<'_> {
    /// Whether every guard of `form` but its use counts holds for the current bindings. If so,
    /// [`cases`](Self::cases) has their constants, widest `index` first.
    #[inline]
    pub fn guards_hold(&mut self, form: &Form, root: &Inst) -> bool {
        form.guards.iter().all(|guard| self.holds_in_shape(guard, root))
            && self.hold_in_each_case(form, root)
    }

    fn hold_in_each_case(&mut self, form: &Form, root: &Inst) -> bool {
        let (ir, bindings) = (self.ir, &mut self.state.bindings);
        // These look at constants that the pattern did not.
        let looks_deeper = |guard: &Guard| matches!(guard, Guard::Cancels(..) | Guard::NotNan(_));
        if root.ty.is_vector && form.guards.iter().any(looks_deeper) {
            bindings.lanes = lane_count(root.ty).unwrap_or(1);
        }
        let has_index = bindings.types.iter().any(|ty| matches!(ty, Scalar::Index));
        let widths = &ir.index_widths()[..if has_index { ir.index_widths().len() } else { 1 }];
        let (lanes, mut cases) = (bindings.lanes, std::mem::take(&mut self.state.cases));
        self.state.case_count = lanes * widths.len();
        if cases.len() < self.state.case_count {
            cases.resize_with(self.state.case_count, Case::default);
        }
        let (mut lane, mut widths) = (0, widths);
        let hold = cases[..self.state.case_count].iter_mut().all(|case| {
            let bindings = &self.state.bindings;
            (case.lane, case.index_width) = (lane, widths[0]);
            (case.types, case.flags) = (bindings.types, bindings.flags);
            if has_index {
                case.types = case.types.map(|ty| ty.at(case.index_width));
            }
            (lane, widths) = if lane + 1 == lanes { (0, &widths[1..]) } else { (lane + 1, widths) };
            self.read_constants(form, case)
                && form.guards.iter().all(|guard| self.holds(guard, case))
        });
        self.state.cases = cases;
        hold
    }

    pub fn cases(&self) -> &[Case] {
        &self.state.cases[..self.state.case_count]
    }

    /// Whether the use counts that `form` asks for hold.
    pub fn use_counts_hold(&mut self, form: &Form) -> bool {
        form.guards.iter().all(|guard| match guard {
            Guard::Hint(Hint::OneUse(values)) => values.iter().any(|value| {
                self.state.bindings.node(value).is_some_and(|id| self.has_one_use(id))
            }),
            _ => true,
        })
    }

    #[inline]
    fn read_constants(&self, form: &Form, case: &mut Case) -> bool {
        let (graph, bindings) = (&self.state.graph, &self.state.bindings);
        let read = |id: Id, case: &Case| {
            let width = graph[id].ty.scalar.at(case.index_width).width();
            (graph[id].lane_bits(case.lane).map(|bits| bits & mask(width)), width)
        };
        for (number, variable) in form.variables.iter().enumerate() {
            if variable.kind == VariableKind::Value || !bindings.is_bound(number) {
                continue;
            }
            let (Some(bits), width) = read(bindings.variables[number], case) else { return false };
            if variable.kind == VariableKind::Amount && !(1..width.into()).contains(&bits) {
                return false;
            }
            case.constants[number] = bits;
        }
        let is_met = |&(id, expr): &(Id, &Expr)| {
            read(id, case).0.is_some_and(|bits| case.bits(expr) == Some(bits))
        };
        bindings.expected.iter().all(is_met)
    }

    #[inline]
    fn lane(&self, id: Id, case: &Case) -> Option<Term> {
        let node = &self.state.graph[id];
        node.lane(case.lane, node.ty.scalar.at(case.index_width))
    }

    /// Checks the guards that need no constants, which are cheap and rule out much.
    #[inline]
    fn holds_in_shape(&self, guard: &Guard, root: &Inst) -> bool {
        let (graph, bindings) = (&self.state.graph, &self.state.bindings);
        let node = |expr| bindings.node(expr).map(|id| &graph[id]);
        let Guard::Hint(hint) = *guard else { return true };
        match hint {
            Hint::FewerUses(one, other) => {
                let count =
                    |value| node(value).map(|node| node.value.uses().take(MANY_USES).count());
                count(one) < count(other)
            }
            Hint::Varies(value) => node(value).is_some_and(|node| !node.is_constant()),
            Hint::IsLeaf(value) => node(value).is_some_and(|node| node.operation().is_none()),
            Hint::IsNear(value) => {
                node(value).is_some_and(|node| node.value.block() == root.op.block())
            }
            Hint::Lacks(variable, flags) => {
                !bindings.flags[usize::from(variable)].intersects(flags)
                    && self.ir.holdable_flags(root, flags) == flags
            }
            Hint::Pays(choice, ty) => self.pays(choice, ty.resolve(&bindings.types), root),
            Hint::OneUse(_) | Hint::Prefer(_) | Hint::Unknown(_) => true,
        }
    }

    #[inline]
    fn holds(&self, guard: &Guard, case: &mut Case) -> bool {
        match *guard {
            Guard::Holds(truth) | Guard::Hint(Hint::Prefer(truth)) => case.bits(truth) == Some(1),
            Guard::Known(claim) => self.is_known(claim, case),
            Guard::NotNan(value) => {
                self.state.bindings.node(value).is_some_and(|id| self.is_never_nan(id, case))
            }
            Guard::Cancels(variable, sum) => {
                let constant = self.cancel(sum, case).map(|bits| bits & mask(case.ty(sum).width()));
                constant.inspect(|&bits| case.constants[usize::from(variable)] = bits).is_some()
            }
            Guard::Hint(Hint::Unknown(claim)) => !self.is_known(claim, case),
            Guard::Hint(_) => true,
        }
    }

    fn is_known(&self, claim: &Expr, case: &Case) -> bool {
        let subject = subject(claim).and_then(|subject| self.state.bindings.node(subject));
        subject.is_none_or(|id| self.state.graph[id].head.has_facts())
            && self.facts_of(claim, case).is_some_and(|truth| truth.constant() == Some(1))
    }

    /// `None` if a constant in it is poison.
    fn facts_of(&self, expr: &Expr, case: &Case) -> Option<Facts> {
        let ty = expr.ty.resolve(&case.types);
        if expr.is_constant {
            return Some(Facts::exactly(ty.width(), case.bits(expr)?));
        }
        let (opcode, flags) = match expr.kind {
            ExprKind::Op { opcode, flags, .. } => (opcode, flags),
            ExprKind::Resize { signed, flags, operand } => {
                match Opcode::resizing(operand.ty.resolve(&case.types), ty, signed) {
                    Some(cast) => (cast, flags),
                    None => return self.facts_of(operand, case),
                }
            }
            _ => return Some(self.facts_at(self.state.bindings.node(expr)?, case.index_width)),
        };
        let (flags, operand) =
            (flags.resolve(&self.state.bindings.flags), |operand| self.facts_of(operand, case));
        let apply = |a: &Facts, b: &Facts, c: &Facts| {
            Some(Facts::of_slots(opcode, flags, ty.width(), [a, b, c]))
        };
        match expr.children() {
            [a, b, c] => apply(&operand(a)?, &operand(b)?, &operand(c)?),
            [a, b] => operand(b).and_then(|b| apply(&operand(a)?, &b, &b)),
            one => operand(one.first()?).and_then(|a| apply(&a, &a, &a)),
        }
    }

    fn is_never_nan(&self, id: Id, case: &Case) -> bool {
        if let Some(term) = self.lane(id, case) {
            let ordered = Opcode::FCmp(FloatPredicate::Ord);
            let truth = self.ir.fold(ordered, Flags::NONE, Scalar::BOOL, &[term, term]);
            return truth.and_then(Term::bits) == Some(1);
        }
        self.state.graph[id].operation().is_some_and(|operation| {
            matches!(operation.opcode, Opcode::UIToFp | Opcode::SIToFp)
                || operation.flags.contains(Flags::NNAN)
        })
    }

    /// The value of a sum or difference of two matched values, if all else in them cancels.
    fn cancel(&self, expr: &Expr, case: &Case) -> Option<u128> {
        let ExprKind::Op { opcode: opcode @ (Opcode::Add | Opcode::Sub), operands, .. } = expr.kind
        else {
            return None;
        };
        let mut sum = Sum::default();
        for (operand, sign) in operands.iter().zip([1, if opcode == Opcode::Add { 1 } else { -1 }])
        {
            self.add_terms(
                &mut sum,
                self.state.bindings.node(operand)?,
                sign,
                case,
                CANCELLING_DEPTH,
            );
        }
        sum.terms.iter().all(|&(_, times)| times == 0).then_some(sum.constant)
    }

    fn add_terms(&self, sum: &mut Sum, id: Id, sign: i32, case: &Case, depth: u32) {
        let node = &self.state.graph[id];
        if let Some(bits) = self.lane(id, case).and_then(Term::bits) {
            sum.constant = sum.constant.wrapping_add(bits.wrapping_mul(sign as u128));
            return;
        }
        let signs = node.operation().filter(|_| depth > 0).and_then(|operation| {
            let is_ones = self.state.graph[operation.operands[1]].splat()
                == Some(mask(node.ty.scalar.width()));
            let signs = match operation.opcode {
                Opcode::Add => [sign, sign],
                Opcode::Or if operation.flags.contains(Flags::DISJOINT) => [sign, sign],
                Opcode::Sub => [sign, -sign],
                Opcode::Xor if is_ones => [-sign, sign],
                _ => return None,
            };
            Some(operation.operands.into_iter().zip(signs))
        });
        match (signs, sum.terms.iter_mut().find(|term| term.0 == id)) {
            (Some(signs), _) => {
                signs.for_each(|(id, sign)| self.add_terms(sum, id, sign, case, depth - 1))
            }
            (None, Some(term)) => term.1 += sign,
            (None, None) => sum.terms.push((id, sign)),
        }
    }
}
