//! Several games in a row. Each room's first event has the results so far, so a series needs no
//! journal of its own.

use std::cmp::Ordering;

use parlor_protocol::{Outcome, RoomCode, Series, SeriesGame};
use serde::{Deserialize, Serialize};

use super::{NoShowRule, Parent, Policy, Room, RoomSpec};

/// A series as it stood when one of its rooms was opened. It is a stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeriesSoFar {
    games: usize,
    /// Each game's room and its ranks, by the seats that its players have in this room.
    earlier: Vec<(RoomCode, Vec<usize>)>,
}

impl SeriesSoFar {
    pub fn new(games: usize) -> Self {
        Self { games, earlier: Vec::new() }
    }

    /// The same length, with nothing played.
    pub fn restarted(&self) -> Self {
        Self::new(self.games)
    }

    pub fn has_begun(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// How it stands in that room. `ranks` are the room's once it is over, and empty if it was abandoned.
    pub fn standing(&self, room: RoomCode, seats: usize, ranks: Option<&[usize]>) -> Series {
        let earlier = self.earlier.iter().map(|(room, ranks)| (*room, &ranks[..]));
        let own = ranks.filter(|ranks| !ranks.is_empty()).map(|ranks| (room, ranks));
        let played: Vec<_> = (earlier.chain(own))
            .map(|(room, ranks)| SeriesGame::builder().room(room).points(points(ranks)).build())
            .collect();
        let total =
            |seat| played.iter().filter_map(|game| game.points.get(seat)).fold(0.0, |a, b| a + b);
        let scores: Vec<f64> = (0..seats).map(total).collect();
        let games_left = self.games.saturating_sub(played.len());
        let is_decided = matches!(scores[..], [a, b] if (a - b).abs() > games_left as f64);
        let is_over = ranks.is_some_and(|ranks| ranks.is_empty() || games_left == 0 || is_decided);
        let rank = |own| 1 + scores.iter().filter(|&other| other > own).count();
        Series::builder()
            .first(self.earlier.first().map_or(room, |&(first, _)| first))
            .number(self.earlier.len() + 1)
            .games(self.games)
            .maybe_ranks(is_over.then(|| scores.iter().map(rank).collect()))
            .scores(scores)
            .played(played)
            .build()
    }

    fn after(&self, room: RoomCode, ranks: &[usize]) -> Self {
        let mut earlier = self.earlier.clone();
        earlier.push((room, ranks.to_vec()));
        for (_, ranks) in &mut earlier {
            let places = ranks.len().min(1);
            ranks.rotate_right(places);
        }
        Self { games: self.games, earlier }
    }
}

/// What a game gives each seat: a point for each seat ranked below it, and half for each that ties.
pub(crate) fn points(ranks: &[usize]) -> Vec<f64> {
    let against = |own: &usize, other| match own.cmp(other) {
        Ordering::Less => 1.0,
        Ordering::Equal => 0.5,
        Ordering::Greater => 0.0,
    };
    // Each seat ties with itself.
    ranks
        .iter()
        .map(|own| ranks.iter().map(|other| against(own, other)).sum::<f64>() - 0.5)
        .collect()
}

/// For a list, which has no space for each game.
pub(super) fn without_games(mut series: Series) -> Series {
    series.played = Vec::new();
    series
}

impl Room {
    pub(super) fn series(&self) -> Option<Series> {
        let ranks = self.result.as_ref().map(|result| &result.ranks[..]);
        Some(self.settings.series.as_ref()?.standing(self.code, self.seats.len(), ranks))
    }

    /// Whether its players have been playing each other just before.
    pub(super) fn continues_a_series(&self) -> bool {
        self.settings.series.as_ref().is_some_and(|series| series.has_begun())
    }

    /// The series' next game, while that is still to be opened.
    pub(super) fn next_in_series(&self) -> Option<RoomSpec> {
        let (Some(Outcome { ranks, .. }), None) = (&self.result, self.next_room) else {
            return None;
        };
        self.series().filter(|series| series.ranks.is_none())?;
        let mut spec = self.rematch_for(|_| true);
        spec.settings.series =
            Some(Box::new(self.settings.series.as_ref()?.after(self.code, ranks)));
        if self.series()?.number.is_multiple_of(2) {
            spec.forget_drawn_opening();
        }
        // Even one with no seat, so that a series between bots goes on counting against them.
        spec.settings.owner.clone_from(&self.settings.owner);
        let policy = Policy { no_show: NoShowRule::AbandonOnceAway, ..self.policy };
        Some(spec.child_of(Parent::SeriesAfter(self.code)).with_policy(policy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_gets_a_point_for_each_below_it_and_half_for_each_tie() {
        assert_eq!([points(&[2, 1]), points(&[1, 1])], [[0.0, 1.0], [0.5, 0.5]]);
        assert_eq!(points(&[3, 1, 4, 2]), [1.0, 3.0, 0.0, 2.0]);
        assert_eq!(points(&[1, 2, 2, 2]), [3.0, 1.0, 1.0, 1.0]);
    }

    #[test]
    fn two_stop_once_the_leader_cannot_be_caught_and_four_play_every_deal() {
        let code = RoomCode::from_bits(1);
        // One player wins every game, from whichever seat they have.
        let length = |games, seats: usize| {
            let mut series = SeriesSoFar::new(games);
            let mut ranks = Vec::from_iter(1..=seats);
            while series.standing(code, seats, Some(&ranks)).ranks.is_none() {
                series = series.after(code, &ranks);
                ranks.rotate_right(1);
            }
            series.standing(code, seats, Some(&ranks)).number
        };
        assert_eq!([1, 2, 3, 4, 5].map(|games| length(games, 2)), [1, 2, 2, 3, 3]);
        assert_eq!(length(5, 4), 5);
    }
}
