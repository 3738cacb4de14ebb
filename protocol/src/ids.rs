//! Room codes and player ids.

use std::{fmt, str::FromStr};

use compact_str::CompactString;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_normalization::UnicodeNormalization;

const CROCKFORD: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// Eight characters of Crockford base 32 that name a room and its game.
///
/// ```
/// # use parlor_protocol::RoomCode;
/// let code: RoomCode = "k7q2-m9xo".parse()?;
/// assert_eq!(code.as_str(), "K7Q2M9X0");
/// # Ok::<(), parlor_protocol::BadRoomCode>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoomCode(#[cfg_attr(feature = "schema", schemars(with = "String"))] [u8; 8]);

/// The text is not a [`RoomCode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a room code is 8 letters and digits")]
#[non_exhaustive]
pub struct BadRoomCode;

impl RoomCode {
    /// The code that encodes the low 40 bits.
    #[doc(hidden)]
    pub fn from_bits(bits: u64) -> Self {
        Self(std::array::from_fn(|i| CROCKFORD[(bits >> (35 - 5 * i)) as usize % 32]))
    }

    /// The code in upper case, without hyphens.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl FromStr for RoomCode {
    type Err = BadRoomCode;

    /// Ignores case, width, hyphens and spaces, and reads `O` as 0 and `I` and `L` as 1.
    fn from_str(text: &str) -> Result<Self, BadRoomCode> {
        // A fast path, since every move carries a code and normalizing is slow.
        match <[u8; 8]>::try_from(text.as_bytes()) {
            Ok(code) if code.iter().all(|&digit| is_digit(digit)) => Ok(Self(code)),
            _ => Self::from_chars(text.nfkc()),
        }
    }
}

impl RoomCode {
    fn from_chars(typed: impl Iterator<Item = char>) -> Result<Self, BadRoomCode> {
        let mut digits = typed.filter(|&c| c != '-' && !c.is_whitespace()).map(|c| {
            let digit = match u8::try_from(c).ok()?.to_ascii_uppercase() {
                b'O' => b'0',
                b'I' | b'L' => b'1',
                other => other,
            };
            is_digit(digit).then_some(digit)
        });
        let mut code = [0; 8];
        for place in &mut code {
            *place = digits.next().flatten().ok_or(BadRoomCode)?;
        }
        if digits.next().is_some() { Err(BadRoomCode) } else { Ok(Self(code)) }
    }
}

fn is_digit(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'Z') && !matches!(byte, b'I' | b'L' | b'O' | b'U')
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for RoomCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for RoomCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CompactString::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A player's public id, which stays the same when their name changes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct PlayerId(#[cfg_attr(feature = "schema", schemars(with = "String"))] CompactString);

impl PlayerId {
    /// The id as it is written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for PlayerId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_read_as_people_type_them() {
        for typed in ["K7Q2M91D", "k7q2-m91d", " K7Q2 M9lD ", "Ｋ７Ｑ２－Ｍ９ＩＤ"] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "K7Q2M91D", "{typed}");
        }
        for typed in ["", "K7Q2M91", "K7Q2M91DX", "K7Q2M91U", "K7Q2M91あ"] {
            assert_eq!(typed.parse::<RoomCode>(), Err(BadRoomCode), "{typed}");
        }
    }

    #[test]
    fn a_code_spells_forty_bits() {
        assert_eq!(RoomCode::from_bits(33).as_str(), "00000011");
        assert_eq!(RoomCode::from_bits(u64::MAX).as_str(), "ZZZZZZZZ");
    }
}
