//! The set of chips that some code may run on.

use crate::{Access, CHIPS, Chip, Features};
use std::{ops::RangeInclusive, str::FromStr};

/// The candidate chips, never none. A rewrite must be right on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chips {
    /// One bit for each row of [`CHIPS`].
    rows: u64,
    shared: Features,
}

impl Chips {
    fn matching(wanted: impl Fn(&Chip) -> bool) -> Self {
        const { assert!(CHIPS.len() <= 64) };
        let rows = CHIPS.iter().enumerate().filter(|(_, chip)| wanted(chip));
        let each = rows.map(|(row, chip)| Self { rows: 1 << row, shared: chip.features });
        each.reduce(Self::union).expect("some chip matches")
    }

    pub fn union(self, other: Self) -> Self {
        Self { rows: self.rows | other.rows, shared: self.shared & other.shared }
    }

    pub fn iter(self) -> impl Iterator<Item = &'static Chip> {
        let rest = |rows: &u64| Some(rows & (rows - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(self.rows), rest)
            .map(|rows| &CHIPS[rows.trailing_zeros() as usize])
    }

    pub fn all(self, holds: impl Fn(&Chip) -> bool) -> bool {
        self.iter().all(holds)
    }

    pub fn any(self, holds: impl Fn(&Chip) -> bool) -> bool {
        self.iter().any(holds)
    }

    /// Whether every candidate has all of `features`.
    #[inline]
    pub fn have(self, features: Features) -> bool {
        self.shared.contains(features)
    }

    /// The offsets that fit the field on every candidate.
    pub fn offset_field(self, access: Access) -> RangeInclusive<i64> {
        self.iter()
            .map(|chip| chip.offset_field(access))
            .fold(i64::MIN..=i64::MAX, |a, b| *a.start().max(b.start())..=*a.end().min(b.end()))
    }
}

/// The candidates when no chip is named: gfx900 and later.
impl Default for Chips {
    fn default() -> Self {
        Self::matching(|chip| chip.generation >= 9)
    }
}

/// Reads a chip's name or a target id such as `gfx90a:sramecc+:xnack-`.
impl FromStr for Chips {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let chip = Chip::named(name).ok_or_else(|| {
            let names = |chip: &Chip| [&[chip.name], chip.aliases].concat();
            let known: Vec<_> = CHIPS.iter().flat_map(names).collect();
            format!("unknown AMDGCN chip '{name}'; the known ones are {}", known.join(", "))
        })?;
        for setting in parts {
            let feature = match setting.strip_suffix(['+', '-']) {
                Some("xnack") => Features::XNACK,
                Some("sramecc") => Features::SRAMECC,
                _ => {
                    return Err(format!(
                        "unknown setting '{setting}' in the target id '{id}'; the known ones are \
                         sramecc+, sramecc-, xnack+, xnack-"
                    ));
                }
            };
            if !chip.has(feature) {
                return Err(format!("{name} does not take the setting '{setting}'"));
            }
        }
        Ok(Self::matching(|row| row.name == chip.name))
    }
}
