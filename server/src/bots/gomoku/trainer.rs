//! Self-play training: the evaluation learns from results, and move ordering from best moves.

use rand::{RngExt, rngs::StdRng};

use super::{
    board::SearchBoard,
    cells::Cell,
    openings,
    search::{FORCED_WIN, Search},
    shapes::{self, SHAPES},
    threats::Tactic,
    weights::{SCALE, WEIGHTS, Weights},
    winning_chance,
};
use crate::{
    bots::{search_limit::SearchLimit, training::Trainer, transposition::TranspositionTable},
    games::gomoku::Variant,
};

const NODES_PER_MOVE: u64 = 2000;
/// A self-play game is stopped as a draw at this many stones.
const MAX_STONES: usize = 120;
/// The share of a position's target that comes from the next position's, not from its own search.
const TD_LAMBDA: f32 = 0.75;
/// For the evaluation, and for move ordering.
const LEARNING_RATES: [f32; 2] = [0.04, 0.1];
/// By shape, the untrained move score for making or blocking it.
const INITIAL_MOVE_SCORES: [f32; SHAPES.len()] =
    [0., 0., 0., 0.2, 0.3, 0.9, 1., 1.1, 0.8, 1.8, 2., 1.2, 5., 9.];

/// A pattern's weight is a parameter of its own plus one for each of its four shapes, so that a
/// rare pattern starts out sensible.
pub(super) struct GomokuTrainer {
    /// In log-odds: one for each weight, then four for each shape.
    params: Vec<f32>,
    /// By parameter, for AdaGrad.
    squared_gradients: Vec<f32>,
    /// For each pattern weight, the indexes of its shapes' parameters.
    shared: Vec<[usize; 4]>,
    /// All zero: training reads only the shapes from a board.
    blank: Weights,
}

pub(super) struct Sample {
    stones: Vec<Cell>,
    best: Cell,
    /// The mover's chance to win.
    target: f32,
}

impl Default for GomokuTrainer {
    fn default() -> Self {
        let mut params = vec![0.0; WEIGHTS];
        params.extend(
            INITIAL_MOVE_SCORES
                .iter()
                .flat_map(|&score| [score / 10.0, -score / 12.0, score, score * 0.8]),
        );
        let of_kinds = |shapes: [shapes::Shape; 4]| {
            (0..4).map(move |kind| shapes.map(|shape| WEIGHTS + 4 * shape as usize + kind))
        };
        let shared = shapes::combinations().flat_map(of_kinds).collect();
        Self { squared_gradients: vec![1.0; params.len()], params, shared, blank: Weights::of(&[]) }
    }
}

impl Trainer for GomokuTrainer {
    type Sample = Sample;
    const MAX_GAMES_PER_GENERATION: usize = 3000;
    const MAX_SAMPLES: usize = 500_000;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Sample> {
        let (weights, mut table) = (Weights::of(weights), TranspositionTable::small());
        let count = rng.random_range(2..=7);
        let mut board = SearchBoard::new(&weights, Variant::Freestyle, []);
        openings::place_balanced(&mut board, count, 4, SearchLimit::nodes(800), rng);
        let mut turns = Vec::new();
        while board.stones().len() < MAX_STONES {
            let is_forced = matches!(board.tactic(), Tactic::Block(_));
            let limit =
                SearchLimit::nodes(if is_forced { NODES_PER_MOVE / 10 } else { NODES_PER_MOVE });
            let Some(choice) = Search::new(&mut board, &mut table, limit).choose(30, || 0) else {
                break;
            };
            let is_quiet = matches!(board.tactic(), Tactic::Quiet | Tactic::Defend(_));
            turns.push((board.stones().len(), choice, is_quiet));
            board.place(choice.cell);
            if choice.score > FORCED_WIN {
                break;
            }
        }
        let mut later = None;
        let samples = turns.into_iter().rev().filter_map(|(stones, choice, is_quiet)| {
            let searched = winning_chance(choice.score);
            let target = later
                .map_or(searched, |later: f32| searched + TD_LAMBDA * (1.0 - later - searched));
            later = Some(target);
            is_quiet.then(|| Sample {
                stones: board.stones()[..stones].to_vec(),
                best: choice.cell,
                target,
            })
        });
        samples.collect()
    }

    fn learn(&mut self, sample: &Sample, rate: f32) -> f32 {
        let board =
            SearchBoard::new(&self.blank, Variant::Freestyle, sample.stones.iter().copied());
        let terms: Vec<_> = board.evaluation_terms().collect();
        let error = sample.target - 1.0 / (1.0 + (-self.sum(&terms)).exp());

        let cells =
            if let Tactic::Defend(cells) = board.tactic() { cells } else { board.candidates() };
        let moves: Vec<_> = cells.map(|cell| (cell, board.move_score_terms(cell))).collect();
        let odds: Vec<f32> =
            moves.iter().map(|(_, terms)| self.sum(terms).min(60.0).exp()).collect();
        let all: f32 = odds.iter().sum();
        let ordering_errors = moves.iter().zip(odds).flat_map(|(&(cell, terms), odds)| {
            terms.map(|term| (term, f32::from(cell == sample.best) - odds / all))
        });
        self.step(terms.into_iter().map(|term| (term, error)), LEARNING_RATES[0] * rate);
        self.step(ordering_errors, LEARNING_RATES[1] * rate);
        error
    }

    fn weights(&self) -> Vec<u8> {
        (0..WEIGHTS)
            .flat_map(|term| ((self.sum(&[term]) * SCALE).round() as i16).to_le_bytes())
            .collect()
    }
}

impl GomokuTrainer {
    fn params_of(&self, term: usize) -> impl Iterator<Item = usize> + use<> {
        self.shared.get(term).copied().into_iter().flatten().chain([term])
    }

    fn sum(&self, terms: &[usize]) -> f32 {
        terms.iter().flat_map(|&term| self.params_of(term)).map(|param| self.params[param]).sum()
    }

    /// AdaGrad, with a slow decay so that it keeps adapting as play improves.
    fn step(&mut self, gradients: impl Iterator<Item = (usize, f32)>, step: f32) {
        let mut gradient = std::collections::BTreeMap::new();
        for (term, slope) in gradients {
            self.params_of(term).for_each(|param| *gradient.entry(param).or_insert(0.0) += slope);
        }
        for (param, slope) in gradient {
            let sum: &mut f32 = &mut self.squared_gradients[param];
            *sum = *sum * 0.9999 + slope * slope;
            self.params[param] += step * slope / (1.0 + *sum).sqrt();
        }
    }
}
