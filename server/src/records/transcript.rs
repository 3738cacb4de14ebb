//! Plain moves, as in `f5d6c3` or `1. F5 D6 2. C3`, wherever they stand in a text.

mod runs;

use std::ops::Range;

use parlor_protocol::{State, Text, games::Point};

use self::runs::{LineSummary, Runs};
use super::{
    GOMOKU, OTHELLO, event_round_and_board,
    moves::{Moves, PASS},
    parsed::{ParsedRecord, is_swap2_choice},
    reader::Reader,
    words::{moves_of, next_word, without_comments},
};
use crate::{
    games::{
        Colour,
        othello::{Board, Square},
    },
    text::text,
};

pub(super) fn write(state: &State) -> String {
    let moves = state.moves.iter().map(|mv| &**mv).filter(|&mv| mv != PASS);
    let moves = String::from_iter(moves);
    match state.tournament.as_deref().map(event_round_and_board) {
        // Within braces nothing is taken for a move. An empty line sets each game apart.
        Some(event) => format!("{{{}}}\n{moves}\n\n", event.replace(['{', '}'], "")),
        None => moves + "\n",
    }
}

/// Goes through each line twice, a word at a step, since one line can be the whole file.
pub(super) struct Games {
    text: String,
    game: Option<&'static str>,
    line: Range<usize>,
    /// The part of the line that this stage has yet to read.
    unread: Range<usize>,
    stage: ScanStage,
    runs: Runs,
}

enum ScanStage {
    /// Finding out whether the line begins another game.
    Summarising(LineSummary),
    /// Adding its moves.
    Adding { is_prose: bool },
}

impl Games {
    pub fn new(text: String, game: Option<&'static str>, max_games: usize) -> Self {
        let text = without_comments(text);
        let line = line_at(&text, 0);
        let (stage, runs) = (ScanStage::Summarising(LineSummary::default()), Runs::new(max_games));
        Self { text, game, unread: line.clone(), line, stage, runs }
    }
}

impl Reader for Games {
    fn scan(&mut self) -> bool {
        let mut unread = &self.text[self.unread.clone()];
        let word = next_word(&mut unread);
        self.unread.start = self.unread.end - unread.len();
        match (word, &mut self.stage) {
            (Some(word), ScanStage::Summarising(summary)) => summary.add(&word, &self.runs),
            (Some(word), ScanStage::Adding { is_prose }) => self.runs.add(&word, *is_prose),
            (None, ScanStage::Summarising(summary)) => {
                self.runs.begin_line(summary, self.text[self.line.clone()].trim().len());
                self.stage = ScanStage::Adding { is_prose: summary.is_prose };
                self.unread = self.line.clone();
            }
            (None, ScanStage::Adding { .. }) if self.line.end < self.text.len() => {
                self.line = line_at(&self.text, self.line.end + 1);
                self.stage = ScanStage::Summarising(LineSummary::default());
                self.unread = self.line.clone();
            }
            (None, ScanStage::Adding { .. }) => {
                self.runs.finish();
                // The runs have all that is needed of it.
                (self.text, self.line, self.unread) = Default::default();
                return false;
            }
        }
        true
    }

    fn games(&self) -> usize {
        self.runs.games.len()
    }

    fn read(&self, index: usize) -> Result<ParsedRecord, Text> {
        let run = &self.runs.games[index];
        let game = self
            .game
            .map_or_else(|| guess_game(&run.moves().collect(), run.is_off_othello_board), Ok)?;
        let mut moves: Moves =
            run.moves().filter(|mv| game == GOMOKU || !is_swap2_choice(mv)).collect();
        moves.is_truncated |= run.is_truncated;
        Ok(ParsedRecord::of(game, moves))
    }
}

fn line_at(text: &str, start: usize) -> Range<usize> {
    start..text[start..].find('\n').map_or(text.len(), |length| start + length)
}

/// The moves of a text that holds one game, up to its result. A word that is no move counts as one
/// if moves follow it, so that the game is refused rather than read without it.
pub(super) fn moves_in(text: String) -> Moves {
    let (mut moves, mut stray) = (Moves::default(), None);
    let is_result = |word: &str| {
        word == "*"
            || word.split_once('-').is_some_and(|(black, _)| {
                black.starts_with(char::is_numeric)
                    && !word.contains(char::is_alphabetic)
                    && !word.contains('.')
            })
    };
    let text = without_comments(text);
    let mut unread = &*text;
    while let Some(word) = next_word(&mut unread).filter(|word| !is_result(word)) {
        match moves_of(&word) {
            Some(more) => {
                moves.extend(stray.take_if(|_| more.clone().any(|mv| mv != PASS)));
                moves.extend(more);
            }
            None if stray.is_none() && !moves.is_empty() => stray = Some(word.to_string()),
            None => {}
        }
    }
    moves
}

/// Tells othello from gomoku by the opening moves, and by whether any point is off an othello
/// board.
fn guess_game(moves: &Moves, is_off_othello_board: bool) -> Result<&'static str, Text> {
    let points = moves.iter().filter_map(|mv| mv.parse::<Point>().ok());
    let mut board = Board::START;
    let mut opening =
        points.zip([Colour::Black, Colour::White, Colour::Black]).map(|(point, mover)| {
            let square = Square::new(point).filter(|&square| board.moves(mover).contains(square));
            square.map(|square| board.place(mover, square)).is_some()
        });
    if opening.next() == Some(true) && (!is_off_othello_board || opening.all(|is_legal| is_legal)) {
        Ok(OTHELLO)
    } else if is_off_othello_board || moves.first().is_some_and(|first| first == "h8") {
        Ok(GOMOKU)
    } else {
        Err(text!(
            "record.which_game",
            "These moves do not open a game of othello. If they are gomoku, say so."
        ))
    }
}
