//! Reduced ordered binary decision diagrams with complemented edges (Brace, Rudell and Bryant, 1990).

use rustc_hash::FxHashMap;
use std::ops::Not;

/// Diagrams for one case are abandoned after this many operations.
const LIMIT: usize = 400_000;

/// A boolean function: twice the number of a node, plus one if it is complemented.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bit(u32);

pub const ONE: Bit = Bit(0);
pub const ZERO: Bit = Bit(1);

impl Not for Bit {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Bit {
    #[inline]
    fn flipped_like(self, other: Self) -> Self {
        Self(self.0 ^ (other.0 & 1))
    }
}

/// `high` is never complemented, which makes equal functions equal bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    level: u32,
    high: Bit,
    low: Bit,
}

#[derive(Default)]
pub struct Diagrams {
    nodes: Vec<Decision>,
    unique: FxHashMap<Decision, Bit>,
    computed: FxHashMap<[Bit; 3], Bit>,
}

impl Diagrams {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Decision { level: 0, high: ONE, low: ONE });
        self.unique.clear();
        self.computed.clear();
    }

    pub fn work(&self) -> usize {
        self.computed.len() + self.nodes.len()
    }

    /// Whether the limit was reached. Results are meaningless from then on.
    pub fn overflowed(&self) -> bool {
        self.computed.len() >= LIMIT
    }

    /// The variable at `level`, which is above 0. Higher levels are decided first.
    pub fn variable(&mut self, level: u32) -> Bit {
        self.decide(level, ONE, ZERO)
    }

    fn decide(&mut self, level: u32, high: Bit, low: Bit) -> Bit {
        if high == low {
            return high;
        }
        let node = Decision { level, high: high.flipped_like(high), low: low.flipped_like(high) };
        let found = self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Bit(2 * (self.nodes.len() as u32 - 1))
        });
        found.flipped_like(high)
    }

    /// If `condition` then `a` else `b`.
    #[inline]
    pub fn select(&mut self, condition: Bit, a: Bit, b: Bit) -> Bit {
        match condition {
            ONE => a,
            ZERO => b,
            _ if a == b => a,
            _ => self.select_unknown(condition, a, b),
        }
    }

    fn select_unknown(&mut self, condition: Bit, a: Bit, b: Bit) -> Bit {
        let given = |x: Bit, value: Bit| {
            if x.0 >> 1 == condition.0 >> 1 {
                value.flipped_like(x).flipped_like(condition)
            } else {
                x
            }
        };
        let key = [condition, given(a, ONE), given(b, ZERO)];
        match key {
            [_, a, b] if a == b || self.overflowed() => return a,
            [_, ONE, ZERO] => return condition,
            [_, ZERO, ONE] => return !condition,
            _ => {}
        }
        if let Some(&known) = self.computed.get(&key) {
            return known;
        }
        let nodes = key.map(|bit| self.nodes[bit.0 as usize >> 1]);
        let level = nodes[0].level.max(nodes[1].level).max(nodes[2].level);
        let [high, low] = [true, false].map(|side| {
            let [c, a, b] = [0, 1, 2].map(|i| match nodes[i] {
                node if node.level != level => key[i],
                node => if side { node.high } else { node.low }.flipped_like(key[i]),
            });
            self.select(c, a, b)
        });
        let result = self.decide(level, high, low);
        self.computed.insert(key, result);
        result
    }

    #[inline]
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.select(a, b, ZERO)
    }

    #[inline]
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.select(a, ONE, b)
    }

    #[inline]
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        if a == b { ZERO } else { self.select(a, !b, b) }
    }
}
