//! Known bits, ranges and uniformity of values: on demand, cached, and without recursion.
//!
//! A value's facts are cached only while all that was known of its inputs is. So forgetting a value
//! need only follow users that are cached, and costs no more than computing them did. It ends at a
//! value of which nothing was known, which keeps most edits from going round a loop.

mod assumptions;
mod derive;
mod dispatch;
mod loops;
mod uniform;

pub use dispatch::Query;

use crate::Ir;
use crate::memo::{KEPT_CAPACITY, empty};
use gpu_opt_mlir::{Block, Op, Value};
use gpu_opt_semantics::{Scalar, facts::Facts};
use loops::Loops;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;

/// How many values a pattern may analyse, since it starts afresh for each op.
const PATTERN_BUDGET: usize = 48;

#[derive(Default)]
pub(crate) struct Analysis {
    cache: RefCell<Cache>,
    uniform: RefCell<FxHashMap<Value, bool>>,
    assumptions: RefCell<OnceCell<assumptions::Assumptions>>,
}

/// Slots in `Cache::facts`, one for each width of `index`. They are equal for other types.
type Slots = [u32; 2];
/// Marks a value whose inputs are being computed. Meeting it again means a cycle.
const IN_PROGRESS: Slots = [u32::MAX; 2];

#[derive(Default)]
struct Cache {
    slots: FxHashMap<Value, Slots>,
    facts: Vec<Facts>,
    free: Vec<u32>,
    loops: Loops,
}

impl Cache {
    fn store(&mut self, facts: Facts) -> u32 {
        let Some(slot) = self.free.pop() else {
            self.facts.push(facts);
            return self.facts.len() as u32 - 1;
        };
        self.facts[slot as usize] = facts;
        slot
    }
}

impl Analysis {
    pub fn clear(&self) {
        let cache = &mut *self.cache.borrow_mut();
        empty(&mut cache.slots);
        cache.facts.clear();
        cache.facts.shrink_to(KEPT_CAPACITY);
        (cache.free, cache.loops) = Default::default();
        empty(&mut self.uniform.borrow_mut());
        self.assumptions.take();
    }

    /// Drops what is known of `value`, which is going away, and all that was derived from it.
    #[inline]
    pub fn forget(&self, value: Value) {
        if let Some(assumptions) = self.assumptions.borrow_mut().get_mut() {
            assumptions.remove(value);
        }
        let is_cached = self.cache.borrow().slots.contains_key(&value);
        if is_cached {
            self.forget_all(SmallVec::from_slice(&[value]));
        } else if !self.uniform.borrow().is_empty() {
            self.uniform.borrow_mut().remove(&value);
        }
    }

    /// Drops what was derived from `op` and from the operands at these positions.
    pub fn forget_outputs(&self, op: Op, operands: Range<usize>) {
        if self.cache.borrow().slots.is_empty() && self.uniform.borrow().is_empty() {
            return;
        }
        let arguments = op.body().into_iter().flat_map(Block::arguments);
        let mut outputs = op.results().chain(arguments).collect();
        for position in operands {
            derive::push_dependents(op, position, &mut outputs);
        }
        self.forget_all(outputs);
    }

    fn forget_all(&self, mut stale: SmallVec<[Value; 8]>) {
        let (cache, uniform) = (&mut *self.cache.borrow_mut(), &mut *self.uniform.borrow_mut());
        let before = cache.slots.len();
        while let Some(value) = stale.pop() {
            if !uniform.is_empty() {
                uniform.remove(&value);
            }
            let Some(slots @ [wide, narrow]) = cache.slots.remove(&value) else { continue };
            let slots = &slots[..if wide == narrow { 1 } else { 2 }];
            cache.free.extend(slots);
            if slots.iter().any(|&slot| !cache.facts[slot as usize].is_unknown()) {
                value
                    .uses()
                    .for_each(|at| derive::push_dependents(at.user(), at.position(), &mut stale));
            }
        }
        cache.loops.charge(before - cache.slots.len());
    }
}

/// Hands a derivation the facts of its inputs, and notes those that are not there yet.
struct Inputs<'a> {
    ir: &'a Ir<'a>,
    cache: &'a Cache,
    /// Which of `Ir::index_widths` this derivation is for.
    world: usize,
    missing: &'a mut SmallVec<[Value; 16]>,
    complete: bool,
    saw_index: bool,
}

impl Inputs<'_> {
    fn index_width(&self) -> u32 {
        self.ir.index_widths()[self.world]
    }

    /// The width of a value in this world; 1 for what is not a number.
    fn width(&mut self, value: Value) -> u32 {
        self.width_of(self.ir.ty(value).map(|ty| ty.scalar))
    }

    #[inline]
    fn width_of(&mut self, scalar: Option<Scalar>) -> u32 {
        let scalar = scalar.unwrap_or(Scalar::BOOL);
        self.saw_index |= scalar == Scalar::Index;
        scalar.at(self.index_width()).width()
    }

    #[inline]
    fn facts(&mut self, value: Value) -> Facts {
        match self.cache.slots.get(&value) {
            Some(&IN_PROGRESS) => {}
            Some(slots) => {
                self.saw_index |= slots[0] != slots[1];
                return self.cache.facts[slots[self.world] as usize];
            }
            None if self.ir.is_pattern() && self.cache.slots.len() > PATTERN_BUDGET => {}
            None => {
                self.missing.push(value);
                self.complete = false;
            }
        }
        Facts::unknown(self.width(value))
    }
}

impl Ir<'_> {
    /// What is known of an integer, in every lane, unless it is poison. For `index` this describes
    /// only the first of [`index_widths`](Self::index_widths): use [`proves`](Self::proves).
    #[inline]
    pub fn facts(&self, value: Value) -> Facts {
        self.facts_at(value, self.index_widths()[0])
    }

    /// Whether `claim` holds of the facts of `value` at each width of `index`.
    pub fn proves(&self, value: Value, claim: impl Fn(&Facts) -> bool) -> bool {
        self.index_widths().iter().all(|&width| claim(&self.facts_at(value, width)))
    }

    /// What is known of `value` if `index` has `index_width` bits, one of
    /// [`index_widths`](Self::index_widths).
    #[inline]
    pub fn facts_at(&self, value: Value, index_width: u32) -> Facts {
        let cache = &mut *self.analysis.cache.borrow_mut();
        let slots = cache.slots.get(&value).copied().unwrap_or_else(|| self.compute(cache, value));
        cache.facts[slots[usize::from(index_width != self.index_widths()[0])] as usize]
    }

    /// Starts the analysis afresh. Edits keep it sound without this. But only now do the users of a
    /// value learn what has become known of it, and does an assumption pass to a replacement.
    pub fn reset_analysis(&self) {
        self.analysis.clear();
    }

    fn compute(&self, cache: &mut Cache, root: Value) -> Slots {
        if cache.loops.cost_too_much(cache.facts.len()) {
            *cache = Cache { loops: Loops::cut(self.function().op), ..Cache::default() };
        }
        let mut pending = SmallVec::<[Value; 16]>::from_slice(&[root]);
        while let Some(&value) = pending.last() {
            if *cache.slots.entry(value).or_insert(IN_PROGRESS) != IN_PROGRESS {
                pending.pop();
                continue;
            }
            let (ir, missing) = (self, &mut pending);
            let mut inputs =
                Inputs { ir, cache, world: 0, missing, complete: true, saw_index: false };
            let wide = derive::facts_of(&mut inputs, value);
            let narrow = (inputs.complete && inputs.saw_index && self.index_widths().len() == 2)
                .then(|| {
                    inputs.world = 1;
                    derive::facts_of(&mut inputs, value)
                });
            if !inputs.complete {
                continue;
            }
            let slots = match narrow {
                Some(narrow) if narrow.width() != wide.width() => {
                    [cache.store(wide), cache.store(narrow)]
                }
                Some(narrow) => [cache.store(wide.join(&narrow)); 2],
                None => [cache.store(wide); 2],
            };
            cache.slots.insert(value, slots);
            pending.pop();
        }
        cache.slots[&root]
    }
}
