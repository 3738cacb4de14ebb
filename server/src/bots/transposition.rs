//! The transposition table: search results by position hash.

use std::ops::Range;

/// Two slots of 16 bytes for each key. A worker's table has 16 MiB.
pub(super) struct TranspositionTable {
    buckets: Vec<[Slot; 2]>,
    /// Marks this search's entries. Older ones are replaced first.
    age: u8,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    entry: TableEntry,
    age: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TableEntry {
    lower_bound: i16,
    upper_bound: i16,
    depth: u8,
    /// The move to try first. Keys can collide, so it may not be legal.
    pub best: u8,
}

impl Default for TranspositionTable {
    fn default() -> Self {
        Self::of_size(1 << 19)
    }
}

impl TranspositionTable {
    /// For a short search whose result must not depend on earlier ones.
    pub fn small() -> Self {
        Self::of_size(1 << 11)
    }

    fn of_size(buckets: usize) -> Self {
        Self { buckets: vec![Default::default(); buckets], age: 0 }
    }

    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TableEntry> {
        self.buckets[self.bucket(key)].iter().find(|slot| slot.key == key).map(|slot| slot.entry)
    }

    /// Stores the `score` that a search with this `window` gave.
    #[inline]
    pub fn put(&mut self, key: u64, depth: i32, window: Range<i32>, score: i32, best: u8) {
        let mut entry = TableEntry {
            lower_bound: if score > window.start { score as i16 } else { i16::MIN },
            upper_bound: if score < window.end { score as i16 } else { i16::MAX },
            depth: depth.clamp(0, u8::MAX.into()) as u8,
            best,
        };
        let (bucket, age) = (self.bucket(key), self.age);
        let priority = |slot: &&mut Slot| (slot.key != key, slot.age == age, slot.entry.depth);
        let Some(slot) = self.buckets[bucket].iter_mut().min_by_key(priority) else { return };
        // A fail-low has no best move, so the old one is kept.
        if slot.key == key && score <= window.start {
            entry.best = slot.entry.best;
        }
        *slot = Slot { key, entry, age };
    }

    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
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
