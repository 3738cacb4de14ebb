//! What the lobby shows of its rooms: to everybody, to one player and to the host.

use parlor_protocol::{Message, Mine, PlayerId};

use super::Lobby;
use crate::{metrics::GaugeValues, pubsub::Frame, room::RoomSummary, workers::Work};

impl Lobby {
    /// The `lobby` message, which is encoded once for all who ask until it changes.
    pub fn listing(&self) -> Frame {
        let mut listed = self.listed.lock();
        let versions = self.versions();
        listed.take_if(|(shown, _)| *shown != versions);
        let (_, frame) = listed.get_or_insert_with(|| {
            let (tables, online) = (self.tables.rooms(), self.players.online());
            let online = online + self.coordinator.online_elsewhere();
            let lobby = self.directory.lock().listing(&tables, online);
            (versions, Message::Lobby(lobby).into())
        });
        frame.clone()
    }

    /// Changes whenever the `lobby` message may have.
    pub(super) fn versions(&self) -> [u64; 4] {
        let directory = self.directory.lock().version();
        [
            directory,
            self.tables.version(),
            self.players.online_version(),
            self.coordinator.online_elsewhere() as u64,
        ]
    }

    /// The `mine` message.
    pub fn rooms_of(&self, player: &PlayerId) -> Frame {
        let codes = self.players.rooms_of(player);
        let rooms = self.directory.lock().listings(codes.iter().rev());
        Message::Mine(Mine::builder().rooms(rooms).build()).into()
    }

    /// For the host alone, since it has the private rooms' codes.
    pub fn unfinished_rooms(&self) -> Vec<RoomSummary> {
        self.directory.lock().unfinished()
    }

    pub fn gauge_values(&self) -> GaugeValues {
        let (public_rooms_waiting, public_rooms_playing) = self.directory.lock().public_counts();
        GaugeValues {
            players_online: self.players.online(),
            public_rooms_waiting,
            public_rooms_playing,
            bots_queued: self.context.workers.queued(Work::BotMove),
        }
    }
}
