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

const TWO_PRODUCTS: &str = "it orders two products or quotients of unknown numbers";
const THREE_AMOUNTS: &str = "it relates shifts of different numbers by three unknown amounts";
const UNKNOWN_DIVISOR: &str = "it relates two divisions by an unknown divisor";

const UNKNOWN_FACTORS: &str = "it moves a shift into a product of two unknown numbers";

const UNPROVED: &[Entry] = &[
    Entry { name: "lshr_of_mul", from: 32, reason: UNKNOWN_FACTORS },
    Entry { name: "ashr_of_mul", from: 16, reason: UNKNOWN_FACTORS },
    Entry {
        name: "ashr_of_mul_pow2_plus_one",
        from: 64,
        reason: "it adds a number to a far-shifted copy of itself",
    },
    Entry {
        name: "expand_i64_to_float",
        from: 32,
        reason: "it normalizes and rounds a 64-bit number in two ways",
    },
    Entry { name: "lshr_by_log_of_shl", from: 32, reason: "it has four unknown shift amounts" },
    Entry {
        name: "facts_compare",
        from: 32,
        reason: "equality depends on all twelve facts at once",
    },
    Entry { name: "facts_mul", from: 8, reason: TWO_PRODUCTS },
    Entry { name: "facts_div", from: 8, reason: TWO_PRODUCTS },
    Entry { name: "facts_rem", from: 8, reason: "it bounds a remainder by an unknown divisor" },
    Entry { name: "facts_shl", from: 8, reason: THREE_AMOUNTS },
    Entry { name: "facts_shr", from: 8, reason: THREE_AMOUNTS },
    Entry { name: "expand_rounding", from: 16, reason: UNKNOWN_DIVISOR },
    Entry { name: "expand_correction", from: 16, reason: UNKNOWN_DIVISOR },
    Entry {
        name: "expand_reciprocal",
        from: 8,
        reason: "it holds a float divider and a float multiplier",
    },
];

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
