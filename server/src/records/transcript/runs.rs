//! Where one game of a plain text ends and the next begins.

use std::{collections::HashSet, mem};

use crate::{
    games::othello::Square,
    records::{
        moves::{Moves, PASS},
        parsed::is_swap2_choice,
        words::moves_of,
    },
};

/// Fewer moves than these, in the middle of a sentence, are only a mention.
const MIN_MOVES_IN_PROSE: usize = 4;
/// More than there are spellings of a point, from `a1` to `z99`.
const MAX_TAKEN: usize = 4096;

#[derive(Default)]
pub(super) struct Runs {
    pub games: Vec<EndedRun>,
    /// Short runs in prose, which are games after all if the text has no longer run.
    mentions: Vec<EndedRun>,
    max_games: usize,
    ended: usize,
    longest: usize,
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
    moves: Moves,
    is_in_prose: bool,
    is_off_othello_board: bool,
    /// A pass is kept only between two moves.
    has_passed: bool,
}

pub(super) struct EndedRun {
    /// Its place among all runs.
    order: usize,
    /// With spaces between them, which takes little more than they did in the file.
    moves: String,
    pub is_truncated: bool,
    /// Some point is off an othello board.
    pub is_off_othello_board: bool,
}

/// What must be known of a whole line before any of its moves is added to a run.
#[derive(Default)]
pub(super) struct LineSummary {
    pub is_prose: bool,
    has_words: bool,
    /// The move number that it begins with.
    number: Option<u32>,
    points: usize,
    /// The points that the run has already.
    repeats: usize,
    begins_with_a_repeat: bool,
    /// Some word holds three moves or more.
    is_packed: bool,
}

impl LineSummary {
    pub fn add(&mut self, word: &str, runs: &Runs) {
        if !mem::replace(&mut self.has_words, true) {
            self.number = word.split(['.', ')']).next().and_then(|number| number.parse().ok());
        }
        let Some(moves) = moves_of(word) else { return self.is_prose |= !is_swap2_choice(word) };
        for (index, mv) in moves.enumerate() {
            self.is_packed |= index >= 2;
            if mv != PASS {
                let is_repeat = self.repeats < 2 && runs.taken.contains(mv);
                self.begins_with_a_repeat |= is_repeat && self.points == 0;
                self.repeats += usize::from(is_repeat);
                self.points += 1;
            }
        }
    }
}

impl Runs {
    pub fn new(max_games: usize) -> Self {
        Self { max_games, ..Self::default() }
    }

    pub fn begin_line(&mut self, line: &LineSummary, length: usize) {
        if !line.has_words {
            return self.follows_a_gap = true;
        }
        // No point is played twice, so a line that does that begins another game.
        let is_repeat = line.points > 1 && (line.begins_with_a_repeat || line.repeats > 1);
        let follows_a_gap = mem::take(&mut self.follows_a_gap);
        // A game that is wrapped keeps its spacing, and fills each line before it takes another.
        let shape = (line.points > 2).then_some((length, !line.is_packed));
        let is_unlike = (mem::replace(&mut self.last_line, shape).zip(shape))
            .is_some_and(|(last, own)| last.1 != own.1 || last.0 + 8 < own.0);
        let number = line.number;
        if number == Some(1) || is_repeat || number.is_none() && (follows_a_gap || is_unlike) {
            self.end_run();
        }
    }

    pub fn add(&mut self, word: &str, is_in_prose: bool) {
        match moves_of(word) {
            Some(moves) => moves.for_each(|mv| self.add_move(mv, is_in_prose)),
            None if is_swap2_choice(word) && self.run.is_time_to_choose() => {
                self.add_move(word, is_in_prose);
            }
            None => self.end_run(),
        }
    }

    /// After the last line.
    pub fn finish(&mut self) {
        self.end_run();
        self.games.append(&mut self.mentions);
        self.games.sort_unstable_by_key(|run| run.order);
    }

    fn add_move(&mut self, mv: &str, is_in_prose: bool) {
        let run = &mut self.run;
        if mv == PASS {
            return run.has_passed = !run.moves.is_empty();
        }
        run.is_in_prose |= is_in_prose;
        run.moves.extend(mem::take(&mut run.has_passed).then_some(PASS));
        run.moves.push(mv);
        if self.taken.len() < MAX_TAKEN && !self.taken.contains(mv) {
            self.taken.insert(mv.to_owned());
            run.is_off_othello_board |= mv.parse().is_ok_and(|point| Square::new(point).is_none());
        }
    }

    fn end_run(&mut self) {
        if self.run.moves.is_empty() {
            return;
        }
        let Run { moves, is_in_prose, is_off_othello_board, .. } = mem::take(&mut self.run);
        self.taken = HashSet::new();
        self.ended += 1;
        if moves.len() > self.longest {
            self.longest = moves.len();
            self.mentions.clear();
        }
        let list = if !is_in_prose || moves.len() >= MIN_MOVES_IN_PROSE {
            &mut self.games
        } else if moves.len() >= self.longest.max(2) && self.mentions.len() <= self.max_games {
            &mut self.mentions
        } else {
            return;
        };
        let (order, is_truncated) = (self.ended, moves.is_truncated);
        list.push(EndedRun { order, moves: moves.join(" "), is_truncated, is_off_othello_board });
    }
}

impl Run {
    fn is_time_to_choose(&self) -> bool {
        match &self.moves[..] {
            [_, _, _] => true,
            [_, _, _, two, _, _] => two == "two",
            _ => false,
        }
    }
}

impl EndedRun {
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.moves.split(' ')
    }
}
