//! What this client saw of each deal while playing, saved so that `verify` need not trust the server.

use anyhow::{Error, Result};
use parlor_protocol::{PlayerId, RoomCode, Rules, State, Status, View, games::sevens::Card};
use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};

use super::{
    Login,
    file::{FileError, JsonFile},
};
use crate::{room_state::seat_of, text::t};

const NONCE_LENGTH: usize = 32;
const MAX_RECORDS: usize = 200;

/// One player's notes on one room. Each part is written once, whatever the server says later.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct DealRecord {
    server: String,
    room: RoomCode,
    pub(crate) player: PlayerId,
    pub(crate) rules: Rules,
    pub(crate) commitment: String,
    /// Drawn after `commitment` was seen.
    pub(crate) nonce: Option<String>,
    pub(crate) hand: Option<FirstHand>,
}

/// The player's hand as first seen, which may be some moves after the deal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstHand {
    pub(crate) seat: usize,
    pub(crate) ply: usize,
    pub(crate) cards: Vec<Card>,
    pub(crate) table: Vec<Card>,
}

/// The nonce to join a room with, if it can still count. It is on record before it is sent.
pub(crate) fn nonce_for(login: &Login, seen: &State) -> Option<String> {
    let deal = seen.deal.as_ref().filter(|_| seen.status == Status::Waiting)?;
    let own = seat_of(&login.client.welcome().player, seen).and_then(|seat| deal.nonces.get(seat));
    if own.is_some_and(|standing| !standing.is_empty()) {
        return None;
    }
    let fresh = Alphanumeric.sample_string(&mut rand::rng(), NONCE_LENGTH);
    let recorded = update_record(login, seen, &deal.commitment, |record| {
        record.nonce.get_or_insert_with(|| fresh.clone()).clone()
    });
    // Play goes on if the file cannot be saved. `record_hand` reports that.
    Some(recorded.unwrap_or(fresh))
}

/// Saves the player's hand, if this state shows one and none is on record.
pub(crate) fn record_hand(login: &Login, state: &State) -> Result<()> {
    let (Some(deal), Some(seat), View::Sevens(view), Status::Playing) =
        (&state.deal, state.you, &state.view, state.status)
    else {
        return Ok(());
    };
    let Some(cards) = view.hand.clone() else { return Ok(()) };
    update_record(login, state, &deal.commitment, |record| {
        record.hand.get_or_insert(FirstHand {
            seat,
            ply: state.ply,
            cards,
            table: view.table.clone(),
        });
    })
}

/// The player's record of a room, or failing that the record of another who played from here.
pub(crate) fn find(login: &Login, room: RoomCode) -> Result<Option<DealRecord>> {
    let (server, player) = (login.server.to_string(), login.client.welcome().player);
    let records = file()?.read().map_err(describe_error)?.into_iter();
    let of_room = records.filter(|record| record.server == server && record.room == room);
    Ok(of_room.max_by_key(|record| record.player == player))
}

fn update_record<R>(
    login: &Login,
    state: &State,
    commitment: &str,
    change: impl FnOnce(&mut DealRecord) -> R,
) -> Result<R> {
    let blank = DealRecord {
        server: login.server.to_string(),
        room: state.room,
        player: login.client.welcome().player,
        rules: state.rules.clone(),
        commitment: commitment.to_owned(),
        nonce: None,
        hand: None,
    };
    let amended = file()?.update(|records| {
        let known = records.iter().position(|record| {
            (&record.server, record.room, &record.player)
                == (&blank.server, blank.room, &blank.player)
        });
        let mut record = known.map_or(blank, |at| records.remove(at));
        let outcome = change(&mut record);
        records.push(record);
        records.drain(..records.len().saturating_sub(MAX_RECORDS));
        outcome
    });
    amended.map_err(describe_error)
}

/// The oldest record comes first.
fn file() -> Result<JsonFile<Vec<DealRecord>>> {
    JsonFile::locate("deals").map_err(describe_error)
}

fn describe_error(error: FileError) -> Error {
    Error::msg(match error {
        FileError::NoHome => t!("deals.no_home"),
        FileError::Unreadable { file, cause } => t!("deals.unreadable", file = file, cause = cause),
        FileError::Unwritable { file, cause } => t!("deals.unwritable", file = file, cause = cause),
    })
}
