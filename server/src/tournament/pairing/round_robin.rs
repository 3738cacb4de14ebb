//! Berger's tables.

use crate::tournament::{EntrantId, Seats};

/// The field by their numbers in the tables, with `None` for the round off. They follow from the first
/// round's boards, so that the rest still fits if the director has changed those. Anybody else is
/// numbered in the order of `field`.
pub(super) fn numbers<'a>(
    first_round: impl Iterator<Item = &'a Seats>,
    field: &[EntrantId],
) -> Vec<Option<EntrantId>> {
    let mut order = Vec::from_iter(first_round.filter(|seats| seats.len() == 2).flatten().copied());
    let others = Vec::from_iter(field.iter().map(|&id| Some(id)).filter(|id| !order.contains(id)));
    order.extend(others);
    // The round off has the last number, whose opponent in the first round has the first.
    if order.len() % 2 == 1 {
        order.push(None);
        order.rotate_right(2);
    }
    let (pairs, _) = order.as_chunks::<2>();
    pairs.iter().map(|pair| pair[0]).chain(pairs.iter().rev().map(|pair| pair[1])).collect()
}

/// That round, from 0, with any round off last.
pub(super) fn pair(numbers: &[Option<EntrantId>], round: usize, cycles: usize) -> Vec<Seats> {
    let last = numbers.len().max(2) - 1;
    let (cycle, mut round) = (round / last, round % last);
    // Otherwise somebody would have one colour three times running, across two cycles.
    if cycle + 1 < cycles && last > 1 && round + 2 >= last {
        round = 2 * last - 3 - round;
    }
    let pivot = round * numbers.len() / 2 % last;
    let board = |distance: usize| {
        let mut pair = match distance {
            0 if round % 2 == 0 => [pivot, last],
            0 => [last, pivot],
            _ => [(pivot + distance) % last, (pivot + last - distance) % last],
        };
        pair.rotate_left(cycle % 2);
        Vec::from_iter(pair.into_iter().map(|number| numbers[number]).filter(Option::is_some))
    };
    let mut boards = Vec::from_iter((0..numbers.len() / 2).map(board));
    boards.sort_by_key(|seats| seats.len() == 1);
    boards
}
