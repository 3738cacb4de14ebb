//! Piskvork's records of gomoku: a heading, `x,y,time` from 1 at the top left, then the names.

use std::{fmt::Write, ops::Range};

use parlor_protocol::{State, Text, games::Point};

use super::{
    ByColour, GOMOKU, event_round_and_board,
    moves::Moves,
    parsed::{self, ParsedRecord},
    reader::find_line,
};

const HEADER: &str = "Piskvorky";
const SIDE: u8 = 15;
/// Gomocup's players are files. With this, no name can pass for a move.
const NAME_ENDING: &str = ".zip";

pub(super) fn write(state: &State) -> String {
    let mut record = format!("{HEADER} {SIDE}x{SIDE}, 11:11, 0\r\n");
    for Point { column, row } in state.moves.iter().filter_map(|mv| mv.parse().ok()) {
        let _ = write!(record, "{},{},0\r\n", column + 1, SIDE - row);
    }
    let ByColour { black, white, .. } = ByColour::of(state);
    let variant =
        state.rules.get("variant").and_then(|variant| variant.as_str()).unwrap_or_default();
    let _ = write!(record, "{black}{NAME_ENDING}\r\n{white}{NAME_ENDING}\r\n-1\r\n0,{variant}\r\n");
    if let Some(event) = &state.tournament {
        let _ = write!(record, "Event: {}\r\n", event_round_and_board(event));
    }
    record
}

pub(super) fn detect(text: &str) -> bool {
    text.lines().any(is_header)
}

/// From the first heading up to the next.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let start = find_line(text, 0, is_header);
    let header = text[start..].split_inclusive('\n').next()?;
    Some(start..find_line(text, start + header.len(), is_header))
}

pub(super) fn read(text: &str) -> Result<ParsedRecord, Text> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let size = lines.next().and_then(size_in).unwrap_or_default();
    if !size.eq_ignore_ascii_case("15x15") {
        return Err(parsed::other_size(size, SIDE));
    }
    let mut moves = Moves::default();
    while let Some(mv) = lines.peek().and_then(|line| read_move(line)) {
        moves.push(&mv);
        lines.next();
    }
    let trailer = lines;
    if trailer.clone().any(|line| read_move(line).is_some()) {
        return Err(parsed::unreadable());
    }
    let named = trailer.clone().position(|line| line == "-1").unwrap_or(0);
    let names = (trailer.clone().take(named.min(2)))
        .map(|name| name.strip_suffix(NAME_ENDING).unwrap_or(name).to_owned());
    let mut record = ParsedRecord { names: names.collect(), ..ParsedRecord::of(GOMOKU, moves) };
    trailer.skip(named).take(2).for_each(|note| record.set_variant_from(note));
    Ok(record)
}

fn is_header(line: &str) -> bool {
    size_in(line).is_some()
}

fn size_in(line: &str) -> Option<&str> {
    let (word, rest) = line.trim().split_once(' ')?;
    let (size, _) = rest.split_once(',').filter(|_| !line.trim_end().ends_with(NAME_ENDING))?;
    word.eq_ignore_ascii_case(HEADER).then_some(size.trim())
}

/// A pair that is off the board is kept as it stands, for the rules to refuse.
fn read_move(line: &str) -> Option<String> {
    let mut numbers = line.split(',').map(|number| number.trim().parse::<i64>().ok());
    let (x, y) = (numbers.next()??, numbers.next()??);
    let (None | Some(Some(_)), None) = (numbers.next(), numbers.next()) else { return None };
    let on_board = |number| u8::try_from(number).ok().filter(|number| (1..=SIDE).contains(number));
    let point = on_board(x).zip(on_board(y)).map(|(x, y)| Point { column: x - 1, row: SIDE - y });
    Some(point.map_or_else(|| format!("{x},{y}"), |point| point.to_string()))
}
