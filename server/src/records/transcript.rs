//! Plain moves, as in `f5d6c3` or `1. F5 D6 2. C3`, wherever they stand in a text.

use std::{collections::HashSet, mem};

use parlor_protocol::{
    State, Text,
    games::{Point, plain},
};

use super::{
    GOMOKU, OTHELLO,
    sheet::{Sheet, is_choice},
};
use crate::{
    games::{
        Colour,
        othello::{Board, Square},
    },
    text::text,
};

/// Fewer moves than these, in the middle of a sentence, are only a mention.
const LEAST_IN_PROSE: usize = 4;
const PASS: &str = "pass";

pub(super) fn write(state: &State) -> String {
    state.moves.iter().map(|mv| &**mv).filter(|&mv| mv != PASS).chain(["\n"]).collect()
}

pub(super) fn read(text: &str, game: Option<&str>) -> impl Iterator<Item = Result<Sheet, Text>> {
    let mut runs = Runs::default();
    without_asides(text).lines().for_each(|line| runs.read_line(line));
    runs.end_run();
    let longest = runs.ended.iter().map(|run| run.moves.len()).max().unwrap_or_default();
    let is_game =
        move |run: &Run| !run.is_in_prose || run.moves.len() >= LEAST_IN_PROSE.min(longest.max(2));
    runs.ended.into_iter().filter(is_game).map(move |Run { mut moves, .. }| {
        let game = game.map_or_else(|| guess_game(&moves), Ok)?;
        moves.retain(|mv| game == GOMOKU || !is_choice(mv));
        Ok(Sheet::of(game, moves))
    })
}

/// The moves of a text that holds one game, up to its result. A word that is no move counts as one
/// if moves follow it, so that the game is refused rather than read without it.
pub(super) fn moves_in(text: &str) -> Vec<String> {
    let (mut moves, mut stray) = (Vec::new(), None);
    let is_result = |word: &str| {
        word == "*"
            || word.split_once('-').is_some_and(|(black, _)| {
                black.starts_with(char::is_numeric)
                    && !word.contains(char::is_alphabetic)
                    && !word.contains('.')
            })
    };
    for word in words(&without_asides(text)).take_while(|word| !is_result(word)) {
        match read_word(&word) {
            Some(more) if more.iter().all(|mv| mv == PASS) => moves.extend(more),
            Some(more) => moves.extend(stray.take().into_iter().chain(more)),
            None => stray = stray.or((!moves.is_empty()).then_some(word)),
        }
    }
    moves
}

#[derive(Default)]
struct Runs {
    ended: Vec<Run>,
    run: Run,
    /// The points of `run`.
    taken: HashSet<String>,
    follows_a_gap: bool,
    /// If it held a few moves: its length, and whether it had spaces.
    last_line: Option<(usize, bool)>,
}

/// Moves with no other words between them.
#[derive(Default)]
struct Run {
    moves: Vec<String>,
    is_in_prose: bool,
    /// A pass is kept only between two moves.
    has_passed: bool,
}

impl Run {
    fn add(&mut self, mv: String) {
        if mv == PASS {
            self.has_passed = !self.moves.is_empty();
        } else {
            self.moves.extend(mem::take(&mut self.has_passed).then(|| PASS.to_owned()));
            self.moves.push(mv);
        }
    }
}

impl Runs {
    fn read_line(&mut self, line: &str) {
        let words: Vec<_> = words(line).map(|word| (read_word(&word), word)).collect();
        let Some((_, first)) = words.first() else { return self.follows_a_gap = true };
        let number = first.split(['.', ')']).next().and_then(|number| number.parse::<u32>().ok());
        let points =
            words.iter().flat_map(|(moves, _)| moves.iter().flatten()).filter(|mv| *mv != PASS);
        // No point is played twice, so a line that does that begins another game.
        let repeats: Vec<_> = points.map(|point| self.taken.contains(point)).collect();
        let is_repeat =
            repeats.len() > 1 && (repeats[0] || repeats.iter().filter(|&&it| it).count() > 1);
        let follows_a_gap = mem::take(&mut self.follows_a_gap);
        // A game that is wrapped keeps its spacing, and fills each line before it takes another.
        let shape = (repeats.len() > 2).then(|| {
            let is_spaced =
                words.iter().all(|(moves, _)| moves.as_ref().is_none_or(|it| it.len() < 3));
            (line.trim().len(), is_spaced)
        });
        let is_unlike = (mem::replace(&mut self.last_line, shape).zip(shape))
            .is_some_and(|(last, own)| last.1 != own.1 || last.0 + 8 < own.0);
        if number == Some(1) || is_repeat || number.is_none() && (follows_a_gap || is_unlike) {
            self.end_run();
        }
        let is_prose = words.iter().any(|(moves, word)| moves.is_none() && !is_choice(word));
        for (moves, word) in words {
            let is_time_to_choose = matches!(&self.run.moves[..], [_, _, _])
                || matches!(&self.run.moves[..], [_, _, _, two, _, _] if two == "two");
            match moves.or_else(|| (is_time_to_choose && is_choice(&word)).then(|| vec![word])) {
                Some(moves) => {
                    self.run.is_in_prose |= is_prose && moves.iter().any(|mv| mv != PASS);
                    self.taken.extend(moves.iter().cloned());
                    moves.into_iter().for_each(|mv| self.run.add(mv));
                }
                None => self.end_run(),
            }
        }
    }

    fn end_run(&mut self) {
        if !self.run.moves.is_empty() {
            self.ended.push(mem::take(&mut self.run));
            self.taken = HashSet::new();
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;:|\"'`“”「」、。，：".contains(c));
    words.map(plain).filter(|word| !word.is_empty())
}

/// The moves that a word is made of, less numbers and scores; `None` for any other word.
fn read_word(word: &str) -> Option<Vec<String>> {
    if word == "--" {
        return Some(vec![PASS.to_owned()]);
    }
    let (mut rest, mut moves) = (word, Vec::new());
    let is_filler = |c: char| c.is_ascii_digit() || ".-–—−/½*!?+#$)".contains(c);
    while let [first, ..] = rest.trim_start_matches(is_filler).as_bytes() {
        rest = rest.trim_start_matches(is_filler);
        let digits = rest.as_bytes()[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_next = |word: &&str| rest.starts_with(word);
        let length = if first.is_ascii_lowercase() && digits > 0 {
            // In `f5d62.c3`, the 2 begins the next move's number.
            let is_numbered =
                digits > 1 && rest[1 + digits..].starts_with('.') && rest.len() > digits + 2;
            let length = if is_numbered { 2 } else { 1 + digits };
            moves.push(rest[..length].to_owned());
            length
        } else if let Some(pass) = ["pass", "pa", "ps", "パス"].into_iter().find(is_next) {
            moves.push(PASS.to_owned());
            pass.len()
        } else {
            // Swap2's choices count here only between points.
            let choice = ["black", "white", "two"]
                .into_iter()
                .find(is_next)
                .filter(|_| !moves.is_empty())?;
            moves.push(choice.to_owned());
            choice.len()
        };
        rest = &rest[length..];
    }
    Some(moves)
}

/// The text without what stands in braces or parentheses. An opening one that is never closed stays.
fn without_asides(text: &str) -> String {
    let (mut kept, mut opened) = (String::with_capacity(text.len()), Vec::new());
    for c in text.chars() {
        match (c, opened.last()) {
            (')', Some(&('(', from))) | ('}', Some(&('{', from))) => {
                opened.pop();
                kept.truncate(from);
                kept.push(' ');
            }
            ('(' | '{', None | Some(('(', _))) => {
                opened.push((c, kept.len()));
                kept.push(c);
            }
            _ => kept.push(c),
        }
    }
    kept
}

fn guess_game(moves: &[String]) -> Result<&'static str, Text> {
    let points = || moves.iter().filter_map(|mv| mv.parse::<Point>().ok());
    let mut board = Board::START;
    let mut opening =
        points().zip([Colour::Black, Colour::White, Colour::Black]).map(|(point, mover)| {
            let square = Square::new(point).filter(|&square| board.moves(mover).contains(square));
            square.map(|square| board.place(mover, square)).is_some()
        });
    let is_large = points().any(|point| Square::new(point).is_none());
    if opening.next() == Some(true) && (!is_large || opening.all(|is_legal| is_legal)) {
        Ok(OTHELLO)
    } else if is_large || moves[0] == "h8" {
        Ok(GOMOKU)
    } else {
        Err(text!(
            "record.which_game",
            "These moves do not open a game of othello. If they are gomoku, say so."
        ))
    }
}
