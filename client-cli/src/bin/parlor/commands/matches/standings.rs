//! The games of a match, and how each entrant has done in them.

use std::time::Duration;

use anyhow::{Result, bail};
use parlor_protocol::{Reason, RoomCode, State};
use serde::Serialize;

use super::{interval::Estimate, sprt::Sprt};
use crate::{
    engine::{EngineError, seat::Thinking},
    text::t,
};

pub(super) struct Standings {
    pub(super) names: Vec<String>,
    /// Games come in pairs from one opening.
    pub(super) is_paired: bool,
    /// In the schedule's order, perhaps with gaps.
    pub(super) games: Vec<Game>,
    pub(super) sprt: Option<Sprt>,
}

#[derive(Serialize)]
pub(super) struct Game {
    /// From 1.
    pub(super) number: usize,
    pub(super) room: RoomCode,
    /// The entrant in each seat.
    pub(super) players: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Vec<String>>,
    pub(super) ranks: Vec<usize>,
    reason: Reason,
    pub(super) forfeit: Option<Forfeit>,
    /// By seat.
    #[serde(skip)]
    thinking: Vec<Thinking>,
}

/// A loss by an engine's failure, by time or by absence.
#[derive(Serialize)]
pub(super) struct Forfeit {
    pub(super) player: usize,
    kind: &'static str,
    pub(super) message: String,
}

/// One entrant's results.
#[derive(Serialize)]
pub(super) struct Score<'a> {
    pub(super) name: &'a str,
    /// First places that are not draws.
    pub(super) wins: usize,
    pub(super) draws: usize,
    pub(super) losses: usize,
    /// Among the losses.
    pub(super) forfeits: usize,
    pub(super) mean_rank: f64,
    /// The mean time that a move took, if it has made one.
    pub(super) move_ms: Option<f64>,
    /// Over whole pairs, or else over games.
    pub(super) score: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) elo: Option<Estimate>,
}

impl Game {
    pub(super) fn of(
        index: usize,
        end: &State,
        players: Vec<usize>,
        opening: Option<Vec<String>>,
        forfeit: Option<Forfeit>,
        thinking: Vec<Thinking>,
    ) -> Result<Self> {
        let Some(outcome) = end.result.as_ref().filter(|it| it.ranks.len() == players.len()) else {
            bail!(t!("match.abandoned", room = end.room));
        };
        let (ranks, reason) = (outcome.ranks.clone(), outcome.reason);
        let loser = ranks.iter().position(|&rank| rank > 1).map(|seat| players[seat]);
        let forfeit = forfeit.or_else(|| {
            let (kind, message) = match reason {
                Reason::Timeout => ("timeout", t!("engine.fault.timeout")),
                Reason::Forfeit => ("absence", t!("engine.fault.absent")),
                _ => return None,
            };
            Some(Forfeit { player: loser?, kind, message })
        });
        Ok(Self {
            number: index + 1,
            room: end.room,
            players,
            opening,
            ranks,
            reason,
            forfeit,
            thinking,
        })
    }

    pub(super) fn is_draw(&self) -> bool {
        self.ranks.len() == 2 && self.ranks[0] == self.ranks[1]
    }

    fn ranks_of(&self, entrant: usize) -> impl Iterator<Item = usize> {
        let seats = self.players.iter().zip(&self.ranks);
        seats.filter(move |&(&player, _)| player == entrant).map(|(_, &rank)| rank)
    }

    /// A point for first place, shared among the seats that tie for it.
    fn score(&self, entrant: usize) -> f64 {
        let firsts = self.ranks.iter().filter(|&&rank| rank == 1).count().max(1);
        self.ranks_of(entrant).filter(|&rank| rank == 1).count() as f64 / firsts as f64
    }
}

impl Forfeit {
    pub(super) fn of(player: usize, error: &EngineError) -> Self {
        Self { player, kind: error.kind(), message: error.to_string() }
    }
}

impl Standings {
    pub(super) fn new(names: Vec<String>, is_paired: bool, sprt: Option<Sprt>) -> Self {
        Self { names, is_paired, games: Vec::new(), sprt }
    }

    pub(super) fn add(&mut self, game: Game) {
        let at = self.games.partition_point(|other| other.number < game.number);
        self.games.insert(at, game);
        if let Some(mut sprt) = self.sprt {
            sprt.update(&self.scores(0));
            self.sprt = Some(sprt);
        }
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict.is_some())
    }

    pub(super) fn records(&self) -> Vec<Score<'_>> {
        (0..self.names.len()).map(|entrant| self.record(entrant)).collect()
    }

    /// The pairs of which both games were played.
    pub(super) fn pairs(&self) -> impl Iterator<Item = &[Game]> {
        let pair = |game: &Game| game.number.div_ceil(2);
        self.games.chunk_by(move |a, b| pair(a) == pair(b)).filter(|games| games.len() == 2)
    }

    /// By whole pair, or else by game.
    fn scores(&self, entrant: usize) -> Vec<f64> {
        if self.is_paired {
            self.pairs()
                .map(|pair| (pair[0].score(entrant) + pair[1].score(entrant)) / 2.0)
                .collect()
        } else {
            self.games.iter().map(|game| game.score(entrant)).collect()
        }
    }

    fn record(&self, entrant: usize) -> Score<'_> {
        let count =
            |counts: &dyn Fn(&Game) -> bool| self.games.iter().filter(|it| counts(it)).count();
        let draws = count(&Game::is_draw);
        let losses = count(&|game| game.score(entrant) == 0.0);
        let ranks: Vec<_> = self.games.iter().flat_map(|game| game.ranks_of(entrant)).collect();
        let score = Estimate::of(&self.scores(entrant));
        let seats = self.games.iter().flat_map(|game| game.players.iter().zip(&game.thinking));
        let own = || seats.clone().filter(|&(&player, _)| player == entrant).map(|(_, it)| it);
        let moves: u32 = own().map(|it| it.moves).sum();
        let time = own().map(|it| it.time).sum::<Duration>().checked_div(moves);
        Score {
            name: &self.names[entrant],
            wins: self.games.len() - draws - losses,
            draws,
            losses,
            forfeits: count(&|game| game.forfeit.as_ref().is_some_and(|it| it.player == entrant)),
            mean_rank: ranks.iter().sum::<usize>() as f64 / ranks.len() as f64,
            move_ms: time.map(|time| time.as_secs_f64() * 1e3),
            score,
            elo: score.filter(|_| self.is_paired).map(Estimate::in_elo),
        }
    }
}
