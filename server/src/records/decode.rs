//! A file's bytes as text with line feeds.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use parlor_protocol::Text;

use super::sgf;
use crate::text::text;

/// The detector is slow, and has made up its mind within this much past a file's leading ASCII.
const SAMPLE_BYTES: usize = 8 * 1024;

pub(super) struct Decoded {
    pub text: String,
    /// The code page, where nothing but the look of the bytes told it.
    pub guessed: Option<&'static Encoding>,
}

pub(super) fn decode(bytes: Vec<u8>) -> Result<Decoded, Text> {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(&bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    let guess = detector.guess(None, Utf8Detection::Allow);
    let named = if guess == UTF_8 { Some(UTF_8) } else { sgf::code_page(&bytes) };
    let (text, used, is_malformed) = named.unwrap_or(guess).decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(text!(
            "record.not_text",
            "It is neither a kind of record that is read here, nor text in a known encoding. If it is text, save it as UTF-8."
        ));
    }
    let (text, guessed) = (text.into_owned(), (named.is_none() && used == guess).then_some(guess));
    drop(bytes);
    Ok(Decoded { text: with_line_feeds(text), guessed })
}

/// Every line end becomes `\n`, and so does a byte order mark where files were joined. It works in
/// place, since the text can be three times the size of the file.
fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') && !text.contains('\u{FEFF}') {
        return text;
    }
    let (mut bytes, mut from, mut to) = (text.into_bytes(), 0, 0);
    while from < bytes.len() {
        let (byte, length) = match bytes[from..] {
            [0xEF, 0xBB, 0xBF, ..] => (b'\n', 3),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            _ => (bytes[from], 1),
        };
        bytes[to] = byte;
        (from, to) = (from + length, to + 1);
    }
    bytes.truncate(to);
    // Only whole characters were replaced.
    String::from_utf8(bytes).unwrap_or_default()
}
