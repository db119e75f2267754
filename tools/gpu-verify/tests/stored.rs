//! The files in `test/stored/Inputs` hold every op, with each of its attributes and keywords.

use gpu_opt_mlir::{Attribute, Op, OwnedContext, Walk};
use gpu_opt_registry::{DIALECTS, insert_dialects};
use gpu_opt_semantics::AttributeKind;
use std::fs;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test/stored/Inputs");

fn stored_ops(context: &OwnedContext, extension: &str) -> Vec<Op> {
    let mut ops = Vec::new();
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|found| found == extension)) {
        let root = context.parse(&path.display().to_string(), &fs::read(&path).unwrap());
        root.expect("a stored file opens").walk(|op| {
            ops.push(op);
            Walk::Enter
        });
    }
    ops
}

/// What no file with this extension holds.
fn missing_from(extension: &str) -> Vec<String> {
    let context = OwnedContext::new(insert_dialects);
    let (stored, mut missing) = (stored_ops(&context, extension), Vec::new());
    for definition in DIALECTS.iter().flat_map(|dialect| dialect.ops) {
        let uses = || stored.iter().filter(|op| op.is(definition.name));
        if uses().next().is_none() {
            missing.push(definition.name.to_owned());
        }
        for attribute in definition.attributes {
            let values = || uses().filter_map(|op| op.attribute(attribute.name));
            let name = format!("{} {}", definition.name, attribute.name);
            if let AttributeKind::Keyword(words) = attribute.kind {
                let found: Vec<_> = values().filter_map(Attribute::as_str).collect();
                let absent = words.iter().filter(|word| !found.contains(word));
                missing.extend(absent.map(|word| format!("{name} = {word}")));
            } else if values().next().is_none() {
                missing.push(name);
            }
        }
    }
    missing
}

#[test]
fn every_op_is_stored_as_text() {
    assert_eq!(missing_from("mlir"), [""; 0]);
}

#[test]
fn every_op_is_stored_as_bytecode() {
    assert_eq!(missing_from("mlirbc"), [""; 0]);
}
