//! The `normal` gomoku bot: it scores each line by itself, and does not search.

use rand::{Rng, RngExt};

use super::{
    board::SearchBoard,
    cells::Cell,
    shapes::{SHAPES, Threat},
    threats::Tactic,
};

/// The chance that it notices an open three. It always notices a four.
const CAREFUL_CHANCE: f64 = 0.92;
/// By shape, the score for making it. Blocking it scores a little less.
const SHAPE_SCORES: [i32; SHAPES.len()] =
    [0, 0, 1, 2, 4, 10, 11, 12, 10, 26, 30, 22, 100, 100, 1000];

/// It builds its longest lines and blocks the other's. It sets no traps, and sees none coming.
pub(super) fn choose(board: &SearchBoard, rng: &mut impl Rng) -> Option<Cell> {
    let (own, is_careful) = (board.mover(), rng.random_bool(CAREFUL_CHANCE));
    let cells = match board.tactic() {
        Tactic::Wins(cell, ..=3) | Tactic::Block(cell) => return Some(cell),
        Tactic::Loses => board.threats(!own, Threat::Five),
        Tactic::Defend(defences) if is_careful && !defences.is_empty() => defences,
        _ => board.candidates(),
    };
    let score_of = |colour, cell| -> i32 {
        board.shapes_at(colour, cell).into_iter().map(|shape| SHAPE_SCORES[shape as usize]).sum()
    };
    let defence_weight = if is_careful { 8 } else { 1 };
    cells.filter(|&cell| board.allows(own, cell)).max_by_key(|&cell| {
        10 * score_of(own, cell) + defence_weight * score_of(!own, cell) + rng.random_range(0..120)
    })
}
