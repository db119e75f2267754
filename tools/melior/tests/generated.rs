//! Writes the op builders and option structs of `src/generated/` from their one definition, and fails
//! if the files differ. To update them: `UPDATE=1 ./x exec cargo test --workspace --test generated`.
//!
//! A build script could not do this without building and linking every pass a second time.

use gpu_opt_ir::{DialectDef, OptionDef, OptionKind, PassDef};
use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, OpDef};
use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs, path::Path};

#[test]
fn op_builders_are_current() {
    gpu_opt_registry::DIALECTS.iter().for_each(|dialect| check(dialect.name, &builders(dialect)));
}

#[test]
fn pass_options_are_current() {
    let head = "//! The passes, each as a struct of its options. The default sets none.\n
        use crate::{PassOptions, Patterns, options::values_of};\n\n";
    check("passes", &(head.to_owned() + &String::from_iter(gpu_opt_registry::passes().map(pass))));
}

fn check(name: &str, code: &str) {
    let mut rustfmt =
        Command::new("rustfmt").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(rustfmt.stdin.take().unwrap(), "// Written by tests/generated.rs.\n\n{code}").unwrap();
    let wanted = rustfmt.wait_with_output().unwrap();
    assert!(wanted.status.success());
    let path = Path::new("src/generated").join(name).with_extension("rs");
    if env::var_os("UPDATE").is_some() {
        fs::write(&path, &wanted.stdout).unwrap();
    }
    let stale = format!("{} is stale: run this test with UPDATE=1", path.display());
    assert!(fs::read(&path).unwrap() == wanted.stdout, "{stale}");
}

fn builders(dialect: &DialectDef) -> String {
    let (name, mut keywords) = (dialect.name, Vec::new());
    let functions: String = dialect.ops.iter().map(|op| builder(op, &mut keywords)).collect();
    let enums: String = keywords.iter().map(keyword_enum).collect();
    format!(
        "//! Builders of the `{name}` ops. Each makes a detached op, or says what is wrong with it.
        #![allow(clippy::too_many_arguments)]

        use crate::{{Error, handles::create_op}};
        use gpu_opt_{name}::DIALECT;
        use melior::ir::{{Location, Operation, Type, Value}};\n\n{functions}{enums}"
    )
}

/// The name of an enum, and its words.
type Keywords = (String, &'static [&'static str]);

fn builder(op: &OpDef, keywords: &mut Vec<Keywords>) -> String {
    let short = op.name.split_once('.').unwrap().1;
    let operands: Vec<_> = op.operands.iter().map(|operand| identifier(operand.name)).collect();
    let mut parameters: Vec<_> =
        operands.iter().map(|name| format!("{name}: Value<'c, '_>")).collect();
    let mut attributes = Vec::new();
    for attribute in op.attributes {
        let name = identifier(attribute.name);
        let (ty, value) = attribute_parameter(short, attribute, keywords);
        parameters.push(format!("{name}: {ty}"));
        attributes.push(value.replace('@', &name));
    }
    let is_open = matches!(op.result, Some(Constraint::Checked(_)));
    parameters.extend(is_open.then(|| "result: Type<'c>".into()));
    parameters.push("location: Location<'c>".into());
    format!(
        "{}pub fn {}<'c>({}) -> Result<Operation<'c>, Error> {{
            create_op(&DIALECT, {:?}, &[{}], &[{}], {}, location)
        }}\n\n",
        doc(op.doc.split("\n\n").next().unwrap()),
        identifier(short),
        parameters.join(", "),
        op.name,
        operands.join(", "),
        attributes.join(", "),
        if is_open { "Some(result)" } else { "None" },
    )
}

/// The type of the parameter, and the expression that makes an `i64` of the parameter `@`.
fn attribute_parameter(
    op: &str,
    attribute: &AttributeDef,
    keywords: &mut Vec<Keywords>,
) -> (String, String) {
    match attribute.kind {
        AttributeKind::Flag => ("bool".into(), "@.into()".into()),
        AttributeKind::Integer { default: None, .. } => ("i64".into(), "@".into()),
        AttributeKind::Integer { default: Some(default), .. } => {
            ("Option<i64>".into(), format!("@.unwrap_or({default})"))
        }
        AttributeKind::Keyword(words) => {
            // Ops that take the same words share the enum of the first.
            let shared = keywords.iter().position(|(_, known)| *known == words);
            let position = shared.unwrap_or_else(|| {
                keywords.push((camel_case(&format!("{op}_{}", attribute.name)), words));
                keywords.len() - 1
            });
            (keywords[position].0.clone(), "@ as i64".into())
        }
    }
}

fn keyword_enum((name, words): &Keywords) -> String {
    let variant = |word: &&str| format!("/// `{word}`\n{},\n", camel_case(word));
    let variants: String = words.iter().map(variant).collect();
    format!(
        "/// The keywords of an attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum {name} {{\n{variants}}}\n\n"
    )
}

fn pass(pass: &PassDef) -> String {
    let (name, argument) = (camel_case(pass.argument), pass.argument);
    let field = |option: &OptionDef| {
        let (name, ty) = (identifier(option.name), option_type(pass, option));
        format!("{}pub {name}: {ty},\n", doc(&format!("{}.", option.description)))
    };
    let value =
        |option: &OptionDef| format!("({:?}, &self.{}),", option.name, identifier(option.name));
    let patterns = gpu_opt_registry::offers_patterns(pass);
    format!(
        "{}#[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct {name} {{\n{}}}

        impl PassOptions for {name} {{
            const ARGUMENT: &'static str = {argument:?};

            fn values(&self) -> Vec<(&'static str, String)> {{ values_of(&[{}]) }}
        }}\n\n{}",
        doc(&format!("`--{argument}`: {}.", pass.summary)),
        String::from_iter(pass.options.iter().map(field)),
        String::from_iter(pass.options.iter().map(value)),
        if patterns { format!("impl Patterns for {name} {{}}\n\n") } else { String::new() },
    )
}

fn option_type(pass: &PassDef, option: &OptionDef) -> &'static str {
    match (option.kind, option.name) {
        (OptionKind::Flag, _) => "bool",
        (OptionKind::List, _) => "Vec<String>",
        (_, "chipset") if pass.argument.contains("r600") => "Option<crate::R600Chip>",
        (_, "chipset") => "Option<crate::AmdgcnChip>",
        (_, "wave-size") => "Option<crate::WaveSize>",
        (_, "rcp") => "Option<crate::RcpRounding>",
        (_, "max-rewrites") => "Option<u64>",
        _ => "Option<String>",
    }
}

fn doc(paragraph: &str) -> String {
    const WIDTH: usize = 92;
    let mut lines = vec![String::new()];
    for word in paragraph.split_whitespace() {
        if lines.last().unwrap().len() + word.len() >= WIDTH {
            lines.push(String::new());
        }
        *lines.last_mut().unwrap() += &format!(" {word}");
    }
    lines.iter().map(|line| format!("///{line}\n")).collect()
}

fn identifier(name: &str) -> String {
    let is_reserved = matches!(name, "else" | "false" | "if" | "in" | "move" | "true" | "type");
    format!("{}{}", if is_reserved { "r#" } else { "" }, name.replace(['-', '.'], "_"))
}

fn camel_case(name: &str) -> String {
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    let name: String = name.split(['-', '_', '.']).map(capitalized).collect();
    if name.starts_with(|first: char| first.is_ascii_digit()) { format!("_{name}") } else { name }
}
