//! Checks each function of one file against its namesake in another.

use crate::lower::{Unsupported, claim_of};
use crate::status::{Fallible, Status};
use gpu_opt_ir::{Function, Ir, Session, functions_in};
use gpu_opt_mlir::{Op, OwnedContext};
use gpu_opt_smt::{Claim, Counterexample, Program, Solver, Verdict};
use rustc_hash::FxHashMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Files {
    /// The original, as MLIR text or bytecode; `-` reads standard input
    before: PathBuf,
    /// The rewritten file; `-` reads standard input
    after: PathBuf,
    /// Check only the function of this name; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
}

pub enum Method {
    Prove(Solver),
    Sample { count: u64, seed: u64 },
}

enum Finding {
    Proved,
    /// On this many inputs.
    Agrees(u64),
    Undecided(String),
    /// With the width of `index`, if it matters.
    Refuted(Counterexample, Option<u32>),
}

impl Finding {
    fn status(&self) -> Status {
        match self {
            Self::Proved | Self::Agrees(_) => Status::Holds,
            Self::Undecided(_) => Status::Undecided,
            Self::Refuted(..) => Status::Refuted,
        }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Proved => write!(f, "proved"),
            Self::Agrees(count) => write!(f, "agrees on {count} inputs"),
            Self::Undecided(why) => write!(f, "undecided: {why}"),
            Self::Refuted(found, None) => write!(f, "counterexample: {found}"),
            Self::Refuted(found, Some(width)) => {
                write!(f, "counterexample with a {width}-bit index: {found}")
            }
        }
    }
}

fn read(context: &OwnedContext, path: &Path) -> Fallible<Op> {
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => std::io::stdin().read_to_end(&mut bytes),
        _ => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    let name = path.display().to_string();
    read.map_err(|error| format!("cannot read {name}: {error}"))?;
    Ok(context.parse(&name, &bytes).map_err(|_| format!("{name} is not valid MLIR"))?)
}

/// `@module::@function`, leaving out the file's own module.
fn full_name(function: Op) -> String {
    let named = function.ancestors().filter(|&op| op == function || op.parent().is_some());
    let mut path: Vec<_> = named.filter_map(Op::symbol).map(|name| format!("@{name}")).collect();
    path.reverse();
    path.join("::")
}

/// The functions of a file with their full names. Unnamed modules may repeat a name, so each comes
/// with the number of times that it came before.
fn named_functions(root: Op) -> Vec<((String, usize), Function)> {
    let mut seen = FxHashMap::<String, usize>::default();
    let name = |function: Function| {
        let name = full_name(function.op);
        let earlier = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        ((name, earlier), function)
    };
    functions_in(root).into_iter().map(name).collect()
}

impl Files {
    pub fn compare(&self, method: &Method) -> Fallible<Status> {
        let context = OwnedContext::new(gpu_opt_registry::insert_dialects);
        let originals: FxHashMap<_, _> =
            named_functions(read(&context, &self.before)?).into_iter().collect();
        let mut rewritten = named_functions(read(&context, &self.after)?);
        let is_called = |function: &Function, name: &String| {
            function.op.symbol() == Some(name.strip_prefix('@').unwrap_or(name))
        };
        for name in &self.functions {
            if !rewritten.iter().any(|(_, function)| is_called(function, name)) {
                return Err(format!("{} has no function '{name}'", self.after.display()).into());
            }
        }
        if !self.functions.is_empty() {
            rewritten.retain(|(_, function)| self.functions.iter().any(|n| is_called(function, n)));
        }
        if rewritten.is_empty() {
            return Err(format!("{} has no function with a body", self.after.display()).into());
        }
        let (session, mut status) = (Session::new("gpu-verify"), Status::Holds);
        for (key, after) in rewritten {
            let finding = match originals.get(&key) {
                Some(&before) => method.check([&session.open(before), &session.open(after)])?,
                None => Finding::Undecided(format!("{} has no namesake", self.before.display())),
            };
            writeln!(std::io::stdout(), "{}: {finding}", key.0)?;
            status = status.max(finding.status());
        }
        Ok(status)
    }
}

impl Method {
    /// The worst finding at any width that `index` may have in the original.
    fn check(&self, sides: [&Ir; 2]) -> Fallible<Finding> {
        let (mut worst, [before, after]) = (None::<Finding>, sides.map(Ir::index_widths));
        if !after.iter().any(|width| before.contains(width)) {
            return Ok(Finding::Undecided("the files give index different widths".into()));
        }
        for &width in before.iter().filter(|width| after.contains(width)) {
            let program = Program::default();
            let (claim, uses_index) = match claim_of(&program, sides, width) {
                Ok(lowered) => lowered,
                Err(Unsupported(why)) => return Ok(Finding::Undecided(why)),
            };
            let finding = self.check_claim(&claim, uses_index.then_some(width))?;
            let done = !uses_index || finding.status() == Status::Refuted;
            worst = worst.filter(|worst| worst.status() >= finding.status()).or(Some(finding));
            if done {
                break;
            }
        }
        Ok(worst.expect("the files share a width"))
    }

    fn check_claim(&self, claim: &Claim, index_width: Option<u32>) -> Fallible<Finding> {
        Ok(match *self {
            Self::Prove(ref solver) => match claim.prove_or_explain(solver)? {
                Verdict::Proved => Finding::Proved,
                Verdict::Refuted(found) => Finding::Refuted(found, index_width),
                Verdict::Undecided(why) => Finding::Undecided(why.into()),
            },
            Self::Sample { count, seed } => match claim.sample(seed, count) {
                Ok(tested) if tested.held == 0 && tested.doubtful > 0 => Finding::Undecided(
                    "the results differ, but the original is free to give others".into(),
                ),
                Ok(tested) => Finding::Agrees(tested.held),
                Err(found) => Finding::Refuted(found, index_width),
            },
        })
    }
}
