//! The Smart Game Format, version 4: game 2 is othello and game 4 gomoku.

use std::{collections::BTreeSet, fmt::Write};

use parlor_protocol::{Outcome, Reason, State, Text, games::Point};

use super::{
    ByColour, GOMOKU, OTHELLO,
    moves::{MAX_MOVE_BYTES, Moves, PASS, truncated},
    parsed::{self, ParsedRecord},
    properties::Tree,
};
use crate::{
    games::Colour,
    text::{excerpt, text},
};

/// More than any board holds.
const MAX_STONES: usize = 256;

pub(super) fn write(state: &State) -> String {
    let game = ByColour::of(state);
    let escaped = |name: &str| name.replace('\\', "\\\\").replace(']', "\\]");
    let mut record = "(;FF[4]CA[UTF-8]".to_owned();
    let _ = match state.rules.get("variant").and_then(|variant| variant.as_str()) {
        Some(variant) => write!(record, "GM[4]SZ[15]RU[{variant}]"),
        None => write!(record, "GM[2]SZ[8]AB[ed][de]AW[dd][ee]PL[B]"),
    };
    let (black, white, result) = (escaped(game.black), escaped(game.white), result(&game));
    if let Some(event) = &state.tournament {
        let _ = write!(
            record,
            "EV[{}]RO[{} (board {})]",
            escaped(&event.name),
            event.round,
            event.board
        );
    }
    let _ = writeln!(record, "PC[Parlor]GN[{}]\nPB[{black}]PW[{white}]RE[{result}]", state.room);
    let mut colours = ['B', 'W'].into_iter().cycle();
    for mv in &state.moves {
        if parsed::is_swap2_choice(mv) {
            let _ = write!(record, ";CHOICE[{mv}]");
            continue;
        }
        let letters = mv.parse().map(|Point { column, row }| {
            let row = if state.game == GOMOKU { 14 - row } else { row };
            String::from_iter([column, row].map(|line| char::from(b'a' + line)))
        });
        let _ =
            write!(record, ";{}[{}]", colours.next().unwrap_or('B'), letters.unwrap_or_default());
    }
    record + ")\n"
}

fn result(game: &ByColour) -> String {
    let Some((winner, reason)) = game.result else { return "Void".to_owned() };
    let Some(winner) = winner else { return "0".to_owned() };
    let how = match reason {
        Reason::NoMoves => game.discs[0].abs_diff(game.discs[1]).to_string(),
        Reason::Resignation => "R".to_owned(),
        Reason::Timeout => "T".to_owned(),
        Reason::Forfeit => "F".to_owned(),
        _ => String::new(),
    };
    format!("{}+{how}", if winner == Colour::Black { 'B' } else { 'W' })
}

pub(super) fn read(tree: &Tree, game: Option<&str>) -> Result<ParsedRecord, Text> {
    let size = tree.get("SZ");
    let (game, side) = match (tree.get("GM"), game, size) {
        (Some("2"), ..) | (None, Some(OTHELLO), _) | (None, None, Some("8")) => (OTHELLO, 8),
        (Some("4"), ..) | (Some("1") | None, Some(GOMOKU), _) | (None, None, Some("15")) => {
            (GOMOKU, 15)
        }
        (number, ..) => return Err(other_game(number.unwrap_or("1"))),
    };
    if let Some(size) = size.filter(|size| size.split(':').any(|it| it.trim().parse() != Ok(side)))
    {
        return Err(parsed::other_size(size, side));
    }
    let mut moves = Moves::from_iter(set_up(tree, game)?);
    let mut stones = moves.len();
    for (key, value) in tree.all(&["B", "W", "CHOICE"]) {
        match key {
            "CHOICE" => moves.push(&lower_case(&value)),
            // Nothing else shows who placed a stone, since any stone is legal for either.
            _ if game == GOMOKU && (key == "B") != (stones % 2 == 0) => {
                return Err(parsed::out_of_turn());
            }
            _ => {
                moves.push(&read_move(&value, game));
                stones += 1;
            }
        }
    }
    let stated = tree.get("RE").and_then(read_result);
    let mut record = ParsedRecord { names: tree.names(), stated, ..ParsedRecord::of(game, moves) };
    if game == GOMOKU {
        // Gomocup's tools write the number that its protocol has for the rule.
        record.set_variant_from(match tree.get("RU").unwrap_or_default() {
            "0" => "freestyle",
            "1" => "standard",
            "4" => "renju",
            words => words,
        });
    }
    Ok(record)
}

/// The moves that lead to the stones that the record begins with.
fn set_up(tree: &Tree, game: &str) -> Result<Vec<String>, Text> {
    let [black, white] = ["AB", "AW"].map(|wanted| {
        let keys = [wanted];
        let points = tree.all(&keys).flat_map(|(_, value)| read_points(&value, game));
        points.take(MAX_STONES).collect::<Vec<_>>()
    });
    let is = |stones: &[String], usual: [&str; 2]| {
        BTreeSet::from_iter(stones.iter().map(String::as_str)) == usual.into()
    };
    if game == GOMOKU && (white.len()..=white.len() + 1).contains(&black.len()) {
        let turns = (0..black.len()).flat_map(|at| [black.get(at), white.get(at)]);
        Ok(turns.flatten().cloned().collect())
    } else if game == OTHELLO
        && (black.is_empty() && white.is_empty()
            || is(&black, ["d5", "e4"]) && is(&white, ["d4", "e5"]))
    {
        Ok(Vec::new())
    } else {
        Err(parsed::set_position())
    }
}

/// One point, or all of a rectangle that two corners give, as in `aa:bc`.
fn read_points(value: &str, game: &str) -> Vec<String> {
    let &[left @ b'a'..=b'o', top @ b'a'..=b'o', b':', right @ b'a'..=b'o', bottom @ b'a'..=b'o'] =
        value.as_bytes()
    else {
        return vec![read_move(value, game)];
    };
    let points = (top..=bottom).flat_map(|row| (left..=right).map(move |column| [column, row]));
    points.map(|point| read_move(&String::from_iter(point.map(char::from)), game)).collect()
}

/// A point is two letters from the top left, or as people write it.
pub(super) fn read_move(value: &str, game: &str) -> String {
    let value = lower_case(value);
    match *value.as_bytes() {
        [] | [b't', b't'] | [b'p', b'a', ..] | [b'-', b'-'] => PASS.to_owned(),
        [column @ b'a'..=b'o', row @ b'a'..=b'o'] => {
            let row = if game == GOMOKU { b'o' - row } else { row - b'a' };
            Point { column: column - b'a', row }.to_string()
        }
        _ => value,
    }
}

fn lower_case(mv: &str) -> String {
    truncated(mv, MAX_MOVE_BYTES).to_lowercase()
}

/// A result that is a score is ignored, since the moves give that.
fn read_result(value: &str) -> Option<Outcome> {
    let value = value.to_lowercase();
    let (winner, how) = match value.split_once('+') {
        Some(("b", how)) => (Some(Colour::Black), how),
        Some(("w", how)) => (Some(Colour::White), how),
        _ if value == "0" || value == "draw" => (None, ""),
        _ => return None,
    };
    let reason = match how.chars().next() {
        Some('r') | None => Reason::Resignation,
        Some('t') => Reason::Timeout,
        Some('f') => Reason::Forfeit,
        Some(_) => return None,
    };
    Some(parsed::stated(winner, reason))
}

pub(super) fn other_game(named: &str) -> Text {
    text!(
        "record.other_game",
        "Its game, GM[{game}], is neither othello nor gomoku.",
        game = excerpt(named)
    )
}
