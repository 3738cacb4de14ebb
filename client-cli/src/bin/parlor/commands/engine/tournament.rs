//! `parlor engine --tournament`: enters, and plays each round's game until the event is over.

use anyhow::{Result, ensure};
use parlor_protocol::RoomCode;

use super::EngineSeat;
use crate::{
    engine::{Engine, next_tournament, retry},
    session::{rooms, tournaments},
    shell::console,
    text::{errors, pairings, standings, t},
    tournament::{is_entrant, is_over, own_room},
};

impl EngineSeat<'_> {
    pub(super) async fn play_tournament(
        &mut self,
        engine: &mut Engine,
        code: RoomCode,
    ) -> Result<()> {
        let client = self.login.client.clone();
        let look = async || retry(async || tournaments::watch(&client, code).await).await;
        let seen = look().await?;
        self.flags.protocol.check_game(&seen.listing.game)?;
        retry(async || tournaments::enter(&client, &seen, true).await).await?;
        let (name, link) =
            (client.welcome().name, self.login.invite_address().tournament_link(code));
        self.console.say([t!(
            "engine.entered",
            engine = name,
            name = seen.listing.name,
            link = link
        )])?;

        // The tournament goes on naming a room for a moment after its game has ended.
        let (mut played, mut told) = (None, None);
        let mut tournament = look().await?;
        while !is_over(&tournament) {
            let player = client.welcome().player;
            let own = pairings::own(&tournament, &player).filter(|_| tournament.listing.round > 0);
            if own != told {
                self.console.say(own.clone())?;
                told = own;
            }
            if let Some(room) = own_room(&tournament, &player).filter(|&room| played != Some(room))
            {
                played = Some(room);
                self.play_round(engine, room).await;
                // Its changes have gone unread during the game.
                tournament = look().await?;
            } else {
                ensure!(is_entrant(&tournament, &player), t!("engine.withdrawn", engine = name));
                tournament = next_tournament(&self.login, &tournament).await?;
            }
        }
        let place = standings::own_place(&tournament, &client.welcome().player);
        let lines = [Some(t!("tournament.progress.over")), standings::podium(&tournament), place];
        Ok(self.console.say(lines.into_iter().flatten())?)
    }

    /// Whatever goes wrong costs this game alone. If the connection has ended, the next request fails.
    async fn play_round(&mut self, engine: &mut Engine, room: RoomCode) {
        console::warn_all(match self.play_game(engine, room.as_str()).await {
            Ok((_, forfeit)) => forfeit,
            Err(error) => Some(errors::message(&error, &self.login.server)),
        });
        self.current = None;
        rooms::leave(&self.login.client, room).await;
    }
}
