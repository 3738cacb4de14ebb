//! The transposition table: search results by position hash.

use std::ops::Range;

/// A worker's table has 16 MiB.
pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Marks this search's entries. Older ones are replaced first.
    age: u8,
}

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; 4],
    entries: [TableEntry; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct TableEntry {
    lower_bound: i16,
    upper_bound: i16,
    depth: i16,
    /// The move to try first. Keys can collide, so it may not be legal.
    pub best: u8,
    age: u8,
}

impl Default for TranspositionTable {
    fn default() -> Self {
        Self::of_size(1 << 18)
    }
}

impl TranspositionTable {
    /// For a short search whose result must not depend on earlier ones. It fits a core's cache.
    pub fn small() -> Self {
        Self::of_size(1 << 11)
    }

    fn of_size(buckets: usize) -> Self {
        Self { buckets: vec![Bucket::default(); buckets], age: 0 }
    }

    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TableEntry> {
        let bucket = &self.buckets[self.bucket(key)];
        bucket.slot_of(key).map(|slot| bucket.entries[slot])
    }

    /// Stores the `score` that a search with this `window` gave.
    #[inline]
    pub fn put(&mut self, key: u64, depth: i32, window: Range<i32>, score: i32, best: u8) {
        let mut new = TableEntry {
            lower_bound: if score > window.start { score as i16 } else { i16::MIN },
            upper_bound: if score < window.end { score as i16 } else { i16::MAX },
            depth: depth as i16,
            best,
            age: self.age,
        };
        let index = self.bucket(key);
        let bucket = &mut self.buckets[index];
        let Some(slot) = bucket.slot_of(key) else {
            let slot = bucket.least_valuable(new.age);
            (bucket.keys[slot], bucket.entries[slot]) = (key, new);
            return;
        };
        let old = &mut bucket.entries[slot];
        if old.depth > new.depth && old.age == new.age {
            return;
        }
        // A fail-low has no best move, so the old one is kept.
        if score <= window.start {
            new.best = old.best;
        }
        let (lower, upper) =
            (old.lower_bound.max(new.lower_bound), old.upper_bound.min(new.upper_bound));
        // Pruning can make two searches of one depth contradict each other.
        if old.depth == new.depth && lower <= upper {
            (new.lower_bound, new.upper_bound) = (lower, upper);
        }
        *old = new;
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }
}

impl Bucket {
    #[inline]
    fn slot_of(&self, key: u64) -> Option<usize> {
        let matches = (0..4).fold(0, |bits, slot| bits | u32::from(self.keys[slot] == key) << slot);
        (matches != 0).then_some(matches.trailing_zeros() as usize % 4)
    }

    #[inline]
    fn least_valuable(&self, age: u8) -> usize {
        let rank = |slot: usize| {
            let entry = self.entries[slot];
            (i32::from(entry.depth) + (i32::from(entry.age == age) << 16)) << 2 | slot as i32
        };
        (rank(0).min(rank(1)).min(rank(2).min(rank(3))) & 3) as usize
    }
}

impl TableEntry {
    /// The score, if this entry makes a search of that depth and window unnecessary.
    #[inline]
    pub fn cutoff(self, depth: i32, window: Range<i32>) -> Option<i32> {
        let (lower_bound, upper_bound) = (i32::from(self.lower_bound), i32::from(self.upper_bound));
        match () {
            () if i32::from(self.depth) < depth => None,
            () if lower_bound >= window.end || lower_bound == upper_bound => Some(lower_bound),
            () => (upper_bound <= window.start).then_some(upper_bound),
        }
    }
}

/// Spreads every bit of `value` over the whole word.
#[inline]
pub(super) const fn mix_hash(value: u64) -> u64 {
    let wide = (value ^ 0x5851_f42d_4c95_7f2d) as u128 * 0x9e37_79b9_7f4a_7c15;
    let wide = (wide as u64 ^ (wide >> 64) as u64) as u128 * 0xd6e8_feb8_6659_fd93;
    wide as u64 ^ (wide >> 64) as u64
}
