//! The page that lists every rule with the status of its proof.

use super::subject::Section;
use rustc_hash::FxHashMap;
use std::fmt::Write;

const INTRODUCTION: &str = "\
# Rule reference

Written by `gpu-verify rules --reference docs/reference/rules.md`; do not edit.
[Combines](../combine.md) explains the notation, and [verification](../verify.md) what a proof covers.
Where a rule involves several types, a width stands for all combinations whose widest type it is.
";

/// The text of each subject's report, by its name.
pub type Statuses = FxHashMap<String, String>;

/// The statuses in a page.
pub fn statuses(page: &str) -> Statuses {
    let read = |entry: &str| {
        let status = entry.lines().find_map(|line| line.strip_prefix("Status: "))?;
        Some((entry.split('`').next()?.to_owned(), status.strip_suffix('.')?.to_owned()))
    };
    page.split("\n### `").filter_map(read).collect()
}

/// Counts the subjects that have a status, and those of them with nothing to add to their proof.
pub fn summary(sections: &[Section], statuses: &Statuses) -> String {
    let subjects = sections.iter().flat_map(|section| &section.subjects);
    let known: Vec<_> = subjects.filter_map(|subject| statuses.get(&subject.name)).collect();
    let complete =
        known.iter().filter(|status| status.starts_with("proved") && !status.contains(';'));
    format!("{} of {} rules are proved at every width", complete.count(), known.len())
}

pub fn markdown(sections: &[Section], statuses: &Statuses, summary: &str) -> String {
    let mut page = format!("{INTRODUCTION}\n{summary}.\n");
    for Section { title, subjects } in sections {
        let _ = write!(page, "\n## {title}\n");
        for subject in subjects {
            let _ = write!(page, "\n### `{}`\n\n{}\n\n", subject.name, subject.doc.trim());
            if !subject.text.is_empty() {
                let _ = write!(page, "```text\n{}\n```\n\n", subject.text.trim_end());
            }
            let status = statuses.get(&subject.name).map_or("not checked", String::as_str);
            let _ = writeln!(page, "Status: {status}.");
        }
    }
    page
}
