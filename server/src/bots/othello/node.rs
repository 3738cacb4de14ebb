//! A position as two bitboards, from the side of the player to move.

use crate::{bots::transposition::mix_hash, games::othello::bits};

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Node {
    pub own: u64,
    pub other: u64,
}

impl Node {
    pub const START: Self = Self { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36 };

    pub fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    pub fn empties(self) -> i32 {
        self.empty().count_ones() as i32
    }

    #[inline]
    pub fn moves(self) -> u64 {
        bits::moves(self.own, self.other)
    }

    #[inline]
    pub fn flips(self, square: u8) -> u64 {
        bits::flips(self.own, self.other, square)
    }

    #[inline]
    pub fn after(self, square: u8) -> Self {
        self.after_flipping(square, self.flips(square))
    }

    #[inline]
    pub fn after_flipping(self, square: u8, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own | flips | 1 << square }
    }

    pub fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The lead in discs if the game ends here, with the empty squares for the winner.
    pub fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties()
    }

    #[inline]
    pub fn key(self) -> u64 {
        mix_hash(mix_hash(self.own) ^ self.other)
    }

    /// Some of the opponent's discs that can never be flipped.
    pub fn others_stable_discs(self) -> u64 {
        const SIDES: u64 = 0x8181_8181_8181_8181;
        const ENDS: u64 = 0xff00_0000_0000_00ff;
        // Along an axis a disc is safe at the edge, in a full line, or beside a stable disc.
        let safe =
            [(1, SIDES), (8, ENDS), (7, SIDES | ENDS), (9, SIDES | ENDS)].map(|(step, edge)| {
                let inner = !edge;
                let (mut up, mut down) = (self.empty(), self.empty());
                let (mut may_go_up, mut may_go_down) = (inner, inner);
                // Emptiness spreads along the line, twice as far each time. What it misses is full.
                for reach in [step, 2 * step, 4 * step] {
                    up |= up << reach & may_go_up;
                    down |= down >> reach & may_go_down;
                    may_go_up &= may_go_up << reach;
                    may_go_down &= may_go_down >> reach;
                }
                (step, edge | !(up | down))
            });
        let mut stable = 0;
        loop {
            let grown = (safe.iter()).fold(self.other, |discs, (step, safe)| {
                discs & (safe | stable << step | stable >> step)
            });
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}
