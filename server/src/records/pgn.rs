//! Chess's Portable Game Notation, as othello sites use it: black moves first, and scores first.

use std::{fmt::Write, iter, ops::Range};

use parlor_protocol::{Outcome, Reason, State, Text};

use super::{
    ByColour, OTHELLO, fen, first_position,
    moves::{MAX_VALUE_BYTES, truncated},
    opening_rule,
    parsed::{self, ParsedRecord},
    reader::find_line,
    transcript,
};
use crate::games::{Colour, othello::SetPosition};

const TURNS_PER_LINE: usize = 7;
/// The usual start, from a program that writes row 1 first.
const START_FROM_THE_TOP: &str = "8/8/8/3Pp3/3pP3/8/8/8";

pub(super) fn write(state: &State) -> String {
    let game = ByColour::of(state);
    let [black, white] = game.discs;
    let result = game.result.map_or("*".to_owned(), |_| format!("{black}-{white}"));
    let ending = game.result.map(|(_, reason)| reason).filter(|&reason| reason != Reason::NoMoves);
    let (ending, event) = (ending.map(|reason| reason.to_string()), state.tournament.as_deref());
    let (name, round) = match event {
        Some(event) => (event.name.clone(), event.round.to_string()),
        None => (state.room.to_string(), "-".to_owned()),
    };
    let board = event.map(|event| event.board.to_string());
    let tags = [
        ("Event", &*name),
        ("Site", "Parlor"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", game.white),
        ("Black", game.black),
        ("Result", &result),
    ];
    let start = first_position(state);
    let (is_set, fen) = state.setup.as_ref().map(|_| ("1".to_owned(), fen::write(start))).unzip();
    let variant = opening_rule(state).map(str::to_owned);
    let optional = [
        ("Board", &board),
        ("OpeningRule", &variant),
        ("SetUp", &is_set),
        ("FEN", &fen),
        ("Termination", &ending),
    ];
    let optional = optional.into_iter().filter_map(|(tag, value)| Some((tag, value.as_deref()?)));
    let mut record = String::new();
    for (tag, value) in tags.into_iter().chain(optional) {
        let _ =
            writeln!(record, "[{tag} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""));
    }
    let written = state.moves.iter().map(|mv| if &**mv == "pass" { "--" } else { mv });
    let no_first = (start.mover == Colour::White).then_some("...");
    for (turn, moves) in Vec::from_iter(no_first.into_iter().chain(written)).chunks(2).enumerate() {
        let _ =
            write!(record, "{}{}.", if turn % TURNS_PER_LINE == 0 { '\n' } else { ' ' }, turn + 1);
        moves.iter().for_each(|mv| record.extend([" ", mv]));
    }
    format!("{record} {result}\n")
}

pub(super) fn detect(text: &str) -> bool {
    text.lines().any(has_a_tag)
}

/// From the first tag, through the moves, up to the next game's first tag.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let start = find_line(text, 0, has_a_tag);
    (start < text.len()).then(|| start..find_line(text, find_line(text, start, is_body), has_a_tag))
}

pub(super) fn read(text: &str, game: Option<&str>) -> Result<ParsedRecord, Text> {
    let (header, body) = text.split_at(find_line(text, 0, is_body));
    let tags = ["SetUp", "FEN", "OpeningRule", "Black", "White", "Result", "Termination"];
    let [is_set, position, opening, black, white, result, how] = first_values(header, tags);
    let position = position.filter(|fen| is_set.is_some() || !fen.starts_with(START_FROM_THE_TOP));
    let start = position.map_or(Ok(SetPosition::USUAL), |position| fen::read(&position))?;
    let names = [black, white].map(Option::unwrap_or_default).into();
    let stated = result.zip(how).and_then(|(result, how)| read_result(&result, &how));
    let moves = transcript::moves_in(without_line_comments(body));
    let mut record = ParsedRecord::of(game.unwrap_or(OTHELLO), moves).starting_from(start);
    record.set_opening(opening.as_deref());
    Ok(ParsedRecord { names, stated, ..record })
}

fn first_values<const N: usize>(header: &str, wanted: [&str; N]) -> [Option<String>; N] {
    let mut values = [None; N];
    for (tag, value) in header.lines().flat_map(tags) {
        if let Some(at) = wanted.iter().position(|wanted| tag.eq_ignore_ascii_case(wanted)) {
            values[at].get_or_insert(value);
        }
    }
    values.map(|value| value.map(|value| unescaped(&truncated(value, MAX_VALUE_BYTES))))
}

fn is_body(line: &str) -> bool {
    !has_a_tag(line) && !line.trim().is_empty()
}

fn has_a_tag(line: &str) -> bool {
    tags(line).next().is_some()
}

fn tags(mut line: &str) -> impl Iterator<Item = (&str, &str)> {
    iter::from_fn(move || {
        let (name, rest) = line.trim_start().strip_prefix('[')?.split_once(char::is_whitespace)?;
        let rest = rest.trim_start().strip_prefix(['"', '“'])?;
        // Quotes in names are often unescaped, so only one before a bracket ends the value.
        let mut is_escaped = false;
        let (end, after) = rest.char_indices().find_map(|(at, c)| {
            let is_quote = !is_escaped && matches!(c, '"' | '”');
            is_escaped = !is_escaped && c == '\\';
            is_quote
                .then(|| Some((at, rest[at + c.len_utf8()..].trim_start().strip_prefix(']')?)))?
        })?;
        line = after;
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then_some((name, &rest[..end]))
    })
}

/// A semicolon hides the rest of its line, except between braces.
fn without_line_comments(text: &str) -> String {
    let (mut body, mut in_braces) = (String::with_capacity(text.len() + 1), false);
    for line in text.lines() {
        body.extend(line.chars().take_while(|&c| {
            in_braces = c == '{' || (in_braces && c != '}');
            in_braces || c != ';'
        }));
        body.push('\n');
    }
    body
}

fn unescaped(value: &str) -> String {
    let mut chars = value.chars();
    iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

/// Only a count of discs: files differ on whose win `1-0` is.
fn read_result(result: &str, how: &str) -> Option<Outcome> {
    let (black, white) = result.split_once('-')?;
    let [black, white] = [black.parse::<u8>().ok()?, white.parse().ok()?];
    let how = how.to_lowercase();
    let reasons = [
        ("time", Reason::Timeout),
        ("resign", Reason::Resignation),
        ("forfeit", Reason::Forfeit),
        ("agree", Reason::Agreement),
    ];
    let (_, reason) = reasons.into_iter().find(|(word, _)| how.contains(word))?;
    (black.max(white) > 1).then(|| parsed::stated(parsed::winner_by(black.cmp(&white)), reason))
}
