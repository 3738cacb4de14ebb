//! Counts of what is held, which fall by themselves when it is dropped.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;

/// It keeps only the keys that hold something.
pub(super) struct Tally<K> {
    most: usize,
    counts: Mutex<HashMap<K, usize>>,
}

/// One of a tally's count.
pub(in crate::net) struct Share<K: Eq + Hash> {
    tally: Arc<Tally<K>>,
    key: K,
}

impl<K: Copy + Eq + Hash> Tally<K> {
    pub fn new(most: usize) -> Arc<Self> {
        Arc::new(Self { most, counts: Mutex::default() })
    }

    /// `None` if the key holds all that it may.
    pub fn take(self: &Arc<Self>, key: K) -> Option<Share<K>> {
        let mut counts = self.counts.lock();
        let count = counts.entry(key).or_default();
        (*count < self.most).then(|| {
            *count += 1;
            Share { tally: Arc::clone(self), key }
        })
    }
}

impl<K: Eq + Hash> Drop for Share<K> {
    fn drop(&mut self) {
        let mut counts = self.tally.counts.lock();
        match counts.get_mut(&self.key) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(counts.remove(&self.key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_forgotten_with_its_last_share() {
        let tally = Tally::new(2);
        let shares = ['a', 'a', 'a', 'b'].map(|key| tally.take(key));
        assert_eq!(shares.each_ref().map(Option::is_some), [true, true, false, true]);
        drop(shares);
        assert!(tally.counts.lock().is_empty());
    }
}
