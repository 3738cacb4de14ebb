//! The root of an iteratively deepened search: the best few moves, each with its score.

use std::ops::Range;

use super::search_limit::SearchLimit;

/// Beyond any score.
pub(super) const INFINITY: i32 = 32_000;
/// After so many iterations with one best move, the next seldom changes it.
const SETTLED_AFTER: u32 = 5;

#[derive(Clone)]
pub(super) struct Root {
    /// Never empty. The first `lines` are the best, in order.
    moves: Vec<RootMove>,
    lines: usize,
    /// The iterations since the best move changed.
    unchanged: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct RootMove {
    pub point: u8,
    pub score: i32,
    /// Of the iteration that gave the score.
    pub depth: i32,
    /// Added to the score when moves are compared, so that play varies.
    bonus: i32,
}

/// One search of a move. It gives the score, or a bound on it if it is outside the window.
pub(super) struct Probe {
    pub point: u8,
    pub window: Range<i32>,
    pub guess: i32,
    /// How many moves came before it, if it is expected to fail low, and otherwise 0.
    pub lateness: usize,
}

impl Root {
    /// `None` if there is no move.
    pub fn new(
        points: impl IntoIterator<Item = u8>,
        lines: usize,
        mut bonus: impl FnMut() -> i32,
    ) -> Option<Self> {
        let unsearched = |point| RootMove { point, score: 0, depth: 0, bonus: bonus() };
        let moves: Vec<_> = points.into_iter().map(unsearched).collect();
        let lines = lines.max(1).min(moves.len());
        (lines > 0).then_some(Self { moves, lines, unchanged: 0 })
    }

    pub fn best(&self) -> RootMove {
        self.moves[0]
    }

    pub fn lines(&self) -> &[RootMove] {
        &self.moves[..self.lines]
    }

    pub fn is_forced(&self) -> bool {
        self.moves.len() == 1
    }

    /// Whether searching on is unlikely to change the best move.
    pub fn is_decided(&self, limit: &SearchLimit) -> bool {
        self.is_forced() || self.unchanged >= SETTLED_AFTER && limit.is_half_spent()
    }

    /// Searches every move, with aspiration windows that reach `margin` to either side. `None` if
    /// `search` was stopped: a lone line then keeps what was found, and several stay as they were,
    /// so that their scores can be compared.
    pub fn iterate(
        &mut self,
        depth: i32,
        margin: i32,
        mut search: impl FnMut(Probe) -> Option<i32>,
    ) -> Option<()> {
        let before = self.clone();
        let finished =
            (0..self.moves.len()).try_for_each(|at| self.rank(at, depth, margin, &mut search));
        if finished.is_none() && self.lines > 1 {
            *self = before;
        } else {
            let is_same = self.best().point == before.best().point;
            self.unchanged = if is_same { self.unchanged + 1 } else { 0 };
        }
        finished
    }

    /// Searches the move at `at`, and moves it up if it belongs among the lines.
    fn rank(
        &mut self,
        at: usize,
        depth: i32,
        margin: i32,
        search: &mut impl FnMut(Probe) -> Option<i32>,
    ) -> Option<()> {
        let RootMove { point, score: mut guess, bonus, .. } = self.moves[at];
        let mut floor = -INFINITY;
        if at >= self.lines {
            floor = self.moves[self.lines - 1].preference() - bonus;
            guess = search(Probe { point, window: floor..floor + 1, guess: floor, lateness: at })?;
            if guess <= floor {
                return Some(());
            }
        }
        let score = aspire(point, guess, floor, margin, search);
        let searched = &mut self.moves[at];
        match score {
            Some(score) if score <= floor => return Some(()),
            Some(score) => (searched.score, searched.depth) = (score, depth),
            // It is known to be better, though not by how much.
            None if at >= self.lines => (searched.score, searched.depth) = (guess, 0),
            None => return None,
        }
        let preference = searched.preference();
        let place = self.moves[..at.min(self.lines)]
            .partition_point(|other| other.preference() >= preference);
        self.moves[place..=at].rotate_right(1);
        score.map(drop)
    }
}

impl RootMove {
    fn preference(&self) -> i32 {
        self.score + self.bonus
    }
}

/// Widens a window around `guess` until it holds the score, or the score is at most `floor`.
fn aspire(
    point: u8,
    mut guess: i32,
    floor: i32,
    mut margin: i32,
    search: &mut impl FnMut(Probe) -> Option<i32>,
) -> Option<i32> {
    let (mut alpha, mut beta) = (floor.max(guess - margin), INFINITY.min(guess + margin));
    loop {
        guess = search(Probe { point, window: alpha..beta, guess, lateness: 0 })?;
        margin *= 2;
        if guess >= beta {
            beta = INFINITY.min(guess + margin);
        } else if guess <= alpha && guess > floor {
            alpha = floor.max(guess - margin);
        } else {
            return Some(guess);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORES: [i32; 6] = [-500, 40, 7, 900, 39, 901];

    /// Gives no more than the window asks for.
    fn fail_hard(probe: Probe) -> Option<i32> {
        Some(SCORES[usize::from(probe.point)].clamp(probe.window.start, probe.window.end))
    }

    fn lines(root: &Root) -> Vec<(u8, i32, i32)> {
        root.lines().iter().map(|line| (line.point, line.score, line.depth)).collect()
    }

    #[test]
    fn the_best_moves_come_first_with_their_true_scores() {
        let all = [(5, 901, 1), (3, 900, 1), (1, 40, 1), (4, 39, 1), (2, 7, 1), (0, -500, 1)];
        for wanted in 1..=7 {
            let mut root = Root::new(0..6, wanted, || 0).unwrap();
            assert_eq!(root.iterate(1, 10, fail_hard), Some(()));
            assert_eq!(lines(&root), all[..wanted.min(6)]);
        }
    }

    #[test]
    fn a_bonus_changes_the_choice_and_not_the_score() {
        let mut bonuses = [0, 0, 0, 2, 0, 0].into_iter();
        let mut root = Root::new(0..6, 1, || bonuses.next().unwrap()).unwrap();
        root.iterate(1, 10, fail_hard);
        assert_eq!(lines(&root), [(3, 900, 1)]);
    }

    #[test]
    fn a_stopped_iteration_keeps_a_better_move_but_mixes_no_depths() {
        let stopped = |wanted| {
            let mut root = Root::new(0..6, wanted, || 0).unwrap();
            root.iterate(1, 10, |probe| Some(-i32::from(probe.point)));
            let is_stopped = |probe: &Probe| probe.point == 3 && probe.lateness == 0;
            let search = |probe| if is_stopped(&probe) { None } else { fail_hard(probe) };
            assert_eq!(root.iterate(2, 10, search), None);
            lines(&root)
        };
        assert_eq!(stopped(1), [(3, 41, 0)]);
        assert_eq!(stopped(2), [(0, 0, 1), (1, -1, 1)]);
    }
}
