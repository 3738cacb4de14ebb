//! One connection's conversation: who it is, what it follows, and where each request goes.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_protocol::{
    Done, Envelope, Error, ErrorCode, Message, PROTOCOL, Request, RoomCode, Welcome,
    request::{Create, Hello},
};

use super::Services;
use crate::{
    catalog,
    players::SignedIn,
    room::{Caller, Command, ConnectionId, Names, Opening, Outbox, RoomHandle, Topic, Visit},
    text::{internal_fault, text},
};

/// What `welcome` says that this server offers beyond the base protocol.
const FEATURES: [&str; 3] = ["chat", "clocks", "offers"];

pub(super) struct Session {
    connection: ConnectionId,
    outbox: Arc<Outbox>,
    services: Arc<Services>,
    identity: Option<(Arc<Caller>, SignedIn)>,
    following: HashMap<RoomCode, RoomHandle>,
    round_trip: Duration,
}

/// For a request that leads to a room, its code.
type Served = Result<Option<RoomCode>, Error>;

impl Session {
    pub fn new(connection: ConnectionId, outbox: Arc<Outbox>, services: Arc<Services>) -> Self {
        Self {
            connection,
            outbox,
            services,
            identity: None,
            following: HashMap::new(),
            round_trip: Duration::ZERO,
        }
    }

    /// Returns once all that the frame is owed is in the outbox.
    pub async fn answer(&mut self, frame: &str, round_trip: Duration) {
        self.round_trip = round_trip;
        let (id, served) = match Envelope::decode(frame) {
            // Boxed, so that an idle connection does not carry the space for a request.
            Ok(Envelope { id, request }) => (id, Box::pin(self.serve(request)).await),
            Err(error) => (error.id, Err(error)),
        };
        match (served, id) {
            (Ok(room), Some(id)) => {
                self.outbox.send(Message::Ok(Done::builder().id(id).maybe_room(room).build()))
            }
            (Ok(_), None) => {}
            (Err(mut error), id) => {
                tracing::debug!(code = ?error.code, key = error.text.key, "refused");
                error.id = id;
                self.outbox.send(Message::Error(error));
            }
        }
    }

    /// Leaves every room's audience, and then goes offline.
    pub async fn close(&mut self) {
        self.services.lobby.unsubscribe(self.connection);
        for (_, room) in self.following.drain() {
            room.disconnected(self.connection).await;
        }
        self.identity = None;
    }

    async fn serve(&mut self, request: Request) -> Served {
        let Some((caller, _)) = &self.identity else {
            let Request::Hello(hello) = request else {
                return Err(ErrorCode::HelloFirst
                    .because(text!("hello.first", "The first message must be `hello`.")));
            };
            return self.greet(hello).await.map(|()| None);
        };
        let caller = Arc::clone(caller);
        let (room, visit) = match request {
            Request::Create(create) => return self.create(&caller, create).await,
            Request::Watch(watch) => (watch.room, Visit::Watch),
            Request::Chat(say) => (say.room, Visit::Chat(say.text)),
            Request::Join(join) => {
                (join.room, Command::Join { seat: join.seat, nonce: join.nonce }.into())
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
            roomless => return self.serve_roomless(&caller, &roomless).map(|()| None),
        };
        self.visit(&caller, &room, visit).await
    }

    fn serve_roomless(&self, caller: &Caller, request: &Request) -> Result<(), Error> {
        let lobby = &self.services.lobby;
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

    async fn greet(&mut self, hello: Hello) -> Result<(), Error> {
        if hello.protocol != PROTOCOL {
            return Err(ErrorCode::UnsupportedProtocol.because(text!(
                "hello.protocol",
                "This server speaks protocol {ours}, not {theirs}.",
                ours = PROTOCOL,
                theirs = hello.protocol,
            )));
        }
        let players = &self.services.players;
        let (signed_in, token) = match hello.token {
            Some(token) => (players.recognize(&token).await?, token),
            None => players.admit(hello.name.as_deref()).await?,
        };
        let (player, name) = (signed_in.player.clone(), signed_in.name.clone());
        tracing::Span::current().record("id", tracing::field::display(&player));
        tracing::info!(?name, "signed in");
        let welcome = Welcome::builder()
            .protocol(PROTOCOL)
            .features(FEATURES.map(str::to_owned).into())
            .rooms(players.rooms_of(&player))
            .player(player.clone())
            .name(name.clone())
            .maybe_lan_url(self.services.lan_url.clone())
            .token(token);
        self.outbox.send(Message::Welcome(welcome.build()));
        let caller =
            Caller { connection: self.connection, player, name, outbox: Arc::clone(&self.outbox) };
        self.identity = Some((Arc::new(caller), signed_in));
        Ok(())
    }

    async fn create(&mut self, caller: &Arc<Caller>, create: Create) -> Served {
        let opening = Opening::new(&create.game, &create.rules.unwrap_or_default(), create.clock)?
            .private(create.private.unwrap_or_default())
            .after(&create.moves.unwrap_or_default())?
            .owned_by(&caller.player, create.seat)?;
        let names = Names::from([(caller.player.clone(), caller.name.clone())]);
        let code = self.services.lobby.open(&opening, names).await?.code();
        tracing::info!(room = %code, game = create.game, "opened a room");
        let visit = if create.seat.is_some() {
            Command::Join { seat: None, nonce: None }.into()
        } else {
            Visit::Watch
        };
        self.visit(caller, code.as_str(), visit).await
    }

    async fn visit(&mut self, caller: &Arc<Caller>, code_or_table: &str, visit: Visit) -> Served {
        // A finished room may leave memory just as it is asked; then it is loaded again.
        for _ in 0..2 {
            let followed = code_or_table.parse().ok().and_then(|code| self.following.get(&code));
            let room = match followed {
                Some(room) => room.clone(),
                None => self.services.lobby.find(code_or_table).await?,
            };
            if let Ok(answer) = room.ask(caller, self.round_trip, visit.clone()).await {
                return answer.map(|()| self.note_visit(room, &visit));
            }
        }
        Err(internal_fault())
    }

    fn note_visit(&mut self, room: RoomHandle, visit: &Visit) -> Option<RoomCode> {
        let code = room.code();
        match visit {
            Visit::Watch | Visit::Command(Command::Join { .. }) => {
                self.following.insert(code, room);
                return Some(code);
            }
            Visit::Command(Command::Leave) => drop(self.following.remove(&code)),
            _ => {}
        }
        None
    }
}
