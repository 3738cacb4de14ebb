//! A transposition table: what searches have found out, by a position's key.

use std::ops::Range;

/// Two slots of 16 bytes for each key. A worker's table has 16 MiB.
pub(super) struct TranspositionTable {
    buckets: Vec<[Slot; 2]>,
    /// Tells this search's notes from older ones, which make way first.
    age: u8,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    note: Note,
    age: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    at_least: i16,
    at_most: i16,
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
    /// For a short search that is to owe nothing to any other.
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
    pub fn get(&self, key: u64) -> Option<Note> {
        self.buckets[self.place(key)].iter().find(|slot| slot.key == key).map(|slot| slot.note)
    }

    /// Notes the `score` that a search with this `window` gave.
    #[inline]
    pub fn put(&mut self, key: u64, depth: i32, window: Range<i32>, score: i32, best: u8) {
        let mut note = Note {
            at_least: if score > window.start { score as i16 } else { i16::MIN },
            at_most: if score < window.end { score as i16 } else { i16::MAX },
            depth: depth.clamp(0, u8::MAX.into()) as u8,
            best,
        };
        let (place, age) = (self.place(key), self.age);
        let worth = |slot: &&mut Slot| (slot.key != key, slot.age == age, slot.note.depth);
        let Some(slot) = self.buckets[place].iter_mut().min_by_key(worth) else { return };
        // When every move fails, none has shown itself the best.
        if slot.key == key && score <= window.start {
            note.best = slot.note.best;
        }
        *slot = Slot { key, note, age };
    }

    fn place(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }
}

impl Note {
    /// The score, if this note makes a search of that depth and window needless.
    #[inline]
    pub fn settles(self, depth: i32, window: Range<i32>) -> Option<i32> {
        let (at_least, at_most) = (i32::from(self.at_least), i32::from(self.at_most));
        match () {
            () if i32::from(self.depth) < depth => None,
            () if at_least >= window.end || at_least == at_most => Some(at_least),
            () => (at_most <= window.start).then_some(at_most),
        }
    }
}

/// Spreads every bit of `value` over the whole word.
#[inline]
pub(super) const fn scramble(value: u64) -> u64 {
    let wide = (value ^ 0x5851_f42d_4c95_7f2d) as u128 * 0x9e37_79b9_7f4a_7c15;
    let wide = (wide as u64 ^ (wide >> 64) as u64) as u128 * 0xd6e8_feb8_6659_fd93;
    wide as u64 ^ (wide >> 64) as u64
}
