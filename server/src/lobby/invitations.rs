//! Who is invited where, and telling them.

use std::collections::HashMap;

use parlor_protocol::{Invitation, InvitationEnded, Message, Person, PlayerId, RoomCode};

use super::{
    Lobby,
    directory::{Directory, MAX_LISTED},
};
use crate::{pubsub::Caller, room::RoomSummary};

/// Each player's, oldest first. They follow from the rooms' summaries.
#[derive(Default)]
pub(super) struct Invitations(HashMap<PlayerId, Vec<RoomCode>>);

impl Invitations {
    fn of(&self, player: &PlayerId) -> &[RoomCode] {
        self.0.get(player).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, player: &PlayerId, room: RoomCode) {
        self.0.entry(player.clone()).or_default().push(room);
    }

    fn remove(&mut self, player: &PlayerId, room: RoomCode) {
        let Some(rooms) = self.0.get_mut(player) else { return };
        rooms.retain(|&own| own != room);
        if rooms.is_empty() {
            self.0.remove(player);
        }
    }
}

impl Lobby {
    /// Sends a connection that has just been welcomed its player's latest invitations, and any more
    /// from now on.
    pub fn send_invitations(&self, caller: &Caller) {
        // Under the lock, so that each is sent once, and none after its end.
        let directory = self.directory.lock();
        self.players.listen(caller);
        let all = directory.invitations.of(&caller.player);
        let rooms = all.iter().skip(all.len().saturating_sub(MAX_LISTED));
        rooms
            .filter_map(|&room| invitation(&directory, room))
            .for_each(|it| caller.outbox.send(it));
    }

    /// The rooms that the player is invited to, each with who invited them.
    pub fn invitations_to(&self, player: &PlayerId) -> Vec<(RoomCode, PlayerId)> {
        let directory = self.directory.lock();
        let inviter = |room| Some(directory.summary(room)?.inviter.as_ref()?.player.clone());
        directory
            .invitations
            .of(player)
            .iter()
            .filter_map(|&room| Some((room, inviter(room)?)))
            .collect()
    }

    /// For a room whose summary has just replaced `before`. Says whether any invitation began or ended.
    pub(super) fn update_invitations(
        &self,
        directory: &mut Directory,
        room: RoomCode,
        before: Option<&RoomSummary>,
    ) -> bool {
        let [were, are] = [before, directory.summary(room)].map(|summary| {
            Vec::from_iter(summary.into_iter().flat_map(RoomSummary::invited).cloned())
        });
        for player in were.iter().filter(|player| !are.contains(player)) {
            directory.invitations.remove(player, room);
            let ended = Message::InvitationEnded(InvitationEnded::builder().room(room).build());
            self.players.send_to(player, &ended.into());
        }
        for player in are.iter().filter(|player| !were.contains(player)) {
            directory.invitations.add(player, room);
            if let Some(invitation) = invitation(directory, room) {
                self.players.send_to(player, &invitation.into());
            }
        }
        were != are
    }
}

fn invitation(directory: &Directory, room: RoomCode) -> Option<Message> {
    let Person { player, name, .. } = *directory.summary(room)?.inviter.clone()?;
    let invitation = Invitation::builder().from(name).player(player);
    Some(Message::Invitation(Box::new(invitation.listing(directory.listing_of(room)?).build())))
}
