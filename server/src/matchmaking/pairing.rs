//! Who is to play whom, among those who want the same game. No I/O, and no clock.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use parlor_protocol::PlayerId;

use crate::coordinator::{Seek, Waiting};

/// How far apart ratings may be at first, and how much further for each second of waiting.
const FIRST_WINDOW: u64 = 100;
const WIDENING: u64 = 50;

/// Those who are to play together, two or more to a group.
pub(super) fn groups(waiting: &[Waiting], bots_after: Duration) -> Vec<Vec<&Seek>> {
    let mut pools: HashMap<&str, Vec<_>> = HashMap::new();
    waiting.iter().for_each(|it| pools.entry(&it.0.pool).or_default().push(it));
    let mut groups = Vec::new();
    for pool in pools.into_values() {
        let candidates: Vec<_> = (pool.iter())
            .map(|(seek, waited)| Candidate {
                player: &seek.player,
                rating: seek.rating,
                waited: *waited,
            })
            .collect();
        let seats = pool[0].0.seats;
        // Two or three who have waited for a fourth get bots in the other seats.
        let least = if candidates.iter().any(|it| it.waited >= bots_after) { 2 } else { seats };
        let sizes = (least..=seats).rev();
        let found = sizes.map(|size| nearest(&candidates, size)).find(|found| !found.is_empty());
        for group in found.into_iter().flatten() {
            groups.push(group.into_iter().map(|at| &pool[at].0).collect());
        }
    }
    groups
}

struct Candidate<'a> {
    player: &'a PlayerId,
    rating: i32,
    waited: Duration,
}

/// Groups of `seats` indexes each, the closest in rating first. A player counts once, however
/// many of their connections wait.
fn nearest(candidates: &[Candidate], seats: usize) -> Vec<Vec<usize>> {
    let mut known = HashSet::new();
    let mut order: Vec<usize> =
        (0..candidates.len()).filter(|&at| known.insert(candidates[at].player)).collect();
    order.sort_by_key(|&at| candidates[at].rating);
    let spread =
        |group: &[usize]| candidates[group[seats - 1]].rating.abs_diff(candidates[group[0]].rating);
    let is_agreed = |group: &&[usize]| {
        let window = |&at: &usize| FIRST_WINDOW + WIDENING * candidates[at].waited.as_secs();
        group.iter().all(|at| u64::from(spread(group)) <= window(at))
    };
    let mut possible: Vec<_> = order.windows(seats).filter(is_agreed).collect();
    possible.sort_by_key(|group| spread(group));
    let mut taken = HashSet::new();
    possible.retain(|group| {
        group.iter().all(|at| !taken.contains(at)) && group.iter().all(|&at| taken.insert(at))
    });
    possible.into_iter().map(<[usize]>::to_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(waiting: &[(&str, i32, u64)], seats: usize) -> Vec<Vec<usize>> {
        let players: Vec<PlayerId> = waiting.iter().map(|&(id, ..)| id.into()).collect();
        let candidate = |(player, &(_, rating, seconds))| Candidate {
            player,
            rating,
            waited: Duration::from_secs(seconds),
        };
        nearest(&Vec::from_iter(players.iter().zip(waiting).map(candidate)), seats)
    }

    #[test]
    fn the_nearest_are_paired_first() {
        let waiting =
            [("a", 1500, 9), ("b", 1590, 9), ("c", 1600, 9), ("d", 1900, 9), ("e", 1950, 9)];
        assert_eq!(paired(&waiting, 2), [[1, 2], [3, 4]]);
        assert_eq!(paired(&waiting, 4), [[1, 2, 3, 4]]);
    }

    #[test]
    fn the_window_widens_and_must_have_done_so_for_both() {
        assert!(paired(&[("a", 1500, 60), ("b", 1800, 3)], 2).is_empty());
        assert_eq!(paired(&[("a", 1500, 60), ("b", 1800, 4)], 2), [[0, 1]]);
    }

    #[test]
    fn nobody_is_paired_with_themselves() {
        assert!(paired(&[("a", 1500, 9), ("a", 1500, 9)], 2).is_empty());
        assert_eq!(paired(&[("a", 1500, 9), ("a", 1500, 9), ("b", 1550, 9)], 2), [[0, 2]]);
    }
}
