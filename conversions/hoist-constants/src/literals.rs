//! Sharing integer literals in a scalar register. All costs here are bytes of code.

use crate::barrier::hidden;
use crate::dominance::{Scope, Site, Tree};
use crate::groups::{Candidates, Use, costliest, members, within_reach};
use gpu_opt_amdgcn::{Chips, Features};
use gpu_opt_ir::{Builder, Def, Inst, Ir};
use gpu_opt_mlir::{Summary, Value};
use gpu_opt_semantics::{Flags, Opcode, Scalar, Term, sign_extend};
use rustc_hash::FxHashMap;

/// A literal after an instruction, and a scalar instruction without one.
const WORD: usize = 4;
/// The largest inline constant. A negative offset down to the same size becomes a subtraction.
const INLINE_REACH: u64 = 64;

/// How an instruction takes a literal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Encoding {
    /// In an extra word of its own.
    Trailing,
    /// Only from a register, which a move fills once for all users.
    Register,
}

/// The uses of one family are alike in these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Family {
    scope: Scope,
    bits: u8,
    encoding: Encoding,
}

pub struct Literals<'a> {
    ir: &'a Ir<'a>,
    /// Whether three-operand instructions take a literal on some candidate chip, and on all.
    wide_literals: [bool; 2],
    /// The constants, and the casts of constants, that are not free.
    expensive: FxHashMap<Value, Term>,
    /// Each use's detail is its operand number.
    candidates: Candidates<Family, usize>,
}

/// Whether an instruction can hold these 32 bits for nothing. Float patterns count for integers too.
fn is_inline(word: i32) -> bool {
    (-16..=64).contains(&word) || [0.5, 1.0, 2.0, 4.0].contains(&f32::from_bits(word as u32).abs())
}

/// Whether LLVM would turn `opcode` with this operand into something better than one with a literal.
fn is_special(opcode: Opcode, word: i32) -> bool {
    let is_run = |bits: u32| bits.wrapping_add(1 << (bits.trailing_zeros() % 32)).count_ones() <= 1;
    let magnitude = word.unsigned_abs();
    match opcode {
        // Shifts and adds.
        Opcode::Mul => (magnitude - 1..=magnitude + 1).any(u32::is_power_of_two),
        // Field extracts, byte selects and known bits.
        Opcode::And | Opcode::Or | Opcode::Xor => {
            is_run(word as u32)
                || is_run(!word as u32)
                || word.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 255))
        }
        Opcode::Add | Opcode::Sub => is_inline(word.wrapping_neg()),
        _ => is_inline(word.wrapping_add(1)) || is_inline(word.wrapping_sub(1)),
    }
}

impl<'a> Literals<'a> {
    pub fn new(ir: &'a Ir<'a>, chips: Chips) -> Self {
        let feature = Features::VOP3_LITERAL;
        Self {
            ir,
            wide_literals: [chips.any(|chip| chip.has(feature)), chips.have(feature)],
            expensive: FxHashMap::default(),
            candidates: Candidates::new(),
        }
    }

    #[inline]
    pub fn collect(&mut self, site: Site, summary: &Summary) {
        match self.ir.decode_summary(site.op, summary) {
            Def::Constant(term) => {
                summary.result.into_iter().for_each(|value| self.define(value, term))
            }
            Def::Inst(inst) if !inst.ty.is_vector => match *inst.operands() {
                [source] => self.cast(&inst, source),
                [a, b] if site.on_device => self.binary(site, inst.opcode, [a, b]),
                _ => {}
            },
            _ => {}
        }
    }

    fn define(&mut self, value: Value, term: Term) {
        if term.ty.is_integer() && term.bits().is_some_and(|bits| bits > INLINE_REACH.into()) {
            self.expensive.insert(value, term);
        }
    }

    fn cast(&mut self, inst: &Inst, source: Value) {
        use Opcode::*;
        if matches!(inst.opcode, ZExt | SExt | Trunc | IndexCast | IndexCastU)
            && let Some(&source) = self.expensive.get(&source)
            && let Some(term) = self.ir.fold(inst.opcode, inst.flags, inst.ty.scalar, &[source])
        {
            self.define(inst.result, term);
        }
    }

    /// Only these ops count. Others need their constant as one, as shifts and divisions do.
    fn binary(&mut self, site: Site, opcode: Opcode, operands: [Value; 2]) {
        use Opcode::*;
        let encoding = match (opcode, self.wide_literals) {
            (Add | Sub | And | Or | Xor | UMin | UMax | SMin | SMax | ICmp(_), _)
            | (Mul, [_, true]) => Encoding::Trailing,
            (Mul, [false, _]) => Encoding::Register,
            _ => return,
        };
        let (operand, term) = match operands.map(|operand| self.expensive.get(&operand)) {
            [Some(&term), None] => (0, term),
            [None, Some(&term)] => (1, term),
            _ => return,
        };
        let (Scalar::Int(bits @ (32 | 64)), Some(raw)) = (term.ty, term.bits()) else { return };
        let constant = sign_extend(raw, bits.into()) as i64;
        let words = [constant as i32, (constant >> 32) as i32];
        let is_free = |&word: &i32| is_inline(word) || is_special(opcode, word);
        // Scalar instructions have a 16-bit field.
        let is_short = i16::try_from(constant).is_ok()
            && (encoding == Encoding::Register || self.ir.is_uniform(operands[1 - operand]));
        // 64-bit instructions take no literal, so LLVM shares a register pair for them anyway.
        let is_split = bits == 32 || matches!(opcode, And | Or | Xor);
        if is_split && !is_short && !words[..bits as usize / 32].iter().any(is_free) {
            let family = Family { scope: site.scope, bits, encoding };
            self.candidates.add(family, Use { site, constant, detail: operand });
        }
    }

    pub fn share(mut self, tree: &Tree) {
        for (family, mut uses) in std::mem::take(&mut self.candidates.families) {
            uses.retain(|candidate| !self.ir.is_erased(candidate.site.op));
            // An add of an offset is a word too, so it saves only on a move with its literal.
            let reach = if family.encoding == Encoding::Register { INLINE_REACH } else { 0 };
            for group in within_reach(&mut uses, reach) {
                let cost = |uses: &[Use<usize>]| match family.encoding {
                    Encoding::Trailing => WORD * uses.len(),
                    Encoding::Register => 2 * WORD,
                };
                let before: usize = members(group).map(cost).sum();
                let after = 2 * WORD + WORD * (members(group).count() - 1);
                if after < before {
                    self.rewrite(family.bits, costliest(group, <[_]>::len), group, tree);
                }
            }
        }
    }

    fn rewrite(&self, bits: u8, base: i64, group: &[Use<usize>], tree: &Tree) {
        let anchor = tree.anchor(group.iter().map(|candidate| candidate.site));
        let shared = self.ir.before(group[0].site.op).before(anchor);
        let (scalar, start) = (Scalar::Int(bits), hidden(&shared, bits, base));
        for &Use { site: Site { op, .. }, constant, detail: operand } in group {
            let value = if constant == base {
                start
            } else {
                let own = Builder { location: op.location(), ..shared.before(op) };
                let offset = Term::known(scalar, (constant - base) as u128);
                own.emit(Opcode::Add, Flags::empty(), scalar, &[own.symbol(scalar, start), offset])
            };
            self.ir.record("share_literal", op);
            let old = op.operand(operand);
            self.ir.set_operand(op, operand, value);
            if let Some(old) = old.defining_op().filter(|&op| self.ir.is_dead(op)) {
                self.ir.erase(old);
            }
        }
    }
}
