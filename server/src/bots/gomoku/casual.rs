//! Gomoku as somebody plays it who looks at lines one at a time.

use rand::{Rng, RngExt};

use super::{
    cells::Cell,
    field::Field,
    shapes::{SHAPES, Threat},
    threats::Urgency,
};

/// How often it notices an open three. A four it always does.
const CARE: f64 = 0.92;
/// By shape, how much it likes to make one. Spoiling one it likes a little less.
const LIKING: [i32; SHAPES.len()] = [0, 0, 1, 2, 4, 10, 11, 12, 10, 26, 30, 22, 100, 1000];

/// It builds its longest lines and blocks the other's. It sets no traps, and sees none coming.
pub(super) fn choose(field: &Field, rng: &mut impl Rng) -> Option<Cell> {
    let (own, is_careful) = (field.mover(), rng.random_bool(CARE));
    let cells = match field.urgency() {
        Urgency::Wins(cell, ..=3) | Urgency::Block(cell) => return Some(cell),
        Urgency::Loses => field.threats(!own, Threat::Five),
        Urgency::Parry(parries) if is_careful && !parries.is_empty() => parries,
        _ => field.candidates(),
    };
    let liking = |colour, cell| -> i32 {
        (0..4).map(|axis| LIKING[field.shape_at(colour, cell, axis) as usize]).sum()
    };
    let wariness = if is_careful { 8 } else { 1 };
    cells.filter(|&cell| field.allows(own, cell)).max_by_key(|&cell| {
        10 * liking(own, cell) + wariness * liking(!own, cell) + rng.random_range(0..120)
    })
}
