//! Allowances that come back with time.

use std::{
    collections::HashMap,
    hash::Hash,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::{config::Rate, time};

/// A table remembers this many keys at least, and twice as many at most.
const GENERATION: usize = 16 * 1024;

/// What is left of one rate's allowance, kept as the time when all of it will be back.
#[derive(Debug, Clone, Copy)]
pub(in crate::net) struct Bucket {
    full_at: Instant,
}

impl Bucket {
    pub fn full(now: Instant) -> Self {
        Self { full_at: now }
    }

    /// Takes all, or says how long until it can. More than the whole allowance count as the whole.
    pub fn take_many(&mut self, count: u32, rate: Rate, now: Instant) -> Result<(), Duration> {
        let full_at = self.full_at.max(now) + rate.period / rate.count * count.min(rate.count);
        match (full_at - now).saturating_sub(rate.period) {
            Duration::ZERO => self.full_at = full_at,
            wait => return Err(wait),
        }
        Ok(())
    }

    /// For work that is already done, so it cannot be refused. Later requests wait for it.
    fn charge(&mut self, count: u32, rate: Rate, now: Instant) {
        self.full_at = self.full_at.max(now) + rate.period / rate.count * count;
    }

    pub fn give_back(&mut self, rate: Rate) {
        self.full_at = self.full_at.checked_sub(rate.period / rate.count).unwrap_or(self.full_at);
    }
}

/// A bucket for each key. Past its size, it forgets the keys that have been quiet for longest.
pub(super) struct Buckets<K> {
    rate: Rate,
    generations: Mutex<[HashMap<K, Bucket>; 2]>,
}

impl<K: Clone + Eq + Hash> Buckets<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, generations: Mutex::default() }
    }

    /// With no key, there is no limit.
    pub fn take(&self, key: Option<&K>) -> Result<(), Duration> {
        self.take_many(key, 1)
    }

    pub fn take_many(&self, key: Option<&K>, count: u32) -> Result<(), Duration> {
        key.map_or(Ok(()), |key| {
            self.with(key, |bucket, now| bucket.take_many(count, self.rate, now))
        })
    }

    /// Makes up the cost of a request that has paid `paid`. None costs more than the whole allowance.
    pub fn settle(&self, key: Option<&K>, paid: u32, cost: u32) {
        let owed = cost.min(self.rate.count).saturating_sub(paid);
        if let Some(key) = key.filter(|_| owed > 0) {
            self.with(key, |bucket, now| bucket.charge(owed, self.rate, now));
        }
    }

    pub fn give_back(&self, key: Option<&K>) {
        if let Some(key) = key {
            self.with(key, |bucket, _| bucket.give_back(self.rate));
        }
    }

    fn with<T>(&self, key: &K, change: impl FnOnce(&mut Bucket, Instant) -> T) -> T {
        let now = time::now();
        let [young, old] = &mut *self.generations.lock();
        let mut bucket = young.remove(key).or_else(|| old.remove(key)).unwrap_or(Bucket::full(now));
        let outcome = change(&mut bucket, now);
        if bucket.full_at > now {
            if young.len() == GENERATION {
                *old = std::mem::take(young);
            }
            young.insert(key.clone(), bucket);
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_whole_allowance_can_go_at_once_and_comes_back_one_by_one() {
        let (rate, start) = (Rate { count: 3, period: 6 * SECOND }, Instant::now());
        let mut bucket = Bucket::full(start);
        // A long silence saves up no more than the allowance.
        let now = start + 1000 * SECOND;
        (0..3).for_each(|_| bucket.take_many(1, rate, now).unwrap());
        assert_eq!(bucket.take_many(1, rate, now), Err(2 * SECOND));
        assert_eq!(bucket.take_many(1, rate, now + SECOND), Err(SECOND));
        assert_eq!(bucket.take_many(1, rate, now + 2 * SECOND), Ok(()));
        assert_eq!(bucket.take_many(1, rate, now + 2 * SECOND), Err(2 * SECOND));
        bucket.give_back(rate);
        assert_eq!(bucket.take_many(1, rate, now + 2 * SECOND), Ok(()));
    }

    #[test]
    fn a_table_stays_bounded_and_remembers_whoever_keeps_trying() {
        let buckets = Buckets::new(Rate { count: 1, period: Duration::from_hours(1) });
        buckets.take(Some(&0)).unwrap();
        for key in 1..5 * GENERATION {
            assert!(buckets.take(Some(&key)).is_ok());
            assert!(key % 1000 > 0 || buckets.take(Some(&0)).is_err());
        }
        let kept: usize = buckets.generations.lock().iter().map(HashMap::len).sum();
        assert!(kept <= 2 * GENERATION, "{kept}");
    }
}
