//! Writes the pass and op references from their definitions.

use gpu_opt_ir::{DialectDef, OptionDef, OptionKind, PassDef};
use gpu_opt_semantics::{AttributeKind, Constraint, Effects, OpDef};

const NOTICE: &str = "Generated from the definitions. To update it, run \
    `UPDATE_REFERENCE=1 ./x exec cargo test --workspace --test reference`.";

/// The name and text of each page under `docs/reference/`.
pub fn pages() -> Vec<(String, String)> {
    let passes: String = gpu_opt_registry::passes().map(pass_entry).collect();
    let dialects = gpu_opt_registry::DIALECTS
        .map(|dialect| (format!("{}.md", dialect.name), dialect_page(dialect)));
    [("passes.md".into(), format!("# Passes\n\n{NOTICE}\n{passes}"))]
        .into_iter()
        .chain(dialects)
        .collect()
}

fn table(headings: [&str; 2], rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: String =
        rows.map(|(name, text)| format!("| `{name}` | {} |\n", text.replace('|', "\\|"))).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| {} |\n|---|---|\n{rows}", headings.join(" | "))
    }
}

fn pass_entry(pass: &PassDef) -> String {
    let option = |option: &OptionDef| {
        let value = match option.kind {
            OptionKind::Flag => "",
            OptionKind::Text => "=VALUE",
            OptionKind::List => "=A,B",
        };
        (format!("{}{value}", option.name), option.description.to_owned())
    };
    let options = table(["Option", "Meaning"], pass.options.iter().map(option));
    format!("\n## `--{}`\n\n{}.\n\n{}\n{options}", pass.argument, pass.summary, pass.doc.trim())
}

fn dialect_page(dialect: &DialectDef) -> String {
    let ops: String = dialect.ops.iter().map(|op| op_entry(op)).collect();
    format!(
        "# The `{name}` dialect\n\n{NOTICE}\n\n\
         Every op is written `{name}.NAME OPERANDS {{ATTRIBUTES}} : (TYPES) -> RESULT`. \
         One type will do if the operands and the result all have it.\n{ops}",
        name = dialect.name
    )
}

fn op_entry(op: &OpDef) -> String {
    let ty = |constraint| match constraint {
        Constraint::Scalar(scalar) => format!("`{scalar}`"),
        Constraint::Pointer(0) => "`!llvm.ptr`".to_owned(),
        Constraint::Pointer(space) => format!("`!llvm.ptr<{space}>`"),
        Constraint::Vector(lanes, scalar) => format!("`vector<{lanes}x{scalar}>`"),
        Constraint::SameAs(other) => format!("the type of `{}`", op.operands[other].name),
        Constraint::Checked(phrase) => phrase.to_owned(),
    };
    let values = |kind| match kind {
        AttributeKind::Flag => "a flag".to_owned(),
        AttributeKind::Integer { min, max, default: None } => format!("{min} to {max}"),
        AttributeKind::Integer { min, max, default: Some(default) } => {
            format!("{min} to {max}, {default} by default")
        }
        AttributeKind::Keyword(words) => format!("`\"{}\"`", words.join("\"`, `\"")),
    };
    let operands =
        op.operands.iter().map(|operand| (format!("%{}", operand.name), ty(operand.constraint)));
    let attributes =
        op.attributes.iter().map(|attribute| (attribute.name.to_owned(), values(attribute.kind)));
    let inputs = table(["Operand or attribute", "Takes"], operands.chain(attributes));
    let result = op.result.map_or("none".to_owned(), ty);
    let effects = match op.effects {
        Effects::None => "Pure",
        Effects::Read => "Reads memory",
        Effects::Write => "Writes memory",
        Effects::ReadWrite => "Reads and writes memory",
    };
    format!("\n## `{}`\n\n{}\n{inputs}\nResult: {result}. {effects}.\n", op.name, op.doc.trim())
}
