//! What a client remembers of the tournaments that it follows, so that it can follow them again.

use std::{collections::HashMap, sync::Arc};

use parlor_protocol::{Chat, Request, RoomCode, Tournament, request::InTournament};

#[derive(Default)]
pub(super) struct Tournaments(HashMap<RoomCode, Entry>);

#[derive(Default)]
struct Entry {
    /// False from its first message until the `ok` that says it was asked for.
    followed: bool,
    latest: Option<Arc<Tournament>>,
    last_chat_ms: Option<u64>,
}

impl Tournaments {
    pub(super) fn knows(&self, code: RoomCode) -> bool {
        self.0.contains_key(&code)
    }

    pub(super) fn set(&mut self, tournament: Arc<Tournament>) {
        let entry = self.0.entry(tournament.listing.tournament).or_default();
        entry.latest = Some(tournament);
    }

    /// Notes a line of chat, and tells whether it is new.
    pub(super) fn record_chat(&mut self, chat: &Chat) -> bool {
        let last = &mut self.0.entry(chat.room).or_default().last_chat_ms;
        let is_new = *last < Some(chat.at_ms);
        *last = Some(chat.at_ms).max(*last);
        is_new
    }

    /// Returns the tournament as it was last sent.
    pub(super) fn follow(&mut self, code: RoomCode) -> Option<Arc<Tournament>> {
        let entry = self.0.entry(code).or_default();
        entry.followed = true;
        entry.latest.clone()
    }

    pub(super) fn forget(&mut self, code: RoomCode) {
        self.0.remove(&code);
    }

    /// For each tournament, the request that follows it again.
    pub(super) fn rewatch_requests(&mut self) -> Vec<(RoomCode, Request)> {
        self.0.retain(|_, entry| entry.followed);
        let watch = |code: RoomCode| InTournament::builder().tournament(code.as_str()).build();
        self.0.keys().map(|&code| (code, Request::WatchTournament(watch(code)))).collect()
    }
}
