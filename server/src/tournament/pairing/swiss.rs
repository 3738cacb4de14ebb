//! A Swiss round for two seats: one minimum-cost matching of all entrants.

use std::convert::Infallible;

use rand::RngExt;
use rustworkx_core::{max_weight_matching::max_weight_matching, petgraph::graph::UnGraph};

use super::{Candidate, Lots};
use crate::tournament::Seats;

/// What a board costs. Each field outweighs any total of those below it.
#[derive(Default)]
struct Cost {
    /// Earlier meetings, or earlier byes.
    repeats: i64,
    bye_half_points: i64,
    /// The square of the difference in half points.
    gap: i64,
    /// For each player, the square of how many more times they will have had one colour.
    imbalance: i64,
    /// Players who have the colour that they had last.
    same_colours: i64,
    /// Entrants below the one who has the bye.
    below_bye: i64,
    lot: u32,
}

impl Cost {
    /// Each field has the bits for its total over 128 boards in round 30.
    fn weight(&self) -> i128 {
        let fields = [
            (self.bye_half_points, 7),
            (self.gap, 20),
            (self.imbalance, 19),
            (self.same_colours, 9),
            (self.below_bye, 9),
            (self.lot.into(), 40),
        ];
        fields
            .iter()
            .fold(self.repeats.into(), |above, &(own, bits)| (above << bits) + i128::from(own))
    }

    fn of_game(first: &Candidate, second: &Candidate) -> Self {
        let balance = |it: &Candidate| {
            it.seats.iter().map(|&seat| if seat == 0 { 1 } else { -1 }).sum::<i64>()
        };
        Self {
            repeats: first.times_met(second) as i64,
            gap: (first.half_points - second.half_points).pow(2),
            imbalance: (balance(first) + 1).pow(2) + (balance(second) - 1).pow(2),
            same_colours: i64::from(first.seats.last() == Some(&0))
                + i64::from(second.seats.last() == Some(&1)),
            ..Self::default()
        }
    }

    fn of_bye(own: &Candidate, all: &[Candidate]) -> Self {
        Self {
            repeats: own.byes as i64,
            bye_half_points: own.half_points,
            below_bye: all.iter().filter(|other| other.rank > own.rank).count() as i64,
            ..Self::default()
        }
    }
}

/// Takes the candidates from the top, and gives the boards in that order, with any bye last.
pub(super) fn pair(candidates: &[Candidate], lots: &mut Lots) -> Vec<Seats> {
    // In an odd field, whoever is matched with the extra place has the bye.
    let places = candidates.len().next_multiple_of(2);
    let mut graph = UnGraph::<(), i128>::default();
    let nodes = Vec::from_iter((0..places).map(|_| graph.add_node(())));
    for (one, candidate) in candidates.iter().enumerate() {
        for other in one + 1..places {
            let cost = match candidates.get(other) {
                Some(opponent) => {
                    let [first, second] = in_seat_order([candidate, opponent]);
                    Cost::of_game(first, second)
                }
                None => Cost::of_bye(candidate, candidates),
            };
            // The lot leaves one pairing the cheapest, whichever way the library breaks ties.
            graph.add_edge(nodes[one], nodes[other], -Cost { lot: lots.random(), ..cost }.weight());
        }
    }
    let Ok(matching) =
        max_weight_matching(&graph, true, |edge| Ok::<_, Infallible>(*edge.weight()), false);
    let mut pairs =
        Vec::from_iter(matching.into_iter().map(|(one, other)| (one.min(other), one.max(other))));
    pairs.sort_by_key(|&(higher, lower)| (lower == candidates.len(), higher));
    let board = |(higher, lower): (usize, usize)| match candidates.get(lower) {
        Some(opponent) => {
            let mut both = [&candidates[higher], opponent];
            both.rotate_left(lots.random_range(0..2));
            in_seat_order(both).map(|it| Some(it.id)).to_vec()
        }
        None => vec![Some(candidates[higher].id)],
    };
    pairs.into_iter().map(board).collect()
}

/// The way round that costs less, or else as they are.
fn in_seat_order([one, other]: [&Candidate; 2]) -> [&Candidate; 2] {
    let is_better_reversed =
        Cost::of_game(other, one).weight() < Cost::of_game(one, other).weight();
    if is_better_reversed { [other, one] } else { [one, other] }
}
