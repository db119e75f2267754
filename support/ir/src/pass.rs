//! Defining a pass, and offering its rewrites as patterns.

use crate::{DialectDef, Function, Ir, Listing, OptionDef, Session};
use gpu_opt_mlir::pass::{Manager, PassHooks, PassInstance, PassTable};
use gpu_opt_mlir::pattern::{PatternSet, Rewrite};
use gpu_opt_mlir::{Context, Op, Outcome, Registry};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The upstream dialects that the builder itself creates ops of.
const BUILDER_DIALECTS: [&str; 8] = ["arith", "cf", "index", "llvm", "math", "scf", "ub", "vector"];

/// A pass. It can be scheduled on any op.
pub struct PassDef {
    /// The command-line flag.
    pub argument: &'static str,
    pub summary: &'static str,
    /// Markdown for the reference.
    pub doc: &'static str,
    pub options: &'static [OptionDef],
    /// The target dialects that it creates ops of.
    pub dialects: &'static [&'static DialectDef],
    /// The upstream dialects that it creates ops of, besides the builder's.
    pub upstream: &'static [&'static str],
    pub run: fn(&PassRun) -> Outcome,
}

impl PassDef {
    /// Makes the pass available by its flag, in the whole process. Doing so again is harmless.
    pub fn register(&'static self) {
        static REGISTRY: Mutex<()> = Mutex::new(());
        let _only_writer = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        self.table().register();
    }

    /// The pass as MLIR sees it.
    pub fn table(&'static self) -> &'static PassTable {
        static TABLES: Mutex<BTreeMap<&str, &PassTable>> = Mutex::new(BTreeMap::new());
        let make = || &*Box::leak(Box::new(PassTable::new(Box::new(Hooks(self)))));
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        tables.entry(self.argument).or_insert_with(make)
    }

    fn upstream_dialects(&self) -> impl Iterator<Item = &'static str> {
        BUILDER_DIALECTS.into_iter().chain(self.upstream.iter().copied())
    }

    fn insert_dialects(&self, registry: Registry) {
        self.upstream_dialects().for_each(|name| registry.insert_upstream(name));
        self.dialects.iter().for_each(|dialect| dialect.insert(registry));
    }
}

/// One run of a pass.
pub struct PassRun<'a> {
    /// The op that the pass is scheduled on.
    pub root: Op,
    pub session: &'a Session,
    pub manager: &'a Manager,
    options: &'a [(&'a str, &'a str)],
    /// The attribute of the functions to leave out.
    exemption: Option<&'a str>,
}

impl PassRun<'_> {
    /// The text of an option; `None` if it is not set.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options
            .iter()
            .find(|(key, text)| *key == name && !text.is_empty())
            .map(|(_, text)| *text)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    /// The [functions](crate::functions_in) of the root.
    pub fn functions(&self) -> Vec<Function> {
        self.listing().functions
    }

    pub fn listing(&self) -> Listing {
        let mut all = Listing::of(self.root, &self.session.siblings);
        if let Some(mark) = self.exemption {
            let pairs = all.functions.into_iter().zip(all.parents);
            (all.functions, all.parents) =
                pairs.filter(|it| it.0.op.attribute(mark).is_none()).unzip();
        }
        all
    }

    /// This run without the functions that have the attribute `mark`.
    pub fn except(&self, mark: &'static str) -> Self {
        Self { exemption: Some(mark), ..*self }
    }

    /// Runs `body` on every function, in parallel.
    pub fn each_function(&self, body: impl Fn(&Ir) -> Outcome + Sync) -> Outcome {
        self.each_of(&self.functions(), body)
    }

    /// Runs `body` on each of `functions`, in parallel.
    pub fn each_of(&self, functions: &[Function], body: impl Fn(&Ir) -> Outcome + Sync) -> Outcome {
        let session = self.session;
        let task = |&function: &Function| body(&session.open(function));
        self.root.context().in_parallel(functions, |function| function.op.location(), task)
    }

    /// Runs another pass as a step of this one, which must list its dialects.
    pub fn step(&self, pass: &PassDef, options: &[(&str, &str)]) -> Outcome {
        (pass.run)(&PassRun { options, ..*self })
    }
}

struct Hooks(&'static PassDef);

impl PassHooks for Hooks {
    fn argument(&self) -> &'static str {
        self.0.argument
    }

    fn summary(&self) -> &'static str {
        self.0.summary
    }

    fn options(&self) -> &'static [OptionDef] {
        self.0.options
    }

    fn insert_dependencies(&self, registry: Registry) {
        self.0.insert_dialects(registry)
    }

    fn instantiate(&self) -> Box<dyn PassInstance> {
        Box::new(Instance { pass: self.0, session: Arc::new(Session::new(self.0.argument)) })
    }
}

#[derive(Clone)]
struct Instance {
    pass: &'static PassDef,
    session: Arc<Session>,
}

impl PassInstance for Instance {
    fn fork(&self) -> Box<dyn PassInstance> {
        Box::new(self.clone())
    }

    fn run(&self, root: Op, texts: &[&str], manager: &Manager) -> Outcome {
        let options: Vec<_> =
            self.pass.options.iter().map(|option| option.name).zip(texts.iter().copied()).collect();
        let session = &self.session;
        let outcome = (self.pass.run)(&PassRun {
            root,
            session,
            manager,
            options: &options,
            exemption: None,
        });
        session.release_spares();
        outcome
    }
}

/// Adds a pattern for each op name in `roots` to a host's set. `rewrite` either rewrites the op and
/// answers `true`, or changes nothing.
///
/// This loads the dialects that `context` lacks, which MLIR forbids while passes run: a
/// host pass that calls it then must list them as dependencies.
pub fn add_patterns(
    pass: &'static PassDef,
    context: Context,
    patterns: PatternSet,
    roots: impl IntoIterator<Item = &'static str>,
    rewrite: impl Fn(&Ir, Op) -> Outcome<bool> + Send + Sync + 'static,
) {
    // A pattern never matches if its root's dialect is loaded after it, as by the parser.
    let names: Vec<_> =
        Registry::upstream_names().chain(pass.dialects.iter().map(|d| d.name)).collect();
    let insert = |registry: Registry| {
        Registry::upstream_names().for_each(|name| registry.insert_upstream(name));
        pass.insert_dialects(registry);
    };
    context.load_dialects(insert, &names);
    let session = Session::new(pass.argument);
    let rewrite: Rewrite =
        Arc::new(move |op, rewriter| match op.parent().and_then(Function::around) {
            Some(function) => rewrite(&session.open_for(function, Some(rewriter)), op),
            None => Ok(false),
        });
    let roots = roots.into_iter().filter(|root| context.op_name(root).is_some());
    roots.for_each(|root| patterns.add(context, root, rewrite.clone()));
}
