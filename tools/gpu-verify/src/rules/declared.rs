//! The claim that a declared rule makes, from the same data that the optimizer matches with.

use super::subject::{Claims, ODD_WIDTHS, Section, Statement, Subject, WIDTHS, widest};
use gpu_opt_rules::{
    Expr, ExprKind, Form, Guard, Instance, Rule, TypeClass, Variable, VariableKind,
};
use gpu_opt_semantics::{Domain, Flags, FloatPredicate, IntPredicate, Opcode, Scalar, Term};
use gpu_opt_smt::{Claim, Program, Run, Side};

pub fn sections() -> Vec<Section> {
    let subject = |rule: &Rule| Subject {
        name: rule.name.to_owned(),
        doc: rule.doc.to_owned(),
        text: rule.text,
        statements: rule.forms.iter().map(|&form| statement(form)).collect(),
    };
    let topics = gpu_opt_combine::TOPICS.iter();
    topics
        .map(|t| Section { title: t.title, subjects: t.rules.iter().map(subject).collect() })
        .collect()
}

pub fn statement(form: Form) -> Statement {
    let proved_at = typings(&form, &WIDTHS, &[Scalar::F16, Scalar::F32]);
    let others = [&ODD_WIDTHS[..], &[1, 32, 64]].concat();
    let mut tested_at =
        typings(&form, &others, &[Scalar::BF16, Scalar::F16, Scalar::F32, Scalar::F64]);
    tested_at.retain(|types| !proved_at.contains(types));
    let claims: Claims = Box::new(move |program, types| claims(program, &form, types));
    Statement { label: form.label.to_owned(), claims, proved_at, tested_at }
}

/// Each way of giving the type variables these types that makes the pattern valid IR, narrowest first.
fn typings(form: &Form, widths: &[u8], floats: &[Scalar]) -> Vec<Vec<Scalar>> {
    let integers: Vec<_> = widths.iter().map(|&width| Scalar::Int(width)).collect();
    let mut all = vec![Vec::new()];
    for class in form.types {
        let options = match class {
            TypeClass::Integer => integers.clone(),
            TypeClass::Float => floats.to_vec(),
            TypeClass::Any => [&integers, floats].concat(),
        };
        let extend = |start: &Vec<_>| {
            options.iter().map(|&ty| [start, &[ty][..]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(extend).collect();
    }
    all.retain(|types| form.is_well_typed(types));
    all.sort_by_key(|types| widest(types).width());
    all
}

/// The flags that can make an integer op poison.
pub fn promises(opcode: Opcode) -> Flags {
    use Opcode::*;
    match opcode {
        Add | Sub | Mul | Shl | Trunc => Flags::NO_WRAP,
        UDiv | SDiv | LShr | AShr => Flags::EXACT,
        Or => Flags::DISJOINT,
        ZExt | UIToFp => Flags::NNEG,
        Abs | Ctlz | Cttz => Flags::EDGE_IS_POISON,
        _ => Flags::NONE,
    }
}

fn claims<'p>(program: &'p Program, form: &Form, types: &[Scalar]) -> Vec<Claim<'p>> {
    let input = |&Variable { name, kind, ty }: &Variable| match kind {
        VariableKind::Value => program.input(name, ty.resolve(types)),
        _ => program.defined_input(name, ty.resolve(types)),
    };
    let variables: Vec<_> = form.variables.iter().map(input).collect();
    let mut switches = Vec::new();
    for (variable, &opcode) in form.flag_variables.iter().enumerate() {
        for (name, flag) in promises(opcode).iter_names() {
            let name = format!("{} on {opcode:?} #{}", name.to_lowercase(), variable + 1);
            switches.push((variable, flag, program.defined_input(&name, Scalar::BOOL)));
        }
    }
    let mut stated = Stated { program, form, types, variables, switches };
    stated.define_cancelled();
    fast_math_cases(form, types).iter().map(|flags| stated.claim(flags)).collect()
}

/// The fast-math flags to give the flag variables. The pattern only gains freedom from a flag, so
/// each one that the result keeps is tried on just the variables that it is kept from; then all are.
fn fast_math_cases(form: &Form, types: &[Scalar]) -> Vec<Vec<Flags>> {
    let none = vec![Flags::NONE; form.flag_variables.len()];
    let mut cases = vec![none.clone()];
    if types.iter().all(|ty| ty.is_integer()) {
        return cases;
    }
    form.result.any(&mut |expr| {
        let (ExprKind::Op { flags, .. } | ExprKind::Resize { flags, .. }) = expr.kind else {
            return false;
        };
        for kept in flags.kept {
            let among = kept.among & Flags::FAST_MATH;
            for flags in among.iter().chain([among]) {
                let mut case = none.clone();
                kept.variables.iter().for_each(|&variable| case[usize::from(variable)] = flags);
                if !cases.contains(&case) {
                    cases.push(case);
                }
            }
        }
        false
    });
    cases
}

/// A form at some types, with inputs for all that it leaves open.
struct Stated<'p, 'f> {
    program: &'p Program,
    form: &'f Form,
    types: &'f [Scalar],
    variables: Vec<Term>,
    /// A flag variable, a promise that it may hold, and whether it does.
    switches: Vec<(usize, Flags, Term)>,
}

impl<'p> Stated<'p, '_> {
    fn claim(&self, flags: &[Flags]) -> Claim<'p> {
        let (program, form) = (self.program, self.form);
        let (before, after) = (Run::new(program, Side::Before), Run::new(program, Side::After));
        let matched = self.evaluate(&before, form.pattern, flags, 0);
        let result = match (Form { pattern: form.result, ..*form }).is_well_typed(self.types) {
            true => self.evaluate(&after, form.result, flags, 0),
            // Building it would make invalid IR, so the guards must rule these types out.
            false => {
                after.require(Term::known(Scalar::BOOL, 0));
                matched
            }
        };
        let claim = Claim::new(program, before.finish(vec![matched]), after.finish(vec![result]));
        let amounts =
            form.variables.iter().filter(|variable| variable.kind == VariableKind::Amount);
        let amounts = amounts.map(|v| program.amount_input(v.name, v.ty.resolve(self.types)).1);
        let guards = form.guards.iter().filter_map(|guard| self.assumption(guard, flags));
        amounts.chain(guards).fold(claim, Claim::given)
    }

    /// Puts each sum in the place of the constant that it is known to equal, so that there is one
    /// unknown less. The constant stays free where the sum is poison.
    fn define_cancelled(&mut self) {
        let none = vec![Flags::NONE; self.form.flag_variables.len()];
        for guard in self.form.guards {
            let &Guard::Cancels(constant, sum) = guard else { continue };
            let (program, sum) = (self.program, self.evaluate(self.program, sum, &none, 0));
            let constant = &mut self.variables[usize::from(constant)];
            *constant = program.select(program.is_poison(sum), *constant, sum);
        }
    }

    /// `expr` under whichever promises the switches from `first` on select.
    fn evaluate(&self, domain: &dyn Domain, expr: &Expr, flags: &[Flags], first: usize) -> Term {
        let Some(&(variable, flag, switch)) = self.switches.get(first) else {
            return Instance { types: self.types, variables: &self.variables, flags }
                .evaluate(domain, expr);
        };
        let mut more = flags.to_vec();
        more[variable] |= flag;
        let [on, off] = [&more, flags].map(|flags| self.evaluate(domain, expr, flags, first + 1));
        if on == off { on } else { self.program.select(switch, on, off) }
    }

    /// What a proof may assume if the guard held.
    fn assumption(&self, guard: &Guard, flags: &[Flags]) -> Option<Term> {
        let program = self.program;
        let value = |expr| self.evaluate(program, expr, flags, 0);
        let or_poison = |condition| program.or(program.is_poison(condition), condition);
        Some(match *guard {
            Guard::Holds(condition) => value(condition),
            Guard::Known(condition) => or_poison(value(condition)),
            Guard::NotNan(x) => {
                let ordered = Opcode::FCmp(FloatPredicate::Ord);
                or_poison(program.apply(ordered, Flags::NONE, Scalar::BOOL, &[value(x); 2]))
            }
            Guard::Cancels(constant, sum) => {
                let constant = self.variables[usize::from(constant)];
                or_poison(program.compare(IntPredicate::Eq, value(sum), constant))
            }
            Guard::Hint(_) => return None,
        })
    }
}
