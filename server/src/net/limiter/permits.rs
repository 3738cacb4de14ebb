//! Limits on how many of something a key may hold at once.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;

/// It keeps only the keys that hold something.
pub(super) struct PermitCounter<K> {
    most: usize,
    counts: Mutex<HashMap<K, usize>>,
}

/// Counts as one for its key until it is dropped.
pub(in crate::net) struct Permit<K: Eq + Hash> {
    permits: Arc<PermitCounter<K>>,
    key: K,
}

impl<K: Copy + Eq + Hash> PermitCounter<K> {
    pub fn new(most: usize) -> Arc<Self> {
        Arc::new(Self { most, counts: Mutex::default() })
    }

    /// `None` if the key holds all that it may.
    pub fn take(self: &Arc<Self>, key: K) -> Option<Permit<K>> {
        let mut counts = self.counts.lock();
        let count = counts.entry(key).or_default();
        (*count < self.most).then(|| {
            *count += 1;
            Permit { permits: Arc::clone(self), key }
        })
    }
}

impl<K: Eq + Hash> Drop for Permit<K> {
    fn drop(&mut self) {
        let mut counts = self.permits.counts.lock();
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
    fn a_key_is_forgotten_with_its_last_permit() {
        let permits = PermitCounter::new(2);
        let shares = ['a', 'a', 'a', 'b'].map(|key| permits.take(key));
        assert_eq!(shares.each_ref().map(Option::is_some), [true, true, false, true]);
        drop(shares);
        assert!(permits.counts.lock().is_empty());
    }
}
