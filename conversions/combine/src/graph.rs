//! The values that a sweep has passed, decoded once, so that matching follows array indices.
//!
//! A sweep meets each op after its operands and rewrites only the op that it is at, so a node stays
//! true until the sweep ends.

use crate::{head::Head, outline::Outline};
use gpu_opt_ir::{Def, Inst, Ir, Ty};
use gpu_opt_mlir::{Type, Value};
use gpu_opt_semantics::{Flags, Opcode, Scalar, Term, facts::Facts};
use rustc_hash::FxHashMap;
use std::ops::{Index, Range};
use std::rc::Rc;

/// Constant vectors with more lanes than this are left alone, unless they are splats.
const MAX_LANES: usize = 256;
/// How far a pattern decodes below its root, which is as far as any rule looks.
const PATTERN_DEPTH: u32 = 6;

/// A node. Equal splats share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl Id {
    /// Nodes are numbered from zero, each after its operands.
    #[inline]
    pub fn position(self) -> usize {
        self.0 as usize
    }

    /// One of 64, so that nodes which are close to each other differ.
    #[inline]
    fn bit(self) -> u64 {
        1 << (self.0 % u64::BITS)
    }
}

#[derive(Clone, Copy)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    /// Slots past the op's operands repeat the first.
    pub operands: [Id; 3],
    pub arity: u8,
}

impl Operation {
    pub fn operands(&self) -> &[Id] {
        &self.operands[..self.arity.into()]
    }
}

#[derive(Clone)]
pub enum Kind {
    Leaf,
    Poison,
    Splat(u128),
    /// A constant whose lanes differ.
    Lanes(Rc<[u128]>),
    Operation(Operation),
}

pub struct Node {
    /// For a constant this may be a copy that does not dominate the op in hand.
    pub value: Value,
    pub ty: Ty,
    pub kind: Kind,
    pub head: Head,
    pub outline: Outline,
    /// The [bits](Id::bit) of the node itself, and of its operands if it has any.
    pub near: u64,
    /// A position in `Graph::facts`, unless the shared analysis must be asked: for `index`, and where
    /// it knows of assumptions.
    facts: Option<u32>,
}

impl Node {
    #[inline]
    pub fn operation(&self) -> Option<Operation> {
        if let Kind::Operation(operation) = self.kind { Some(operation) } else { None }
    }

    #[inline]
    pub fn splat(&self) -> Option<u128> {
        if let Kind::Splat(bits) = self.kind { Some(bits) } else { None }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Splat(_) | Kind::Lanes(_))
    }

    /// How many lanes must be looked at to see every value of a constant.
    #[inline]
    pub fn lane_count(&self) -> usize {
        if let Kind::Lanes(lanes) = &self.kind { lanes.len() } else { 1 }
    }

    /// One lane of a constant.
    #[inline]
    pub fn lane_bits(&self, lane: usize) -> Option<u128> {
        if let Kind::Lanes(lanes) = &self.kind { Some(lanes[lane]) } else { self.splat() }
    }

    /// One lane of a constant or of poison.
    #[inline]
    pub fn lane(&self, lane: usize, ty: Scalar) -> Option<Term> {
        match &self.kind {
            Kind::Poison => Some(Term::poison(ty)),
            _ => Some(Term::known(ty, self.lane_bits(lane)?)),
        }
    }
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: FxHashMap<Value, Id>,
    splats: FxHashMap<(Type, u128), Id>,
    /// Apart from the nodes, as many of them share one entry.
    facts: Vec<Facts>,
    /// Whether nodes carry facts.
    has_facts: bool,
    /// The nodes whose facts may rest on a flag that has since been dropped.
    outdated: Range<u32>,
}

impl Index<Id> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Graph {
    pub fn reset(&mut self, ir: &Ir) {
        (self.has_facts, self.outdated) = (!ir.is_pattern() && !ir.has_assumptions(), 0..0);
        self.nodes.clear();
        self.ids.clear();
        self.splats.clear();
        self.facts.clear();
    }

    /// The node of an op that the sweep has reached. `None` if the op is not lane by lane.
    pub fn add(&mut self, ir: &Ir, inst: &Inst) -> Option<Id> {
        self.add_to_depth(ir, inst, if ir.is_pattern() { PATTERN_DEPTH } else { 0 })
    }

    /// The node of a constant that has `term` in every lane.
    pub fn add_splat(&mut self, ir: &Ir, value: Value, ty: Type, term: Term) -> Option<Id> {
        let (bits, ty, new) = (term.bits()?, ir.view_type(ty)?, Id(self.nodes.len() as u32));
        let id = *self.splats.entry((ty.handle, bits)).or_insert(new);
        if id == new {
            return Some(self.push(ir, value, ty, Kind::Splat(bits)));
        }
        self.ids.insert(value, id);
        Some(id)
    }

    /// The node of a value, if it has one yet.
    pub fn find(&self, value: Value) -> Option<Id> {
        self.ids.get(&value).copied()
    }

    fn add_to_depth(&mut self, ir: &Ir, inst: &Inst, depth: u32) -> Option<Id> {
        let first = self.id_to_depth(ir, inst.operands()[0], depth)?;
        let mut operand = |position| match inst.operands().get(position) {
            Some(&operand) => self.id_to_depth(ir, operand, depth),
            None => Some(first),
        };
        let operands = [first, operand(1)?, operand(2)?];
        // One condition may select between two vectors.
        if operands.iter().any(|&operand| self[operand].ty.is_vector != inst.ty.is_vector) {
            return None;
        }
        let (opcode, flags, arity) = (inst.opcode, inst.flags, inst.operands().len() as u8);
        Some(self.push(
            ir,
            inst.result,
            inst.ty,
            Kind::Operation(Operation { opcode, flags, operands, arity }),
        ))
    }

    #[inline(always)]
    fn id_to_depth(&mut self, ir: &Ir, value: Value, depth: u32) -> Option<Id> {
        // Most ops use the one before them.
        if self.nodes.last().is_some_and(|node| node.value == value) {
            return Some(Id(self.nodes.len() as u32 - 1));
        }
        self.ids.get(&value).copied().or_else(|| self.decode(ir, value, depth))
    }

    #[inline(never)]
    fn decode(&mut self, ir: &Ir, value: Value, depth: u32) -> Option<Id> {
        let ty = ir.ty(value)?;
        let kind = match ir.def(value) {
            Def::Inst(inst) if depth > 0 => match self.add_to_depth(ir, &inst, depth - 1) {
                Some(id) => return Some(id),
                None => Kind::Leaf,
            },
            Def::Constant(term) => return self.add_splat(ir, value, ty.handle, term),
            Def::Poison => Kind::Poison,
            Def::Opaque if ty.is_vector => {
                dense_lanes(value, ty).map_or(Kind::Leaf, |lanes| Kind::Lanes(lanes.into()))
            }
            _ => Kind::Leaf,
        };
        Some(self.push(ir, value, ty, kind))
    }

    #[inline(always)]
    fn push(&mut self, ir: &Ir, value: Value, ty: Ty, kind: Kind) -> Id {
        let id = Id(self.nodes.len() as u32);
        let (facts, has_facts) = match self.unknown_operand(&kind) {
            Some(operand) => (self[operand].facts, false),
            None => self.derive_facts(ir, value, ty.scalar, &kind),
        };
        let head = Head::of(self, value, &kind, ty.scalar, has_facts);
        let (outline, near) = match kind {
            Kind::Operation(operation @ Operation { operands: [a, b, c], .. }) => {
                (Outline::of(self, &operation), id.bit() | a.bit() | b.bit() | c.bit())
            }
            _ => (Outline::default(), id.bit()),
        };
        self.nodes.push(Node { value, ty, kind, head, outline, near, facts });
        self.ids.insert(value, id);
        id
    }

    /// An operand of which nothing is known, if that leaves nothing known of the result.
    #[inline(always)]
    fn unknown_operand(&self, kind: &Kind) -> Option<Id> {
        let &Kind::Operation(Operation { opcode, flags, operands: [a, b, _], .. }) = kind else {
            return None;
        };
        let scrambles = matches!(opcode, Opcode::Add | Opcode::Sub | Opcode::Xor);
        (self.has_facts && scrambles && flags.is_empty()).then_some(())?;
        [a, b].into_iter().find(|&id| !self[id].head.has_facts())
    }

    /// Stores what the shared analysis would find, without its look-ups. Gives the position, and
    /// whether something may be known.
    fn derive_facts(
        &mut self,
        ir: &Ir,
        value: Value,
        ty: Scalar,
        kind: &Kind,
    ) -> (Option<u32>, bool) {
        let Scalar::Int(width) = ty else { return (None, true) };
        let facts = match *kind {
            Kind::Splat(bits) => Facts::exactly(width.into(), bits),
            _ if !self.has_facts => return (None, true),
            Kind::Operation(Operation { opcode, flags, operands: [a, b, c], .. }) => {
                match (self.facts(a), self.facts(b), self.facts(c)) {
                    (Some(a), Some(b), Some(c)) => {
                        Facts::of_slots(opcode, flags, width.into(), [a, b, c])
                    }
                    _ => ir.facts(value),
                }
            }
            _ => ir.facts(value),
        };
        self.facts.push(facts);
        // A bit always fits one bit, which is worth knowing too.
        (Some(self.facts.len() as u32 - 1), facts.width() == 1 || !facts.is_unknown())
    }

    /// `None` if the shared analysis must be asked.
    #[inline]
    pub fn facts(&self, id: Id) -> Option<&Facts> {
        let position = self[id].facts.filter(|_| !self.outdated.contains(&id.0))?;
        Some(&self.facts[position as usize])
    }

    /// Whether its tables are quick to clear.
    pub fn is_small(&self) -> bool {
        self.nodes.capacity() <= 1 << 14
    }

    /// Leaves the facts of later nodes to the shared analysis, which follows changes round a loop.
    pub fn stop_keeping_facts(&mut self) {
        self.has_facts = false;
    }

    /// Drops the node of a value whose only user is going, and that is about to mean something else.
    pub fn forget(&mut self, value: Value) {
        self.ids.remove(&value);
    }

    /// Notes that the op of `value` has lost all flags but those of `kept`.
    pub fn weaken(&mut self, value: Value, kept: Flags) {
        let Some(Id(position)) = self.find(value) else { return };
        if let Kind::Operation(operation) = &mut self.nodes[position as usize].kind {
            operation.flags &= kept;
        }
        let start =
            if self.outdated.is_empty() { position } else { self.outdated.start.min(position) };
        self.outdated = start..self.nodes.len() as u32;
    }
}

/// How many lanes a vector has, if they are few and fixed.
pub fn lane_count(ty: Ty) -> Option<usize> {
    ty.handle.lane_count().filter(|&count| count <= MAX_LANES)
}

/// The lanes of a constant op that lists them.
fn dense_lanes(value: Value, ty: Ty) -> Option<Vec<u128>> {
    let op =
        value.defining_op().filter(|op| op.is("arith.constant") || op.is("llvm.mlir.constant"))?;
    let elements = op.attribute("value")?;
    let lane = |lane| elements.element_bits(lane).filter(|found| found.1 == ty.scalar.width());
    (0..lane_count(ty)?).map(|number| Some(lane(number)?.0)).collect()
}
