//! The Smart Game Format, version 4: game 2 is othello and game 4 gomoku.

use std::{fmt::Write, mem};

use parlor_protocol::{Outcome, Reason, State, Text, games::Point};

use super::{
    ByColour, GOMOKU, OTHELLO, first_position,
    moves::{MAX_MOVE_BYTES, Moves, PASS, truncated},
    opening_rule,
    parsed::{self, ParsedRecord},
    properties::Tree,
};
use crate::{
    games::{
        Colour,
        othello::{Board, SetPosition, Square},
    },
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
        None => write!(record, "GM[2]SZ[8]{}", discs(first_position(state))),
    };
    record.extend(opening_rule(state).map(|rule| format!("OPENING[{rule}]")));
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
    let mut colour = first_position(state).mover;
    for mv in &state.moves {
        // Other programs must see the stone that was kept, and can do without the other steps.
        let stone = mv.strip_prefix("keep:").unwrap_or(mv).parse().ok();
        let _ = if stone.is_some() || &**mv == PASS {
            let letters = stone.map(|point| letters(point, &state.game)).unwrap_or_default();
            let next = !colour;
            write!(record, ";{}[{letters}]", initial(mem::replace(&mut colour, next)))
        } else {
            write!(record, ";CHOICE[{mv}]")
        };
    }
    record + ")\n"
}

fn discs(SetPosition { board, mover }: SetPosition) -> String {
    let of = |colour| -> String {
        let squares = board.discs(colour).iter();
        squares.map(|square| format!("[{}]", letters(square.point(), OTHELLO))).collect()
    };
    format!("AB{}AW{}PL[{}]", of(Colour::Black), of(Colour::White), initial(mover))
}

fn letters(Point { column, row }: Point, game: &str) -> String {
    let row = if game == GOMOKU { 14 - row } else { row };
    String::from_iter([column, row].map(|line| char::from(b'a' + line)))
}

fn initial(colour: Colour) -> char {
    if colour == Colour::Black { 'B' } else { 'W' }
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
    format!("{}+{how}", initial(winner))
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
    let mut moves = if game == GOMOKU { first_stones(tree)? } else { Moves::default() };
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
    } else {
        record = record.starting_from(first_discs(tree)?);
    }
    record.set_opening(tree.get("OPENING"));
    Ok(record)
}

/// The points that the record begins with, by colour.
fn added(tree: &Tree, game: &str) -> [Vec<String>; 2] {
    ["AB", "AW"].map(|wanted| {
        let keys = [wanted];
        let points = tree.all(&keys).flat_map(|(_, value)| read_points(&value, game));
        points.take(MAX_STONES).collect()
    })
}

/// The moves that lead to the stones that a record of gomoku begins with.
fn first_stones(tree: &Tree) -> Result<Moves, Text> {
    let [black, white] = added(tree, GOMOKU);
    if !(white.len()..=white.len() + 1).contains(&black.len()) {
        return Err(parsed::set_position());
    }
    Ok((0..black.len()).flat_map(|at| [black.get(at), white.get(at)]).flatten().collect())
}

fn first_discs(tree: &Tree) -> Result<SetPosition, Text> {
    let added = added(tree, OTHELLO);
    if added.iter().all(Vec::is_empty) {
        return Ok(SetPosition::USUAL);
    }
    let mut squares = [None; 64];
    for (colour, points) in [Colour::Black, Colour::White].into_iter().zip(added) {
        for point in points {
            let square = point.parse().ok().and_then(Square::new).ok_or_else(parsed::unreadable)?;
            let Point { column, row } = square.point();
            squares[usize::from(8 * row + column)] = Some(colour);
        }
    }
    let first_move = tree.all(&["B", "W"]).next().map(|(key, _)| key);
    let is_white = tree.get("PL").or(first_move).is_some_and(|it| it.starts_with(['W', 'w', '2']));
    let mover = if is_white { Colour::White } else { Colour::Black };
    Ok(SetPosition { board: Board::from_squares(squares), mover })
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
