//! Tables of computed values, for one thread.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

/// How much room a table keeps from one function for the next.
pub(crate) const KEPT_CAPACITY: usize = 1 << 10;

/// Clearing takes as long as a table once was, so a large one is dropped.
pub(crate) fn empty<K, V>(table: &mut FxHashMap<K, V>) {
    if table.capacity() > KEPT_CAPACITY { *table = FxHashMap::default() } else { table.clear() }
}

/// Remembers every answer. For keys of which a program has few.
pub(crate) struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    #[inline(always)]
    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
        K: std::borrow::Borrow<Q>,
    {
        if let Some(value) = self.0.borrow().get(key) {
            return value.clone();
        }
        self.fill(key.to_owned(), compute)
    }

    #[cold]
    #[inline(never)]
    fn fill(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let value = compute();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

const RECENT_SLOTS: usize = 512;

type Slots<K, V> = [Option<(K, V)>; RECENT_SLOTS];

/// Remembers recent answers. For keys such as constants, whose full table would outgrow the
/// processor's cache and cost more than computing again.
pub(crate) struct Recent<K, V>(RefCell<Option<Box<Slots<K, V>>>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash + Copy, V: Copy> Recent<K, V> {
    #[inline(always)]
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let position = FxBuildHasher.hash_one(key) as usize % RECENT_SLOTS;
        if let Some(slots) = self.0.borrow().as_deref()
            && let Some((held, value)) = &slots[position]
            && held == key
        {
            return *value;
        }
        self.fill(position, *key, compute)
    }

    #[inline(never)]
    fn fill(&self, position: usize, key: K, compute: impl FnOnce() -> V) -> V {
        let value = compute();
        let slots = &mut *self.0.borrow_mut();
        slots.get_or_insert_with(|| Box::new([None; RECENT_SLOTS]))[position] = Some((key, value));
        value
    }
}

/// Remembers every answer, and finds a recent one in a few cycles. For what is asked of each op.
pub struct Quick<K, V> {
    recent: Recent<K, V>,
    all: Memo<K, V>,
}

impl<K, V> Default for Quick<K, V> {
    fn default() -> Self {
        Self { recent: Recent::default(), all: Memo::default() }
    }
}

impl<K: Eq + Hash + Copy, V: Copy> Quick<K, V> {
    #[inline(always)]
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        self.recent.get(key, || self.all.get(key, compute))
    }
}
