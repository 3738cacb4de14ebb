//! `parlor mine`: prints the player's unfinished games, and the invitations that wait for them.

use anyhow::{Result, bail};
use parlor_cli::{Answer, Event};
use parlor_protocol::Request;

use super::{Args, with_login};
use crate::{line, listing, text::t};

pub(super) async fn run(args: &Args) -> Result<()> {
    with_login(args, async |login, console| {
        let answer = login.client.request(Request::Mine).await?;
        let Answer::Mine(mine) = answer else { bail!(t!("error.no_answer")) };
        // They follow the welcome unasked, and so have come before that answer.
        let mut invitations = Vec::new();
        while let Some(event) = login.client.try_next() {
            match event {
                Event::Invitation(invitation) => invitations.push(*invitation),
                Event::InvitationEnded(room) => invitations.retain(|it| it.listing.room != room),
                Event::Frame(frame) => console.frame(&frame)?,
                _ => {}
            }
        }
        let player = login.client.welcome().player;
        console.say(line::lobby::own(&mine.rooms, &invitations, &player))?;
        let has_turn = mine.rooms.iter().any(|room| listing::is_turn_of(room, &player));
        console.say(has_turn.then(|| t!("mine.how_to_move")))?;
        Ok(console.say((!invitations.is_empty()).then(|| t!("mine.how_to_answer")))?)
    })
    .await
}
