//! Element types, and integers of a run-time width held in a `u128`.

use std::fmt;

/// The type of a number, or of one lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// 1 to 128 bits.
    Int(u8),
    /// An integer whose width a later lowering picks.
    Index,
    F16,
    BF16,
    F32,
    F64,
}

impl Scalar {
    pub const BOOL: Self = Self::Int(1);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);

    /// `None` outside 1..=128.
    pub const fn int(width: u32) -> Option<Self> {
        if width >= 1 && width <= 128 { Some(Self::Int(width as u8)) } else { None }
    }

    /// The width. For `index` that is the 64 bits in which MLIR stores its constants; see
    /// [`at`](Self::at).
    #[inline]
    pub const fn width(self) -> u32 {
        match self {
            Self::Int(width) => width as u32,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::Index | Self::F64 => 64,
        }
    }

    /// The type that this one becomes if `index` is lowered to `index_width` bits.
    #[inline]
    pub const fn at(self, index_width: u32) -> Self {
        if let Self::Index = self { Self::Int(index_width as u8) } else { self }
    }

    /// Whether this is an `Int` or `Index`.
    #[inline]
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Int(_) | Self::Index)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Index => f.write_str("index"),
            Self::BF16 => f.write_str("bf16"),
            _ => write!(f, "f{}", self.width()),
        }
    }
}

/// The low `width` bits, for `width` in 0..=128.
#[inline]
pub const fn mask(width: u32) -> u128 {
    // A shift of two words takes a dozen instructions.
    const MASKS: [u128; 129] = {
        let (mut masks, mut width) = ([0; 129], 1);
        while width < masks.len() {
            masks[width] = masks[width - 1] << 1 | 1;
            width += 1;
        }
        masks
    };
    MASKS[if width < 128 { width as usize } else { 128 }]
}

/// The low `width` bits as a signed number, for `width` in 1..=128.
#[inline]
pub const fn sign_extend(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}
