//! Every rule fires in the lit suite, and has a near miss there.
//!
//! This reads what the lit tests claim, and they check it: `cases.py` for the one-line cases, and a
//! `FIRED` check of the statistics for the others.

use std::{collections::BTreeSet, fs, path::Path};

#[test]
fn every_rule_has_a_case_and_a_near_miss() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test/conversions/combine");
    let (mut fired, mut missed) = (BTreeSet::new(), BTreeSet::new());
    for entry in [suite.join("rules"), suite].iter().flat_map(|dir| fs::read_dir(dir).unwrap()) {
        let (text, mut rule) = (fs::read_to_string(entry.unwrap().path()).unwrap_or_default(), "");
        for line in text.lines() {
            if let Some(heading) = line.strip_suffix(':').filter(|name| !name.contains(' ')) {
                rule = heading;
            } else if line.contains(" => ") {
                fired.insert(rule.to_owned());
            } else if line.contains(" !! ") {
                missed.insert(rule.to_owned());
            } else if line.starts_with("// FIRED") {
                fired.extend(line.rsplit(' ').next().map(str::to_owned));
            } else if let Some((_, rest)) = line.split_once("CHECK-LABEL: func @near_miss_") {
                missed.insert(rest.trim_end_matches('(').to_owned());
            }
        }
    }
    for (tested, what) in [(fired, "never fire"), (missed, "have no near miss")] {
        let untested: Vec<_> =
            gpu_opt_combine::rule_names().filter(|&name| !tested.contains(name)).collect();
        assert!(untested.is_empty(), "these rules {what} in the suite: {untested:?}");
    }
}

#[test]
fn names_are_unique() {
    let mut seen = BTreeSet::new();
    let repeated: Vec<_> =
        gpu_opt_combine::rule_names().filter(|&name| !seen.insert(name)).collect();
    assert!(repeated.is_empty(), "{repeated:?}");
}
