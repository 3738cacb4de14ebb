//! A place on a board.

use std::{borrow::Cow, fmt, str::FromStr};

use super::{Unreadable, plain, serde_as_string};

/// A column letter and a row number, as in `f5`. Each game says where row 1 lies.
///
/// ```
/// # use parlor_protocol::games::Point;
/// assert_eq!("5F".parse(), Ok(Point { column: 5, row: 4 }));
/// assert_eq!(Point { column: 5, row: 4 }.to_string(), "f5");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Point {
    /// 0 for column `a`.
    pub column: u8,
    /// 0 for row 1.
    pub row: u8,
}

serde_as_string!(Point);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a'.saturating_add(self.column)), u16::from(self.row) + 1)
    }
}

impl FromStr for Point {
    type Err = Unreadable;

    /// Reads the letter and the number in either order, case and width.
    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let is_plain = typed.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        let text = if is_plain { Cow::Borrowed(typed) } else { Cow::Owned(plain(typed)) };
        let (letter, number) = match *text.as_bytes() {
            [letter @ b'a'..=b'z', ..] => (letter, &text[1..]),
            [.., letter @ b'a'..=b'z'] => (letter, &text[..text.len() - 1]),
            _ => return Err(Unreadable),
        };
        let row = match *number.trim_matches([' ', ',']).as_bytes() {
            [ones @ b'1'..=b'9'] | [b'0', ones @ b'1'..=b'9'] => ones - b'0',
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => (tens - b'0') * 10 + (ones - b'0'),
            _ => return Err(Unreadable),
        };
        Ok(Self { column: letter - b'a', row: row - 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_as_people_type_them() {
        for typed in
            ["f5", "F5", " f5 ", "5f", "ｆ５", "５Ｆ", "f 5", "f,5", "f05", "f5\r", "\u{3000}f5"]
        {
            assert_eq!(typed.parse::<Point>().unwrap().to_string(), "f5", "{typed:?}");
        }
        assert_eq!("15O".parse(), Ok(Point { column: 14, row: 14 }));
    }

    #[test]
    fn anything_else_is_unreadable() {
        for typed in
            ["", "f", "5", "f0", "f-5", "f+5", "ff5", "f5f", "f1 0", "f100", "é5", "5é", "f5 d6"]
        {
            assert_eq!(typed.parse::<Point>(), Err(Unreadable), "{typed:?}");
        }
    }
}
