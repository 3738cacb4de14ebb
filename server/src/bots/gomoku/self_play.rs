//! The games that the network learns from.

use rand::{RngExt, rngs::StdRng, seq::IteratorRandom};
use serde::{Deserialize, Serialize};

use super::{
    MAX_DEPTH,
    board::SearchBoard,
    cells::Cell,
    network::{Network, SCALE},
    openings,
    search::Search,
    threats::Tactic,
    winning_chance,
};
use crate::{
    bots::{network::Weights, search_limit::SearchLimit, transposition::TranspositionTable},
    games::gomoku::Variant,
};

pub(super) const VARIANTS: [Variant; 3] = [Variant::Freestyle, Variant::Standard, Variant::Renju];
/// Indexes into those, played in turn. Standard is so like freestyle that it needs fewer games.
const ROTATION: [u8; 5] = [0, 2, 1, 0, 2];
/// The nodes for each move once so many games have been played.
const NODES: [(u64, u64); 4] = [(0, 600), (10_000, 1000), (200_000, 2000), (500_000, 4000)];
/// A game is stopped, with no result but its last score, at this many stones.
const MAX_STONES: usize = 140;
/// The share of a position's target that comes from the next position's, not from its own search.
const TD_LAMBDA: f32 = 0.55;
/// A search meets mostly bad moves, so the network must know what follows those too.
const RANDOM_MOVE_CHANCE: f64 = 0.01;
const NOISE: i32 = SCALE / 8;

#[derive(Serialize, Deserialize)]
pub(in crate::bots) struct Sample {
    /// An index into `VARIANTS`.
    pub variant: u8,
    pub stones: Box<[Cell]>,
    pub best: Cell,
    /// The mover's chance to win.
    pub target: f32,
}

pub(super) fn play(weights: &Weights, games: u64, rng: &mut StdRng) -> Vec<Sample> {
    let networks = VARIANTS.map(|variant| Network::new(weights, variant));
    let (_, nodes) = NODES[NODES.partition_point(|&(from, _)| from <= weights.games) - 1];
    let mut table = TranspositionTable::small();
    let variants = ROTATION.into_iter().cycle().take(games as usize);
    variants
        .flat_map(|it| play_game(it, &networks[usize::from(it)], nodes, &mut table, rng))
        .collect()
}

fn play_game(
    variant: u8,
    network: &Network,
    nodes: u64,
    table: &mut TranspositionTable,
    rng: &mut StdRng,
) -> Vec<Sample> {
    let mut board = SearchBoard::new(VARIANTS[usize::from(variant)], []);
    let (stones, tries) = (rng.random_range(1..=8), rng.random_range(2..=10));
    let limit = SearchLimit::nodes(20 * u64::from(tries));
    openings::place_balanced(&mut board, network, stones, tries, &limit, rng);
    let mut turns = Vec::new();
    while board.stones().len() < MAX_STONES {
        let tactic = board.tactic();
        let has_choice = matches!(tactic, Tactic::Quiet | Tactic::Defend(_));
        let limit = SearchLimit::nodes(if has_choice { nodes } else { nodes / 10 });
        let mut search = Search::new(&mut board, network, table, limit);
        let Some(best) = search.best_move(MAX_DEPTH, || rng.random_range(0..=NOISE)) else { break };
        let legal = board.candidates().filter(|&cell| board.allows(board.mover(), cell));
        let is_random = matches!(tactic, Tactic::Quiet) && rng.random_bool(RANDOM_MOVE_CHANCE);
        let random = if is_random { legal.choose(rng) } else { None };
        turns.push((board.stones().len(), best, has_choice, is_random));
        if matches!(tactic, Tactic::Wins(..) | Tactic::Loses) {
            break;
        }
        board.place(random.unwrap_or(Cell(best.point)));
    }
    let mut later = None;
    let samples = turns.into_iter().rev().filter_map(|(stones, best, has_choice, is_random)| {
        let searched = winning_chance(best.score);
        let lambda = if is_random {
            0.0
        } else if has_choice {
            TD_LAMBDA
        } else {
            1.0
        };
        let target =
            later.map_or(searched, |later: f32| searched + lambda * (1.0 - later - searched));
        later = Some(target);
        let stones = board.stones()[..stones].into();
        has_choice.then_some(Sample { variant, stones, best: Cell(best.point), target })
    });
    samples.collect()
}
