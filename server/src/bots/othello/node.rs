//! A position as two bitboards, from the side of the player to move.

use serde::{Deserialize, Serialize};

use crate::{bots::transposition::mix_hash, games::othello::bits};

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::bots) struct Node {
    pub own: u64,
    pub other: u64,
}

impl Node {
    pub const START: Self = Self { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36 };

    #[inline]
    pub fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline]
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

    #[inline]
    pub fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The squares beside the opponent's discs, where the mover may come to have moves.
    #[inline]
    pub fn frontier(self) -> u64 {
        let inner = self.other & 0x7e7e_7e7e_7e7e_7e7e;
        let across = inner << 1 | inner >> 1;
        across | (across | self.other) << 8 | (across | self.other) >> 8
    }

    /// The lead in discs if the game ends here, with the empty squares for the winner.
    #[inline]
    pub fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties()
    }

    #[inline]
    pub fn key(self) -> u64 {
        mix_hash(self.own) ^ mix_hash(self.other).rotate_left(31)
    }
}
