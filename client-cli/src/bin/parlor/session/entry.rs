//! The ways to enter a room, for one player or for two at one screen.

use std::sync::Arc;

use anyhow::{Result, bail};
use parlor_cli::Error;
use parlor_protocol::{Clock, ErrorCode, Level, RoomCode, Rules, State, TimeControl, Welcome};

use super::{Feature, Policy, rooms};
use crate::{
    profile::Login,
    room_state,
    text::{RoomName, SeatChoice, t},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Entry {
    Create(NewGame),
    /// Creates a room, and seats a second player from this screen in it.
    HotSeat(NewGame),
    Join {
        room: String,
        seat: Option<SeatChoice>,
    },
    /// Joins if there is a seat, and otherwise watches.
    JoinOrWatch(RoomName),
    Watch(String),
    /// Leaves a finished game for its rematch or the next of its series, in the same role.
    Rematch {
        last: Arc<State>,
        next: RoomCode,
    },
}

/// The settings of a room to create, which are those of `parlor play`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct NewGame {
    pub(crate) game: String,
    pub(crate) rules: Rules,
    /// A position to start from, as it was typed or pasted. The server reads it.
    pub(crate) setup: Option<String>,
    /// The moves that lead to the starting position.
    pub(crate) moves: Option<Vec<String>>,
    /// Waits for people instead of starting against bots.
    pub(crate) wait: bool,
    pub(crate) seat: Option<SeatChoice>,
    pub(crate) level: Option<Level>,
    pub(crate) private: bool,
    pub(crate) clock: Option<TimeControl>,
    pub(crate) bots_only: bool,
    pub(crate) rated: bool,
    /// The names to keep a seat for.
    pub(crate) invite: Vec<String>,
    /// The most games in a row.
    pub(crate) series: Option<u64>,
    /// So many days a move, in place of a clock.
    pub(crate) days: Option<u64>,
}

/// The first player's state, and any second player's connection and state.
pub(super) type Entered = (Arc<State>, Option<(Box<Login>, Arc<State>)>);

impl NewGame {
    pub(crate) fn of(game: &str, rules: Rules) -> Self {
        Self { game: game.to_owned(), rules, ..Self::default() }
    }

    /// An invitation to a game with the settings of this one.
    pub(crate) fn inviting_to(state: &State, invite: Vec<String>) -> Self {
        let clock = state.clock.as_ref().map(Clock::control);
        let (days, usual) = (state.days.map(u64::from), Self::of(&state.game, state.rules.clone()));
        Self { invite, private: true, clock, days, ..usual }
    }

    pub(super) fn is_against_bots(&self) -> bool {
        !self.wait && !self.rated && self.invite.is_empty() && self.days.is_none()
    }

    /// Fails if the server would ignore one of the settings.
    pub(super) fn check(&self, welcome: &Welcome) -> Result<()> {
        let needed = [
            (!self.invite.is_empty()).then_some(Feature::Invitations),
            self.series.and(Some(Feature::Series)),
            self.days.and(Some(Feature::Days)),
            self.setup.as_ref().and(Some(Feature::Setup)),
        ];
        needed.into_iter().flatten().try_for_each(|feature| feature.require(welcome))
    }

    /// The same for a quick match.
    pub(super) fn check_quick(&self, welcome: &Welcome) -> Result<()> {
        self.clock.map_or(Ok(()), |_| Feature::QuickClocks.require(welcome))
    }
}

impl Entry {
    /// The code or name, as it was typed.
    pub(super) fn room(&self) -> Option<&str> {
        match self {
            Self::Join { room, .. } | Self::Watch(room) => Some(room),
            Self::JoinOrWatch(room) => Some(&room.name),
            _ => None,
        }
    }

    /// `second` is the second player in the last room, who comes along to a rematch.
    pub(super) async fn enter(
        self,
        login: &Login,
        second: Option<Login>,
        policy: Policy,
    ) -> Result<Entered> {
        let state = match self {
            Self::Create(new) => rooms::create(login, &new).await?,
            Self::HotSeat(new) => return create_hot_seat(login, &new).await,
            Self::Join { room, seat } => rooms::join(login, &room, seat).await?,
            Self::JoinOrWatch(room) => join_or_watch(login, &room).await?,
            Self::Watch(room) => rooms::watch(&login.client, &room).await?,
            Self::Rematch { last, next } => {
                let state = rematch(login, &last, next).await?;
                let Some(second) = second else { return Ok((state, None)) };
                let theirs = rematch(&second, &last, next).await?;
                return Ok((state, Some((second.into(), theirs))));
            }
        };
        let second =
            if policy.resumes_hot_seat { rejoin_second(login, &state).await } else { None };
        Ok((state, second))
    }
}

async fn create_hot_seat(login: &Login, new: &NewGame) -> Result<Entered> {
    let second = login.open_second_player().await?;
    let state = rooms::create(login, new).await?;
    let theirs = rooms::join(&second, state.room.as_str(), None).await;
    if theirs.is_err() {
        rooms::leave(&login.client, state.room).await;
    }
    Ok((state, Some((second.into(), theirs?))))
}

async fn join_or_watch(login: &Login, room: &RoomName) -> Result<Arc<State>> {
    let error = match rooms::join(login, &room.name, None).await {
        Ok(state) => return Ok(state),
        Err(error) => error,
    };
    let Some(Error::Refused(refusal)) = error.downcast_ref() else { return Err(error) };
    let own = [login.server.to_string(), login.invite_address().to_string()];
    match (refusal.code, &room.server) {
        (ErrorCode::NoSuchRoom, Some(server)) if !own.contains(&server.to_string()) => {
            bail!(t!("lobby.other_server"))
        }
        (ErrorCode::NoSuchRoom, _) => Err(error),
        _ => rooms::watch(&login.client, &room.name).await,
    }
}

async fn rematch(login: &Login, last: &State, next: RoomCode) -> Result<Arc<State>> {
    rooms::leave(&login.client, last.room).await;
    match last.you {
        Some(_) => rooms::join(login, next.as_str(), None).await,
        None => rooms::watch(&login.client, next.as_str()).await,
    }
}

/// Brings the second player back, if this is a hot-seat game that was begun here.
async fn rejoin_second(login: &Login, state: &State) -> Option<(Box<Login>, Arc<State>)> {
    let other = room_state::seat(state, 1usize.checked_sub(state.you?)?)?;
    if !state.private || other.engine {
        return None;
    }
    let second = login.reopen_second_player(&other.name).await?;
    room_state::seat_of(&second.client.welcome().player, state)?;
    let theirs = rooms::join(&second, state.room.as_str(), None).await.ok()?;
    Some((second.into(), theirs))
}
