//! Pairings of random events, against a search of every pairing there is.

use std::collections::HashSet;

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;

use super::*;
use crate::tournament::tests::{DIRECTOR, Harness};

/// Calls `check` with each pairing, in an event with latecomers, withdrawals and rounds off.
fn random_event(
    game: &str,
    seed: u64,
    entrants: usize,
    rounds: usize,
    mut check: impl FnMut(&Harness),
) {
    let mut rng = StdRng::seed_from_u64(seed);
    let names = Vec::from_iter((0..entrants).map(|number| format!("p{number}")));
    let create = json!({"game": game, "format": "swiss", "rounds": rounds});
    let mut event = Harness::new(create, seed).with(&names[..entrants * 3 / 4].join(" "));
    for round in 1..=rounds {
        for action in ["add", "add", "remove", "readmit", "round_off"] {
            let _ =
                event.try_order(Some(DIRECTOR), action, json!({"name": names.choose(&mut rng)}));
        }
        if event.try_order(Some(DIRECTOR), "pair", json!({})).is_err() {
            return;
        }
        check(&event);
        event.direct("start", json!({}));
        let opened = crate::tournament::Command::RoomsOpened {
            start_rev: event.tournament.rev,
            rooms: Vec::new(),
        };
        event.execute(&opened).unwrap();
        for (seats, board) in
            event.view().rounds[round - 1].iter().map(|it| it.names.len()).zip(1..)
        {
            let ranks =
                crate::games::ranks_by(&Vec::from_iter((0..seats).map(|_| rng.random_range(0..6))));
            if seats > 1 {
                event.direct("result", json!({"round": round, "board": board, "ranks": ranks}));
            }
        }
    }
}

/// Every way to split the names into groups of that size.
fn splits<'a>(names: &[&'a str], size: usize) -> Vec<Vec<Vec<&'a str>>> {
    let Some((&first, rest)) = names.split_first() else { return vec![Vec::new()] };
    let choices =
        (0_u32..1 << rest.len()).filter(|chosen| chosen.count_ones() as usize == size - 1);
    let with = |chosen: u32| {
        let part = |is_chosen| {
            rest.iter().enumerate().filter(move |(at, _)| (chosen >> at & 1 == 1) == is_chosen)
        };
        let group = Vec::from_iter([first].into_iter().chain(part(true).map(|it| *it.1)));
        let others = splits(&Vec::from_iter(part(false).map(|it| *it.1)), size);
        others.into_iter().map(move |others| [vec![group.clone()], others].concat())
    };
    choices.flat_map(with).collect()
}

/// What the rules weigh, worked out from the message that anybody can see.
struct Judge(parlor_protocol::Tournament);

/// Stands for the bye, or a bot that fills a table.
const NOBODY: &str = "";

impl Judge {
    fn boards_of(&self, name: &str) -> impl Iterator<Item = &[String]> {
        let started = self.0.rounds[..self.0.listing.round].iter().flatten();
        started.map(|board| &board.names[..]).filter(move |names| names.iter().any(|it| it == name))
    }

    fn half_points(&self, name: &str) -> Option<i64> {
        Some((2.0 * self.0.standings.iter().find(|line| line.name == name)?.points) as i64)
    }

    fn met(&self, one: &str, other: &str) -> i64 {
        self.boards_of(one).filter(|names| names.iter().any(|it| it == other)).count() as i64
    }

    /// The paired round, with every board filled up.
    fn paired(&self, size: usize) -> Vec<Vec<&str>> {
        let filled = |names| {
            let entrants =
                <[String]>::iter(names).map(|it| self.half_points(it).map_or(NOBODY, |_| &**it));
            entrants.chain([NOBODY]).take(size).collect()
        };
        self.0.rounds.last().unwrap().iter().map(|board| filled(&board.names)).collect()
    }

    /// Repeats, the bye's points, gaps, uneven colours, and colours that do not alternate.
    fn cost_of_board(&self, first: &str, second: &str) -> [i64; 5] {
        if let [NOBODY, own] | [own, NOBODY] = [first, second] {
            let byes = self.boards_of(own).filter(|names| names.len() == 1).count() as i64;
            return [byes, self.half_points(own).unwrap(), 0, 0, 0];
        }
        let colours = |name: &str, next: i64| {
            let games = self.boards_of(name).filter(|names| names.len() == 2);
            let earlier = Vec::from_iter(games.map(|names| if names[0] == name { 1 } else { -1 }));
            [(earlier.iter().sum::<i64>() + next).pow(2), i64::from(earlier.last() == Some(&next))]
        };
        let (black, white) = (colours(first, 1), colours(second, -1));
        let gap = self.half_points(first).unwrap() - self.half_points(second).unwrap();
        [self.met(first, second), 0, gap * gap, black[0] + white[0], black[1] + white[1]]
    }

    /// Pairs of bots at a table, repeats, and gaps.
    fn cost_of_table(&self, table: &[&str], lowest: i64) -> [i64; 3] {
        total(
            (0..table.len())
                .flat_map(|later| (0..later).map(move |at| (table[at], table[later])))
                .map(|(one, other)| {
                    let gap = self.half_points(one).unwrap_or(lowest)
                        - self.half_points(other).unwrap_or(lowest);
                    [i64::from(one == NOBODY && other == NOBODY), self.met(one, other), gap * gap]
                }),
        )
    }
}

fn total<const N: usize>(costs: impl Iterator<Item = [i64; N]>) -> [i64; N] {
    costs.fold([0; N], |sum, cost| std::array::from_fn(|at| sum[at] + cost[at]))
}

fn check_everybody_is_seated_once(event: &Harness) {
    let boards = &event.tournament.paired().unwrap().boards;
    let mut seated =
        Vec::from_iter(boards.iter().flat_map(|board| board.entrants()).map(|(_, id)| id));
    seated.sort_unstable();
    assert_eq!(seated, Vec::from_iter(event.tournament.available()));
    assert_eq!(
        event.tournament.next_pairing(),
        Vec::from_iter(boards.iter().map(|it| it.seats.clone()))
    );
}

#[test]
fn a_small_swiss_is_paired_as_cheaply_as_can_be() {
    let (mut pairings, mut forced_repeats) = (0, 0);
    for seed in 0..40 {
        random_event("gomoku", seed, 3 + seed as usize % 6, 7, |event| {
            check_everybody_is_seated_once(event);
            let judge = Judge(event.view());
            let paired = judge.paired(2);
            let cheaper_way = |it: &Vec<&str>| {
                judge.cost_of_board(it[0], it[1]).min(judge.cost_of_board(it[1], it[0]))
            };
            let cheapest = splits(&paired.concat(), 2)
                .iter()
                .map(|it| total(it.iter().map(cheaper_way)))
                .min();
            let own = total(paired.iter().map(|board| judge.cost_of_board(board[0], board[1])));
            assert_eq!(Some(own), cheapest, "seed {seed}");
            let is_warned = event
                .warnings()
                .iter()
                .any(|key| key.ends_with("repeat") || key.ends_with("second_bye"));
            assert_eq!(is_warned, own[0] > 0, "seed {seed}");
            (pairings, forced_repeats) = (pairings + 1, forced_repeats + usize::from(is_warned));
        });
    }
    assert!(pairings > 150 && forced_repeats > 20, "{pairings} {forced_repeats}");
}

#[test]
fn a_large_swiss_has_no_repeat_and_no_second_bye() {
    for seed in 0..6 {
        random_event("othello", seed, 32 + seed as usize, 9, |event| {
            check_everybody_is_seated_once(event);
            let judge = Judge(event.view());
            assert!(
                judge.paired(2).iter().all(|it| judge.cost_of_board(it[0], it[1])[0] == 0),
                "seed {seed}"
            );
        });
    }
}

#[test]
fn the_first_round_is_drawn_by_lot() {
    let first_boards: HashSet<_> = (0..20)
        .map(|seed| {
            let create = json!({"game": "gomoku", "format": "swiss", "rounds": 1});
            Harness::new(create, seed).with("a b c d e").tournament.next_pairing()
        })
        .collect();
    assert!(first_boards.len() > 15);
}

#[test]
fn a_few_tables_are_seated_as_cheaply_as_can_be() {
    for seed in 0..8 {
        random_event("sevens", seed, 4 + seed as usize, 4, |event| {
            check_everybody_is_seated_once(event);
            let judge = Judge(event.view());
            let paired = judge.paired(4);
            let lowest =
                paired.iter().flatten().filter_map(|name| judge.half_points(name)).min().unwrap();
            let mut known = std::collections::HashMap::new();
            let mut cost = |tables: &[Vec<_>]| {
                total(tables.iter().map(|it| {
                    *known.entry(it.clone()).or_insert_with(|| judge.cost_of_table(it, lowest))
                }))
            };
            let own = cost(&paired);
            assert_eq!(
                Some(own),
                splits(&paired.concat(), 4).iter().map(|it| cost(it)).min(),
                "seed {seed}"
            );
        });
    }
}

#[test]
fn four_who_stay_together_take_every_seat_in_turn() {
    let mut event = Harness::swiss("sevens", 4, "a b c d");
    for round in 1..=4 {
        event.direct("pair", json!({}));
        event.direct("start", json!({}));
        event.direct("result", json!({"round": round, "board": 1, "ranks": [1, 2, 3, 4]}));
    }
    for pair in event.view().rounds.windows(2) {
        let mut moved_on = pair[0][0].names.clone();
        moved_on.rotate_right(1);
        assert_eq!(pair[1][0].names, moved_on);
    }
}

#[test]
fn six_players_get_bergers_table() {
    let numbers = Vec::from_iter((1..=6).map(Some));
    let round = |round| {
        let boards = round_robin::pair(&numbers, round, 1).into_iter();
        Vec::from_iter(boards.map(|seats| format!("{}-{}", seats[0].unwrap(), seats[1].unwrap())))
            .join(" ")
    };
    let table = ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"];
    assert_eq!([0, 1, 2, 3, 4].map(round), table);
}

#[test]
fn in_a_round_robin_all_meet_with_each_colour_and_nobody_has_one_three_times_running() {
    for (entrants, is_swapped) in
        (2..=12).flat_map(|entrants| [(entrants, false), (entrants, true)])
    {
        let names = Vec::from_iter((0..entrants).map(|number| format!("p{number}")));
        let mut event = Harness::round_robin("gomoku", 2, &names.join(" "));
        for round in 1..=event.view().listing.round_count {
            event.direct("pair", json!({}));
            if round == 1 && is_swapped {
                event.direct("swap", json!({"names": ["p0", "p1"]}));
            }
            assert_eq!(event.warnings(), [""; 0]);
            event.direct("start", json!({}));
            for board in 1..=entrants / 2 {
                event.direct("result", json!({"round": round, "board": board, "ranks": [1, 1]}));
            }
        }
        let end = event.view();
        let games = Vec::from_iter(
            end.rounds.iter().flatten().map(|it| &it.names).filter(|it| it.len() == 2),
        );
        assert_eq!(
            [games.len(), HashSet::<_>::from_iter(&games).len()],
            [entrants * (entrants - 1); 2]
        );
        for name in &names {
            let seats =
                Vec::from_iter(games.iter().filter_map(|it| it.iter().position(|own| own == name)));
            let has_a_run = seats.windows(3).any(|run| run == [run[0]; 3]);
            assert!(!has_a_run, "{entrants} entrants: {name} has {seats:?}");
        }
    }
}
