//! The divisions that `affine` ops hide, and that stock lowering would bring back.

use super::DIVISIONS;
use super::queue::{Identity, Queue};
use gpu_opt_ir::affine::{self, Node, map_divides};
use gpu_opt_ir::{Builder, Ir};
use gpu_opt_mlir::{Op, Trait, TypeKind, Value, Walk};
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar, Term, facts::Facts};
use rustc_hash::FxHashSet;

const DELINEARIZE: &str = "affine.delinearize_index";

/// The ops that compute with an affine map, on operands of any origin.
pub const ROOTS: &[&str] = &["affine.apply", "affine.min", "affine.max", DELINEARIZE];

/// How many ops a pattern follows in search of a restricted user.
const PATTERN_BUDGET: usize = 64;

/// Whether `op` takes only dimensions and symbols, which an expanded division is not.
fn is_restricted(op: Op) -> bool {
    let name = op.name().as_str();
    name.starts_with("affine.")
        && !(ROOTS.contains(&name) || matches!(name, "affine.linearize_index" | "affine.yield"))
}

/// Whether an op of the `affine` dialect divides.
pub fn divides(op: Op) -> bool {
    let maps = ["map", "lowerBoundMap", "upperBoundMap", "lowerBoundsMap", "upperBoundsMap"];
    let maps = maps.into_iter().chain(["src_map", "dst_map", "tag_map"]);
    // An integer set is only to be had as text, in which no other word is spelled like these.
    let set_divides = |set: String| ["div ", "mod "].iter().any(|word| set.contains(word));
    op.is(DELINEARIZE) && op.results().len() > 1
        || maps.filter_map(|name| op.attribute(name)?.as_affine_map()).any(map_divides)
        || op.attribute("condition").is_some_and(|set| set_divides(set.to_string()))
}

fn is_index(value: &Value) -> bool {
    value.ty().kind() == TypeKind::Index
}

/// Any value at the top level of a function counts as a symbol, however it is computed.
fn is_top_level(op: Op) -> bool {
    op.parent().is_some_and(|parent| parent.has(Trait::Function))
}

/// Whether a restricted op holds or needs a division, so that all `affine` ops of the function must be
/// lowered first. They cannot go one by one: a loop's counter is a dimension only while the loop is affine.
pub fn needs_lowering(ir: &Ir) -> bool {
    if ir.context().op_name(DELINEARIZE).is_none() {
        return false;
    }
    let mut pending = Vec::new();
    ir.function().op.walk(|op| {
        pending.extend(Some(op).filter(|&op| is_restricted(op) && ir.is_device_code(op)));
        Walk::Enter
    });
    let mut seen = FxHashSet::default();
    while let Some(op) = pending.pop() {
        let name = op.name();
        if DIVISIONS.contains(&name.as_str()) || name.dialect() == "affine" && divides(op) {
            return true;
        }
        let operands = op.operands().filter(|operand| !is_restricted(op) || is_index(operand));
        let sources = operands.filter_map(Value::defining_op);
        pending.extend(sources.filter(|&source| !is_top_level(source) && seen.insert(source)));
    }
    false
}

/// Whether replacing `op` leaves the `affine` ops after it valid. A pass has seen to that; a pattern
/// cannot.
pub fn may_replace(ir: &Ir, op: Op) -> bool {
    let in_affine_region = || op.ancestors().skip(1).any(is_restricted);
    if !ir.is_pattern() || is_top_level(op) || ir.context().op_name(DELINEARIZE).is_none() {
        return true;
    }
    let mut reached = vec![op];
    for next in 0..PATTERN_BUDGET {
        let Some(&current) = reached.get(next) else { return true };
        for result in current.results() {
            for user in result.users().take(PATTERN_BUDGET) {
                if is_restricted(user) && is_index(&result) {
                    return false;
                }
                reached.extend(Some(user).filter(|&user| user.has(Trait::EffectFree)));
            }
        }
    }
    !in_affine_region()
}

/// Replaces one of [`ROOTS`] by `arith` ops, and queues the divisions among them.
pub fn unfold(ir: &Ir, op: Op, queue: &mut Queue) {
    let mut unfolder = Unfolder { at: ir.before(op), queue };
    let results = match op.attribute("map").and_then(|map| map.as_affine_map()) {
        Some(map) => {
            let combine = if op.is("affine.max") { Opcode::SMax } else { Opcode::SMin };
            let each = map
                .results()
                .map(|expr| affine::evaluate(map, expr, |node| unfolder.node(op, node)));
            let each: Vec<_> = each.flatten().collect();
            Vec::from_iter(each.into_iter().reduce(|a, b| unfolder.binary(combine, a, b)))
        }
        None => affine::delinearize(op, |node| unfolder.node(op, node)).expect("the op is valid"),
    };
    ir.replace(op, &results);
}

struct Unfolder<'a, 'q> {
    at: Builder<'a>,
    queue: &'q mut Queue,
}

impl Unfolder<'_, '_> {
    fn constant(&self, number: i64) -> Value {
        self.at.constant(Scalar::Index, number as u128)
    }

    /// Builds an op, or finds it from an earlier expression: only then can a `floordiv` and a `mod`
    /// of equal sums share their work.
    fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        let (at, ir) = (&self.at, self.at.ir);
        // The analysis knows more of an unsigned quotient.
        let is_unsigned = opcode == Opcode::FloorSDiv && ir.proves(a, Facts::is_non_negative);
        let opcode = if is_unsigned { Opcode::UDiv } else { opcode };
        let key = (opcode, Identity::of(ir, a), Identity::of(ir, b));
        if let Some(&(value, block)) = self.queue.unfolded.get(&key)
            && value.block().is_some()
            && self.queue.flow.sees(at.block, block)
        {
            return value;
        }
        let operands: [Term; 2] = [at.term(a), at.term(b)];
        let value = if opcode.is_division() {
            let value = at.emit(opcode, Flags::NONE, Scalar::Index, &operands);
            self.queue.push_affine(value.defining_op().expect("the op was just built"));
            value
        } else {
            // Stock lowering promises this of products, and not of sums.
            let flags = if opcode == Opcode::Mul { Flags::NSW } else { Flags::NONE };
            at.value(at.apply(opcode, flags, Scalar::Index, &operands))
        };
        self.queue.unfolded.insert(key, (value, at.block));
        value
    }

    fn node(&mut self, op: Op, node: Node<Value>) -> Option<Value> {
        Some(match node {
            Node::Constant(number) => self.constant(number),
            Node::Operand(position) => op.operand(position),
            Node::Binary(opcode, left, right) => self.binary(opcode, left, right),
        })
    }
}
