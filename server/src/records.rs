//! Game records: writing them for other tools, and reading what other tools and people write.

mod fen;
mod file;
mod ggf;
mod json;
mod moves;
mod parsed;
mod pgn;
mod properties;
mod psq;
mod reader;
mod sgf;
mod svg;
#[cfg(test)]
mod tests;
mod transcript;
mod words;
mod wthor;

use parlor_protocol::{Reason, Replay, Rules, State, Text, TournamentGame, View, games::plain};

pub(crate) use self::{
    file::{CheckedGame, RecordFile},
    parsed::Record,
};
use crate::{
    games::{Colour, SeatId, gomoku::OpeningRule, othello::SetPosition},
    text::{excerpt, listed, text},
};

const OTHELLO: &str = "othello";
const GOMOKU: &str = "gomoku";

/// One way to write a game down.
pub(crate) struct Format {
    /// Also its files' extension.
    pub name: &'static str,
    pub media_type: &'static str,
    /// Empty for a format that suits every game.
    games: &'static [&'static str],
    /// It has no place for a set position, nor for the offers and passes of renju's openings.
    is_moves_only: bool,
    /// SVG shows the position after that many moves; the other formats ignore the number.
    pub write: fn(&Replay, usize) -> String,
}

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const BOARD_GAMES: &[&str] = &[OTHELLO, GOMOKU];

static FORMATS: [Format; 7] = [
    Format::new("json", "application/json", &[], |it, _| json::write(&it.end)),
    Format::new("txt", PLAIN_TEXT, BOARD_GAMES, |it, _| transcript::write(&it.end)).moves_only(),
    Format::new("sgf", "application/x-go-sgf", BOARD_GAMES, |it, _| sgf::write(&it.end)),
    Format::new("ggf", PLAIN_TEXT, &[OTHELLO], |it, _| ggf::write(&it.end)),
    Format::new("pgn", PLAIN_TEXT, &[OTHELLO], |it, _| pgn::write(&it.end)),
    Format::new("psq", PLAIN_TEXT, &[GOMOKU], |it, _| psq::write(&it.end)).moves_only(),
    Format::new("svg", "image/svg+xml", &[OTHELLO, GOMOKU, "sevens"], svg::draw),
];

impl Format {
    const fn new(
        name: &'static str,
        media_type: &'static str,
        games: &'static [&'static str],
        write: fn(&Replay, usize) -> String,
    ) -> Self {
        Self { name, media_type, games, is_moves_only: false, write }
    }

    const fn moves_only(self) -> Self {
        Self { is_moves_only: true, ..self }
    }

    fn holds(&self, terms: Terms) -> bool {
        let is_plain = !terms.has_set_position && !OpeningRule::of(terms.rules).is_renju();
        (self.games.is_empty() || self.games.contains(&terms.game))
            && (is_plain || !self.is_moves_only)
    }

    /// Whether one file can hold many games, one after another.
    pub fn holds_many_games(&self) -> bool {
        self.name != "svg"
    }
}

/// What decides which formats can hold a game.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub game: &'a str,
    pub rules: &'a Rules,
    pub has_set_position: bool,
}

impl<'a> Terms<'a> {
    pub fn of(state: &'a State) -> Self {
        Self { game: &state.game, rules: &state.rules, has_set_position: state.setup.is_some() }
    }
}

pub(crate) fn formats(terms: Terms) -> impl Iterator<Item = &'static Format> {
    FORMATS.iter().filter(move |format| format.holds(terms))
}

pub(crate) fn format(terms: Terms, typed: &str) -> Result<&'static Format, Text> {
    let name = plain(typed);
    formats(terms).find(|format| format.name == name.trim_start_matches('.')).ok_or_else(|| {
        text!(
            "record.no_such_format",
            "This game of {game} cannot be written as \"{format}\". Choose from: {choices}.",
            game = terms.game,
            format = excerpt(typed),
            choices = listed(formats(terms).map(|format| format.name)),
        )
    })
}

/// Othello's score by seat, as [`ByColour::discs`] counts it.
pub(crate) fn discs(state: &State) -> [u32; 2] {
    ByColour::of(state).discs
}

/// Where a game of othello began.
fn first_position(state: &State) -> SetPosition {
    state.setup.as_ref().and_then(|setup| setup.parse().ok()).unwrap_or(SetPosition::USUAL)
}

/// The `opening` rule, unless there is none.
fn opening_rule(state: &State) -> Option<&str> {
    state.rules.get("opening")?.as_str().filter(|&rule| rule != "none")
}

/// For a format that has only one place for all three.
fn event_round_and_board(TournamentGame { name, round, board, .. }: &TournamentGame) -> String {
    format!("{name}, round {round}, board {board}")
}

/// A finished board game by colour, not by seat, as the formats have it.
struct ByColour<'a> {
    black: &'a str,
    white: &'a str,
    /// The winner, or `None` for a draw, and the reason. Absent if the game has no result.
    result: Option<(Option<Colour>, Reason)>,
    /// Othello's score. The winner gets the empty squares, or all 64 if the game ended early.
    discs: [u32; 2],
}

impl<'a> ByColour<'a> {
    fn of(state: &'a State) -> Self {
        let black = black_seat(&state.view);
        let [black, white] = [black, black.opponent()].map(SeatId::index);
        let name =
            |seat: usize| state.seats.get(seat).and_then(Option::as_ref).map_or("", |it| &it.name);
        let result = state.result.as_ref().and_then(|outcome| {
            let order = outcome.ranks.get(black)?.cmp(outcome.ranks.get(white)?);
            Some((parsed::winner_by(order.reverse()), outcome.reason))
        });
        let on_board = |colour: Colour| match (&state.view, result) {
            (View::Othello(view), Some((_, Reason::NoMoves))) => view.discs[colour as usize],
            _ => 0,
        };
        let black_discs = match result {
            Some((Some(Colour::Black), _)) => 64 - on_board(Colour::White),
            Some((Some(Colour::White), _)) => on_board(Colour::Black),
            _ => 32,
        };
        Self {
            black: name(black),
            white: name(white),
            result,
            discs: [black_discs, 64 - black_discs],
        }
    }
}

fn black_seat(view: &View) -> SeatId {
    match view {
        View::Gomoku(view) if view.black == Some(1) => SeatId::SECOND,
        _ => SeatId::FIRST,
    }
}
