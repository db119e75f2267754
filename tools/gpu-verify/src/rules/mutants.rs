//! Shows that the prover can fail: each rule is broken in every small way, and checked again.

use super::declared::{promises, statement};
use super::subject::{Statement, list, widest};
use super::{Selection, in_parallel};
use crate::status::{Fallible, Status};
use gpu_opt_rules::{Expr, ExprKind, FlagSet, Form, Guard, Rule};
use gpu_opt_semantics::{Flags, Opcode, Scalar};
use gpu_opt_smt::{Program, Solver, Verdict};
use std::io::Write;

const SAMPLES: u64 = 400;
/// A mutant that no sample refutes goes to the solver at integer widths up to this.
const PROVED_UP_TO: u32 = 8;

struct Mutant {
    rule: &'static str,
    change: String,
    /// What it means if the mutant is still right.
    harmless: &'static str,
    form: Form,
}

/// The flags that an op may be given and that could make it poison, or change its value.
fn possible_flags(opcode: Opcode, on_floats: bool) -> Flags {
    use Opcode::*;
    match opcode {
        UIToFp | SIToFp | FpToUI | FpToSI | Bitcast | Freeze => promises(opcode),
        FCmp(_) => Flags::NNAN | Flags::NINF,
        _ if on_floats => Flags::NNAN | Flags::NINF | Flags::NSZ,
        _ => promises(opcode),
    }
}

/// Copies of `expr` with one flag toggled on one op, among those that `flags_of` names for it.
/// `in_pattern` says whether to enter numbered parts, which elsewhere only refer to matched values.
fn toggled(
    expr: &Expr,
    in_pattern: bool,
    flags_of: &impl Fn(&Expr, Opcode, FlagSet) -> Flags,
) -> Vec<(String, Expr)> {
    let mut all = Vec::new();
    if let ExprKind::Op { opcode, flags, operands } = expr.kind
        && !expr.is_constant
    {
        for (name, flag) in flags_of(expr, opcode, flags).iter_names() {
            let flags = FlagSet { fixed: flags.fixed ^ flag, ..flags };
            let kind = ExprKind::Op { opcode, flags, operands };
            all.push((format!("{} on {opcode:?}", name.to_lowercase()), Expr { kind, ..*expr }));
        }
    }
    for (position, child) in expr.children().iter().enumerate() {
        for (what, changed) in toggled(child, in_pattern, flags_of) {
            let mut children = expr.children().to_vec();
            children[position] = changed;
            let operands: &[Expr] = children.leak();
            let kind = match expr.kind {
                ExprKind::Op { opcode, flags, .. } => ExprKind::Op { opcode, flags, operands },
                ExprKind::Part(number, _) if in_pattern => ExprKind::Part(number, &operands[0]),
                ExprKind::Resize { signed, flags, .. } => {
                    ExprKind::Resize { signed, flags, operand: &operands[0] }
                }
                _ => continue,
            };
            all.push((what, Expr { kind, ..*expr }));
        }
    }
    all
}

fn mutants_of(rule: &Rule, form: &Form) -> Vec<Mutant> {
    let mut all = Vec::new();
    let mut add =
        |change, harmless, form| all.push(Mutant { rule: rule.name, change, harmless, form });
    for (position, _) in
        form.guards.iter().enumerate().filter(|(_, g)| !matches!(g, Guard::Hint(_)))
    {
        let guards = [&form.guards[..position], &form.guards[position + 1..]].concat().leak();
        let harmless = "where the guard fails, the rest already makes the rewrite right";
        add(format!("without guard {}", position + 1), harmless, Form { guards, ..*form });
    }
    for (what, pattern) in toggled(form.pattern, true, &|_, _, flags| flags.fixed) {
        let (pattern, harmless) =
            (Box::leak(Box::new(pattern)), "the rewrite does not rely on the flag");
        add(format!("without requiring {what}"), harmless, Form { pattern, ..*form });
    }
    let types = statement(*form).proved_at.pop().unwrap_or_default();
    let absent = |expr: &Expr, opcode, flags: FlagSet| {
        possible_flags(opcode, !expr.ty.resolve(&types).is_integer()) - flags.fixed
    };
    for (what, result) in toggled(form.result, false, &absent) {
        let (result, harmless) =
            (Box::leak(Box::new(result)), "the flag's promise always holds here");
        add(format!("with {what} in the result"), harmless, Form { result, ..*form });
    }
    all
}

enum Fate {
    Refuted,
    /// Proved at these types, and sampled at all others.
    StillRight(Vec<Scalar>),
    Undecided(String),
}

fn fate(mutant: &Mutant, solver: &Solver) -> Fallible<Fate> {
    let Statement { claims, proved_at, tested_at, .. } = statement(mutant.form);
    for types in tested_at.iter().chain(&proved_at) {
        if claims(&Program::default(), types).iter().any(|c| c.sample(0, SAMPLES).is_err()) {
            return Ok(Fate::Refuted);
        }
    }
    let mut proved = Vec::new();
    for types in &proved_at {
        let ty = widest(types);
        if ty.width() > PROVED_UP_TO && !proved.is_empty() && !proved.contains(&ty) {
            break;
        }
        for claim in claims(&Program::default(), types) {
            match claim.prove(solver)? {
                Verdict::Refuted(_) => return Ok(Fate::Refuted),
                Verdict::Proved
                    if proved.contains(&ty) || claim.can_apply(solver)? != Some(true) => {}
                Verdict::Proved => proved.push(ty),
                Verdict::Undecided(_)
                    if proved.iter().any(|done| done.width() > 1 && *done != ty) =>
                {
                    proved.retain(|&done| done != ty);
                    return Ok(Fate::StillRight(proved));
                }
                Verdict::Undecided(why) => {
                    return Ok(Fate::Undecided(format!("at {}, {why}", list(types))));
                }
            }
        }
    }
    Ok(Fate::StillRight(proved))
}

pub fn check_mutants(selection: &Selection, solver: &Solver) -> Fallible<Status> {
    let rules = || gpu_opt_combine::TOPICS.iter().flat_map(|topic| topic.rules);
    selection.check(&rules().map(|rule| rule.name).collect::<Vec<_>>())?;
    let forms = rules().filter(|rule| selection.has(rule.name));
    let forms = forms.flat_map(|rule| rule.forms.iter().map(move |form| (rule, form)));
    let mutants: Vec<_> = forms.flat_map(|(rule, form)| mutants_of(rule, form)).collect();
    let (mut out, mut counts) = (std::io::stdout(), [0; 3]);
    for (mutant, fate) in mutants.iter().zip(in_parallel(&mutants, |mutant| fate(mutant, solver))) {
        let Mutant { rule, change, harmless, form } = mutant;
        let (kind, text) = match fate? {
            Fate::Refuted => (0, "counterexample".to_owned()),
            Fate::StillRight(at) => {
                (1, format!("still right, as proved at {}: {harmless}", list(at)))
            }
            Fate::Undecided(why) => (2, format!("undecided: {why}")),
        };
        counts[kind] += 1;
        let label =
            if form.label.is_empty() { String::new() } else { format!(" ({})", form.label) };
        writeln!(out, "{rule}{label} {change}: {text}")?;
    }
    let [refuted, right, undecided] = counts;
    writeln!(
        out,
        "{refuted} mutants are refuted, {right} are still right, {undecided} are undecided"
    )?;
    Ok(if undecided == 0 { Status::Holds } else { Status::Undecided })
}
