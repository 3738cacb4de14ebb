//! Learning the weights from self-play: the evaluation from results, the urges from the search's moves.

use rand::{RngExt, rngs::StdRng};

use super::{
    cells::Cell,
    field::Field,
    openings,
    search::{SURE, Search},
    shapes::{self, SHAPES},
    threats::Urgency,
    weights::{SCALE, WEIGHTS, Weights},
    winning_chance,
};
use crate::{
    bots::{search_limit::SearchLimit, training::Pupil, transposition::TranspositionTable},
    games::gomoku::Variant,
};

const NODES_A_MOVE: u64 = 2000;
/// A game that has gone on for so long is left as a draw.
const MOST_STONES: usize = 120;
/// How much of a position's worth is taken from the next one's, rather than from its own search.
const TRUST_IN_LATER: f32 = 0.75;
/// For the evaluation and for the urges.
const STEPS: [f32; 2] = [0.04, 0.1];
/// By shape, the urge to make or to spoil it before anything has been learnt.
const INSTINCT: [f32; SHAPES.len()] =
    [0., 0., 0., 0.2, 0.3, 0.9, 1., 1.1, 0.8, 1.8, 2., 1.2, 5., 9.];

/// A code's weight is its own part plus those of its four shapes, so a rare code starts out sensible.
pub(super) struct Crossings {
    /// In natural logarithms of odds: the weights' own parts, then four for each shape.
    parts: Vec<f32>,
    /// The sum of each part's squared gradients, which slows those that are met often.
    travelled: Vec<f32>,
    /// For each of a code's weights, its shapes' parts.
    shared: Vec<[usize; 4]>,
    /// Only the shapes are read from a field while learning.
    blank: Weights,
}

pub(super) struct Lesson {
    stones: Vec<Cell>,
    best: Cell,
    /// The mover's chance to win.
    worth: f32,
}

impl Default for Crossings {
    fn default() -> Self {
        let mut parts = vec![0.0; WEIGHTS];
        parts.extend(
            INSTINCT.iter().flat_map(|&urge| [urge / 10.0, -urge / 12.0, urge, urge * 0.8]),
        );
        let of_roles = |shapes: [shapes::Shape; 4]| {
            (0..4).map(move |role| shapes.map(|shape| WEIGHTS + 4 * shape as usize + role))
        };
        let shared = shapes::combinations().flat_map(of_roles).collect();
        Self { travelled: vec![1.0; parts.len()], parts, shared, blank: Weights::of(&[]) }
    }
}

impl Pupil for Crossings {
    type Lesson = Lesson;
    const LONGEST_ROUND: usize = 3000;
    const MEMORY: usize = 500_000;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Lesson> {
        let (weights, mut memo) = (Weights::of(weights), TranspositionTable::small());
        let count = rng.random_range(2..=7);
        let mut field = Field::new(&weights, Variant::Freestyle, []);
        openings::lay_out(&mut field, count, 4, SearchLimit::nodes(800), rng);
        let mut turns = Vec::new();
        while field.stones().len() < MOST_STONES {
            let is_forced = matches!(field.urgency(), Urgency::Block(_));
            let effort =
                SearchLimit::nodes(if is_forced { NODES_A_MOVE / 10 } else { NODES_A_MOVE });
            let Some(choice) = Search::new(&mut field, &mut memo, effort).choose(30, || 0) else {
                break;
            };
            let is_quiet = matches!(field.urgency(), Urgency::Free | Urgency::Parry(_));
            turns.push((field.stones().len(), choice, is_quiet));
            field.place(choice.cell);
            if choice.score > SURE {
                break;
            }
        }
        let mut later = None;
        let lessons = turns.into_iter().rev().filter_map(|(stones, choice, is_quiet)| {
            let searched = winning_chance(choice.score);
            let worth = later.map_or(searched, |later: f32| {
                searched + TRUST_IN_LATER * (1.0 - later - searched)
            });
            later = Some(worth);
            is_quiet.then(|| Lesson {
                stones: field.stones()[..stones].to_vec(),
                best: choice.cell,
                worth,
            })
        });
        lessons.collect()
    }

    fn learn(&mut self, lesson: &Lesson, pace: f32) -> f32 {
        let field = Field::new(&self.blank, Variant::Freestyle, lesson.stones.iter().copied());
        let terms: Vec<_> = field.evaluation_terms().collect();
        let error = lesson.worth - 1.0 / (1.0 + (-self.sum(&terms)).exp());

        let cells = if let Urgency::Parry(parries) = field.urgency() {
            parries
        } else {
            field.candidates()
        };
        let moves: Vec<_> = cells.map(|cell| (cell, field.urge_terms(cell))).collect();
        let odds: Vec<f32> =
            moves.iter().map(|(_, terms)| self.sum(terms).min(60.0).exp()).collect();
        let all: f32 = odds.iter().sum();
        let surprises = moves.iter().zip(odds).flat_map(|(&(cell, terms), odds)| {
            terms.map(|term| (term, f32::from(cell == lesson.best) - odds / all))
        });
        self.step(terms.into_iter().map(|term| (term, error)), STEPS[0] * pace);
        self.step(surprises, STEPS[1] * pace);
        error
    }

    fn weights(&self) -> Vec<u8> {
        (0..WEIGHTS)
            .flat_map(|term| ((self.sum(&[term]) * SCALE).round() as i16).to_le_bytes())
            .collect()
    }
}

impl Crossings {
    fn parts_of(&self, term: usize) -> impl Iterator<Item = usize> + use<> {
        self.shared.get(term).copied().into_iter().flatten().chain([term])
    }

    fn sum(&self, terms: &[usize]) -> f32 {
        terms.iter().flat_map(|&term| self.parts_of(term)).map(|part| self.parts[part]).sum()
    }

    /// AdaGrad, with a slow forgetting so that it follows the play as that improves.
    fn step(&mut self, pulls: impl Iterator<Item = (usize, f32)>, step: f32) {
        let mut gradient = std::collections::BTreeMap::new();
        for (term, pull) in pulls {
            self.parts_of(term).for_each(|part| *gradient.entry(part).or_insert(0.0) += pull);
        }
        for (part, pull) in gradient {
            let travelled: &mut f32 = &mut self.travelled[part];
            *travelled = *travelled * 0.9999 + pull * pull;
            self.parts[part] += step * pull / (1.0 + *travelled).sqrt();
        }
    }
}
