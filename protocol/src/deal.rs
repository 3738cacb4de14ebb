//! A shuffle that anyone can check with SHA-256.

use std::{fmt, str::FromStr};

use bon::Builder;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::games::{Unreadable, sevens::Card};

/// The server's commitment before the cards are dealt, and the seed that it reveals afterwards.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Deal {
    /// The SHA-256 of the seed, in hex.
    pub commitment: String,
    /// By seat; `""` where none was given.
    pub nonces: Vec<String>,
    /// The seed in hex, once the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

/// The 32 secret bytes from which all randomness in one room is derived.
///
/// ```
/// # use parlor_protocol::{Seed, games::sevens::Card};
/// let seed = Seed::new([7; 32]);
/// let hands = seed.deal(&["mine", "", "", ""], Card::deck(false, false));
/// assert_eq!(hands.map(|hand| hand.len()), [12; 4]);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// A seed of these bytes, which should be random.
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret itself, in hex.
    pub fn reveal(&self) -> String {
        hex::encode(self.0)
    }

    /// The hash that binds the server to this seed, in hex.
    pub fn commitment(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    /// The seed mixed with every seat's nonce, so that nobody alone chose it.
    pub fn key(&self, nonces: &[impl AsRef<str>]) -> [u8; 32] {
        let nonces: Vec<&str> = nonces.iter().map(AsRef::as_ref).collect();
        Sha256::new().chain_update(self.0).chain_update(nonces.join(",")).finalize().into()
    }

    /// Shuffles `deck` and deals it round four seats, each hand in the order dealt.
    pub fn deal(&self, nonces: &[impl AsRef<str>], mut deck: Vec<Card>) -> [Vec<Card>; 4] {
        let mut words = random_words(self.key(nonces));
        for last in (1..deck.len()).rev() {
            let choices = last as u64 + 1;
            // Rejection sampling: words from `limit` up would bias the result towards low indices.
            let limit = (1 << 32) - (1 << 32) % choices;
            let word = words.find(|&word| word < limit).unwrap_or_default();
            deck.swap(last, (word % choices) as usize);
        }
        std::array::from_fn(|seat| deck.iter().copied().skip(seat).step_by(4).collect())
    }
}

fn random_words(key: [u8; 32]) -> impl Iterator<Item = u64> {
    (0..=u32::MAX).flat_map(move |counter| {
        let block = Sha256::new().chain_update(key).chain_update(counter.to_be_bytes()).finalize();
        (0..8).map(move |word| {
            block[4 * word..][..4].iter().fold(0, |high, &low| high << 8 | u64::from(low))
        })
    })
}

impl FromStr for Seed {
    type Err = Unreadable;

    fn from_str(hex: &str) -> Result<Self, Unreadable> {
        hex::FromHex::from_hex(hex).map(Self).map_err(|_| Unreadable)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting_seed() -> Seed {
        Seed::new(std::array::from_fn(|at| at as u8))
    }

    fn names(hands: [Vec<Card>; 4]) -> [String; 4] {
        hands.map(|hand| hand.iter().map(Card::to_string).collect::<Vec<_>>().join(" "))
    }

    /// The answers come from a separate program, written on Python's `hashlib`.
    #[test]
    fn known_seeds_give_known_deals() {
        let seed = counting_seed();
        assert_eq!(
            seed.commitment(),
            "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
        );
        assert_eq!(
            names(seed.deal(&["aki7", "", "Zed", ""], Card::deck(false, false))),
            [
                "5D 3C 4S KS AS 6H 2H QD 4D 5H 10H AH",
                "10D QS JC 4H 6C KC 6S 9D 2S JS 8C AD",
                "2C 10S QH 4C 3D 2D 9C 5C 8D JD 9S 6D",
                "3H KD 9H AC JH 8S QC 5S 8H KH 3S 10C",
            ]
        );
        assert_eq!(
            names(seed.deal(&[""; 4], Card::deck(true, true))),
            [
                "4S JK 7C JC 9H 2C AC KH QD 6C 5H 3H 2S 8D",
                "KC 8C QH 3D 7H 5C 5D QC 10S 6S KS 6H 9D",
                "8S JD 8H 4H AD 6D 3S JH 9C 10D AS KD 2H",
                "7S 10H 4D 3C 9S AH 7D JS 10C 4C QS 2D 5S",
            ]
        );
    }

    #[test]
    fn a_seed_reads_back_and_stays_out_of_logs() {
        let seed = counting_seed();
        assert_eq!(seed.reveal().parse(), Ok(seed.clone()));
        assert_eq!(seed.reveal()[2..].parse::<Seed>(), Err(Unreadable));
        assert_eq!(format!("{seed:?}"), "Seed(..)");
    }

    fn chi_square(counts: &[u32]) -> f64 {
        let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
        counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum()
    }

    #[test]
    fn the_shuffle_favours_no_place_seat_or_parity() {
        const CARDS: usize = 48;
        let deck = Card::deck(false, false);
        let (mut places, mut seats, mut parities) = ([[0; CARDS]; CARDS], [[0; 4]; CARDS], [0; 2]);
        for round in 0..4800 {
            let hands = counting_seed().deal(&[&round.to_string(), "", "", ""], deck.clone());
            let order: [usize; CARDS] =
                std::array::from_fn(|at| deck.binary_search(&hands[at % 4][at / 4]).unwrap());
            let mut inversions = 0;
            for (place, &card) in order.iter().enumerate() {
                places[card][place] += 1;
                seats[card][place % 4] += 1;
                inversions += order[..place].iter().filter(|&&earlier| earlier > card).count();
            }
            parities[inversions % 2] += 1;
        }
        // A deal fills each place exactly once, which inflates the statistic by 48/47.
        let by_card = |counts: &[u32]| chi_square(counts) * 47.0 / 48.0;
        // The 0.1% and 99.9% points for 47 × 47, 47 × 3 and one degree of freedom.
        for (what, statistic, bounds) in [
            ("places", by_card(places.as_flattened()), 2009.0..2420.0),
            ("seats", by_card(seats.as_flattened()), 94.7..198.6),
            ("parities", chi_square(&parities), 0.0..10.83),
        ] {
            assert!(bounds.contains(&statistic), "{what}: {statistic} is outside {bounds:?}");
        }
    }
}
