//! The lobby: one cursor over your own games, the games to start, and everybody's rooms.

mod draw;

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{GameInfo, Listing, RoomCode, Rules, Status};
use ratatui::layout::Rect;

use super::{Exit, Field, Response, key, keys};
use crate::{
    session::{Entry, Intent, LobbyModel, NewGame},
    text::{RoomName, describe, parse, t},
};

const PAGE: isize = 10;

#[derive(Default)]
pub(super) struct LobbyScreen {
    /// Once moved, the cursor stays on its item while others come and go, or else on its row.
    cursor: Option<(ItemId, usize)>,
    /// The field for a room's code, while it is open.
    code: Option<Field>,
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

    fn open(self) -> Response {
        let entry = match self {
            Self::Game(index, _) => return Response::OpenForm(index),
            Self::Public(listing) if !is_open(listing) => Entry::Watch(listing.room.to_string()),
            Self::Own(listing) | Self::Public(listing) => {
                Entry::JoinOrWatch(RoomName { name: listing.room.to_string(), server: None })
            }
        };
        Intent::Enter(entry).into()
    }

    fn game(self) -> String {
        match self {
            Self::Own(room) | Self::Public(room) => room.game.clone(),
            Self::Game(_, info) => info.game.clone(),
        }
    }
}

impl LobbyScreen {
    pub(super) fn handle(
        &mut self,
        event: &Event,
        area: Rect,
        lobby: &LobbyModel,
    ) -> Option<Response> {
        if matches!(event, Event::Paste(_)) {
            self.code.get_or_insert_default();
        }
        if self.code.is_some() {
            let typed = Field::edit(&mut self.code, event)?;
            // The whole command is as likely to be pasted as its link.
            let room = parse::room(typed.trim_start_matches("parlor join "));
            return Some(room.map_or_else(Response::Warn, |room| {
                Intent::Enter(Entry::JoinOrWatch(room)).into()
            }));
        }
        if let Some(position) = keys::clicked(event) {
            return Some(self.item_at(position, area, lobby)?.open());
        }
        Some(match (keys::pressed(event)?, self.selected(lobby)) {
            (KeyCode::Enter | KeyCode::Char(' '), item) => item?.open(),
            (KeyCode::Char('n'), Some(Item::Game(index, _))) => Response::OpenForm(index),
            (KeyCode::Char('n'), _) => Response::OpenForm(0),
            (KeyCode::Char('w'), Some(Item::Public(listing))) => {
                Intent::Enter(Entry::Watch(listing.room.to_string())).into()
            }
            (KeyCode::Char('w'), _) => Intent::AutoWatch(true).into(),
            (KeyCode::Char('v'), _) => Intent::History(None).into(),
            (KeyCode::Char('m'), item) => {
                Intent::QuickMatch(NewGame::of(&item?.game(), Rules::new())).into()
            }
            (KeyCode::Char('b'), _) => Intent::PlayBots.into(),
            (KeyCode::Char('t'), item) => Intent::FindLeaders(item?.game()).into(),
            (KeyCode::Char('a'), _) => Response::OpenAccount,
            (KeyCode::Char('?'), _) => Response::OpenHelp,
            (KeyCode::Char('q'), _) => Response::Exit(Exit::Quit),
            (KeyCode::Esc, _) => Intent::StopWaiting.into(),
            (KeyCode::Char('c'), _) => {
                self.code = Some(Field::default());
                return None;
            }
            (code, _) => {
                self.step(keys::list_step(code, PAGE)?, lobby);
                return None;
            }
        })
    }

    /// The rules of the game under the cursor.
    pub(super) fn rules(&self, lobby: &LobbyModel) -> Vec<String> {
        match self.selected(lobby) {
            Some(Item::Own(room) | Item::Public(room)) => describe::rules(&room.game, &room.rules),
            Some(Item::Game(_, info)) => {
                let defaults =
                    info.rules.iter().map(|rule| (rule.name.clone(), rule.default.clone()));
                describe::rules(&info.game, &defaults.collect::<Rules>())
            }
            None => Vec::new(),
        }
    }

    fn row(&self, lobby: &LobbyModel) -> usize {
        let Some((id, row)) = self.cursor else { return 0 };
        let items = sections(lobby).concat();
        let last = items.len().saturating_sub(1);
        items.iter().position(|item| item.id() == id).unwrap_or(row.min(last))
    }

    fn selected<'a>(&self, lobby: &'a LobbyModel) -> Option<Item<'a>> {
        sections(lobby).concat().get(self.row(lobby)).copied()
    }

    fn step(&mut self, by: isize, lobby: &LobbyModel) {
        let items = sections(lobby).concat();
        let row = self.row(lobby).saturating_add_signed(by).min(items.len().saturating_sub(1));
        self.cursor = items.get(row).map(|item| (item.id(), row));
    }
}

fn is_open(listing: &Listing) -> bool {
    listing.status == Status::Waiting && listing.seats.iter().any(Option::is_none)
}

/// The keys in full, for the help.
pub(super) fn keys() -> Vec<(String, String)> {
    vec![
        key("j/k", t!("lobby.about_move")),
        key("Enter", t!("lobby.about_enter")),
        key("n", t!("lobby.about_new")),
        key("m", t!("quick.about_key")),
        key("w", t!("lobby.about_watch")),
        key("c", t!("lobby.about_code")),
        key("v", t!("history.about")),
        key("t", t!("leaders.about")),
        key("a", t!("account.about_own_page")),
        key("q", t!("lobby.key.quit")),
    ]
}

/// The items of each panel, from the top.
fn sections(lobby: &LobbyModel) -> [Vec<Item<'_>>; 3] {
    let is_own = |listing: &Listing| lobby.mine.iter().any(|own| own.room == listing.room);
    let public = lobby.public.iter().flat_map(|public| &public.rooms);
    [
        lobby.mine.iter().map(Item::Own).collect(),
        lobby.games.iter().enumerate().map(|(index, info)| Item::Game(index, info)).collect(),
        public.filter(|listing| !is_own(listing)).map(Item::Public).collect(),
    ]
}
