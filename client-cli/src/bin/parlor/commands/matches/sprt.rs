//! The sequential probability ratio test: it ends a match as soon as the games have shown enough.

use serde::Serialize;

use crate::text::t;

/// ln(0.95 / 0.05), for a 5% chance of each kind of error.
pub(super) const BOUND: f64 = 2.944;

/// Whether the first player is better by `elo[1]`, or only by `elo[0]`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Sprt {
    pub(super) elo: [f64; 2],
    /// The log-likelihood ratio.
    pub(super) llr: f64,
    pub(super) verdict: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Accepted,
    Rejected,
}

impl Sprt {
    pub(super) fn parse(typed: &str) -> Result<Self, String> {
        let text = parlor_protocol::games::plain(typed);
        let elo = |number: &str| number.trim().parse().ok().filter(|it: &f64| it.abs() <= 1000.0);
        match text.split_once(',').map(|(low, high)| (elo(low), elo(high))) {
            Some((Some(low), Some(high))) if low < high => {
                Ok(Self { elo: [low, high], llr: 0.0, verdict: None })
            }
            _ => Err(t!("value.sprt")),
        }
    }

    /// Takes the first player's mean score in every pair so far. A verdict is final.
    pub(super) fn update(&mut self, pairs: &[f64]) {
        if self.verdict.is_some() || pairs.is_empty() {
            return;
        }
        let count = pairs.len() as f64;
        let mean = pairs.iter().sum::<f64>() / count;
        // A pair won and a pair lost are added to the variance, so that a few like pairs prove nothing.
        let squares = pairs.iter().chain(&[0.0, 1.0]).map(|score| (score - mean).powi(2));
        let variance = squares.sum::<f64>() / (count + 2.0);
        let [low, high] = self.elo.map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
        self.llr = count * (high - low) * (2.0 * mean - low - high) / (2.0 * variance);
        self.verdict = match self.llr {
            llr if llr >= BOUND => Some(Verdict::Accepted),
            llr if llr <= -BOUND => Some(Verdict::Rejected),
            _ => None,
        };
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    /// Of 200 matches between players who are so many Elo apart.
    fn accepted(elo: f64) -> usize {
        let (mut rng, chance) = (StdRng::seed_from_u64(1), 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
        let is_accepted = |_: &usize| {
            let (mut sprt, mut pairs) = (Sprt::parse("0,60").unwrap(), Vec::new());
            while sprt.verdict.is_none() {
                pairs.push((0..2).filter(|_| rng.random_bool(chance)).count() as f64 / 2.0);
                sprt.update(&pairs);
            }
            sprt.verdict == Some(Verdict::Accepted)
        };
        (0..200).filter(is_accepted).count()
    }

    #[test]
    fn it_errs_about_one_time_in_twenty_at_either_bound() {
        let (false_yes, false_no) = (accepted(0.0), 200 - accepted(60.0));
        assert!(
            (2..=18).contains(&false_yes) && (2..=18).contains(&false_no),
            "{false_yes} {false_no}"
        );
    }

    #[test]
    fn a_few_like_pairs_prove_nothing_and_a_verdict_stays() {
        let mut sprt = Sprt::parse(" 0, 20").unwrap();
        sprt.update(&[1.0; 5]);
        assert_eq!(sprt.verdict, None);
        sprt.update(&[1.0; 30]);
        sprt.update(&[0.0; 30]);
        assert_eq!(sprt.verdict, Some(Verdict::Accepted));
        for typed in ["", "5", "5,5", "10,0", "0,nan", "0,1,2"] {
            assert!(Sprt::parse(typed).is_err(), "{typed}");
        }
    }
}
