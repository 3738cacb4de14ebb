//! The Generic Game Format of the GGS othello server.

use std::fmt::Write;

use parlor_protocol::{Outcome, Reason, State, Text};

use super::{
    ByColour, OTHELLO, event_round_and_board,
    parsed::{self, ParsedRecord},
    properties::Tree,
    sgf,
};
use crate::text::{excerpt, text};

const START: &str = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";

pub(super) fn write(state: &State) -> String {
    let game = ByColour::of(state);
    let lead = i64::from(game.discs[0]) - i64::from(game.discs[1]);
    let result = match game.result {
        None => "?".to_owned(),
        Some((_, Reason::NoMoves)) => format!("{lead:+}.000"),
        Some((_, Reason::Agreement)) => format!("{lead:+}.000:s"),
        Some((_, Reason::Timeout)) => format!("{lead:+}.000:t"),
        Some(_) => format!("{lead:+}.000:r"),
    };
    let (black, white) = (escaped(game.black), escaped(game.white));
    let place = state.tournament.as_deref().map_or("Parlor".to_owned(), event_round_and_board);
    let place = escaped(&place);
    let mut record =
        format!("(;GM[Othello]PC[{place}]PB[{black}]PW[{white}]RE[{result}]TY[8]BO[{START}]");
    for (mv, &seat) in state.moves.iter().zip(&state.movers) {
        let mv = if &**mv == "pass" { "PA" } else { mv };
        let _ = write!(record, "{}[{mv}]", if seat == 0 { 'B' } else { 'W' });
    }
    record + ";)\n"
}

/// The format has no escapes, so its own signs become their full-width forms.
fn escaped(name: &str) -> String {
    let widen =
        |c| char::from_u32(u32::from(c) + 0xFEE0).filter(|_| "[]\\;".contains(c)).unwrap_or(c);
    name.chars().map(widen).collect()
}

/// SGF gives the game a number, and GGF a name.
pub(super) fn detect(tree: &Tree) -> bool {
    tree.get("BO").is_some() || tree.get("GM").is_some_and(|game| game.parse::<u32>().is_err())
}

pub(super) fn read(tree: &Tree) -> Result<ParsedRecord, Text> {
    let game = tree.get("GM").unwrap_or(OTHELLO);
    if !game.eq_ignore_ascii_case(OTHELLO) && !game.eq_ignore_ascii_case("reversi") {
        return Err(sgf::other_game(game));
    }
    let board = tree.get("BO").unwrap_or(START);
    let size = board.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if size != "8" {
        return Err(parsed::other_size(size, 8));
    }
    if !symbols(board).eq(symbols(START)) {
        return Err(parsed::set_position());
    }
    if let Some(kind) = tree.get("TY").filter(|kind| kind.contains(['a', 'k', 'A', 'K'])) {
        return Err(text!(
            "record.other_rules",
            "Its type, {kind}, has komi or is played to lose, which is not done here.",
            kind = excerpt(kind),
        ));
    }
    // A move may have a score and a time after it.
    let moves = tree.all(&["B", "W"]).map(|(_, value)| {
        sgf::read_move(value.split('/').next().unwrap_or_default().trim(), OTHELLO)
    });
    let stated = tree.get("RE").and_then(read_result);
    Ok(ParsedRecord { names: tree.names(), stated, ..ParsedRecord::of(OTHELLO, moves.collect()) })
}

/// A board's signs, without its spaces and in one spelling.
fn symbols(board: &str) -> impl Iterator<Item = char> {
    let symbols = board.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_uppercase);
    symbols.map(|symbol| if symbol == 'X' { '*' } else { symbol })
}

fn read_result(value: &str) -> Option<Outcome> {
    let (lead, how) = value.split_once(':')?;
    let winner = parsed::winner_by(lead.parse::<f64>().ok()?.partial_cmp(&0.0)?);
    Some(parsed::stated(
        winner,
        if how.eq_ignore_ascii_case("t") { Reason::Timeout } else { Reason::Resignation },
    ))
}
