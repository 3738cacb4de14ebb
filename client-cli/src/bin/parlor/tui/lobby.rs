//! The lobby: one cursor over your own games, the games to start, and everybody's rooms.

mod draw;

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{GameInfo, Listing, RoomCode, Rules, Status};
use ratatui::layout::Rect;

use super::{
    errand::Door,
    field::{
        Field, {self},
    },
    layout::key,
};
use crate::text::{describe, locale::t, parse, parse::RoomName};

const PAGE: isize = 10;

#[derive(Default)]
pub(super) struct Lobby {
    mine: Vec<Listing>,
    games: Vec<GameInfo>,
    public: Option<parlor_protocol::Lobby>,
    /// Once moved, the cursor keeps to its item while others come and go, or else to its row.
    cursor: Option<(ItemId, usize)>,
    code: Option<Field>,
}

/// What the player asks of the lobby.
pub(super) enum Wish {
    /// Set up the game with this index.
    Compose(usize),
    Enter(Door),
    Roam,
    History,
    /// Look for an opponent at this game.
    Seek(String),
    /// Play bots instead.
    Bots,
    Leaders(String),
    OwnPage,
    /// Stop looking for an opponent, or for a game to watch.
    Stay,
    Complain(String),
    Help,
    Quit,
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Own(&'a Listing),
    Game(usize, &'a GameInfo),
    Public(&'a Listing),
}

#[derive(Clone, Copy, PartialEq)]
enum ItemId {
    Game(usize),
    Room(RoomCode),
}

impl Item<'_> {
    fn id(self) -> ItemId {
        match self {
            Self::Own(listing) | Self::Public(listing) => ItemId::Room(listing.room),
            Self::Game(index, _) => ItemId::Game(index),
        }
    }

    fn wish(self) -> Wish {
        match self {
            Self::Game(index, _) => Wish::Compose(index),
            Self::Public(listing) if !is_open(listing) => Wish::Enter(Door::Watch(listing.room)),
            Self::Own(listing) | Self::Public(listing) => {
                Wish::Enter(Door::Join(RoomName { name: listing.room.to_string(), server: None }))
            }
        }
    }
}

impl Lobby {
    pub(super) fn own(&mut self, mine: Vec<Listing>) {
        self.mine = mine;
    }

    pub(super) fn offer(&mut self, games: Vec<GameInfo>) {
        self.games = games;
    }

    pub(super) fn list(&mut self, public: parlor_protocol::Lobby) {
        self.public = Some(public);
    }

    pub(super) fn has_own_games(&self) -> bool {
        !self.mine.is_empty()
    }

    pub(super) fn games(&self) -> &[GameInfo] {
        &self.games
    }

    pub(super) fn online(&self) -> Option<usize> {
        Some(self.public.as_ref()?.online)
    }

    pub(super) fn liveliest(&self) -> Option<RoomCode> {
        self.public.as_ref()?.liveliest
    }

    pub(super) fn handle(&mut self, event: &Event, area: Rect) -> Option<Wish> {
        if matches!(event, Event::Paste(_)) {
            self.code.get_or_insert_default();
        }
        if self.code.is_some() {
            let typed = Field::edit(&mut self.code, event)?;
            // The whole command is as likely to be pasted as its link.
            let room = parse::room(typed.trim_start_matches("parlor join "));
            return Some(room.map_or_else(Wish::Complain, |room| Wish::Enter(Door::Join(room))));
        }
        if let Some(position) = field::clicked(event) {
            return Some(self.item_at(position, area)?.wish());
        }
        match (field::pressed(event)?, self.selected()) {
            (KeyCode::Enter | KeyCode::Char(' '), item) => return Some(item?.wish()),
            (KeyCode::Char('n'), Some(Item::Game(index, _))) => return Some(Wish::Compose(index)),
            (KeyCode::Char('n'), _) => return Some(Wish::Compose(0)),
            (KeyCode::Char('w'), Some(Item::Public(listing))) => {
                return Some(Wish::Enter(Door::Watch(listing.room)));
            }
            (KeyCode::Char('w'), _) => return Some(Wish::Roam),
            (KeyCode::Char('v'), _) => return Some(Wish::History),
            (KeyCode::Char('m'), _) => return self.selected_game().map(Wish::Seek),
            (KeyCode::Char('b'), _) => return Some(Wish::Bots),
            (KeyCode::Char('t'), _) => return self.selected_game().map(Wish::Leaders),
            (KeyCode::Char('a'), _) => return Some(Wish::OwnPage),
            (KeyCode::Char('?'), _) => return Some(Wish::Help),
            (KeyCode::Char('q'), _) => return Some(Wish::Quit),
            (KeyCode::Esc, _) => return Some(Wish::Stay),
            (KeyCode::Char('c'), _) => self.code = Some(Field::default()),
            (KeyCode::Up, _) => self.step(-1),
            (KeyCode::Down, _) => self.step(1),
            (KeyCode::PageUp, _) => self.step(-PAGE),
            (KeyCode::PageDown, _) => self.step(PAGE),
            (KeyCode::Home, _) => self.step(isize::MIN),
            (KeyCode::End, _) => self.step(isize::MAX),
            _ => {}
        }
        None
    }

    /// The keys in full, for the help.
    pub(super) fn keys(&self) -> Vec<(String, String)> {
        vec![
            key("j/k", t!("hall.about_move")),
            key("Enter", t!("hall.about_enter")),
            key("n", t!("hall.about_new")),
            key("m", t!("club.about_quick")),
            key("w", t!("hall.about_watch")),
            key("c", t!("hall.about_code")),
            key("v", t!("past.about_history")),
            key("t", t!("club.about_leaders")),
            key("a", t!("club.about_own_page")),
            key("q", t!("hall.quit")),
        ]
    }

    /// The rules of the game under the cursor.
    pub(super) fn rules(&self) -> Vec<String> {
        match self.selected() {
            Some(Item::Own(room) | Item::Public(room)) => describe::rules(&room.game, &room.rules),
            Some(Item::Game(_, info)) => {
                let defaults =
                    info.rules.iter().map(|rule| (rule.name.clone(), rule.default.clone()));
                describe::rules(&info.game, &defaults.collect::<Rules>())
            }
            None => Vec::new(),
        }
    }

    fn selected_game(&self) -> Option<String> {
        Some(match self.selected()? {
            Item::Own(room) | Item::Public(room) => room.game.clone(),
            Item::Game(_, info) => info.game.clone(),
        })
    }

    /// The items of each panel, from the top.
    fn sections(&self) -> [Vec<Item<'_>>; 3] {
        let is_own = |listing: &Listing| self.mine.iter().any(|own| own.room == listing.room);
        let public = self.public.iter().flat_map(|lobby| &lobby.rooms);
        [
            self.mine.iter().map(Item::Own).collect(),
            self.games.iter().enumerate().map(|(index, info)| Item::Game(index, info)).collect(),
            public.filter(|listing| !is_own(listing)).map(Item::Public).collect(),
        ]
    }

    fn row(&self) -> usize {
        let Some((id, row)) = self.cursor else { return 0 };
        let items = self.sections().concat();
        let last = items.len().saturating_sub(1);
        items.iter().position(|item| item.id() == id).unwrap_or(row.min(last))
    }

    fn selected(&self) -> Option<Item<'_>> {
        self.sections().concat().get(self.row()).copied()
    }

    fn step(&mut self, by: isize) {
        let items = self.sections().concat();
        let row = self.row().saturating_add_signed(by).min(items.len().saturating_sub(1));
        self.cursor = items.get(row).map(|item| (item.id(), row));
    }
}

fn is_open(listing: &Listing) -> bool {
    listing.status == Status::Waiting && listing.seats.iter().any(Option::is_none)
}
