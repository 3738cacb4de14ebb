//! A command, from its arrival to its reply.

use parlor_protocol::{Error, PlayerId, Status, request::Order};

use super::TournamentActor;
use crate::{
    pubsub::ConnectionId,
    text::text,
    tournament::{
        Command, Tournaments, handle::Reply, machine::Prepared, not_allowed, rooms::still_opening,
    },
    workers::{Requester, Work},
};

/// How often a round is paired again, if other servers keep changing the tournament meanwhile.
const MAX_TRIES: usize = 3;

/// It is held until the command's effects are carried out, and its sender has been shown the result.
pub(super) struct PendingReply {
    pub connection: Option<ConnectionId>,
    pub outcome: Result<(), Error>,
    pub sender: Reply<()>,
}

impl TournamentActor {
    pub(super) async fn serve(&mut self, mut command: Command) -> Result<(), Error> {
        let mut outcome = Ok(());
        for _ in 0..MAX_TRIES {
            self.refresh().await?;
            let rev = self.tournament().rev;
            if let Command::Order { by, order, prepared } = &mut command {
                *prepared = self.prepare(by.as_ref(), order).await?;
            }
            outcome = self.execute(&command).await;
            let was_overtaken = !self.driver.is_paused() && self.tournament().rev > rev;
            if outcome.is_ok() || !was_overtaken {
                break;
            }
        }
        outcome.inspect(|()| self.driver.resume())
    }

    async fn prepare(&self, by: Option<&PlayerId>, order: &Order) -> Result<Prepared, Error> {
        let (Tournaments { workers, players, lobby, .. }, tournament) =
            (&*self.service, self.tournament());
        tournament.check_may_order(by, order)?;
        if let Some(room) = by.and_then(|director| tournament.own_room_closed_by(director, order))
            && lobby
                .listing_of(room)
                .await
                .is_some_and(|it| it.rated && it.status == Status::Playing)
        {
            let why = text!(
                "tournament.own_game",
                "That would end your own rated game. Finish or resign it first."
            );
            return Err(not_allowed(why));
        }
        if *order == Order::Start && tournament.is_ready_for_a_round() {
            lobby.check_space_for_games(tournament.most_rooms_needed())?;
        }
        if tournament.needs_a_pairing(order) {
            let (copy, requester) =
                (tournament.clone(), Requester { network: None, player: by.cloned() });
            let boards = workers.run(Work::Pairing, requester, move || copy.next_pairing()).await?;
            return Ok(Prepared::Pairing { rev: tournament.rev, boards });
        }
        let Order::AddDirector(named) = order else { return Ok(Prepared::Nothing) };
        let person = players.find(&named.name).await?;
        if by.is_some_and(|director| players.blocks(&person.player, director)) {
            let name = &person.name;
            return Err(not_allowed(text!(
                "invite.refused",
                "{name} cannot be invited just now.",
                name = name
            )));
        }
        Ok(Prepared::Person(person))
    }

    pub(super) async fn send_reply(&mut self) {
        let Some(PendingReply { connection, mut outcome, sender }) = self.reply.take() else {
            return;
        };
        if outcome.is_ok() && self.tournament().owes_rooms() {
            outcome = Err(still_opening());
        }
        if let Some(connection) = connection.filter(|&it| outcome.is_ok() && self.followers.has(it))
            && !self.driver.is_in_doubt()
            && let Ok(snapshot) = self.current_snapshot().await
        {
            self.followers.show(connection, &snapshot);
        }
        // The connection may have closed meanwhile.
        let _ = sender.send(outcome);
    }
}
