//! What the solver cannot finish, and why. Anything else that is not proved fails the run.

use crate::status::Fallible;

#[derive(Clone, Copy)]
pub struct Entry {
    name: &'static str,
    /// The first width that is out of reach.
    pub from: u32,
    /// Completes "only sampled at these widths, as ...".
    pub reason: &'static str,
}

const UNPROVED: &[Entry] = &[];

pub fn entry(name: &str) -> Option<Entry> {
    UNPROVED.iter().find(|entry| entry.name == name).copied()
}

pub fn check_names(known: &[&str]) -> Fallible<()> {
    match UNPROVED.iter().find(|entry| !known.contains(&entry.name)) {
        Some(entry) => {
            Err(format!("'{}' is listed as unproved, but is no rule", entry.name).into())
        }
        None => Ok(()),
    }
}
