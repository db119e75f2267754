//! How each upstream dialect spells an opcode and its flags.

use gpu_opt_mlir::Attribute;
use gpu_opt_semantics::{Flags, FloatPredicate, IntPredicate, Opcode, Opcode::*};

/// The family of dialects that a rewrite was asked in, and so answers in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    /// `arith`, `math`, `vector` and `ub`.
    Arith,
    Llvm,
    /// The `index` dialect, with `arith` for other types.
    Index,
}

const ANY_ICMP: Opcode = ICmp(IntPredicate::Eq);
const ANY_FCMP: Opcode = FCmp(FloatPredicate::False);

/// Names in the order of [`Flavor`]; empty where a dialect has no such op.
#[rustfmt::skip]
const NAMES: &[(Opcode, [&str; 3])] = &[
    (Add,        ["arith.addi",         "llvm.add",           "index.add"]),
    (Sub,        ["arith.subi",         "llvm.sub",           "index.sub"]),
    (Mul,        ["arith.muli",         "llvm.mul",           "index.mul"]),
    (UDiv,       ["arith.divui",        "llvm.udiv",          "index.divu"]),
    (SDiv,       ["arith.divsi",        "llvm.sdiv",          "index.divs"]),
    (URem,       ["arith.remui",        "llvm.urem",          "index.remu"]),
    (SRem,       ["arith.remsi",        "llvm.srem",          "index.rems"]),
    (CeilUDiv,   ["arith.ceildivui",    "",                   "index.ceildivu"]),
    (CeilSDiv,   ["arith.ceildivsi",    "",                   "index.ceildivs"]),
    (FloorSDiv,  ["arith.floordivsi",   "",                   "index.floordivs"]),
    (And,        ["arith.andi",         "llvm.and",           "index.and"]),
    (Or,         ["arith.ori",          "llvm.or",            "index.or"]),
    (Xor,        ["arith.xori",         "llvm.xor",           "index.xor"]),
    (Shl,        ["arith.shli",         "llvm.shl",           "index.shl"]),
    (LShr,       ["arith.shrui",        "llvm.lshr",          "index.shru"]),
    (AShr,       ["arith.shrsi",        "llvm.ashr",          "index.shrs"]),
    (UMin,       ["arith.minui",        "llvm.intr.umin",     "index.minu"]),
    (UMax,       ["arith.maxui",        "llvm.intr.umax",     "index.maxu"]),
    (SMin,       ["arith.minsi",        "llvm.intr.smin",     "index.mins"]),
    (SMax,       ["arith.maxsi",        "llvm.intr.smax",     "index.maxs"]),
    (Abs,        ["math.absi",          "llvm.intr.abs",      ""]),
    (Ctlz,       ["math.ctlz",          "llvm.intr.ctlz",     ""]),
    (Cttz,       ["math.cttz",          "llvm.intr.cttz",     ""]),
    (Ctpop,      ["math.ctpop",         "llvm.intr.ctpop",    ""]),
    (Bswap,      ["",                   "llvm.intr.bswap",    ""]),
    (Fshl,       ["",                   "llvm.intr.fshl",     ""]),
    (Fshr,       ["",                   "llvm.intr.fshr",     ""]),
    (SCmp,       ["",                   "llvm.intr.scmp",     ""]),
    (UCmp,       ["",                   "llvm.intr.ucmp",     ""]),
    (ANY_ICMP,   ["arith.cmpi",         "llvm.icmp",          "index.cmp"]),
    (Select,     ["arith.select",       "llvm.select",        ""]),
    (Freeze,     ["",                   "llvm.freeze",        ""]),
    (ZExt,       ["arith.extui",        "llvm.zext",          ""]),
    (SExt,       ["arith.extsi",        "llvm.sext",          ""]),
    (Trunc,      ["arith.trunci",       "llvm.trunc",         ""]),
    (IndexCast,  ["arith.index_cast",   "",                   "index.casts"]),
    (IndexCastU, ["arith.index_castui", "",                   "index.castu"]),
    (Bitcast,    ["arith.bitcast",      "llvm.bitcast",       ""]),
    (FAdd,       ["arith.addf",         "llvm.fadd",          ""]),
    (FSub,       ["arith.subf",         "llvm.fsub",          ""]),
    (FMul,       ["arith.mulf",         "llvm.fmul",          ""]),
    (FDiv,       ["arith.divf",         "llvm.fdiv",          ""]),
    (FNeg,       ["arith.negf",         "llvm.fneg",          ""]),
    (FAbs,       ["math.absf",          "llvm.intr.fabs",     ""]),
    (Fma,        ["math.fma",           "llvm.intr.fma",      ""]),
    (FTrunc,     ["math.trunc",         "llvm.intr.trunc",    ""]),
    (MinNum,     ["arith.minnumf",      "llvm.intr.minnum",   ""]),
    (MaxNum,     ["arith.maxnumf",      "llvm.intr.maxnum",   ""]),
    (Minimum,    ["arith.minimumf",     "llvm.intr.minimum",  ""]),
    (Maximum,    ["arith.maximumf",     "llvm.intr.maximum",  ""]),
    (Ldexp,      ["",                   "llvm.intr.ldexp",    ""]),
    (ANY_FCMP,   ["arith.cmpf",         "llvm.fcmp",          ""]),
    (FpExt,      ["arith.extf",         "llvm.fpext",         ""]),
    (FpTrunc,    ["arith.truncf",       "llvm.fptrunc",       ""]),
    (UIToFp,     ["arith.uitofp",       "llvm.uitofp",        ""]),
    (SIToFp,     ["arith.sitofp",       "llvm.sitofp",        ""]),
    (FpToUI,     ["arith.fptoui",       "llvm.fptoui",        ""]),
    (FpToSI,     ["arith.fptosi",       "llvm.fptosi",        ""]),
];

/// Flags as they appear between the brackets of an overflow or fast-math attribute.
const KEYWORDS: [(&str, Flags); 9] = [
    ("nsw", Flags::NSW),
    ("nuw", Flags::NUW),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("reassoc", Flags::REASSOC),
];

const UNIT_PROPERTIES: [(&str, Flags); 3] =
    [("isExact", Flags::EXACT), ("isDisjoint", Flags::DISJOINT), ("nonNeg", Flags::NNEG)];

const INDEX_PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// Every op name that decodes to an opcode. Comparisons come with an arbitrary predicate.
pub fn spellings() -> impl Iterator<Item = (&'static str, Opcode, Flavor)> {
    NAMES.iter().flat_map(|&(opcode, names)| {
        let flavors = names.into_iter().zip([Flavor::Arith, Flavor::Llvm, Flavor::Index]);
        flavors
            .filter(|(name, _)| !name.is_empty())
            .map(move |(name, flavor)| (name, opcode, flavor))
    })
}

/// The name of `opcode` in `flavor`, if it has one.
pub(crate) fn name_of(opcode: Opcode, flavor: Flavor) -> Option<&'static str> {
    let family = std::mem::discriminant(&opcode);
    let (_, names) = NAMES.iter().find(|(listed, _)| std::mem::discriminant(listed) == family)?;
    Some(names[flavor as usize]).filter(|name| !name.is_empty())
}

/// Completes `opcode` from an op's properties. `None` if they say something that an opcode and
/// flags cannot, such as a rounding mode.
pub(crate) fn read_properties(
    mut opcode: Opcode,
    properties: Option<Attribute>,
) -> Option<(Opcode, Flags)> {
    let mut flags = Flags::NONE;
    for (key, value) in properties.and_then(Attribute::as_dictionary).into_iter().flatten() {
        match (key, value.as_integer()) {
            ("overflowFlags", Some(bits)) => {
                flags |=
                    Flags::from_bits(bits as u16).filter(|&set| Flags::NO_WRAP.contains(set))?;
            }
            ("overflowFlags" | "fastmath" | "fastmathFlags", None) => {
                for word in words(&value.to_string()) {
                    flags |= match word {
                        "none" => Flags::NONE,
                        "fast" => Flags::FAST_MATH,
                        _ => KEYWORDS.iter().find(|(keyword, _)| *keyword == word)?.1,
                    };
                }
            }
            ("is_zero_poison" | "is_int_min_poison", Some(set)) => {
                flags.set(Flags::EDGE_IS_POISON, set != 0);
            }
            ("predicate", Some(number)) if matches!(opcode, FCmp(_)) => {
                opcode = FCmp(*FloatPredicate::ALL.get(number as usize)?);
            }
            ("predicate", Some(number)) => opcode = ICmp(*IntPredicate::ALL.get(number as usize)?),
            ("pred", _) => {
                let text = value.to_string();
                let name = words(&text).last()?;
                opcode = ICmp(IntPredicate::ALL[INDEX_PREDICATES.iter().position(|p| *p == name)?]);
            }
            _ => flags |= UNIT_PROPERTIES.iter().find(|(name, _)| *name == key)?.1,
        }
    }
    Some((opcode, flags))
}

/// The words in `#dialect.name<a, b>`.
pub(crate) fn words(attribute: &str) -> impl Iterator<Item = &str> {
    attribute.split(['<', '>', ',', ' ']).skip(1).filter(|word| !word.is_empty())
}

/// A dictionary of every property that some op of `flavor` has; each op picks out its own.
pub(crate) fn write_properties(opcode: Opcode, flags: Flags, flavor: Flavor) -> String {
    let keywords = |among: Flags| {
        let set = KEYWORDS.iter().filter(|(_, flag)| (flags & among).contains(*flag));
        let text = set.map(|(keyword, _)| *keyword).collect::<Vec<_>>().join(", ");
        if text.is_empty() { "none".to_owned() } else { text }
    };
    let mut entries: Vec<_> = UNIT_PROPERTIES
        .iter()
        .filter(|(_, flag)| flags.contains(*flag))
        .map(|(name, _)| name.to_string())
        .collect();
    let (wrap, fast) = (Flags::NO_WRAP, Flags::FAST_MATH);
    let edge = flags.contains(Flags::EDGE_IS_POISON);
    match flavor {
        Flavor::Arith => {
            entries.push(format!("overflowFlags = #arith.overflow<{}>", keywords(wrap)));
            // Casts print even an empty set of these.
            if flags.intersects(fast) {
                entries.push(format!("fastmath = #arith.fastmath<{}>", keywords(fast)));
            }
        }
        Flavor::Llvm => entries.extend([
            format!("overflowFlags = {} : i32", (flags & wrap).bits()),
            format!("fastmathFlags = #llvm.fastmath<{}>", keywords(fast)),
            format!("is_zero_poison = {edge}, is_int_min_poison = {edge}"),
        ]),
        Flavor::Index => {}
    }
    entries.extend(match opcode {
        ICmp(predicate) if flavor == Flavor::Index => {
            Some(format!("pred = #index<cmp_predicate {}>", INDEX_PREDICATES[predicate as usize]))
        }
        ICmp(predicate) => Some(format!("predicate = {}", predicate as u8)),
        FCmp(predicate) => Some(format!("predicate = {}", predicate as u8)),
        _ => None,
    });
    format!("{{{}}}", entries.join(", "))
}
