//! Passes for hosts that name them and their options as the command line does.

use gpu_opt_ir::{OptionKind, PassDef};
use gpu_opt_mlir::{Context, pattern::PatternSet, sys::MlirPass};
use std::{fmt::Display, str::FromStr};
use {
    gpu_opt_combine as combine, gpu_opt_legalize_amdgpu as amdgpu, gpu_opt_legalize_r600 as r600,
};

/// Why a pass or its patterns could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("unknown pass '{0}'; the known ones are {known}", known = list(crate::passes().map(|pass| pass.argument)))]
    UnknownPass(String),
    #[error("{pass} has no option '{option}'; its options are: {}", list(known.iter().copied()))]
    UnknownOption { pass: &'static str, option: String, known: Vec<&'static str> },
    #[error("{pass}: {why}")]
    BadValue { pass: &'static str, why: String },
    #[error("{0} offers no patterns")]
    NoPatterns(&'static str),
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

/// A pass with values for some of its options.
struct Request<'a> {
    pass: &'static PassDef,
    options: &'a [(&'a str, &'a str)],
}

impl<'a> Request<'a> {
    fn new(name: &str, options: &'a [(&'a str, &'a str)]) -> Result<Self, Error> {
        let pass = crate::passes().find(|pass| pass.argument == name);
        let request = Self { pass: pass.ok_or_else(|| Error::UnknownPass(name.into()))?, options };
        options.iter().try_for_each(|(name, value)| request.check(name, value))?;
        Ok(request)
    }

    fn check(&self, name: &str, value: &str) -> Result<(), Error> {
        let Some(option) = self.pass.options.iter().find(|option| option.name == name) else {
            let known = self.pass.options.iter().map(|option| option.name).collect();
            return Err(Error::UnknownOption {
                pass: self.pass.argument,
                option: name.into(),
                known,
            });
        };
        if option.kind == OptionKind::Flag && !matches!(value, "true" | "false") {
            return Err(self.bad_value(format!("{name} must be true or false, not '{value}'")));
        }
        Ok(())
    }

    /// The last value given to an option.
    fn value(&self, name: &str) -> Option<&'a str> {
        let given = self.options.iter().rfind(|(key, _)| *key == name);
        given.map(|(_, value)| *value).filter(|value| !value.is_empty())
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, String> {
        self.value(name).map(str::parse).transpose().map_err(|why| format!("{name}: {why}"))
    }

    fn bad_value(&self, why: String) -> Error {
        Error::BadValue { pass: self.pass.argument, why }
    }
}

/// A new pass, for a pass manager to own. Values never pass through a pipeline's syntax, so any text
/// is safe. The pass checks what they mean when it runs.
pub fn create_pass(name: &str, options: &[(&str, &str)]) -> Result<MlirPass, Error> {
    let request = Request::new(name, options)?;
    let pass = request.pass.table().instantiate(|name| request.value(name).unwrap_or_default());
    pass.ok_or_else(|| request.bad_value("a list option is malformed".into()))
}

/// Adds the rewrites of a pass to a host's set, which belongs to `context`.
pub fn populate_patterns(
    context: Context,
    patterns: PatternSet,
    name: &str,
    options: &[(&str, &str)],
) -> Result<(), Error> {
    let request = Request::new(name, options)?;
    let (_, used, populate) = PATTERNS
        .iter()
        .find(|(pass, ..)| pass.argument == name)
        .ok_or(Error::NoPatterns(request.pass.argument))?;
    if let Some((unused, _)) = options.iter().find(|(option, _)| !used.contains(option)) {
        return Err(request.bad_value(format!("{unused} applies to the pass only")));
    }
    populate(context, patterns, &request).map_err(|why| request.bad_value(why))
}

type Populate = fn(Context, PatternSet, &Request) -> Result<(), String>;

/// The passes that offer patterns, and the options that those take.
static PATTERNS: [(&PassDef, &[&str], Populate); 3] = [
    (&amdgpu::LEGALIZE_AMDGPU, &["chipset", "wave-size"], |context, patterns, request| {
        let (chipset, wave_size) = (request.parsed("chipset")?, request.parsed("wave-size")?);
        amdgpu::populate_patterns(context, patterns, amdgpu::Options { chipset, wave_size })
    }),
    (&r600::LEGALIZE_R600, &["chipset"], |context, patterns, request| {
        let chipset = request.parsed("chipset")?;
        r600::populate_patterns(context, patterns, &r600::Options { chipset })
    }),
    (&combine::GPU_COMBINE, &["chipset", "disable"], |context, patterns, request| {
        let names = request.value("disable").into_iter().flat_map(|names| names.split(','));
        let (chipset, disable) = (request.parsed("chipset")?, names.map(Into::into).collect());
        combine::populate_patterns(context, patterns, &combine::Options { chipset, disable })
    }),
];

/// Whether [`populate_patterns`] knows `pass`.
pub fn offers_patterns(pass: &PassDef) -> bool {
    PATTERNS.iter().any(|(known, ..)| known.argument == pass.argument)
}
