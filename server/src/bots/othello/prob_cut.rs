//! Buro's multi-ProbCut: a shallow search that lands far enough outside the window stands in for a
//! deep one.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{midgame::Position, network::DISC, patterns::Features, search::Search};

/// How sure a cut must be: an index into `DEVIATIONS`, or one past them for no cuts at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Confidence(pub u8);

/// How far outside the window a shallow score must land, in tenths of a standard deviation.
const DEVIATIONS: [i32; 3] = [10, 16, 24];

impl Confidence {
    pub const MIDGAME: Self = Self(0);
    pub const EXACT: Self = Self(3);
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self::EXACT];

    /// How far from `beta` a search of `shallow` plies must land to stand in for one of `depth`.
    #[inline]
    pub fn margin(self, empties: i32, [depth, shallow]: [i32; 2], beta: i32) -> i32 {
        let deviations = DEVIATIONS[usize::from(self.0) % DEVIATIONS.len()];
        // Lopsided positions are judged less well.
        standard_deviation(empties, depth, shallow) * deviations / 10 + beta.abs() / 16
    }
}

/// Of the difference between the two searches' scores. `tests::prob_cut_errors` measures it.
#[inline]
pub(super) fn standard_deviation(empties: i32, depth: i32, shallow: i32) -> i32 {
    /// 100 times the natural logarithm of 1, 2, 3 and so on.
    const LN: [i32; 16] =
        [0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271, 277];
    let ln = |plies: i32| LN[(plies as usize).min(LN.len() - 1)];
    let hundredths_at_35_empties = 210 + ln(depth - shallow) * 3 / 4 - ln(shallow) * 7 / 10;
    let deviation = hundredths_at_35_empties * (72 - empties) * DISC / 3700;
    // The static evaluation also misses what the very next move takes.
    if shallow == 0 { deviation * 18 / 10 } else { deviation }
}

/// How much better a search of this depth makes a position look, since the mover has the last word.
#[inline]
pub(super) fn parity_bias(depth: i32) -> i32 {
    depth % 2 * (DISC * 5 / 4)
}

/// Of the same parity, and so with the same bias.
#[inline]
pub(super) fn shallow_depth(depth: i32) -> i32 {
    depth / 4 * 2 + depth % 2
}

impl Search<'_> {
    /// Whether a search of `depth` would very likely reach `beta`, or very likely not. The outer
    /// `None` is for a stopped search.
    #[inline]
    #[simd]
    pub fn prob_cut<S: Simd>(
        &mut self,
        simd: S,
        position: &Position,
        features: &Features,
        [depth, shallow]: [i32; 2],
        beta: i32,
        confidence: Confidence,
    ) -> Option<Option<bool>> {
        let margin = confidence.margin(position.node.empties(), [depth, shallow], beta);
        let lead = position.eval + parity_bias(shallow) - beta;
        let bound = if lead >= 0 { beta + margin } else { beta - margin };
        // From near the window, the shallow search seldom lands far enough away.
        if lead.abs() < margin / 3 || bound.abs() >= 64 * DISC {
            return Some(None);
        }
        let reaches = self.negamax(simd, position, features, shallow, bound - 1..bound)? >= bound;
        Some((reaches == (lead >= 0)).then_some(reaches))
    }
}
