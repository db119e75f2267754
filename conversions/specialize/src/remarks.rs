//! What happened to each division, for the user.

use crate::rewrite::Mode;
use gpu_opt_mlir::Location;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    OnHost,
    HostMagic,
    CappedMagic,
    HostReciprocal,
    /// `is_gain` says whether LLVM alone would have needed a 64-bit multiplication.
    Constant {
        is_gain: bool,
    },
    Narrowed,
}

impl Method {
    /// Roughly how many issue slots it saves.
    pub fn savings(self, is_wide: bool, is_signed: bool) -> usize {
        match self {
            Self::Constant { is_gain } => 8 * usize::from(is_gain && is_wide),
            Self::Narrowed if !is_wide => 4 + 6 * usize::from(is_signed),
            Self::Narrowed => 20,
            _ => 25,
        }
    }

    fn text(self) -> &'static str {
        match self {
            Self::OnHost => "computed once on the host",
            Self::HostMagic => "a 32-bit multiplication by a magic number from the host",
            Self::CappedMagic => {
                "a 32-bit multiplication by a magic number from the host, except in a partial tile"
            }
            Self::HostReciprocal => {
                "a full-width multiplication by a reciprocal from the host; a bound on the dividend \
                 would allow 32 bits"
            }
            Self::Constant { .. } => "a 32-bit division by a constant",
            Self::Narrowed => "a 32-bit division",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Unsupported,
    WideDividend,
    WideDivisor,
    SignOfDividend,
    SignOfDivisor,
    NoGain,
    Registers,
    NotOutlined,
}

impl Obstacle {
    pub fn text(self) -> &'static str {
        match self {
            Self::Unsupported => {
                "only scalar i32, i64 and index arithmetic of a modest size, with a divisor that \
                 may be positive, is understood"
            }
            Self::WideDividend => {
                "the dividend may not fit 32 bits; compare it with a size first, or state its range"
            }
            Self::WideDivisor => {
                "the divisor may not fit 32 bits; pass it as a kernel argument, or state its range"
            }
            Self::SignOfDividend => {
                "the dividend may be negative; compare it with a size first, or divide signed"
            }
            Self::SignOfDivisor => {
                "the divisor may be negative; pass it as a kernel argument, or state its range"
            }
            Self::NoGain => "a second version of the kernel would not repay its guard",
            Self::Registers => {
                "a quicker 32-bit division would take more registers; with the launch in view and a \
                 divisor from it, it could be a multiplication"
            }
            Self::NotOutlined => "it is in a gpu.launch; run --gpu-kernel-outlining first",
        }
    }

    pub fn report(self, location: Location) {
        location.remark(format_args!("division left as it is: {}", self.text()));
    }
}

#[derive(Default)]
pub struct Remarks {
    entries: Vec<(Location, Result<Method, Obstacle>)>,
    /// Why the last division failed.
    obstacle: Option<Obstacle>,
}

impl Remarks {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn done(&mut self, location: Location, method: Method) {
        self.entries.push((location, Ok(method)));
    }

    pub fn obstruct(&mut self, obstacle: Obstacle) {
        self.obstacle = Some(obstacle);
    }

    /// Takes back the entries from `first` on, as their op stays.
    pub fn leave(&mut self, first: usize, location: Location, otherwise: Obstacle) {
        self.entries.truncate(first);
        self.entries.push((location, Err(self.obstacle.take().unwrap_or(otherwise))));
    }

    /// Takes back all that was done.
    pub fn abandon(&mut self) {
        for (_, entry) in &mut self.entries {
            *entry = entry.and(Err(Obstacle::NoGain));
        }
    }

    pub fn report(mut self, mode: Mode) {
        self.entries.dedup();
        for (location, entry) in self.entries {
            let hint = match (entry, mode) {
                (Ok(Method::Narrowed), Mode::Host) => "; the divisor varies within a launch",
                (Ok(Method::Narrowed), Mode::Kernel) => {
                    "; with the launch in view it could be a multiplication"
                }
                _ => "",
            };
            match entry {
                Ok(method) => {
                    location.remark(format_args!("division is now {}{hint}", method.text()))
                }
                Err(obstacle) => obstacle.report(location),
            }
        }
    }
}
