//! What a client remembers of its rooms, so that it can return to them.

use std::{collections::HashMap, str::FromStr, sync::Arc};

use parlor_protocol::{
    Chat, Move, Request, RoomCode, Seat, State, Status, Update,
    games::{Point, plain, sevens::SevensMove},
    request::{InRoom, Join, Play},
};

#[derive(Default)]
pub(super) struct Rooms(HashMap<RoomCode, Room>);

#[derive(Default)]
struct Room {
    /// False from a room's first message until the `ok` that says it was asked for.
    followed: bool,
    /// It was last entered with `preview`.
    is_preview: bool,
    state: Option<Arc<State>>,
    /// The last state with a `legal` since the last whole one, which an update's builds on.
    with_legal: Option<Arc<State>>,
    nonce: Option<String>,
    last_chat_ms: Option<u64>,
}

impl Room {
    fn advance(&mut self, state: Arc<State>) {
        if !state.legal.is_empty() {
            self.with_legal = Some(Arc::clone(&state));
        }
        self.state = Some(state);
    }
}

impl Rooms {
    pub(super) fn knows(&self, room: RoomCode) -> bool {
        self.0.contains_key(&room)
    }

    /// The known room that a code or a table's name means; at a table, the game still to finish.
    pub(super) fn find(&self, name: &str) -> Option<RoomCode> {
        name.parse().ok().filter(|&code| self.knows(code)).or_else(|| {
            let name = plain(name);
            let states = self.0.values().filter_map(|room| room.state.as_ref());
            (states.filter(|state| state.table.as_ref().is_some_and(|table| plain(table) == name)))
                .min_by_key(|state| state.status == Status::Finished)
                .map(|state| state.room)
        })
    }

    pub(super) fn state(&self, room: RoomCode) -> Option<&Arc<State>> {
        self.0.get(&room)?.state.as_ref()
    }

    pub(super) fn set_state(&mut self, state: Arc<State>) {
        let room = self.0.entry(state.room).or_default();
        room.with_legal = None;
        room.advance(state);
    }

    /// The next state, or `None` if the update does not fit the last.
    pub(super) fn apply(&mut self, update: &Update) -> Option<Arc<State>> {
        let room = self.0.get_mut(&update.room)?;
        let last_legal: &[Move] = room.with_legal.as_ref().map_or(&[], |state| &state.legal);
        let next = Arc::new(update.apply(room.state.as_ref()?, last_legal)?);
        room.advance(Arc::clone(&next));
        Some(next)
    }

    /// Notes a line of chat, and tells whether it is new.
    pub(super) fn record_chat(&mut self, chat: &Chat) -> bool {
        let last = &mut self.0.entry(chat.room).or_default().last_chat_ms;
        let is_new = *last < Some(chat.at_ms);
        *last = Some(chat.at_ms).max(*last);
        is_new
    }

    pub(super) fn follow(&mut self, room: RoomCode, nonce: Option<String>) {
        let room = self.0.entry(room).or_default();
        (room.followed, room.is_preview) = (true, false);
        room.nonce = room.nonce.take().or(nonce);
    }

    pub(super) fn preview(&mut self, room: RoomCode) {
        let room = self.0.entry(room).or_default();
        (room.followed, room.is_preview) = (true, true);
    }

    pub(super) fn forget(&mut self, room: RoomCode) {
        self.0.remove(&room);
    }

    /// For each room, the request that enters it again in the same role.
    pub(super) fn rejoin_requests(&mut self) -> Vec<(RoomCode, Request)> {
        self.0.retain(|_, room| room.followed);
        let rejoin = |(&code, room): (&RoomCode, &Room)| {
            if room.is_preview {
                return (code, Request::Preview(InRoom::builder().room(code.as_str()).build()));
            }
            let Some((state, seat)) = room.state.as_ref().and_then(|it| Some((it, it.you?))) else {
                return (code, watch(code));
            };
            let engine = matches!(state.seats.get(seat), Some(Some(Seat { engine: true, .. })));
            let join = Join::builder().room(code.as_str()).seat(seat).engine(engine);
            (code, Request::Join(join.maybe_nonce(room.nonce.clone()).build()))
        };
        self.0.iter().map(rejoin).collect()
    }

    /// Whether the game shows this move, made from this client's seat at the ply that it names.
    pub(super) fn contains_move(&self, room: RoomCode, play: &Play) -> bool {
        self.state(room).is_some_and(|state| {
            state.moves.get(play.ply).is_some_and(|played| same_move(played, &play.text))
                && state.movers.get(play.ply).is_none_or(|&mover| Some(mover) == state.you)
        })
    }
}

pub(super) fn watch(room: RoomCode) -> Request {
    Request::Watch(InRoom::builder().room(room.as_str()).build())
}

fn same_move(played: &str, typed: &str) -> bool {
    fn same<T: FromStr + PartialEq>(a: &str, b: &str) -> bool {
        matches!((a.parse::<T>(), b.parse::<T>()), (Ok(a), Ok(b)) if a == b)
    }
    plain(played) == plain(typed)
        || same::<Point>(played, typed)
        || same::<SevensMove>(played, typed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_recognised_however_it_was_typed() {
        for (played, typed) in
            [("f5", "５Ｆ"), ("10D", "♦t"), ("JK:9H", "joker h9"), ("pass", " PASS")]
        {
            assert!(same_move(played, typed), "{typed}");
        }
        for (played, typed) in [("f5", "f6"), ("8S", "8h"), ("pass", "what")] {
            assert!(!same_move(played, typed), "{typed}");
        }
    }
}
