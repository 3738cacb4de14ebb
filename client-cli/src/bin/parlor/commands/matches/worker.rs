//! One of a match's `--jobs`: it plays games one after another, with its own engine processes.

use std::{sync::Arc, time::Instant};

use anyhow::{Error, Result, anyhow};
use futures::future::{try_join, try_join_all};
use parlor_protocol::{
    Level, Request, RoomCode, State, Status,
    request::{Create, Start},
};

use super::{
    Entrant, Flags, Schedule,
    report::Progress,
    standings::{Forfeit, Game},
};
use crate::{
    commands::Args,
    engine::{
        Engine, next_state, retry,
        seat::{self, Thinking},
    },
    profile::{Login, login::with_suffix},
    room_state,
    session::rooms,
    shell::console,
    text::{errors, t},
};

pub(super) struct Worker {
    /// Opens the rooms, seats the bots, and watches.
    organiser: Login,
    players: Vec<Player>,
    room: Option<RoomCode>,
}

enum Player {
    Bot(Level),
    Engine(Box<(Engine, Login)>),
}

impl Worker {
    pub(super) async fn new(args: &Args, flags: &Flags, login: &Login) -> Result<Self> {
        let mut worker =
            Self { organiser: login.open_another().await?, players: Vec::new(), room: None };
        for at in 0..flags.entrants.len() {
            let sign_in = async |engine: &Engine| {
                let name = distinct(engine.name(), &worker.names());
                let login = Login::open_for_engine(&args.login_settings(), &name).await?;
                console::warn_all(login.save());
                login.client.close().await;
                login.open_another().await
            };
            let player = Player::start(at, flags, sign_in).await?;
            worker.players.push(player);
        }
        Ok(worker)
    }

    /// The same players on connections and processes of their own.
    pub(super) async fn duplicate(&self, flags: &Flags) -> Result<Self> {
        let mut players = Vec::new();
        for (at, own) in self.players.iter().enumerate() {
            let login = own.login().unwrap_or(&self.organiser);
            players.push(Player::start(at, flags, async |_| login.open_another().await).await?);
        }
        Ok(Self { organiser: self.organiser.open_another().await?, players, room: None })
    }

    /// What to call each entrant. No two are the same.
    pub(super) fn names(&self) -> Vec<String> {
        self.players.iter().fold(Vec::new(), |mut names, player| {
            let name = match player {
                Player::Bot(level) => level.to_string(),
                Player::Engine(seated) => seated.1.client.welcome().name,
            };
            names.push(distinct(&name, &names));
            names
        })
    }

    pub(super) async fn play(
        &mut self,
        schedule: &Schedule,
        index: usize,
        progress: &Progress,
    ) -> Result<Game> {
        let lineup = schedule.lineup(index);
        let state = self.open(schedule, index).await?;
        self.room = Some(state.room);
        progress.began(state.room);
        for (seat, &entrant) in lineup.iter().enumerate() {
            if let Player::Bot(level) = self.players[entrant] {
                self.seat_bot(state.room, seat, level).await?;
            }
        }
        let room = state.room;
        let engines = self.players.iter_mut().enumerate().map(async |(entrant, player)| {
            let Player::Engine(seated) = player else { return Ok(None) };
            let (engine, login) = &mut **seated;
            let seat = lineup.iter().position(|&other| other == entrant);
            let state = seat::take(login, room.as_str(), seat).await?;
            anyhow::Ok(Some((entrant, seat::play(engine, login, state).await?)))
        });
        let ((end, mut thinking), played) =
            try_join(watch(&self.organiser, state), try_join_all(engines)).await?;
        let mut forfeit = None;
        for (entrant, played) in played.into_iter().flatten() {
            forfeit = forfeit.or(played.forfeit.map(|error| Forfeit::of(entrant, &error)));
            // An engine's own time, without the way to the server and back.
            let seat = lineup.iter().position(|&other| other == entrant);
            if let Some(own) = seat.and_then(|seat| thinking.get_mut(seat)) {
                *own = played.thinking;
            }
        }
        self.leave().await;
        let opening = schedule.openings.get(index / 2).map(|opening| opening.moves.clone());
        Game::of(index, &end, lineup, opening, forfeit, thinking)
    }

    /// Leaves the room and ends the engines.
    pub(super) async fn shut_down(mut self) {
        self.leave().await;
        for player in self.players {
            if let Player::Engine(seated) = player {
                seated.1.client.close().await;
                seated.0.shut_down().await;
            }
        }
        self.organiser.client.close().await;
    }

    async fn leave(&mut self) {
        let Some(room) = self.room.take() else { return };
        for login in self.players.iter().filter_map(Player::login).chain([&self.organiser]) {
            rooms::leave(&login.client, room).await;
        }
    }

    async fn open(&self, schedule: &Schedule, index: usize) -> Result<Arc<State>> {
        let opening = schedule.openings.get(index / 2);
        let create = Create::builder()
            .game(&schedule.info.game)
            .rules(schedule.rules.clone())
            .seat(None)
            .maybe_clock(schedule.clock)
            .maybe_moves(opening.map(|opening| opening.moves.clone()))
            .build();
        let client = &self.organiser.client;
        let opened =
            retry(async || rooms::request_state(client, Request::Create(create.clone())).await);
        opened.await.map_err(|error: Error| match opening.and_then(|opening| opening.line) {
            Some(line) => {
                let why = errors::with_advice(&error, &self.organiser.server);
                anyhow!(t!("match.bad_opening", line = line, why = why))
            }
            None => error,
        })
    }

    async fn seat_bot(&self, room: RoomCode, seat: usize, level: Level) -> Result<()> {
        let client = &self.organiser.client;
        let start = Start::builder().room(room.as_str()).seat(seat).level(level).build();
        // An earlier try may have succeeded, so each first checks the seat.
        retry(async || {
            if room_state::seat(&*rooms::watch(client, room.as_str()).await?, seat).is_none() {
                client.request(Request::Start(start.clone())).await?;
            }
            Ok(())
        })
        .await
    }
}

impl Player {
    async fn start(
        at: usize,
        flags: &Flags,
        sign_in: impl AsyncFnOnce(&Engine) -> Result<Login>,
    ) -> Result<Self> {
        Ok(match &flags.entrants[at] {
            Entrant::Bot(level) => Self::Bot(*level),
            Entrant::Engine(protocol, command) => {
                let earlier = flags.entrants[..at].iter().filter(|it| it.is_engine()).count();
                let program = flags.options.program(command, earlier);
                let engine = Engine::start(*protocol, program, &flags.options).await?;
                let login = sign_in(&engine).await?;
                Self::Engine(Box::new((engine, login)))
            }
        })
    }

    fn login(&self) -> Option<&Login> {
        match self {
            Self::Bot(_) => None,
            Self::Engine(seated) => Some(&seated.1),
        }
    }
}

/// The game's last state, and by seat the time from one move to the next, as a spectator sees it.
async fn watch(login: &Login, mut state: Arc<State>) -> Result<(Arc<State>, Vec<Thinking>)> {
    let (mut thinking, mut since) = (vec![Thinking::default(); state.seats.len()], Instant::now());
    while state.status != Status::Finished {
        let next = next_state(login, &state).await?;
        let new = next.moves.iter().zip(&next.movers).skip(state.moves.len());
        // Where states were skipped, the later moves were quick, so the first takes all of the time.
        for (_, &seat) in new.filter(|(mv, _)| !room_state::is_forced(&next, mv)) {
            if let Some(own) = thinking.get_mut(seat) {
                *own = Thinking { moves: own.moves + 1, time: own.time + since.elapsed() };
            }
            since = Instant::now();
        }
        if state.status == Status::Waiting {
            since = Instant::now();
        }
        state = next;
    }
    Ok((state, thinking))
}

fn distinct(name: &str, others: &[String]) -> String {
    let is_taken = others.iter().any(|other| other == name);
    if is_taken { with_suffix(name, others.len() + 1) } else { name.to_owned() }
}
