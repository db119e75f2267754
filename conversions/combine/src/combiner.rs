//! Offers one op to the rules. The pass and the patterns both come through here.

use crate::case::Case;
use crate::dispatch::{Candidate, Dispatch};
use crate::graph::{Graph, Id, Kind};
use crate::matching::Bindings;
use crate::options::Selection;
use crate::procedures::{self, Numbering, Procedure, Root};
use gpu_opt_amdgcn::Target;
use gpu_opt_ir::{Def, Inst, Ir};
use gpu_opt_mlir::{Block, Op, Summary, Value};
use gpu_opt_rules::ExprKind;
use gpu_opt_semantics::{Flags, Scalar, facts::Facts};
use rustc_hash::FxHashSet;
use std::{cell::Cell, ops::Range};

/// What a rule did with an op.
pub enum Change {
    /// It built this value to take the op's place.
    Replaced(Value),
    /// It changed the op, which stays.
    Modified,
    /// Nothing uses the op.
    Erased,
}

/// Storage that each thread keeps from one function to the next.
#[derive(Default)]
pub struct State {
    pub graph: Graph,
    pub numbering: Numbering,
    pub bindings: Bindings,
    pub cases: Vec<Case>,
    pub case_count: usize,
    dispatch: Dispatch,
}

thread_local!(static IDLE_STATE: Cell<Option<Box<State>>> = const { Cell::new(None) });

pub struct Combiner<'a> {
    pub ir: &'a Ir<'a>,
    pub target: Option<Target>,
    pub state: Box<State>,
    selection: &'a Selection,
    /// Whether late rules fire. Until then the ops that they match go to `postponed`.
    pub is_late: bool,
    pub postponed: Vec<Op>,
    /// Ops on which a rule would fire if a value lost its other uses.
    pub waiting: Vec<(Op, Value)>,
    /// Whether the facts of some value may have changed after they were used.
    pub facts_are_stale: bool,
    /// The blocks that a backward branch goes to.
    pub loop_headers: FxHashSet<Block>,
    root: Op,
}

impl<'a> Combiner<'a> {
    pub fn new(ir: &'a Ir<'a>, target: Option<Target>, selection: &'a Selection) -> Self {
        let mut combiner = Self {
            ir,
            target,
            state: IDLE_STATE.take().unwrap_or_default(),
            selection,
            is_late: ir.is_pattern(),
            postponed: Vec::new(),
            waiting: Vec::new(),
            facts_are_stale: false,
            loop_headers: FxHashSet::default(),
            root: ir.function().op,
        };
        combiner.forget_values();
        combiner
    }

    /// Leaves the storage for the next combiner of this thread, unless it has grown large.
    pub fn finish(self) {
        IDLE_STATE.set(Some(self.state).filter(|state| state.graph.is_small()));
    }

    pub fn forget_values(&mut self) {
        self.state.graph.reset(self.ir);
        self.state.numbering.clear();
    }

    /// What is known of a loop's arguments rests on ops that the sweep has yet to rewrite, so the
    /// graph must not keep what follows from it. Mostly nothing is known.
    pub fn check_carried_facts(&mut self, block: Block) {
        let is_known = |argument| !self.ir.proves(argument, Facts::is_unknown);
        if self.loop_headers.contains(&block) && block.arguments().any(is_known) {
            self.state.graph.stop_keeping_facts();
        }
    }

    /// Takes note of `op` for the ops after it, and tries no rule.
    pub fn pass_over(&mut self, op: Op, summary: &Summary) {
        if let Def::Inst(inst) = self.ir.decode_summary(op, summary)
            && let Some(id) = self.state.graph.add(self.ir, &inst)
        {
            self.state.numbering.add(&self.state.graph, id);
        }
    }

    /// Applies the first rule that fires on `op`, but for [`commit`](Self::commit).
    #[inline]
    pub fn offer(&mut self, op: Op, summary: &Summary) -> Option<Change> {
        self.root = op;
        if !summary.is_used
            && summary.result_count > 0
            && let Some(change) = self.first_of(procedures::ON_ANY_OP, &op)
        {
            return Some(change);
        }
        let inst = match self.ir.decode_summary(op, summary) {
            Def::Inst(inst) => inst,
            Def::Constant(term) => {
                self.state.graph.add_splat(self.ir, summary.result?, summary.result_type?, term);
                return None;
            }
            Def::Poison => return None,
            Def::Target(..) | Def::Opaque if summary.result_count != 1 => return None,
            Def::Target(..) | Def::Opaque => return self.first_of(procedures::ON_OTHER_OPS, &op),
        };
        let Some(id) = self.state.graph.add(self.ir, &inst) else {
            return self.first_of(procedures::ON_OTHER_OPS, &op);
        };
        if inst.ty.scalar == Scalar::BOOL && self.ir.is_assumed_condition(inst.result) {
            self.facts_are_stale = true;
            return None;
        }
        let root = Root { inst, id, operation: self.state.graph[id].operation()? };
        let plan = self.state.dispatch.find(&self.state.graph, &root.operation);
        let early = plan.procedures & ((1 << procedures::BEFORE_DECLARED) - 1);
        (self.first_screened(early, &root))
            .or_else(|| self.first_declared(plan.candidates(), &root))
            .or_else(|| self.first_screened(plan.procedures ^ early, &root))
    }

    pub fn commit(&self, op: Op, change: Change) {
        match change {
            Change::Replaced(value) => self.ir.replace(op, &[value]),
            Change::Erased => self.ir.erase(op),
            Change::Modified => {}
        }
    }

    #[inline(always)]
    fn first_of<T>(&mut self, procedures: &[Procedure<T>], root: &T) -> Option<Change> {
        procedures.iter().find_map(|procedure| self.attempt(procedure, root))
    }

    /// Tries the procedures that have a bit in `chosen`.
    #[inline(always)]
    fn first_screened(&mut self, mut chosen: u16, root: &Root) -> Option<Change> {
        while let Some((procedure, _)) =
            procedures::ON_OPCODES.get(chosen.trailing_zeros() as usize)
        {
            if let Some(change) = self.attempt(procedure, root) {
                return Some(change);
            }
            chosen &= chosen - 1;
        }
        None
    }

    #[inline(always)]
    fn attempt<T>(&mut self, procedure: &Procedure<T>, root: &T) -> Option<Change> {
        self.selection.allows(procedure.name).then_some(())?;
        (procedure.run)(self, root).inspect(|_| self.ir.record(procedure.name, self.root))
    }

    #[inline(always)]
    fn first_declared(&mut self, mut positions: Range<u32>, root: &Root) -> Option<Change> {
        let outline = self.state.graph[root.id].outline;
        let Candidate { rule, form, only_sets_flags, .. } = loop {
            let candidate = self.state.dispatch.next(&mut positions, &outline)?;
            let pays = |choice| self.pays(choice, root.inst.ty.scalar, &root.inst);
            if candidate.choice.is_none_or(pays) && self.fires(candidate, root) {
                break candidate;
            }
        };
        self.ir.record(rule.name, self.root);
        if let (true, ExprKind::Op { flags, .. }) = (only_sets_flags, form.result.kind) {
            self.ir.set_flags(&root.inst, flags.resolve(&self.state.bindings.flags));
            return Some(Change::Modified);
        }
        let builder = self.builder(&root.inst);
        Some(Change::Replaced(builder.value(self.build(&builder, form.result))))
    }

    #[inline(never)]
    fn fires(&mut self, candidate: &Candidate, root: &Root) -> bool {
        let (State { graph, bindings, .. }, form) = (&mut *self.state, candidate.form);
        bindings.bind(graph, candidate, root.id)
            && candidate.is_spelled_in(root.inst.flavor)
            && self.guards_hold(form, &root.inst)
            && self.selection.allows(candidate.rule.name)
            && self.constants_agree(form.result)
            && self.use_counts_hold(form)
            && (!candidate.rule.is_late || self.may_fire_late())
    }

    /// Whether a late rule may fire now. If not, the op in hand is offered again when it may.
    pub fn may_fire_late(&mut self) -> bool {
        if !self.is_late {
            self.postponed.push(self.root);
        }
        self.is_late
    }

    /// Whether a value has one use. If not, the op in hand is offered again once it has.
    pub fn has_one_use(&mut self, id: Id) -> bool {
        self.is_used_once(self.state.graph[id].value)
    }

    pub fn is_used_once(&mut self, value: Value) -> bool {
        let is_used_once = value.has_one_use();
        if !is_used_once {
            self.waiting.push((self.root, value));
        }
        is_used_once
    }

    #[inline]
    pub fn facts_at(&self, id: Id, index_width: u32) -> Facts {
        self.state.graph.facts(id).copied().unwrap_or_else(|| self.shared_facts(id, index_width))
    }

    #[inline(never)]
    fn shared_facts(&self, id: Id, index_width: u32) -> Facts {
        let node = &self.state.graph[id];
        match node.kind {
            Kind::Splat(bits) => Facts::exactly(node.ty.scalar.at(index_width).width(), bits),
            _ => self.ir.facts_at(node.value, index_width),
        }
    }

    /// The bits of a value that is no `index` that are known to be clear, and to be set.
    #[inline]
    pub fn known_bits(&self, id: Id) -> (u128, u128) {
        let bits = |facts: &Facts| (facts.zeros(), facts.ones());
        match self.state.graph.facts(id) {
            Some(facts) => bits(facts),
            None if self.state.graph[id].head.has_facts() => bits(&self.facts(id)),
            None => (0, 0),
        }
    }

    /// The facts of a value that is no `index`.
    #[inline]
    pub fn facts(&self, id: Id) -> Facts {
        self.facts_at(id, self.ir.index_widths()[0])
    }

    /// Takes flags off an op that the sweep has passed, leaving those of `kept`.
    pub fn weaken(&mut self, inst: &Inst, kept: Flags) {
        if kept.contains(inst.flags) {
            return;
        }
        self.ir.set_flags(inst, inst.flags & kept);
        self.state.graph.weaken(inst.result, kept);
    }
}
