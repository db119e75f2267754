//! The types of pass options, and their text.

use crate::Error;
use std::fmt::{self, Display};
use std::str::FromStr;

macro_rules! chip {
    ($(#[$doc:meta])* $name:ident, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(String);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                match $check(name) {
                    Ok(_) => Ok(Self(name.into())),
                    Err(why) => Err(Error::UnknownChip { name: name.into(), why }),
                }
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

chip!(
    /// A known AMDGPU chip, parsed from a name or target id such as `gfx942` or `gfx90a:xnack+`.
    AmdgcnChip,
    gpu_opt_amdgcn::Chips::from_str
);
chip!(
    /// A known R600 chip, parsed from a name such as `cayman`.
    R600Chip,
    gpu_opt_r600::Chip::named
);

/// The number of lanes in a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveSize {
    /// From gfx1010 on.
    Lanes32 = 32,
    /// On every chip.
    Lanes64 = 64,
}

impl Display for WaveSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u32).fmt(f)
    }
}

/// How an emulated reciprocal rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RcpRounding {
    /// To the nearest number.
    Nearest,
    /// To the neighbour below.
    Down,
    /// To the neighbour above.
    Up,
}

impl Display for RcpRounding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A field of an options struct.
pub(crate) trait Field {
    /// `None` if it is unset.
    fn text(&self) -> Option<String>;
}

impl Field for bool {
    fn text(&self) -> Option<String> {
        self.then(|| self.to_string())
    }
}

impl<T: Display> Field for Option<T> {
    fn text(&self) -> Option<String> {
        self.as_ref().map(T::to_string)
    }
}

impl Field for Vec<String> {
    fn text(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.join(","))
    }
}

pub(crate) fn values_of(fields: &[(&'static str, &dyn Field)]) -> Vec<(&'static str, String)> {
    fields.iter().filter_map(|(name, field)| Some((*name, field.text()?))).collect()
}
