//! Finding a leaderboard that has somebody on it.

use parlor_cli::Answer;
use parlor_protocol::Leaders;

use super::Controller;
use crate::session::{Notice, Purpose, requests};

impl Controller {
    /// Tries that game, then the others, and if all are empty shows the first again.
    pub(super) fn find_leaders(&mut self, wanted: String) {
        let rated = self.model.lobby.games.iter().filter(|info| info.seats > 1);
        let mut games: Vec<String> = rated.map(|info| info.game.clone()).collect();
        games.sort_by_key(|game| *game != wanted);
        games.push(games.first().cloned().unwrap_or(wanted));
        self.ask_for_leaders(games);
    }

    pub(super) fn on_leaders(&mut self, leaders: Leaders, rest: Vec<String>) {
        if leaders.players.is_empty() && !rest.is_empty() {
            return self.ask_for_leaders(rest);
        }
        self.notify(Notice::Answer(Answer::Leaders(leaders)));
    }

    fn ask_for_leaders(&mut self, games: Vec<String>) {
        if let [game, rest @ ..] = &games[..] {
            self.request(requests::leaders(game), Purpose::FindLeaders(rest.to_vec()));
        }
    }
}
