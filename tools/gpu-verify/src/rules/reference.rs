//! The page that lists every rule with the status of its proof.

use super::subject::{Report, Section};
use std::fmt::Write;

const INTRODUCTION: &str = "\
# Rule reference

Written by `gpu-verify rules --reference docs/reference/rules.md`; do not edit.
[Combines](../combine.md) explains the notation, and [verification](../verify.md) what a proof covers.
Where a rule involves several types, a width stands for all combinations whose widest type it is.
";

/// `reports` holds one for each subject, in order.
pub fn markdown(sections: &[Section], reports: &[Report], summary: &str) -> String {
    let (mut page, mut reports) = (format!("{INTRODUCTION}\n{summary}.\n"), reports.iter());
    for Section { title, subjects } in sections.iter().filter(|s| !s.subjects.is_empty()) {
        let _ = write!(page, "\n## {title}\n");
        for (subject, report) in subjects.iter().zip(&mut reports) {
            let _ = write!(page, "\n### `{}`\n\n{}\n\n", subject.name, subject.doc.trim());
            if !subject.text.is_empty() {
                let _ = write!(page, "```text\n{}\n```\n\n", subject.text.trim_end());
            }
            let _ = writeln!(page, "Status: {report}.");
        }
    }
    page
}
