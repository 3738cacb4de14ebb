//! All that the screen shows, and how news from the server changes it. No I/O, and no clock.

mod club;
mod frame;
mod input;
mod past;

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_cli::{Address, Event};
use parlor_protocol::{Level, RoomCode, Search, State, Status, Welcome};

use super::{
    errand::{Door, Errand, Player, Report},
    form::Form,
    game_list::GameList,
    help::Help,
    lobby::Lobby,
    log::Log,
    players::PlayerPage,
    room::Room,
    table::{ReplayScreen, Urge},
    theme::Theme,
};
use crate::{
    commands::NewGame,
    room_state,
    text::{locale, locale::t, ratings},
};

/// How long a roaming spectator is shown a result.
const LINGER: Duration = Duration::from_secs(5);

pub(super) struct App {
    pub(super) bell: bool,
    /// For the bots that fill a waiting room.
    pub(super) level: Option<Level>,
    /// Goes from one lively game to the next.
    pub(super) roaming: bool,
    /// What an opponent is being sought for, and the last news of that.
    pub(super) sought: Option<NewGame>,
    search: Option<Search>,
    /// When the server pairs this player again, after they missed a match.
    delayed_until: Option<Instant>,
    /// Why the search has begun again.
    no_show: Option<String>,
    /// The room that the search led to, and what was sought.
    matched: Option<(RoomCode, NewGame)>,
    /// The latest.
    welcome: Welcome,
    /// As others reach it.
    server: Address,
    theme: Theme,
    online: bool,
    lobby: Lobby,
    place: Place,
    help: Option<Help>,
    /// Shown until the next key, wherever no table shows it.
    notice: Option<String>,
    /// While a room is being entered, the events that may turn out to be about it.
    early: Option<Vec<Event>>,
    /// The lobby may go on naming this game for a moment after its end.
    last_watched: Option<RoomCode>,
    move_on_at: Option<Instant>,
    /// The game under way that the player is most likely to want back.
    kept_seat: Option<RoomCode>,
    errands: VecDeque<Errand>,
}

enum Place {
    Lobby,
    Form(Form),
    Room(Box<Room>),
    GameList(GameList),
    Club(PlayerPage),
    /// With the shelf that it was taken from.
    Replay(Box<ReplayScreen>, Option<GameList>),
}

impl App {
    pub(super) fn new(welcome: Welcome, server: Address, theme: Theme) -> Self {
        Self {
            bell: true,
            level: None,
            roaming: false,
            sought: None,
            search: None,
            delayed_until: None,
            no_show: None,
            matched: None,
            welcome,
            server,
            theme,
            online: true,
            lobby: Lobby::default(),
            place: Place::Lobby,
            help: None,
            notice: None,
            early: None,
            last_watched: None,
            move_on_at: None,
            kept_seat: None,
            errands: VecDeque::new(),
        }
    }

    pub(super) fn take_errand(&mut self) -> Option<Errand> {
        self.errands.pop_front()
    }

    pub(super) fn kept_seat(&self) -> Option<RoomCode> {
        self.kept_seat
    }

    pub(super) fn room_to_give_up(&self) -> Option<RoomCode> {
        let state = self.room()?.state();
        (self.online && state.status == Status::Waiting).then_some(state.room)
    }

    /// In a waiting room the mouse is left to the terminal, for copying the link.
    pub(super) fn wants_mouse(&self) -> bool {
        self.room().is_none_or(|room| room.table().is_some())
    }

    /// When time alone next changes something; `None` while nothing ticks.
    pub(super) fn next_tick(&self, now: Instant) -> Option<Instant> {
        let of_table = self.room().and_then(|room| room.table()?.next_tick(now));
        of_table.into_iter().chain(self.move_on_at).chain(self.next_tick_of_delay(now)).min()
    }

    pub(super) fn tick(&mut self, now: Instant) {
        if self.move_on_at.is_some_and(|at| at <= now) {
            self.browse();
        }
    }

    /// Goes to the lobby.
    pub(super) fn browse(&mut self) {
        let leaving = self.room().map(|room| room.state().room);
        (self.place, self.help, self.move_on_at) = (Place::Lobby, None, None);
        self.errands.push_back(Errand::Browse { leaving });
    }

    pub(super) fn await_entry(&mut self) {
        self.early = Some(Vec::new());
    }

    pub(super) fn hear(&mut self, event: Event, now: Instant) {
        let here = self.room().map(|room| room.state().room);
        match event {
            Event::State(state) if here == Some(state.room) => {
                self.change_room(now, |room| room.update(state, now));
            }
            Event::Chat(chat) if here == Some(chat.room) => {
                self.change_room(now, |room| room.hear(&chat));
            }
            Event::State(_) | Event::Chat(_) => {
                if let Some(early) = &mut self.early {
                    early.push(event);
                }
            }
            Event::Lobby(lobby) if here.is_none() => {
                self.lobby.list(lobby);
                if self.lobby.has_own_games() {
                    self.errands.push_back(Errand::FindMine);
                }
                self.roam();
            }
            Event::Review(review) => {
                if let Place::Replay(replayer, _) = &mut self.place {
                    replayer.show_review(review);
                }
            }
            Event::Search(search) => self.hear_of_search(search, now),
            Event::Delayed(why) => self.notify(t!("link.delayed", why = locale::refusal(&why))),
            Event::Disconnected => self.set_online(false, now),
            Event::Reconnected(welcome) => {
                (self.welcome, self.notice) = (welcome, None);
                self.set_online(true, now);
                self.errands.push_back(Errand::Remember);
                if let Place::Replay(replayer, _) = &mut self.place
                    && replayer.drop_unfinished_review()
                {
                    self.follow_urge(Urge::Review);
                }
            }
            Event::RoomLost(room, why) if here == Some(room) => {
                self.browse();
                self.notify(t!("hall.room_lost", room = room, why = locale::refusal(&why)));
            }
            _ => {}
        }
    }

    pub(super) fn learn(&mut self, report: Report, now: Instant) {
        match report {
            Report::Games(games) => self.lobby.offer(games),
            Report::Mine(mine) => {
                if self.room().is_none() {
                    let under_way = mine.iter().find(|listing| listing.status == Status::Playing);
                    self.kept_seat = under_way.map(|listing| listing.room);
                }
                self.lobby.own(mine);
            }
            Report::Entered { host, guest } => self.arrive(host, guest, now),
            Report::NotEntered(why) => {
                (self.early, self.sought, self.search) = (None, None, None);
                if self.room().is_some() {
                    self.browse();
                }
                self.notify(why);
            }
            Report::GuestState(state) => {
                self.change_room(now, |room| room.update_guest(state, now))
            }
            Report::Hint(asked, hint) => self.change_room(now, |room| {
                if let Some(table) = room.table_mut() {
                    table.suggest(&asked, hint);
                }
            }),
            Report::History(page) => self.show_history(page),
            Report::Imported(import) => self.place = Place::GameList(GameList::of_import(&import)),
            Report::Replay(replay) => self.show_replay(replay, now),
            Report::Profile(profile) => self.show_profile(profile),
            Report::Leaders(leaders) => self.show_leaders(leaders),
            Report::Notice(notice) => self.notify(notice),
        }
    }

    fn room(&self) -> Option<&Room> {
        match &self.place {
            Place::Room(room) => Some(room),
            _ => None,
        }
    }

    fn enter(&mut self, door: Door) {
        if self.early.is_none() {
            self.stop_seeking();
            self.await_entry();
            self.errands.push_back(Errand::Enter(door));
        }
    }

    fn arrive(&mut self, answered: Arc<State>, guest: Option<Arc<State>>, now: Instant) {
        // Of the states on the way in, such as watching before joining, only the last counts.
        let (mut host, mut chat) = (answered, Vec::new());
        for event in self.early.take().unwrap_or_default() {
            match event {
                Event::State(state) if state.room == host.room => host = state,
                Event::Chat(line) if line.room == host.room => chat.push(line),
                _ => {}
            }
        }
        self.errands.push_back(Errand::NoteHand(host.clone()));
        let has_chat = self.welcome.features.iter().any(|feature| feature == "chat");
        let mut room = Room::new(host, guest, Log::new(has_chat), now);
        chat.iter().for_each(|line| room.hear(line));
        (self.place, self.help) = (Place::Room(Box::new(room)), None);
        self.set_online(self.online, now);
        if let Some(notice) = self.notice.take() {
            self.notify(notice);
        }
        self.follow_room(now);
    }

    fn change_room(&mut self, now: Instant, change: impl FnOnce(&mut Room)) {
        let Place::Room(room) = &mut self.place else { return };
        let old = room.state().clone();
        change(room);
        let new = room.state().clone();
        if room_state::was_rated(&old, &new) {
            self.errands.push_back(Errand::Ask(Player::Host, ratings::ask_profile(None)));
        }
        if (old.status, old.you) != (new.status, new.you) {
            self.errands.push_back(Errand::NoteHand(new));
        }
        if self.bell && room.calls_player(&old) {
            self.errands.push_back(Errand::Ring);
        }
        self.follow_room(now);
    }

    /// Acts on how far the game has come.
    fn follow_room(&mut self, now: Instant) {
        let Some(state) = self.room().map(|room| room.state().clone()) else { return };
        match (state.status, state.next_room) {
            (Status::Waiting, _) => {}
            (Status::Playing, _) => {
                self.kept_seat = state.you.map(|_| state.room).or(self.kept_seat)
            }
            (Status::Finished, next) => {
                self.kept_seat.take_if(|kept| *kept == state.room);
                if self.roaming {
                    self.move_on_at.get_or_insert(now + LINGER);
                } else if let Some(next) = next {
                    self.enter(Door::Rematch(state, next));
                } else if room_state::never_started(&state) {
                    self.seek_again(&state);
                }
            }
        }
    }

    fn roam(&mut self) {
        let fresh = self.lobby.liveliest().filter(|&room| Some(room) != self.last_watched);
        if let Some(room) = fresh.filter(|_| self.roaming && self.early.is_none()) {
            self.last_watched = Some(room);
            self.enter(Door::Watch(room));
        }
    }

    fn set_online(&mut self, online: bool, now: Instant) {
        self.online = online;
        if let Place::Room(room) = &mut self.place {
            room.set_online(online, now);
        }
    }

    fn notify(&mut self, notice: String) {
        if let Place::Room(room) = &mut self.place
            && let Some(table) = room.table_mut()
        {
            table.notify(notice);
        } else if let Place::Replay(replayer, _) = &mut self.place {
            replayer.notify(notice);
        } else {
            self.notice = Some(notice);
        }
    }
}
