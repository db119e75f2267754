//! Tables of computed values, for one thread.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{Cell, OnceCell, RefCell};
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

const RECENT_SLOTS: usize = 256;

type Slot<K, V> = Cell<Option<(K, V)>>;

/// Remembers recent answers. For keys such as constants, whose full table would outgrow the
/// processor's cache and cost more than computing again.
pub(crate) struct Recent<K, V>(OnceCell<Box<[Slot<K, V>; RECENT_SLOTS]>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<K: Eq + Hash + Copy, V: Copy> Recent<K, V> {
    #[inline(always)]
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let slots = self.0.get_or_init(|| Box::new([const { Cell::new(None) }; RECENT_SLOTS]));
        let slot = &slots[FxBuildHasher.hash_one(key) as usize % RECENT_SLOTS];
        match slot.get() {
            Some((held, value)) if held == *key => value,
            _ => {
                let value = compute();
                slot.set(Some((*key, value)));
                value
            }
        }
    }
}
