//! A shuffle that anyone can check with SHA-256.

use std::{fmt, str::FromStr};

use bon::Builder;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::games::{Unreadable, sevens::Card};

/// What the server is bound to before the cards are dealt, and what it reveals afterwards.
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

/// The 32 secret bytes behind all chance in one room.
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
        let mut words = words(self.key(nonces));
        for last in (1..deck.len()).rev() {
            let choices = last as u64 + 1;
            // Words in the incomplete last round would favour the low places.
            let limit = (1 << 32) - (1 << 32) % choices;
            let word = words.find(|&word| word < limit).unwrap_or_default();
            deck.swap(last, (word % choices) as usize);
        }
        std::array::from_fn(|seat| deck.iter().copied().skip(seat).step_by(4).collect())
    }
}

fn words(key: [u8; 32]) -> impl Iterator<Item = u64> {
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
