//! Reduced ordered binary decision diagrams with complemented edges (Brace, Rudell and Bryant, 1990).

use std::ops::Not;

/// A boolean function: twice the number of a node, plus one if it is complemented.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bit(u32);

pub const ONE: Bit = Bit(0);
pub const ZERO: Bit = Bit(1);

impl Not for Bit {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Bit {
    #[inline(always)]
    fn flipped_like(self, other: Self) -> Self {
        Self(self.0 ^ (other.0 & 1))
    }
}

/// `high` is never complemented, which makes equal functions equal bits.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Decision {
    level: u32,
    high: Bit,
    low: Bit,
}

/// Most cases are tiny and there are millions, so the tables are flat and start small each time.
#[derive(Default)]
pub struct Diagrams {
    nodes: Vec<Decision>,
    /// The numbers of the nodes, by open addressing; 0 is free.
    unique: Vec<u32>,
    /// The latest operation with each hash: its three operands and its result.
    computed: Vec<[Bit; 4]>,
    operations: usize,
    limit: usize,
}

#[inline(always)]
fn place(key: [u32; 3], size: usize) -> usize {
    let mixed = (u64::from(key[0]) << 42 ^ u64::from(key[1]) << 21 ^ u64::from(key[2]))
        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> (64 - size.trailing_zeros())) as usize
}

impl Diagrams {
    /// Starts afresh, to give up after `limit` operations.
    pub fn clear(&mut self, limit: usize) {
        self.limit = limit;
        self.nodes.clear();
        self.nodes.push(Decision { level: 0, high: ONE, low: ONE });
        self.operations = 0;
        self.resize(1024);
    }

    fn resize(&mut self, size: usize) {
        self.unique.clear();
        self.unique.resize(size, 0);
        self.computed.clear();
        self.computed.resize(size / 2, [ONE; 4]);
        for number in 1..self.nodes.len() {
            let slot = self.slot_of(self.nodes[number]);
            self.unique[slot] = number as u32;
        }
    }

    /// Where `node` is in `unique`, or belongs.
    #[inline(always)]
    fn slot_of(&self, node: Decision) -> usize {
        let mut slot = place([node.level, node.high.0, node.low.0], self.unique.len());
        while self.unique[slot] != 0 && self.nodes[self.unique[slot] as usize] != node {
            slot = (slot + 1) & (self.unique.len() - 1);
        }
        slot
    }

    pub fn work(&self) -> usize {
        self.operations
    }

    /// Whether the limit was reached. Results are meaningless from then on.
    pub fn overflowed(&self) -> bool {
        self.operations >= self.limit
    }

    /// The variable at `level`, which is above 0. Higher levels are decided first.
    pub fn variable(&mut self, level: u32) -> Bit {
        self.decide(level, ONE, ZERO)
    }

    #[inline(always)]
    fn decide(&mut self, level: u32, high: Bit, low: Bit) -> Bit {
        self.operations += 1;
        if 2 * self.operations > self.unique.len() {
            self.resize(4 * self.unique.len());
        }
        if high == low {
            return high;
        }
        let node = Decision { level, high: high.flipped_like(high), low: low.flipped_like(high) };
        let slot = self.slot_of(node);
        if self.unique[slot] == 0 {
            self.unique[slot] = self.nodes.len() as u32;
            self.nodes.push(node);
        }
        Bit(2 * self.unique[slot]).flipped_like(high)
    }

    /// What `bit` is where the variable at `level` is set, and where it is clear.
    #[inline(always)]
    fn branches(&self, bit: Bit, level: u32) -> (Bit, Bit) {
        match self.nodes[bit.0 as usize >> 1] {
            node if node.level == level => {
                (node.high.flipped_like(bit), node.low.flipped_like(bit))
            }
            _ => (bit, bit),
        }
    }

    /// If `condition` then `a` else `b`.
    #[inline(always)]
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
        let [condition, a, b] = key;
        let slot = |this: &Self| place([condition.0, a.0, b.0], this.computed.len());
        let latest = self.computed[slot(self)];
        if latest[0] == condition && latest[1] == a && latest[2] == b {
            return latest[3];
        }
        let level = |bit: Bit| self.nodes[bit.0 as usize >> 1].level;
        let level = level(condition).max(level(a)).max(level(b));
        let (c, x, y) =
            (self.branches(condition, level), self.branches(a, level), self.branches(b, level));
        let (high, low) = (self.select(c.0, x.0, y.0), self.select(c.1, x.1, y.1));
        let result = self.decide(level, high, low);
        let slot = slot(self);
        self.computed[slot] = [condition, a, b, result];
        result
    }

    #[inline(always)]
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.select(a, b, ZERO)
    }

    #[inline(always)]
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.select(a, ONE, b)
    }

    #[inline(always)]
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        if a == b { ZERO } else { self.select(a, !b, b) }
    }
}
