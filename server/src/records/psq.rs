//! Piskvork's records of gomoku: a heading, `x,y,time` from 1 at the top left, then the names.

use std::{fmt::Write, iter};

use parlor_protocol::{State, Text, games::Point};

use super::{
    ByColour, GOMOKU,
    sheet::{self, Sheet},
};

const HEADING: &str = "Piskvorky";
const SIDE: u8 = 15;
/// Gomocup's players are files. With this, no name can pass for a move.
const NAME_ENDING: &str = ".zip";

pub(super) fn write(state: &State) -> String {
    let mut record = format!("{HEADING} {SIDE}x{SIDE}, 11:11, 0\r\n");
    for Point { column, row } in state.moves.iter().filter_map(|mv| mv.parse().ok()) {
        let _ = write!(record, "{},{},0\r\n", column + 1, SIDE - row);
    }
    let ByColour { black, white, .. } = ByColour::of(state);
    let variant =
        state.rules.get("variant").and_then(|variant| variant.as_str()).unwrap_or_default();
    format!("{record}{black}{NAME_ENDING}\r\n{white}{NAME_ENDING}\r\n-1\r\n0,{variant}\r\n")
}

pub(super) fn is_one(text: &str) -> bool {
    text.lines().any(|line| size_in(line).is_some())
}

pub(super) fn read(text: &str) -> impl Iterator<Item = Result<Sheet, Text>> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut lines = lines.skip_while(|line| size_in(line).is_none()).peekable();
    iter::from_fn(move || {
        let size = size_in(lines.next()?)?;
        let body: Vec<_> =
            iter::from_fn(|| lines.next_if(|line| size_in(line).is_none())).collect();
        let moves: Vec<_> = body.iter().map_while(|line| read_move(line)).collect();
        let trailer = &body[moves.len()..];
        if !size.eq_ignore_ascii_case("15x15") {
            return Some(Err(sheet::other_size(size, SIDE)));
        } else if trailer.iter().any(|line| read_move(line).is_some()) {
            return Some(Err(sheet::unreadable()));
        }
        let (names, notes) =
            trailer.split_at(trailer.iter().position(|&line| line == "-1").unwrap_or(0));
        let names =
            names.iter().map(|name| name.strip_suffix(NAME_ENDING).unwrap_or(name).to_owned());
        let mut sheet = Sheet { names: names.collect(), ..Sheet::of(GOMOKU, moves) };
        notes.iter().take(2).for_each(|note| sheet.note_variant(note));
        Some(Ok(sheet))
    })
}

fn size_in(line: &str) -> Option<&str> {
    let (word, rest) = line.trim().split_once(' ')?;
    let (size, _) = rest.split_once(',').filter(|_| !line.trim_end().ends_with(NAME_ENDING))?;
    word.eq_ignore_ascii_case(HEADING).then_some(size.trim())
}

/// A pair that is off the board is kept as it stands, for the rules to refuse.
fn read_move(line: &str) -> Option<String> {
    let numbers: Vec<i64> =
        line.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    let ([x, y] | [x, y, _]) = numbers[..] else { return None };
    let on_board = |number| u8::try_from(number).ok().filter(|number| (1..=SIDE).contains(number));
    let point = on_board(x).zip(on_board(y)).map(|(x, y)| Point { column: x - 1, row: SIDE - y });
    Some(point.map_or_else(|| format!("{x},{y}"), |point| point.to_string()))
}
