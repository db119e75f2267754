//! A map whose entries last while the walk stays under the place that made them.

use rustc_hash::FxHashMap;
use std::hash::Hash;

pub struct Scoped<K, V> {
    entries: FxHashMap<K, V>,
    /// Each key that was set, with its earlier value.
    log: Vec<(K, Option<V>)>,
    starts: Vec<usize>,
}

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), log: Vec::new(), starts: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Scoped<K, V> {
    pub fn get(&self, key: K) -> Option<V> {
        self.entries.get(&key).copied()
    }

    pub fn set(&mut self, key: K, value: V) {
        self.log.push((key, self.entries.insert(key, value)));
    }

    /// The entries, newest first.
    pub fn latest(&self) -> impl Iterator<Item = (K, V)> {
        self.log.iter().rev().map(|&(key, _)| (key, self.entries[&key]))
    }

    pub fn enter(&mut self) {
        self.starts.push(self.log.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for (key, earlier) in self.log.drain(start..).rev() {
            match earlier {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
    }
}
