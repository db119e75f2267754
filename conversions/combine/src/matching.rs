//! Matches the shape of a pattern against the graph.

use crate::dispatch::{Candidate, can_swap, swapped};
use crate::graph::{Graph, Id, Kind, Node};
use gpu_opt_rules::{Expr, ExprKind, Form, Ty, TypeClass};
use gpu_opt_semantics::{Flags, Scalar, mask};

/// The most variables, parts, flag variables or computed constants that one form may have.
pub const SLOTS: usize = 8;

/// What the parts of a pattern matched.
pub struct Bindings {
    pub types: [Scalar; 3],
    pub variables: [Id; SLOTS],
    pub parts: [Id; SLOTS],
    pub flags: [Flags; SLOTS],
    /// Constants that must equal an expression, which may need variables that are bound later.
    pub expected: Vec<(Id, &'static Expr)>,
    /// The number of lanes, if some constant differs between them; else 1.
    pub lanes: usize,
    bound_types: u8,
    bound_variables: u8,
    swaps: u32,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            types: [Scalar::BOOL; 3],
            variables: Default::default(),
            parts: Default::default(),
            flags: Default::default(),
            expected: Vec::new(),
            lanes: 1,
            bound_types: 0,
            bound_variables: 0,
            swaps: 0,
        }
    }
}

impl Bindings {
    #[inline]
    pub fn bind(&mut self, graph: &Graph, candidate: &Candidate, root: Id) -> bool {
        (self.bound_types, self.bound_variables, self.swaps) = (0, 0, candidate.swaps);
        (self.types, self.lanes) = ([Scalar::BOOL; 3], 1);
        self.expected.clear();
        self.bind_node(graph, candidate.form, candidate.form.pattern, root)
    }

    /// Whether the pattern bound this variable, and not a guard.
    #[inline]
    pub fn is_bound(&self, variable: usize) -> bool {
        self.bound_variables >> variable & 1 != 0
    }

    /// The node of a variable or a part.
    #[inline]
    pub fn node(&self, expr: &Expr) -> Option<Id> {
        match expr.kind {
            ExprKind::Variable(number) => Some(self.variables[usize::from(number)]),
            ExprKind::Part(number, _) => Some(self.parts[usize::from(number)]),
            _ => None,
        }
    }

    #[inline(always)]
    fn bind_operand(&mut self, graph: &Graph, form: &Form, pattern: &'static Expr, id: Id) -> bool {
        match pattern.kind {
            ExprKind::Variable(number) => {
                let node = &graph[id];
                (!pattern.is_constant || self.admit_constant(node))
                    && self.bind_variable(number, id)
                    && self.bind_type(form, pattern.ty, node.ty.scalar)
            }
            _ => self.bind_node(graph, form, pattern, id),
        }
    }

    fn bind_node(&mut self, graph: &Graph, form: &Form, pattern: &'static Expr, id: Id) -> bool {
        let node = &graph[id];
        if pattern.is_constant && !self.admit_constant(node) {
            return false;
        }
        let matches = match (pattern.kind, &node.kind) {
            (ExprKind::Variable(number), _) => self.bind_variable(number, id),
            (ExprKind::Literal(number), Kind::Splat(bits)) => {
                *bits == number as u128 & mask(node.ty.scalar.width())
            }
            _ if pattern.is_constant => {
                self.expected.push((id, pattern));
                true
            }
            (ExprKind::Part(number, inner), _) => {
                self.parts[usize::from(number)] = id;
                return self.bind_node(graph, form, inner, id);
            }
            (ExprKind::Op { opcode, flags, operands }, Kind::Operation(found)) => {
                let (mut wanted, mut ids) = (Some(opcode), found.operands);
                if can_swap(opcode, operands) {
                    if self.swaps & 1 != 0 {
                        ids.swap(0, 1);
                        wanted = swapped(opcode);
                    }
                    self.swaps >>= 1;
                }
                if let Some(kept) = flags.kept.first() {
                    self.flags[usize::from(kept.variables[0])] = found.flags;
                }
                wanted == Some(found.opcode)
                    && found.flags.contains(flags.fixed)
                    && self.bind_operand(graph, form, &operands[0], ids[0])
                    && (operands.len() < 2 || self.bind_operand(graph, form, &operands[1], ids[1]))
                    && (operands.len() < 3 || self.bind_operand(graph, form, &operands[2], ids[2]))
            }
            _ => false,
        };
        matches && self.bind_type(form, pattern.ty, node.ty.scalar)
    }

    #[inline(always)]
    fn admit_constant(&mut self, node: &Node) -> bool {
        self.lanes = self.lanes.max(node.lane_count());
        node.is_constant()
    }

    #[inline]
    fn bind_variable(&mut self, number: u8, id: Id) -> bool {
        if self.is_bound(number.into()) {
            return self.variables[usize::from(number)] == id;
        }
        self.bound_variables |= 1 << number;
        self.variables[usize::from(number)] = id;
        true
    }

    #[inline(always)]
    fn bind_type(&mut self, form: &Form, ty: Ty, scalar: Scalar) -> bool {
        match ty {
            Ty::Variable(number) if self.bound_types >> number & 1 == 0 => {
                self.bound_types |= 1 << number;
                self.types[usize::from(number)] = scalar;
                match form.types[usize::from(number)] {
                    TypeClass::Any => true,
                    class => scalar.is_integer() == (class == TypeClass::Integer),
                }
            }
            _ => ty.resolve(&self.types) == scalar,
        }
    }
}
