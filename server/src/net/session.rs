//! One connection's conversation: who it is, what it follows, and where each request goes.

mod analysis;
mod club;
mod greeting;
mod past;
mod rooms;

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_protocol::{
    Done, Envelope, Error, ErrorCode, Message, Request, RoomCode, request::Join,
};
use tokio_util::task::AbortOnDropHandle;

use super::{Services, Visitor};
use crate::{
    catalog,
    metrics::Connected,
    moderation::Admitted,
    players::SignedIn,
    room::{Caller, Command, ConnectionId, Joining, Outbox, RoomHandle, Topic, Visit},
    text::text,
    workers::Requester,
};

pub(super) struct Session {
    pub visitor: Visitor,
    connection: ConnectionId,
    outbox: Arc<Outbox>,
    services: Arc<Services>,
    identity: Option<(Arc<Caller>, SignedIn, Admitted)>,
    following: HashMap<RoomCode, RoomHandle>,
    review: Option<AbortOnDropHandle<()>>,
    round_trip: Duration,
    _counted: Connected,
}

#[derive(PartialEq)]
pub(super) enum Answered {
    PlayedMove,
    Otherwise,
}

/// For a request that leads to a room, its code.
type Served = Result<Option<RoomCode>, Error>;

impl Session {
    pub fn new(
        connection: ConnectionId,
        visitor: Visitor,
        outbox: Arc<Outbox>,
        services: Arc<Services>,
    ) -> Self {
        Self {
            _counted: services.metrics.connected(),
            visitor,
            connection,
            outbox,
            services,
            identity: None,
            following: HashMap::new(),
            review: None,
            round_trip: Duration::ZERO,
        }
    }

    fn requester(&self, caller: &Caller) -> Requester {
        self.visitor.requester(Some(&caller.player))
    }

    pub fn is_signed_in(&self) -> bool {
        self.identity.is_some()
    }

    /// Returns once all that the frame is owed is in the outbox. Without `leave`, it is only read
    /// for its `id`.
    pub async fn answer(
        &mut self,
        frame: &str,
        leave: Result<(), Error>,
        round_trip: Duration,
    ) -> Answered {
        self.round_trip = round_trip;
        let decoded = Envelope::decode(frame);
        let is_move = matches!(decoded, Ok(Envelope { request: Request::Move(_), .. }));
        let (id, served) = match (decoded, leave) {
            // Boxed, so that an idle connection does not carry the space for a request.
            (Ok(Envelope { id, request, .. }), Ok(())) => (id, Box::pin(self.serve(request)).await),
            (Ok(Envelope { id, .. }), Err(error)) => (id, Err(error)),
            (Err(error), _) => (error.id, Err(error)),
        };
        let answered =
            if is_move && served.is_ok() { Answered::PlayedMove } else { Answered::Otherwise };
        match (served, id) {
            (Ok(room), Some(id)) => {
                self.outbox.send(Message::Ok(Done::builder().id(id).maybe_room(room).build()))
            }
            (Ok(_), None) => {}
            (Err(mut error), id) => {
                tracing::debug!(code = ?error.code, key = error.text.key, "refused");
                self.services.metrics.refused(&error);
                error.id = id;
                self.outbox.send(Message::Error(error));
            }
        }
        answered
    }

    /// Leaves every room's audience, and then goes offline.
    pub async fn close(&mut self) {
        self.services.lobby.unsubscribe(self.connection);
        self.services.lobby.stop_seeking(self.connection);
        for (_, room) in self.following.drain() {
            room.disconnected(self.connection).await;
        }
        self.identity = None;
    }

    async fn serve(&mut self, request: Request) -> Served {
        let Some((caller, ..)) = &self.identity else {
            let Request::Hello(hello) = request else {
                return Err(ErrorCode::HelloFirst
                    .because(text!("hello.first", "The first message must be `hello`.")));
            };
            return self.greet(hello).await.map(|()| None);
        };
        let caller = Arc::clone(caller);
        let (room, visit) = match request {
            Request::Create(create) => return self.create(&caller, create).await,
            Request::Opening(ask) => {
                return self.suggest_opening(&caller, ask).await.map(|()| None);
            }
            Request::Hint(ask) => return self.give_hint(&caller, &ask.room).await.map(|()| None),
            Request::History(ask) => return self.list_history(&caller, ask).await.map(|()| None),
            Request::Replay(ask) => return self.replay(&caller, &ask.room).await.map(|()| None),
            Request::Review(ask) => return self.review(&caller, &ask.room).await.map(|()| None),
            Request::Watch(watch) => (watch.room, Visit::Watch),
            Request::Chat(say) => {
                self.services.moderation.check_chat(&caller.player)?;
                (say.room, Visit::Chat(say.text))
            }
            Request::Join(Join { room, seat, nonce, engine, .. }) => {
                (room, self.joining(&caller, Joining { seat, nonce, engine, has_account: false }))
            }
            Request::Start(start) => {
                (start.room, Command::Start { level: start.level, seat: start.seat }.into())
            }
            Request::Move(play) => {
                (play.room, Command::Move { ply: play.ply, rev: play.rev, typed: play.text }.into())
            }
            Request::Resign(resign) => (resign.room, Command::Resign.into()),
            Request::Claim(claim) => (claim.room, Command::Claim.into()),
            Request::Offer(offer) => (offer.room, Command::Offer(offer.kind).into()),
            Request::Decline(decline) => (decline.room, Command::Decline(decline.kind).into()),
            Request::Leave(leave) => (leave.room, Command::Leave.into()),
            roomless => {
                let left = self.serve_club(&caller, roomless).await?;
                let Some(left) = left else { return Ok(None) };
                return self.serve_roomless(&caller, &left).await.map(|()| None);
            }
        };
        self.visit(&caller, &room, visit).await
    }

    async fn serve_roomless(&self, caller: &Caller, request: &Request) -> Result<(), Error> {
        let lobby = &self.services.lobby;
        if matches!(request, Request::Mine | Request::List(_)) {
            lobby.catch_up().await;
        }
        match request {
            Request::Ping => {}
            Request::Games => self.outbox.send(Message::Games(catalog::games())),
            Request::Mine => self.outbox.send(lobby.rooms_of(&caller.player)),
            Request::List(list) => {
                match list.subscribe {
                    Some(true) => lobby.subscribe(self.connection, &self.outbox),
                    Some(false) => lobby.unsubscribe(self.connection),
                    None => {}
                }
                self.outbox.send_latest(Topic::Lobby, lobby.listing());
            }
            _ => {
                return Err(ErrorCode::NotAllowed
                    .because(text!("hello.twice", "This connection has already said hello.")));
            }
        }
        Ok(())
    }
}
