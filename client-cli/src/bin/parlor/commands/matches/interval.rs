//! Confidence intervals for a score.

use serde::Serialize;

/// 95% of a normal distribution lies within this many standard deviations.
const Z: f64 = 1.959_964;

/// A value, and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Estimate {
    /// The mean of independent scores between 0 and 1; `None` if there are none.
    ///
    /// The interval is Agresti and Coull's: about two wins and two losses are added first, so that
    /// a clean sweep does not look certain. It takes the scores' own variance, which is why pairs
    /// that split evenly narrow it.
    pub(super) fn of(scores: &[f64]) -> Option<Self> {
        let (count, sum) = (scores.len() as f64, scores.iter().sum::<f64>());
        let squares: f64 = scores.iter().map(|score| score * score).sum();
        let (added_wins, padded) = (Z * Z / 2.0, count + Z * Z);
        let centre = (sum + added_wins) / padded;
        let variance = (squares + added_wins) / padded - centre * centre;
        let margin = Z * (variance / padded).sqrt();
        let (low, high) = ((centre - margin).max(0.0), (centre + margin).min(1.0));
        (count > 0.0).then(|| Self { value: sum / count, low, high })
    }

    /// The difference in rating that makes these the expected scores. It is infinite at 0 and 1.
    pub(super) fn in_elo(self) -> Self {
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        Self { value: elo(self.value), low: elo(self.low), high: elo(self.high) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(estimate: Estimate, scale: f64) -> [f64; 3] {
        [estimate.value, estimate.low, estimate.high].map(|number| (number * scale).round())
    }

    fn of(runs: &[(f64, usize)]) -> Estimate {
        Estimate::of(
            &runs.iter().flat_map(|&(score, count)| vec![score; count]).collect::<Vec<_>>(),
        )
        .unwrap()
    }

    #[test]
    fn wins_and_losses_give_the_textbook_interval() {
        // Centre (75 + 1.92) / 103.84 = 0.7407, margin 1.96 * sqrt(0.7407 * 0.2593 / 103.84) = 0.0843.
        let estimate = of(&[(1.0, 75), (0.0, 25)]);
        assert_eq!(rounded(estimate, 1000.0), [750.0, 656.0, 825.0]);
        assert_eq!(rounded(estimate.in_elo(), 1.0), [191.0, 112.0, 269.0]);
    }

    #[test]
    fn pairs_that_split_are_surer_than_pairs_that_are_swept() {
        assert_eq!(rounded(of(&[(0.5, 100)]), 1000.0), [500.0, 482.0, 518.0]);
        assert_eq!(rounded(of(&[(1.0, 50), (0.0, 50)]), 1000.0), [500.0, 404.0, 596.0]);
    }

    #[test]
    fn a_clean_sweep_has_a_floor_and_no_ceiling() {
        let estimate = of(&[(1.0, 10)]);
        assert_eq!(rounded(estimate, 1000.0), [1000.0, 679.0, 1000.0]);
        assert_eq!(estimate.in_elo().high, f64::INFINITY);
        assert_eq!(Estimate::of(&[]), None);
    }
}
