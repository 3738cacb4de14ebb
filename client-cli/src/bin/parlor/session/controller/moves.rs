//! A move, from being chosen until the position shows it.

use super::Controller;
use crate::{
    renju,
    room_state::is_my_turn,
    session::{Effect, Notice, PendingMove, Purpose, requests},
    text::t,
};

impl Controller {
    pub(super) fn choose_move(&mut self, text: String) {
        let Some(room) = &mut self.model.room else { return };
        if room.shown_ply() < room.state.ply {
            return self.notify(Notice::NotSent(t!("past.no_moves")));
        }
        // It may have reached the server, so it is too late for another.
        if let Some(sent) = room.pending_move.as_ref().filter(|pending| pending.is_sent) {
            let why = t!("move.pending", move = sent.text);
            return self.notify(Notice::NotSent(why));
        }
        let can_send = self.model.is_online || self.policy.queues_offline;
        if !can_send && !is_my_turn(&room.state) {
            return self.notify(Notice::NotSent(t!("connection.not_sent")));
        }
        let state = room.state.clone();
        let text = renju::keep_by_number(&state, &text).unwrap_or(text);
        room.pending_move = Some(PendingMove { text: text.clone(), is_sent: false, state });
        if can_send { self.send_pending_move() } else { self.notify(Notice::MoveQueued(text)) }
    }

    /// It names the state that it was chosen in, so the server refuses it if that has changed.
    pub(super) fn send_pending_move(&mut self) {
        let Some(room) = &mut self.model.room else { return };
        let player = room.player();
        if let Some(PendingMove { text, is_sent: is_sent @ false, state }) = &mut room.pending_move
        {
            *is_sent = true;
            let play = requests::play(state, text.clone());
            self.effects.push_back(Effect::Request(player, play, Purpose::Move(state.clone())));
        }
    }
}
