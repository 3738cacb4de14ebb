//! A file to import: its encoding and format, the count of its games, and then each game in turn.

use encoding_rs::{Encoding, WINDOWS_1252};
use parlor_protocol::{Text, decode_text, games::plain};

use super::{
    Record, ggf, json, pgn,
    properties::{self, Tree},
    psq,
    reader::{Reader, Sections},
    sgf, transcript, wthor,
};
use crate::{catalog, text::text};

/// It holds the text and where each game lies, and never more than one game's moves.
pub(crate) struct RecordFile {
    reader: Box<dyn Reader>,
    max_games: usize,
}

/// One game of a file, played through.
pub(crate) struct CheckedGame {
    /// Or why it cannot be played.
    pub record: Result<Record, Text>,
    /// The cost of checking it, as [`Position::work`](crate::games::Position::work) counts it.
    pub work: usize,
}

impl RecordFile {
    /// Tells the format from the content. `game` is for a file that does not say which it holds.
    pub fn open(bytes: Vec<u8>, game: Option<&str>, max_games: usize) -> Result<Self, Text> {
        let game = game.map(|typed| catalog::find(&plain(typed))).transpose()?;
        let game = game.map(|entry| entry.meta.name);
        if wthor::detect(&bytes) {
            return Ok(Self { reader: Box::new(wthor::Games::new(bytes)), max_games });
        }
        let text = decode(bytes);
        let reader: Box<dyn Reader> = if json::detect(&text) {
            Box::new(json::Games::new(text))
        } else if pgn::detect(&text) {
            Box::new(Sections::new(text, pgn::find, move |text| pgn::read(text, game)))
        } else if properties::detect(&text) {
            Box::new(Sections::new(text, properties::find, move |text| {
                let tree = Tree::read(text)?;
                if ggf::detect(&tree) { ggf::read(&tree) } else { sgf::read(&tree, game) }
            }))
        } else if psq::detect(&text) {
            Box::new(Sections::new(text, psq::find, psq::read))
        } else {
            Box::new(transcript::Games::new(text, game, max_games))
        };
        Ok(Self { reader, max_games })
    }

    /// Takes one short step in counting the games, and gives their number after the last.
    pub fn count_step(&mut self) -> Result<Option<usize>, Text> {
        match (self.reader.scan(), self.reader.games()) {
            (_, count) if count > self.max_games => Err(text!(
                "record.too_many",
                "A file may hold at most {most} games. Split it.",
                most = self.max_games
            )),
            (true, _) => Ok(None),
            (false, 0) => Err(text!(
                "record.no_games",
                "No game was found. The formats are JSON, SGF, GGF, PGN, PSQ, WTHOR, and plain moves such as f5d6c3."
            )),
            (false, count) => Ok(Some(count)),
        }
    }

    /// `index` is below the number that [`count_step`](Self::count_step) gave.
    pub fn check(&self, index: usize) -> CheckedGame {
        let mut work = 1;
        let record = self.reader.read(index).and_then(|record| record.check(&mut work));
        CheckedGame { record, work }
    }
}

fn decode(bytes: Vec<u8>) -> String {
    let text = decode_text(&bytes).unwrap_or_else(|| decode_code_page(&bytes));
    drop(bytes);
    with_line_feeds(text)
}

/// Decodes by the code page that SGF's `CA` names, or else as Latin-1. In Shift_JIS and its like,
/// the second byte of a character can look like an escape or a bracket.
fn decode_code_page(bytes: &[u8]) -> String {
    let label = bytes.windows(3).position(|key| key == b"CA[").map(|at| &bytes[at + 3..]);
    let label = label.and_then(|rest| rest.split(|&byte| byte == b']').next());
    let named =
        label.and_then(Encoding::for_label_no_replacement).filter(|it| it.is_ascii_compatible());
    named.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0.into_owned()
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
