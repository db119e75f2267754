//! Sorting the uses of constants into groups that one base can serve.

use crate::dominance::Site;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// One use of a constant.
#[derive(Clone, Copy)]
pub struct Use<T> {
    pub site: Site,
    pub constant: i64,
    pub detail: T,
}

/// Uses, by what else they must have in common to share a base. Keys keep the order of their first
/// use, so that the output does not depend on addresses.
pub struct Candidates<K, T> {
    positions: FxHashMap<K, usize>,
    pub families: Vec<(K, Vec<Use<T>>)>,
}

impl<K: Clone + Eq + Hash, T> Candidates<K, T> {
    pub fn new() -> Self {
        Self { positions: FxHashMap::default(), families: Vec::new() }
    }

    pub fn add(&mut self, key: K, candidate: Use<T>) {
        // Uses of one family mostly follow each other.
        if let Some((_, uses)) = self.families.last_mut().filter(|(latest, _)| *latest == key) {
            return uses.push(candidate);
        }
        let position = *self.positions.entry(key).or_insert_with_key(|key| {
            self.families.push((key.clone(), Vec::new()));
            self.families.len() - 1
        });
        self.families[position].1.push(candidate);
    }
}

/// Splits `uses` into runs, ordered by constant, that lie within `reach` of their smallest.
///
/// Taking a whole run away leaves the others as they were, so a second pass finds nothing new.
pub fn within_reach<T>(uses: &mut [Use<T>], reach: u64) -> impl Iterator<Item = &[Use<T>]> {
    uses.sort_by_key(|candidate| candidate.constant);
    let mut rest = &*uses;
    std::iter::from_fn(move || {
        let smallest = rest.first()?.constant;
        let length = rest.iter().take_while(|u| u.constant.abs_diff(smallest) <= reach).count();
        rest.split_off(..length)
    })
}

/// The uses of each constant of a group.
pub fn members<T>(group: &[Use<T>]) -> impl DoubleEndedIterator<Item = &[Use<T>]> {
    group.chunk_by(|a, b| a.constant == b.constant)
}

/// The member that costs most and is therefore the best to get for free; the lowest on a tie.
pub fn costliest<T>(group: &[Use<T>], cost: impl Fn(&[Use<T>]) -> usize) -> i64 {
    members(group).rev().max_by_key(|uses| cost(uses)).expect("a group has members")[0].constant
}
