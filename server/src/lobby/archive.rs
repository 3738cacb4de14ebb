//! Games that are over: finding one, listing a player's, and filing those from elsewhere.

use parlor_protocol::{Error, History, PlayerId, RoomCode};

use super::{Lobby, replay};
use crate::{
    records::Record,
    room::{Finished, Room, imported_journal},
    store::{Append, Ending, Retention, StoreError},
    time,
};

const PAGE: usize = 20;

impl Lobby {
    pub async fn finished_game(&self, code: RoomCode) -> Result<Option<Finished>, Error> {
        Ok(self.load(code).await?.and_then(|(room, names)| Finished::of(room, &names, time::now())))
    }

    /// A damaged game is left out, so that it does not hide the others.
    pub async fn history(
        &self,
        player: &PlayerId,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<History, Error> {
        let mut page =
            self.world.store.history(player.clone(), with_private, before, PAGE + 1).await?;
        let has_more = page.len() > PAGE;
        page.truncate(PAGE);
        let next = page.last().map(|last| last.place).filter(|_| has_more);
        let rooms: Vec<(Room, u64)> = page
            .iter()
            .filter_map(|game| Some((replay(&game.journal).ok()?, game.finished_ms)))
            .collect();
        let players = rooms.iter().flat_map(|(room, _)| room.players()).cloned().collect();
        let names = self.players.names(players).await?;
        let games = rooms.into_iter().filter_map(|(room, finished_ms)| {
            Finished::of(room, &names, time::now())?.summary(player, finished_ms)
        });
        Ok(History::builder().games(games.collect()).maybe_next(next).build())
    }

    /// Gives the game a code. It is in nobody's history, and in time it expires.
    pub async fn import(&self, record: &Record) -> Result<RoomCode, Error> {
        loop {
            let code = RoomCode::from_bits(rand::random());
            let ending = Some(Ending::new(Retention::Imported, Vec::new()));
            let append =
                Append { journal: imported_journal(record, code), expected_rev: 0, ending };
            match self.world.store.append(append).await {
                // The code is in use.
                Err(StoreError::Conflict) => {}
                written => return Ok(written.map(|()| code)?),
            }
        }
    }
}
