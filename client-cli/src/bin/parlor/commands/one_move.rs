//! `parlor move`: plays one move in a game under way, and exits.

use anyhow::{Result, bail, ensure};
use parlor_protocol::{Request, Status, request::Join};

use super::{Args, with_login};
use crate::{
    renju,
    room_state::{is_my_turn, seat_of},
    session::{requests, rooms},
    text::{RoomName, changes, describe, openings, parse, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_parser = parse::room, help = t!("usage.room"))]
    pub(super) room: RoomName,
    #[arg(value_name = "MOVE", help = t!("usage.move_text"))]
    text: String,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    with_login(args, async |login, console| {
        let client = &login.client;
        // Only a watch can look without the risk of taking a free seat.
        let seen = rooms::watch(client, &flags.room.name).await?;
        let (room, seat) = (seen.room, seat_of(&client.welcome().player, &seen));
        ensure!(seat.is_some(), t!("move.no_seat", room = room));
        match seen.turn {
            None if seen.status == Status::Waiting => bail!(t!("move.not_begun", room = room)),
            None => bail!(t!("move.is_over", room = room)),
            Some(turn) if seat != Some(turn) => {
                bail!(t!("move.not_yours", name = describe::name(&seen, turn)))
            }
            Some(_) => {}
        }
        let join = Join::builder().room(room.as_str()).maybe_seat(seat).build();
        let before = rooms::request_state(client, Request::Join(join)).await?;
        let text = renju::keep_by_number(&before, &flags.text).unwrap_or(flags.text.clone());
        let after = rooms::request_state(client, requests::play(&before, text)).await?;

        let whose_turn = after.turn.map(|turn| match is_my_turn(&after) {
            true => t!("table.your_turn"),
            false => openings::their_turn(&after, turn),
        });
        let wanted = openings::wanted(&after).filter(|_| is_my_turn(&after));
        console.say(changes::between(&before, &after))?;
        console.say(changes::result_lines(&after))?;
        Ok(console.say(whose_turn.into_iter().chain(wanted).chain(describe::deadline(&after)))?)
    })
    .await
}
