//! Game records: writing them for other tools, and reading what other tools and people write.

mod ggf;
mod json;
mod pgn;
mod picture;
mod properties;
mod psq;
mod sgf;
mod sheet;
#[cfg(test)]
mod tests;
mod transcript;
mod wthor;

use encoding_rs::{Encoding, WINDOWS_1252};
use parlor_protocol::{Reason, Replay, State, Text, View, decode_text, games::plain};

pub(crate) use self::sheet::Record;
use self::sheet::Sheet;
use crate::{
    catalog,
    games::Colour,
    text::{excerpt, listed, text},
};

const OTHELLO: &str = "othello";
const GOMOKU: &str = "gomoku";

/// One way to write a game down.
pub(crate) struct Format {
    /// Also its files' extension.
    pub name: &'static str,
    pub media_type: &'static str,
    /// None means all.
    games: &'static [&'static str],
    /// A picture shows the position after so many moves; the others ignore the number.
    pub write: fn(&Replay, usize) -> String,
}

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

static FORMATS: [Format; 7] = [
    Format {
        name: "json",
        media_type: "application/json",
        games: &[],
        write: |it, _| json::write(&it.end),
    },
    Format {
        name: "txt",
        media_type: PLAIN_TEXT,
        games: &[OTHELLO, GOMOKU],
        write: |it, _| transcript::write(&it.end),
    },
    Format {
        name: "sgf",
        media_type: "application/x-go-sgf",
        games: &[OTHELLO, GOMOKU],
        write: |it, _| sgf::write(&it.end),
    },
    Format {
        name: "ggf",
        media_type: PLAIN_TEXT,
        games: &[OTHELLO],
        write: |it, _| ggf::write(&it.end),
    },
    Format {
        name: "pgn",
        media_type: PLAIN_TEXT,
        games: &[OTHELLO],
        write: |it, _| pgn::write(&it.end),
    },
    Format {
        name: "psq",
        media_type: PLAIN_TEXT,
        games: &[GOMOKU],
        write: |it, _| psq::write(&it.end),
    },
    Format {
        name: "svg",
        media_type: "image/svg+xml",
        games: &[OTHELLO, GOMOKU, "sevens"],
        write: picture::draw,
    },
];

pub(crate) fn formats(game: &str) -> impl Iterator<Item = &'static Format> {
    FORMATS.iter().filter(move |format| format.games.is_empty() || format.games.contains(&game))
}

pub(crate) fn format(game: &str, typed: &str) -> Result<&'static Format, Text> {
    let name = plain(typed);
    formats(game).find(|format| format.name == name.trim_start_matches('.')).ok_or_else(|| {
        text!(
            "record.no_such_format",
            "A game of {game} cannot be written as \"{format}\". Choose from: {choices}.",
            game = game,
            format = excerpt(typed),
            choices = listed(formats(game).map(|format| format.name)),
        )
    })
}

/// By the one that SGF's `CA` names, or else as Latin-1. In Shift_JIS and its like, the second byte
/// of a character can look like an escape or a bracket.
fn decode_code_page(bytes: &[u8]) -> String {
    let label = bytes.windows(3).position(|key| key == b"CA[").map(|at| &bytes[at + 3..]);
    let label = label.and_then(|rest| rest.split(|&byte| byte == b']').next());
    let named =
        label.and_then(Encoding::for_label_no_replacement).filter(|it| it.is_ascii_compatible());
    named.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0.into_owned()
}

/// A file's games, each of which is yet to be checked against the rules.
pub(crate) struct File(Vec<Result<Sheet, Text>>);

impl File {
    /// Tells the format from the content. `game` is for a file that does not say which it holds.
    pub fn read(bytes: &[u8], game: Option<&str>, most_games: usize) -> Result<Self, Text> {
        let game = game.map(|typed| catalog::find(&plain(typed))).transpose()?;
        let game = game.map(|entry| entry.profile.name);
        let take = |sheets: &mut dyn Iterator<Item = _>| {
            Vec::from_iter(sheets.take(most_games.saturating_add(1)))
        };
        let sheets = if wthor::is_one(bytes) {
            take(&mut wthor::read(bytes))
        } else {
            let text = decode_text(bytes).unwrap_or_else(|| decode_code_page(bytes));
            let text = text.replace("\r\n", "\n").replace(['\r', '\u{FEFF}'], "\n");
            if json::is_one(&text) {
                take(&mut json::read(&text))
            } else if pgn::is_one(&text) {
                take(&mut pgn::read(&text, game))
            } else if properties::is_one(&text) {
                let read = |tree: properties::Tree| {
                    if ggf::is_one(&tree) { ggf::read(&tree) } else { sgf::read(&tree, game) }
                };
                take(&mut properties::trees(&text).map(|tree| tree.and_then(read)))
            } else if psq::is_one(&text) {
                take(&mut psq::read(&text))
            } else {
                take(&mut transcript::read(&text, game))
            }
        };
        match sheets.len() {
            0 => Err(text!(
                "record.no_games",
                "No game was found. The formats are JSON, SGF, GGF, PGN, PSQ, WTHOR, and plain moves such as f5d6c3."
            )),
            count if count > most_games => Err(text!(
                "record.too_many",
                "A file may hold at most {most} games. Split it.",
                most = most_games
            )),
            _ => Ok(Self(sheets)),
        }
    }

    pub fn games(&self) -> usize {
        self.0.len()
    }

    /// Each game played through, or why it cannot be.
    pub fn records(self) -> impl Iterator<Item = Result<Record, Text>> {
        self.0.into_iter().map(|sheet| sheet?.check())
    }
}

/// A finished board game as the formats tell it, which is by colour and not by seat.
struct ByColour<'a> {
    black: &'a str,
    white: &'a str,
    /// With `None` for a draw. A game that has no result has no verdict.
    verdict: Option<(Option<Colour>, Reason)>,
    /// In othello, with the empty squares for the winner, and all 64 for one who won off the board.
    discs: [u32; 2],
}

impl<'a> ByColour<'a> {
    fn of(state: &'a State) -> Self {
        let black = black_seat(&state.view);
        let name =
            |seat: usize| state.seats.get(seat).and_then(Option::as_ref).map_or("", |it| &it.name);
        let verdict = state.result.as_ref().and_then(|outcome| {
            let order = outcome.ranks.get(black)?.cmp(outcome.ranks.get(1 - black)?);
            Some((sheet::winner_by(order.reverse()), outcome.reason))
        });
        let on_board = |colour: Colour| match (&state.view, verdict) {
            (View::Othello(view), Some((_, Reason::NoMoves))) => view.discs[colour as usize],
            _ => 0,
        };
        let black_discs = match verdict {
            Some((Some(Colour::Black), _)) => 64 - on_board(Colour::White),
            Some((Some(Colour::White), _)) => on_board(Colour::Black),
            _ => 32,
        };
        Self {
            black: name(black),
            white: name(1 - black),
            verdict,
            discs: [black_discs, 64 - black_discs],
        }
    }
}

fn black_seat(view: &View) -> usize {
    if let View::Gomoku(view) = view { view.black.unwrap_or(0) } else { 0 }
}
