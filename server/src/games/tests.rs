//! The rules and the bots, tested as a room uses them: through the catalog, with moves as text.

pub(crate) mod corpus;
mod every_game;
mod gomoku;
mod gomoku_fouls;
mod gomoku_renju_openings;
mod gomoku_swap2;
mod options;
mod othello;
mod othello_starts;
mod paper;
pub(crate) mod sevens;

use std::time::Instant;

use parlor_protocol::{Level, Move, Reason, Rules, Text, View};
use rand::{SeedableRng, rngs::StdRng};

use super::{Position, SeatId};
use crate::{
    bots::{Observation, SearchContext, SearchTables},
    catalog::{self, CatalogEntry},
};

/// One game under way.
struct TestGame {
    entry: &'static CatalogEntry,
    rules: Rules,
    position: Box<dyn Position>,
    /// Each move that went through `play`, and its seat.
    history: Vec<(Move, SeatId)>,
}

impl TestGame {
    fn new(game: &str) -> Self {
        Self::under(game, &Rules::new())
    }

    fn under(game: &str, asked: &Rules) -> Self {
        let entry = catalog::find(game).unwrap();
        let rules = entry.meta.complete_rules(asked).unwrap();
        Self { entry, position: entry.position(&rules), rules, history: Vec::new() }
    }

    /// Plays moves that must be legal, with spaces between.
    #[track_caller]
    fn play(&mut self, moves: &str) -> &mut Self {
        for typed in moves.split_whitespace() {
            let mv = self.position.validate(typed);
            assert!(mv.is_ok(), "{mv:?} in {moves}");
            self.history.push((mv.clone().unwrap(), self.position.turn()));
            self.position.play(&mv.unwrap()).unwrap();
        }
        self
    }

    fn turn(&self) -> usize {
        self.position.turn().index()
    }

    /// What the seat of that number, or a spectator, sees.
    fn view(&self, seat: Option<usize>) -> View {
        self.position.view(seat.map(|number| SeatId::new(number, self.entry.meta.seats).unwrap()))
    }

    fn legal(&self) -> String {
        spaced(&self.position.legal())
    }

    #[track_caller]
    fn refusal(&self, typed: &str) -> Text {
        self.position.validate(typed).unwrap_err()
    }

    fn result(&self) -> Option<(Vec<usize>, Reason)> {
        self.position.outcome().map(|outcome| (outcome.ranks, outcome.reason))
    }

    fn observation(&self) -> Observation {
        let (moves, movers) = self.history.iter().cloned().unzip();
        Observation {
            rules: self.rules.clone(),
            seat: self.position.turn(),
            moves,
            movers,
            view: self.position.view(Some(self.position.turn())),
            legal: self.position.legal(),
        }
    }

    fn easy_move(&self, rng: &mut StdRng) -> Move {
        self.instant_move(Level::Easy, &mut SearchTables::default(), rng)
    }

    /// What a bot plays with no time at all.
    fn instant_move(&self, level: Level, tables: &mut SearchTables, rng: &mut StdRng) -> Move {
        let mut context = SearchContext::new(StdRng::from_rng(rng), Instant::now(), tables);
        self.entry.bot(level).unwrap()(&self.observation(), &mut context).unwrap()
    }

    /// Every move that the easy bot makes here in many tries, sorted.
    fn easy_moves(&self) -> String {
        let mut rng = StdRng::seed_from_u64(1);
        let mut moves: Vec<Move> = (0..100).map(|_| self.easy_move(&mut rng)).collect();
        moves.sort();
        moves.dedup();
        spaced(&moves)
    }
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
