//! The SMT-LIB meaning of terms.

pub(crate) mod arithmetic;
mod float;
mod integer;
mod reading;

use crate::program::{Node, number};
use crate::{Program, Side};
use gpu_opt_semantics::{Flags, Opcode, Scalar, Term, TermKind};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// A term as the solver sees it. Each string is a name or a literal.
#[derive(Clone)]
struct Value {
    ty: Scalar,
    /// A bit vector, or a float for a float type.
    number: String,
    /// The bits of a float that was made from bits; the solver's floats have only one NaN.
    bits: Option<String>,
    poison: String,
}

/// An op's result, with the conditions under which the op itself makes it poison.
struct Computed {
    number: String,
    poison: Vec<String>,
}

/// Names shared subexpressions.
#[derive(Default)]
struct Bindings {
    text: String,
    names: FxHashMap<String, usize>,
}

impl Bindings {
    fn name(&mut self, expression: String) -> String {
        if !expression.starts_with('(') {
            return expression;
        }
        let next = self.names.len();
        let number = self.names.entry(expression).or_insert_with_key(|expression| {
            let _ = writeln!(self.text, "(let ((t{next} {expression}))");
            next
        });
        format!("t{number}")
    }

    fn any(&mut self, mut conditions: Vec<String>) -> String {
        conditions.retain(|condition| condition != "false");
        conditions.dedup();
        self.name(match conditions.len() {
            0 => "false".to_owned(),
            1 => conditions.remove(0),
            _ => format!("(or {})", conditions.join(" ")),
        })
    }
}

fn literal(width: u32, bits: u128) -> String {
    format!("(_ bv{bits} {width})")
}

fn bit(condition: &str) -> String {
    format!("(ite {condition} #b1 #b0)")
}

fn sort(ty: Scalar) -> String {
    if ty.is_integer() { format!("(_ BitVec {})", ty.width()) } else { float::sort(ty) }
}

/// A question for the solver: can this condition hold?
pub(crate) struct Query {
    pub text: String,
    /// The terms that a model gives values to, and whether each has a poison flag.
    pub unknowns: Vec<(Term, bool)>,
    pub has_quantifier: bool,
}

pub(crate) fn value_name(term: Term) -> String {
    format!("v{}", number(term).expect("only symbols have names"))
}

pub(crate) fn poison_name(term: Term) -> String {
    format!("p{}", number(term).expect("only symbols have names"))
}

#[derive(Default)]
struct Encoder {
    bindings: Bindings,
    values: FxHashMap<Term, Value>,
    declarations: String,
    quantified: String,
    unknowns: Vec<(Term, bool)>,
    functions: FxHashMap<String, usize>,
    abstract_products: bool,
}

impl Query {
    /// Asks for inputs and choices of the second side that make `condition` true, whatever the first
    /// side chooses. With `abstract_products`, multipliers and dividers are arbitrary functions: an
    /// answer of "no" still counts, and often comes far sooner.
    pub fn new(program: &Program, condition: Term, abstract_products: bool) -> Self {
        let mut encoder = Encoder { abstract_products, ..Encoder::default() };
        let cone = program.cone(&[condition]);
        for &(term, node) in &cone {
            let value = encoder.node(program, term, node);
            encoder.values.insert(term, value);
        }
        let Value { number, poison, .. } = encoder.value(condition);
        let Encoder { bindings, declarations, quantified, unknowns, .. } = encoder;
        let closing = ")".repeat(bindings.names.len());
        let mut body = format!("{}(and (not {poison}) (= {number} #b1)){closing}", bindings.text);
        if !quantified.is_empty() {
            body = format!("(forall ({quantified})\n{body})");
        }
        Self {
            text: format!("{declarations}(assert\n{body})\n"),
            unknowns,
            has_quantifier: !quantified.is_empty(),
        }
    }
}

/// Whether the circuit for an op is so large that the solver should not look inside if it need not.
pub(crate) fn is_product(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_division() || matches!(opcode, Mul | FAdd | FSub | FMul | FDiv | Fma)
}

impl Encoder {
    fn value(&mut self, term: Term) -> Value {
        let width = term.ty.width();
        match term.kind {
            TermKind::Known(bits) => self.of_bits(term.ty, literal(width, bits), "false".into()),
            TermKind::Poison => self.of_bits(term.ty, literal(width, 0), "true".into()),
            TermKind::Symbol(_) => self.values[&term].clone(),
        }
    }

    fn of_bits(&mut self, ty: Scalar, bits: String, poison: String) -> Value {
        let bits = self.bindings.name(bits);
        if ty.is_integer() {
            return Value { ty, number: bits, bits: None, poison };
        }
        let number = self.bindings.name(float::from_bits(ty, &bits));
        Value { ty, number, bits: Some(bits), poison }
    }

    fn unknown(&mut self, term: Term, may_be_poison: bool, poison: &str) -> Value {
        let name = value_name(term);
        let _ =
            writeln!(self.declarations, "(declare-const {name} (_ BitVec {}))", term.ty.width());
        let poison = if may_be_poison { poison_name(term) } else { poison.to_owned() };
        if may_be_poison {
            let _ = writeln!(self.declarations, "(declare-const {poison} Bool)");
        }
        self.unknowns.push((term, may_be_poison));
        self.of_bits(term.ty, name, poison)
    }

    fn node(&mut self, program: &Program, term: Term, node: Node) -> Value {
        let ty = term.ty;
        let operands: Vec<_> = node.operands().iter().map(|&operand| self.value(operand)).collect();
        match node {
            Node::Choice { side: Side::Before, .. } => {
                let _ = write!(self.quantified, "({} (_ BitVec {}))", value_name(term), ty.width());
                self.of_bits(ty, value_name(term), "false".into())
            }
            Node::Input(_) | Node::Choice { .. } => {
                self.unknown(term, program.may_be_poison(node), "false")
            }
            Node::Approximate { side: Side::Before, .. } => operands[0].clone(),
            Node::Approximate { .. } => self.unknown(term, false, &operands[0].poison),
            Node::IsPoison(_) => self.of_bits(ty, bit(&operands[0].poison), "false".into()),
            Node::Reciprocal { up, .. } => {
                let number = float::reciprocal(&mut self.bindings, &operands[0], up);
                let number = self.abstracted(&format!("rcp {up}"), ty, &operands, number);
                Value { ty, number, bits: None, poison: operands[0].poison.clone() }
            }
            Node::Apply { opcode, flags, .. } => self.apply(opcode, flags, ty, &operands),
        }
    }

    /// `exact`, or an arbitrary function of `operands` if products are abstract.
    fn abstracted(&mut self, what: &str, ty: Scalar, operands: &[Value], exact: String) -> String {
        if !self.abstract_products {
            return self.bindings.name(exact);
        }
        let next = self.functions.len();
        let function = self.functions.entry(format!("{what} {ty}")).or_insert_with(|| {
            let domain = vec![sort(ty); operands.len()].join(" ");
            let _ = writeln!(self.declarations, "(declare-fun f{next} ({domain}) {})", sort(ty));
            next
        });
        let arguments: Vec<_> = operands.iter().map(|operand| &*operand.number).collect();
        self.bindings.name(format!("(f{function} {})", arguments.join(" ")))
    }

    fn apply(&mut self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Value]) -> Value {
        let first = &operands[0];
        let mut inherited: Vec<_> = operands.iter().map(|operand| operand.poison.clone()).collect();
        let Computed { number, mut poison } = match opcode {
            Opcode::Bitcast => {
                let bits = match &first.bits {
                    Some(bits) => bits.clone(),
                    None if first.ty.is_integer() => first.number.clone(),
                    None => format!("(fp.to_ieee_bv {})", first.number),
                };
                return self.of_bits(ty, bits, first.poison.clone());
            }
            Opcode::Select => {
                let pick = |a: &str, b: &str| match a == b {
                    true => a.to_owned(),
                    false => format!("(ite (= {} #b1) {a} {b})", first.number),
                };
                inherited = vec![first.poison.clone(), pick(&inherited[1], &inherited[2])];
                Computed { number: pick(&operands[1].number, &operands[2].number), poison: vec![] }
            }
            _ if first.ty.is_integer() && ty.is_integer() => {
                integer::compute(&mut self.bindings, opcode, flags, ty.width(), operands)
            }
            _ => float::compute(&mut self.bindings, opcode, flags, ty, operands),
        };
        let number = match is_product(opcode) {
            true => self.abstracted(&format!("{opcode:?}"), ty, operands, number),
            false => self.bindings.name(number),
        };
        inherited.append(&mut poison);
        inherited.extend(float::broken_promises(flags, ty, &number));
        Value { ty, number, bits: None, poison: self.bindings.any(inherited) }
    }
}
