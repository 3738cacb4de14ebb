//! People: those whom a screen names, all who are online, and the blocked, with what to do about each.

mod draw;
mod named;

use std::collections::HashSet;

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{OnlinePlayer, Who, request::Block};
use ratatui::layout::Rect;

pub(super) use self::named::Named;
use super::{Field, Response, key, keys};
use crate::{
    session::{Entry, Feature, Intent, Model, PeopleIntent, PeopleModel},
    text::{parse, t},
};

pub(super) struct PeopleScreen {
    /// Those whom the screen beneath names.
    here: Vec<Named>,
    tabs: Vec<Tab>,
    tab: Tab,
    /// The cursor stays on its name while others come and go, or else on its row.
    cursor: (Option<String>, usize),
    /// What the names of those online must contain.
    filter: Option<String>,
    /// While that is being typed.
    field: Option<Field>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Here,
    Online,
    Blocked,
}

/// A key, its label, and what it does.
type Action = (char, String, Response);

impl PeopleScreen {
    pub(super) fn new(mut here: Vec<Named>, model: &Model) -> Self {
        // Somebody may sit at several boards, or watch their own game.
        let mut seen = HashSet::from([model.welcome.player.clone()]);
        here.retain(|named| seen.insert(named.player.clone()));
        let tabs = [
            (!here.is_empty()).then_some(Tab::Here),
            Some(Tab::Online),
            model.has(Feature::Privacy).then_some(Tab::Blocked),
        ];
        let tabs: Vec<Tab> = tabs.into_iter().flatten().collect();
        Self { here, tab: tabs[0], tabs, cursor: (None, 0), filter: None, field: None }
    }

    pub(super) fn is_typing(&self) -> bool {
        self.field.is_some()
    }

    /// What the server must be asked for, since its list of who is online may be cut short.
    pub(super) fn search(&self, model: &Model) -> Option<String> {
        if self.tab == Tab::Online {
            return self.filter.clone();
        }
        let (online, named) = (model.people.online.as_ref()?, self.selected(model)?);
        let is_known = online.total == online.players.len() || named.among(online).is_some();
        (!is_known).then_some(named.name)
    }

    pub(super) fn handle(&mut self, event: &Event, area: Rect, model: &Model) -> Option<Response> {
        if self.field.is_some() {
            let typed = Field::edit(&mut self.field, event)?;
            (self.filter, self.cursor) = (parse::player(&typed).ok(), (None, 0));
            return None;
        }
        let rows = draw::rows_area(area);
        if let Some(click) = keys::clicked(event).filter(|&click| rows.contains(click)) {
            let row = self.first_shown(rows, model) + usize::from(click.y - rows.y);
            self.point_at(row, model);
            return None;
        }
        match keys::pressed(event)? {
            KeyCode::Esc if self.filter.is_some() && self.tab == Tab::Online => self.filter = None,
            KeyCode::Esc | KeyCode::Char('q') => return Some(Response::Back),
            KeyCode::Left => self.turn(self.tabs.len() - 1),
            KeyCode::Right => self.turn(1),
            KeyCode::Char('/') => (self.tab, self.field) = (Tab::Online, Some(Field::default())),
            KeyCode::Char(typed) => {
                // Or a list that changes might put another name under a second press.
                self.point_at(self.row(model), model);
                return Some(self.actions(model).into_iter().find(|it| it.0 == typed)?.2);
            }
            code => {
                let step = keys::list_step(code, rows.height.cast_signed().into())?;
                self.point_at(self.row(model).saturating_add_signed(step), model);
            }
        }
        None
    }

    fn keys(&self, model: &Model) -> Vec<(String, String)> {
        if self.field.is_some() {
            return vec![key("Enter", t!("people.key.search")), key("Esc", t!("lobby.key.cancel"))];
        }
        let actions =
            self.actions(model).into_iter().map(|(symbol, label, _)| (symbol.into(), label));
        let always = [
            key("/", t!("people.key.search")),
            key("h/l", t!("people.key.list")),
            key("q", t!("replay.key.back")),
        ];
        actions.chain(always).collect()
    }

    fn actions(&self, model: &Model) -> Vec<Action> {
        let mut actions =
            self.selected(model).map_or(Vec::new(), |named| actions_on(&named, model));
        if let Some(privacy) = &model.people.privacy {
            let label =
                if privacy.hidden { t!("people.key.unhide") } else { t!("people.key.hide") };
            let toggle = PeopleIntent::Privacy { hidden: Some(!privacy.hidden) };
            actions.push(('o', label, Intent::People(toggle).into()));
        }
        actions
    }

    /// The list of who is online, or what the search has found in it.
    fn online<'a>(&self, people: &'a PeopleModel) -> Option<&'a Who> {
        let Some(filter) = &self.filter else { return people.online.as_ref() };
        people.found.as_ref().filter(|(text, _)| text == filter).map(|(_, found)| found)
    }

    fn names(&self, model: &Model) -> Vec<Named> {
        let people = &model.people;
        match self.tab {
            Tab::Here => self.here.clone(),
            Tab::Online => {
                self.online(people).iter().flat_map(|who| &who.players).map(Named::from).collect()
            }
            Tab::Blocked => {
                people.privacy.iter().flat_map(|it| &it.blocked).map(Named::from).collect()
            }
        }
    }

    fn row(&self, model: &Model) -> usize {
        let (names, (name, row)) = (self.names(model), &self.cursor);
        let at = names.iter().position(|named| Some(&named.name) == name.as_ref());
        at.unwrap_or(names.len().saturating_sub(1).min(*row))
    }

    fn selected(&self, model: &Model) -> Option<Named> {
        self.names(model).into_iter().nth(self.row(model))
    }

    fn point_at(&mut self, row: usize, model: &Model) {
        let names = self.names(model);
        let row = row.min(names.len().saturating_sub(1));
        self.cursor = (names.into_iter().nth(row).map(|named| named.name), row);
    }

    fn turn(&mut self, by: usize) {
        let at = self.tabs.iter().position(|&tab| tab == self.tab).unwrap_or(0);
        (self.tab, self.cursor) = (self.tabs[(at + by) % self.tabs.len()], (None, 0));
    }
}

/// Their line among those online, as far as it is known.
fn presence<'a>(named: &Named, people: &'a PeopleModel) -> Option<&'a OnlinePlayer> {
    let found = people.found.as_ref().map(|(_, found)| found);
    people.online.iter().chain(found).find_map(|who| named.among(who))
}

fn is_blocked(named: &Named, people: &PeopleModel) -> bool {
    people.privacy.iter().flat_map(|it| &it.blocked).any(|blocked| blocked.player == named.player)
}

/// Somebody who is offline may have an account. If they have none, the server says so.
fn actions_on(named: &Named, model: &Model) -> Vec<Action> {
    let presence = presence(named, &model.people);
    let is_other = named.player != model.welcome.player;
    let mut actions = Vec::new();
    if is_other && model.has(Feature::Invitations) {
        actions.push(('i', t!("people.key.invite"), Response::Invite(named.name.clone())));
    }
    let here = model.state().map(|state| state.room);
    if let Some(room) = presence.and_then(|it| it.room).filter(|&it| is_other && Some(it) != here) {
        let watch = Intent::Enter(Entry::Watch(room.to_string()));
        actions.push(('w', t!("lobby.key.watch"), watch.into()));
    }
    if presence.is_none_or(|it| it.account) {
        let profile = Intent::Profile(Some(named.name.clone()));
        actions.push(('p', t!("leaders.key.profile"), profile.into()));
    }
    if is_other && model.has(Feature::Privacy) {
        let whom = Block::builder().player(named.player.clone()).build();
        let (label, intent) = match is_blocked(named, &model.people) {
            true => (t!("people.key.unblock"), PeopleIntent::Unblock(whom)),
            false => (t!("people.key.block"), PeopleIntent::Block(whom)),
        };
        actions.push(('b', label, Intent::People(intent).into()));
    }
    actions
}
