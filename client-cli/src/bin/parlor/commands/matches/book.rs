//! Reading a book of openings: a list with one on each line, or a table with a heading.

use parlor_protocol::games::{Point, plain};

use super::openings::Opening;
use crate::{gomoku_move::GomokuMove, text::parse};

/// A gomoku board's middle column and row, from 0.
const CENTRE: i8 = 7;
/// The moves that are words, and so might begin a name.
const WORDS: [&str; 5] = ["pass", "black", "white", "two", "ten"];

/// A line's opening, and the rule that it is for if the book says.
pub(super) struct Entry {
    pub(super) opening: Opening,
    pub(super) rule: Option<String>,
}

pub(super) fn parse(text: &str) -> Vec<Entry> {
    let text = text.replace("\r\n", "\n");
    let is_used = |(line, _): &(&str, usize)| !without_comment(line).trim().is_empty();
    let (lines, numbers): (Vec<_>, Vec<_>) =
        text.split(['\n', '\r']).zip(1..).filter(is_used).unzip();
    let entry = |moves: &str, rule, at: usize| {
        let opening = Opening { moves: moves_in(without_comment(moves))?, line: Some(numbers[at]) };
        Some(Entry { opening, rule })
    };
    let table = lines.join("\n");
    let column = |heading: &csv::StringRecord, name| {
        heading.iter().position(|cell| plain(without_comment(cell)) == name)
    };
    let as_table = |delimiter| {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.delimiter(delimiter).flexible(true).from_reader(table.as_bytes());
        let heading = reader.headers().ok()?.clone();
        Some((column(&heading, "moves")?, column(&heading, "rule"), heading.len(), reader))
    };
    let Some((moves_at, rule_at, width, reader)) = b"\t,;".iter().copied().find_map(as_table)
    else {
        return lines.iter().zip(0..).filter_map(|(line, at)| entry(line, None, at)).collect();
    };
    let row = |row: csv::StringRecord| {
        // Moves with commas between them, and no quotes round them, spill into further cells.
        let moves = match moves_at + 1 == width {
            true => row.iter().skip(moves_at).collect::<Vec<_>>().join(", "),
            false => row.get(moves_at)?.to_owned(),
        };
        let rule = rule_at.map(|at| plain(without_comment(row.get(at).unwrap_or_default())));
        entry(&moves, rule, row.position()?.line() as usize - 1)
    };
    reader.into_records().flatten().filter_map(row).collect()
}

fn without_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default()
}

/// What is no move is kept, so that the server names it.
fn moves_in(text: &str) -> Option<Vec<String>> {
    let moves = without_name(text);
    offsets(moves).or_else(|| Some(parse::moves(moves).ok()?.0))
}

/// Gomocup's form: each stone's distance from the centre, to the right and then down.
fn offsets(text: &str) -> Option<Vec<String>> {
    let text = plain(text);
    let numbers = text.split([',', ' ', '\t']).filter(|number| !number.is_empty());
    let numbers: Vec<i8> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (pairs @ [_, ..], []) = numbers.as_chunks() else { return None };
    let point = |&[right, down]: &[i8; 2]| {
        let is_on_board = [right, down].iter().all(|it| (-CENTRE..=CENTRE).contains(it));
        match is_on_board {
            true => {
                Point { column: (CENTRE + right) as u8, row: (CENTRE - down) as u8 }.to_string()
            }
            false => format!("{right},{down}"),
        }
    };
    Some(pairs.iter().map(point).collect())
}

/// Cuts off a name that follows the moves. With a move after it, a word may be a slip and no name,
/// so it counts as one only if a tab or two spaces set it off.
fn without_name(text: &str) -> &str {
    let is_moves = |word: &str| {
        let is_move = |mv: &String| GomokuMove::read(mv).is_some();
        parse::moves(word).is_ok_and(|moves| moves.0.iter().all(is_move))
    };
    let is_number = |word: &str| {
        plain(word).chars().all(|sign| sign.is_ascii_digit() || "+-,.;、".contains(sign))
            && word != "-"
    };
    let (mut end, mut rest) = (0, text);
    while let Some(word) = rest.split_whitespace().next() {
        let (gap, from_word) = rest.split_at(rest.len() - rest.trim_start().len());
        let is_title = word.starts_with(char::is_uppercase) && WORDS.contains(&&*plain(word));
        rest = &from_word[word.len()..];
        let next_is_name = || rest.split_whitespace().next().is_some_and(|it| !is_moves(it));
        if !(is_moves(word) || is_number(word)) || is_title && next_is_name() {
            let is_set_off = gap.contains('\t') || gap.len() > 1;
            let is_slip = word.contains(|sign: char| sign.is_ascii_digit())
                || rest.split_whitespace().any(|it| it.parse::<Point>().is_ok());
            return if end > 0 && (is_set_off || !is_slip) { &text[..end] } else { text };
        }
        end = text.len() - rest.len();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let shown = |Entry { opening, rule }| {
            let rule = rule.map_or(String::new(), |rule| format!(" ({rule})"));
            format!("{}: {}{rule}", opening.line.unwrap(), opening.moves.join(" "))
        };
        parse(text).into_iter().map(shown).collect()
    }

    #[test]
    fn a_list_has_an_opening_on_each_line() {
        let list = "# mine\r\nF5D6\r\n\r\n1. f5\tf6 # diagonal\rf5, f4";
        assert_eq!(read(list), ["2: f5 d6", "4: f5 f6", "5: f5 f4"]);
    }

    #[test]
    fn a_name_may_follow_the_moves_but_a_slip_is_not_taken_for_one() {
        for (line, moves) in [
            ("F5d6C3    First", "f5 d6 c3"),
            ("f5 d6 c3 d3 c4 Tiger (no. 2)", "f5 d6 c3 d3 c4"),
            ("f5f6 - Diagonal", "f5 f6"),
            ("h8 h9 i9\t花月 D4", "h8 h9 i9"),
            ("h8 h9 i9 Black Rose", "h8 h9 i9"),
            ("h8 h9 i9 black", "h8 h9 i9 black"),
            ("g7 n:1 black offer:j10 keep:j10 pass Mine", "g7 n:1 black offer:j10 keep:j10 pass"),
            ("g7 ten Offer:I9\tTen offers", "g7 ten offer:i9"),
            ("0,0, 1,0 Direct", "h8 i8"),
            ("f5 dd c3", "f5 dd c3"),
            ("f5 d6 cc3", "f5 d6 cc3"),
            ("Tiger f5", "tiger f5"),
        ] {
            assert_eq!(read(line), [format!("1: {moves}")]);
        }
    }

    #[test]
    fn offsets_count_from_the_centre() {
        let expected = ["1: h8 i8 j6", "2: h8 g7 h6", "3: a15 8,0"];
        assert_eq!(read("0,0, 1,0, 2,2\n0,0, -1,1, 0,2\n-7,-7 8,0"), expected);
    }

    #[test]
    fn a_table_may_have_tabs_commas_or_semicolons() {
        let tabs = "Rule\tname\tMoves\nrenju\t#1\th8 h9\n\n# old\nFreestyle \ttwo\t\"h8 i9\"\n";
        assert_eq!(read(tabs), ["2: h8 h9 (renju)", "5: h8 i9 (freestyle)"]);
        let commas = "name,moves\nNorth,h8 i9 j10\n\"East, far\",\"h8,i8\"\nWest,h8,g8\n";
        assert_eq!(read(commas), ["2: h8 i9 j10", "3: h8 i8", "4: h8 g8"]);
        assert_eq!(read("moves;name\nf5,d6;Tiger"), ["2: f5 d6"]);
    }
}
