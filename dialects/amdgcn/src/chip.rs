//! What each chip can do. `tests/chip_table.rs` checks every fact against LLVM.

use std::{fmt, ops::RangeInclusive};

bitflags::bitflags! {
    /// What some chips have and others lack.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Flat pointers can be dereferenced.
        const FLAT = 1;
        /// The apertures are in registers and not in memory.
        const APERTURE_REGISTERS = 1 << 1;
        /// Waves may have 32 lanes as well as 64.
        const WAVE32 = 1 << 2;
        /// A kernel gets its three work-item ids in one register.
        const PACKED_WORKITEM_IDS = 1 << 3;
        /// The y and z work-group ids share one register.
        const PACKED_WORKGROUP_IDS = 1 << 4;
        const TRUNC_F64 = 1 << 5;
        /// An f32 multiply-add that rounds twice.
        const MAD_F32 = 1 << 6;
        /// An f32 fused multiply-add that reads f16 operands.
        const FMA_MIX = 1 << 7;
        /// The NaN-keeping f32 `minimum` and `maximum` are one instruction.
        const MINIMUM_MAXIMUM = 1 << 8;
        /// 1/(2π) is an inline constant.
        const INLINE_INV_2PI = 1 << 9;
        /// A three-operand instruction takes a literal, and two scalar sources and not one.
        const VOP3_LITERAL = 1 << 10;
        const SCALAR_MUL_HI = 1 << 11;
        const MAD_U64_U32 = 1 << 12;
        /// Buffer format and typed accesses take 16-bit data.
        const FORMAT_D16 = 1 << 13;
        /// A buffer access may have 12 bytes.
        const BUFFER_DWORDX3 = 1 << 14;
        /// Buffer atomics. These two add but cannot return the old value.
        const FADD_F32_NO_RESULT = 1 << 15;
        const FADD_V2F16_NO_RESULT = 1 << 16;
        const FADD_F32 = 1 << 17;
        const FADD_F64 = 1 << 18;
        const FADD_V2F16 = 1 << 19;
        const FADD_V2BF16 = 1 << 20;
        const FMINMAX_F32 = 1 << 21;
        const FMINMAX_F64 = 1 << 22;
        /// Settings that a target id may name.
        const XNACK = 1 << 23;
        const SRAMECC = 1 << 24;
    }
}

/// A kind of memory instruction, each with an offset field of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Global,
    Scratch,
    Flat,
    Lds,
    ScalarLoad,
    Buffer,
}

/// One processor that `llc` knows.
#[derive(Debug, PartialEq, Eq)]
pub struct Chip {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// 6 for gfx600, 9 for gfx90a, 12 for gfx1201.
    pub generation: u8,
    pub features: Features,
    /// The most LDS that a work-group may have.
    pub lds_bytes: u32,
    /// Cycles of a 32-bit multiply, low or high, in LLVM's scheduling model.
    pub multiply_latency: u8,
    /// Cycles of an add or a 24-bit multiply in the same model.
    pub add_latency: u8,
}

impl Chip {
    pub fn named(name: &str) -> Option<&'static Chip> {
        CHIPS.iter().find(|chip| chip.name == name || chip.aliases.contains(&name))
    }

    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Whether a 32-bit multiply costs no more than an add.
    pub fn has_full_rate_multiply(&self) -> bool {
        self.multiply_latency == self.add_latency
    }

    /// The byte offsets that fit the instruction's own field. Before generation 9, global and
    /// scratch accesses are buffer or flat instructions.
    pub fn offset_field(&self, access: Access) -> RangeInclusive<i64> {
        use Access::*;
        let signed = |bits: u32| -(1 << (bits - 1))..=(1 << (bits - 1)) - 1;
        let unsigned = |bits: u32| 0..=(1 << bits) - 1;
        match (access, self.generation) {
            (Lds, _) => unsigned(16),
            (Buffer, 12..) => unsigned(23),
            (_, 12..) => signed(24),
            (Buffer, _) | (Scratch, ..=8) | (Global, 6) | (Flat, 9 | 11) => unsigned(12),
            (Global | Scratch, 10) => signed(12),
            (Global | Scratch, 9 | 11) => signed(13),
            // gfx101x, the only ones of their generation with a mad, get flat offsets wrong.
            (Flat, 10) if !self.has(Features::MAD_F32) => unsigned(11),
            (Flat | Global, _) => 0..=0,
            (ScalarLoad, ..=7) => 0..=1020,
            (ScalarLoad, 8) => unsigned(20),
            // The field has 21 bits, but `llc` fills 20.
            (ScalarLoad, _) => signed(20),
        }
    }

    const fn called(self, name: &'static str, aliases: &'static [&'static str]) -> Self {
        Self { name, aliases, ..self }
    }

    const fn of_generation(self, generation: u8) -> Self {
        Self { generation, ..self }
    }

    const fn with(self, features: Features) -> Self {
        Self { features: self.features.union(features), ..self }
    }

    const fn without(self, features: Features) -> Self {
        Self { features: self.features.difference(features), ..self }
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)?;
        self.aliases.first().map_or(Ok(()), |_| write!(f, " ({})", self.aliases.join(", ")))
    }
}

macro_rules! features {
    ($($name:ident)|+) => { Features::empty()$(.union(Features::$name))+ };
}

const GFX6: Chip = Chip {
    name: "",
    aliases: &[],
    generation: 6,
    features: features!(MAD_F32 | FMINMAX_F32 | FMINMAX_F64),
    lds_bytes: 32 << 10,
    multiply_latency: 4,
    add_latency: 1,
};
const GFX7: Chip = Chip { generation: 7, lds_bytes: 64 << 10, ..GFX6 }
    .with(features!(FLAT | TRUNC_F64 | MAD_U64_U32 | BUFFER_DWORDX3));
const GFX8: Chip = GFX7
    .of_generation(8)
    .with(features!(INLINE_INV_2PI | FORMAT_D16))
    .without(features!(FMINMAX_F32 | FMINMAX_F64));
const GFX9: Chip =
    GFX8.of_generation(9).with(features!(APERTURE_REGISTERS | SCALAR_MUL_HI | XNACK));
const GFX906: Chip = GFX9.with(features!(FMA_MIX | SRAMECC));
const GFX908: Chip = GFX906.with(features!(FADD_F32_NO_RESULT | FADD_V2F16_NO_RESULT));
const GFX90A: Chip = Chip { multiply_latency: 1, ..GFX908 }
    .with(features!(PACKED_WORKITEM_IDS | FADD_F32 | FADD_F64 | FADD_V2F16 | FMINMAX_F64));
const GFX942: Chip = GFX90A.without(features!(MAD_F32));
const GFX950: Chip =
    Chip { lds_bytes: 160 << 10, ..GFX942 }.with(features!(MINIMUM_MAXIMUM | FADD_V2BF16));
const GFX101: Chip = Chip { generation: 10, multiply_latency: 8, add_latency: 5, ..GFX9 }
    .with(features!(WAVE32 | FMA_MIX | VOP3_LITERAL | FMINMAX_F32 | FMINMAX_F64));
const GFX103: Chip = GFX101.without(features!(MAD_F32 | XNACK));
const GFX11: Chip = GFX103
    .of_generation(11)
    .with(features!(PACKED_WORKITEM_IDS | FADD_F32_NO_RESULT | FADD_F32))
    .without(features!(FMINMAX_F64));
const GFX12: Chip = GFX11
    .of_generation(12)
    .with(features!(PACKED_WORKGROUP_IDS | MINIMUM_MAXIMUM))
    .with(features!(FADD_V2F16_NO_RESULT | FADD_V2F16 | FADD_V2BF16));

/// Every supported chip, oldest generation first.
pub static CHIPS: &[Chip] = &[
    GFX6.called("gfx600", &["tahiti"]),
    GFX6.called("gfx601", &["pitcairn", "verde"]),
    GFX6.called("gfx602", &["hainan", "oland"]),
    GFX7.called("gfx700", &["kaveri"]),
    GFX7.called("gfx701", &["hawaii"]),
    GFX7.called("gfx702", &[]),
    GFX7.called("gfx703", &["kabini", "mullins"]),
    GFX7.called("gfx704", &["bonaire"]),
    GFX7.called("gfx705", &[]),
    GFX8.called("gfx801", &["carrizo"]).with(Features::XNACK),
    GFX8.called("gfx802", &["iceland", "tonga"]),
    GFX8.called("gfx803", &["fiji", "polaris10", "polaris11"]),
    GFX8.called("gfx805", &["tongapro"]),
    GFX8.called("gfx810", &["stoney"]).with(Features::XNACK),
    GFX9.called("gfx900", &[]),
    GFX9.called("gfx902", &[]),
    GFX9.called("gfx904", &[]).with(Features::FMA_MIX),
    GFX906.called("gfx906", &[]),
    GFX908.called("gfx908", &[]),
    GFX9.called("gfx909", &[]),
    GFX90A.called("gfx90a", &[]),
    GFX9.called("gfx90c", &[]),
    GFX9.called("gfx9-generic", &[]),
    GFX942.called("gfx942", &[]),
    GFX950.called("gfx950", &[]),
    GFX942.called("gfx9-4-generic", &[]),
    GFX101.called("gfx1010", &[]),
    GFX101.called("gfx1011", &[]),
    GFX101.called("gfx1012", &[]),
    GFX101.called("gfx1013", &[]),
    GFX101.called("gfx10-1-generic", &[]),
    GFX103.called("gfx1030", &[]),
    GFX103.called("gfx1031", &[]),
    GFX103.called("gfx1032", &[]),
    GFX103.called("gfx1033", &[]),
    GFX103.called("gfx1034", &[]),
    GFX103.called("gfx1035", &[]),
    GFX103.called("gfx1036", &[]),
    GFX103.called("gfx10-3-generic", &[]),
    GFX11.called("gfx1100", &[]),
    GFX11.called("gfx1101", &[]),
    GFX11.called("gfx1102", &[]),
    GFX11.called("gfx1103", &[]),
    GFX11.called("gfx1150", &[]),
    GFX11.called("gfx1151", &[]),
    GFX11.called("gfx1152", &[]),
    GFX11.called("gfx1153", &[]),
    GFX11.called("gfx11-generic", &[]),
    GFX12.called("gfx1200", &[]),
    GFX12.called("gfx1201", &[]),
    GFX12.called("gfx12-generic", &[]),
];
