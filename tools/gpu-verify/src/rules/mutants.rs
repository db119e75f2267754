//! Shows that the prover can fail: each rule is broken in every small way, and checked again.

use super::declared::{promises, statement};
use super::subject::{Statement, list, widest};
use super::{Selection, in_parallel};
use crate::status::{Fallible, Status};
use gpu_opt_rules::{Expr, ExprKind, FlagSet, Form, Guard, Rule};
use gpu_opt_semantics::{Flags, Opcode, Scalar};
use gpu_opt_smt::{APPROXIMATE, Counterexample, Program, Shown, Solver, Verdict};
use std::io::Write;

const SAMPLES: u64 = 100;
/// A mutant is proved or refuted at the widths up to this, or up to the first at which it applies.
/// Wider ones are sampled.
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
    let own = match expr.kind {
        _ if expr.is_constant => Vec::new(),
        ExprKind::Op { opcode, flags, .. } => vec![(opcode, flags)],
        ExprKind::Resize { signed: true, flags, .. } => vec![(Opcode::Trunc, flags)],
        ExprKind::Resize { flags, .. } => vec![(Opcode::Trunc, flags), (Opcode::ZExt, flags)],
        _ => Vec::new(),
    };
    for (opcode, old) in own {
        for (name, flag) in flags_of(expr, opcode, old).iter_names() {
            let mut changed = *expr;
            if let ExprKind::Op { flags, .. } | ExprKind::Resize { flags, .. } = &mut changed.kind {
                flags.fixed ^= flag;
            }
            all.push((format!("{} on {opcode:?}", name.to_lowercase()), changed));
        }
    }
    if in_pattern || !matches!(expr.kind, ExprKind::Part(..)) {
        for (position, child) in expr.children().iter().enumerate() {
            for (what, changed) in toggled(child, in_pattern, flags_of) {
                let mut children = expr.children().to_vec();
                children[position] = changed;
                all.push((what, with_children(expr, children)));
            }
        }
    }
    all
}

fn with_children(expr: &Expr, children: Vec<Expr>) -> Expr {
    let (mut expr, children) = (*expr, &*children.leak());
    match &mut expr.kind {
        ExprKind::Op { operands, .. } => *operands = children,
        ExprKind::LowBits(child)
        | ExprKind::Part(_, child)
        | ExprKind::Resize { operand: child, .. } => *child = &children[0],
        _ => {}
    }
    expr
}

/// `expr`, with the numbered parts that it refers to as `pattern` has them.
fn referring_to(pattern: &Expr, expr: &Expr) -> Expr {
    let mut part = None;
    if let ExprKind::Part(wanted, _) = expr.kind {
        pattern.any(&mut |inner| {
            part = matches!(inner.kind, ExprKind::Part(n, _) if n == wanted).then_some(*inner);
            part.is_some()
        });
    }
    let children = || expr.children().iter().map(|child| referring_to(pattern, child)).collect();
    part.unwrap_or_else(|| with_children(expr, children()))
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
        let [pattern, result] =
            &*Box::leak(Box::new([pattern, referring_to(&pattern, form.result)]));
        let harmless = "the rewrite does not rely on the flag";
        add(format!("without requiring {what}"), harmless, Form { pattern, result, ..*form });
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
    Refuted(Vec<Scalar>, Counterexample),
    /// Proved at these types, and sampled at all others.
    StillRight(Vec<Scalar>),
    /// The results differ, but a permission in the pattern puts no bound on them.
    Permitted,
    Undecided(String),
}

/// Nearly every mutant fails on a few bits, where a search costs next to nothing.
fn fate(mutant: &Mutant, solver: &Solver) -> Fallible<Fate> {
    let Statement { claims, proved_at, tested_at, .. } = statement(mutant.form);
    let mut typings = [proved_at, tested_at].concat();
    typings.sort_by_key(|types| (widest(types) == Scalar::BF16, widest(types).width()));
    // A solver searches float circuits far more slowly than execution does.
    for types in typings.iter().filter(|types| types.iter().any(|ty| !ty.is_integer())) {
        let found =
            claims(&Program::default(), types).iter().find_map(|c| c.sample(1, 3 * SAMPLES).err());
        if let Some(found) = found {
            return Ok(Fate::Refuted(types.clone(), found));
        }
    }
    let (mut proved, mut open) = (Vec::new(), None);
    for types in typings {
        let ty = widest(&types);
        let is_sampled = open.is_some()
            || ty.width() > PROVED_UP_TO && !proved.is_empty() && !proved.contains(&ty);
        for claim in claims(&Program::default(), &types) {
            let verdict = match is_sampled {
                true => claim.sample(0, SAMPLES).err().map(Verdict::Refuted),
                false => Some(claim.prove(solver)?),
            };
            match verdict {
                Some(Verdict::Refuted(found)) => return Ok(Fate::Refuted(types, found)),
                Some(Verdict::Undecided(APPROXIMATE)) => return Ok(Fate::Permitted),
                Some(Verdict::Undecided(why)) => open = Some(format!("at {}, {why}", list(&types))),
                Some(Verdict::Proved)
                    if !proved.contains(&ty) && claim.can_apply(solver)? == Some(true) =>
                {
                    proved.push(ty);
                }
                _ => {}
            }
        }
    }
    Ok(open.map_or(Fate::StillRight(proved), Fate::Undecided))
}

pub fn check_mutants(selection: &Selection, solver: &Solver) -> Fallible<Status> {
    let rules = || gpu_opt_combine::TOPICS.iter().flat_map(|topic| topic.rules);
    selection.check(&rules().map(|rule| rule.name).collect::<Vec<_>>())?;
    let forms = rules().filter(|rule| selection.has(rule.name));
    let forms = forms.flat_map(|rule| rule.forms.iter().map(move |form| (rule, form)));
    let mutants: Vec<_> = forms.flat_map(|(rule, form)| mutants_of(rule, form)).collect();
    let fates = in_parallel(&mutants, |mutant| {
        let (started, fate) = (std::time::Instant::now(), fate(mutant, solver));
        log::debug!("{} {} took {:.2?}", mutant.rule, mutant.change, started.elapsed());
        fate
    });
    let (mut out, mut counts) = (std::io::stdout(), [0; 3]);
    for (mutant, fate) in mutants.iter().zip(fates) {
        let Mutant { rule, change, harmless, form } = mutant;
        let (kind, text) = match fate? {
            Fate::Refuted(types, found) => {
                let inputs = found.inputs.iter().map(|(name, x)| format!("{name} = {}", Shown(*x)));
                (0, format!("counterexample at {}: {}", list(types), list(inputs)))
            }
            Fate::StillRight(at) => {
                (1, format!("still right, as proved at {}: {harmless}", list(at)))
            }
            Fate::Permitted => (1, "still right, as reassoc puts no bound on a result".to_owned()),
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
