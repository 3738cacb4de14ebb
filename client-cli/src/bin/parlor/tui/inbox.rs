//! What waits for the player: invitations to answer, and games that need them.

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{Invitation, Listing, RoomCode, request::Block};
use ratatui::{Frame, layout::Rect, text::Line};

use super::{Response, Theme, key, keys, layout};
use crate::{
    session::{Entry, Intent, Model, PeopleIntent},
    text::{describe, fit, listings, t, time},
};

/// Each item has its heading, its game, and its deadline.
const ITEM_HEIGHT: u16 = 3;

pub(super) struct Inbox {
    /// The cursor stays on its room while others come and go, or else on its row.
    cursor: (Option<RoomCode>, usize),
}

type Item<'a> = (&'a Listing, Option<&'a Invitation>);

impl Inbox {
    pub(super) fn new(model: &Model) -> Self {
        Self { cursor: (items(model).first().map(|(listing, _)| listing.room), 0) }
    }

    pub(super) fn handle(&mut self, event: &Event, area: Rect, model: &Model) -> Option<Response> {
        let (items, rows) = (items(model), layout::inside(layout::page(area)[0]));
        let row = self.row(&items);
        if let Some(click) = keys::clicked(event).filter(|&click| rows.contains(click)) {
            let first = layout::first_shown(row, rows.height / ITEM_HEIGHT);
            self.point_at(first + usize::from((click.y - rows.y) / ITEM_HEIGHT), &items);
            return None;
        }
        let intent = match (keys::pressed(event)?, items.get(row)) {
            (KeyCode::Esc | KeyCode::Char('q'), _) => return Some(Response::Back),
            (KeyCode::Enter, Some((listing, _))) => {
                Intent::Enter(Entry::Join { room: listing.room.to_string(), seat: None })
            }
            (KeyCode::Char('x'), Some((listing, Some(_)))) => {
                Intent::DeclineInvitation(listing.room)
            }
            (KeyCode::Char('b'), Some((_, Some(invitation)))) => {
                let inviter = Block::builder().player(invitation.player.clone()).build();
                Intent::People(PeopleIntent::Block(inviter))
            }
            (code, _) => {
                let step = keys::list_step(code, (rows.height / ITEM_HEIGHT).cast_signed().into())?;
                self.point_at(row.saturating_add_signed(step), &items);
                return None;
            }
        };
        Some(intent.into())
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, model: &Model) {
        let ([panel, ..], items) = (layout::page(area), items(model));
        let rows = layout::inside(panel);
        let cursor = self.row(&items);
        let page = rows.height / ITEM_HEIGHT;
        let shown = items.iter().enumerate().skip(layout::first_shown(cursor, page));
        let mut lines = Vec::new();
        for (at, &item) in shown.take(page.into()) {
            let [heading, game, deadline] = texts(item, model);
            let indented = |text| fit(&format!("    {text}"), rows.width.into());
            lines.push(layout::list_row(&format!("  {heading}"), at == cursor, rows.width, theme));
            lines.extend([
                Line::from(indented(game)),
                Line::styled(indented(deadline), theme.dim()),
            ]);
        }
        lines.extend(items.is_empty().then(|| Line::styled(t!("inbox.empty"), theme.dim())));
        layout::draw_panel(frame, panel, theme, &t!("lobby.waits_for_you"), lines);

        let mut keys = match items.get(cursor) {
            Some((_, Some(_))) => vec![
                key("Enter", t!("table.key.accept")),
                key("x", t!("table.key.decline")),
                key("b", t!("people.key.block")),
            ],
            Some(_) => vec![key("Enter", t!("lobby.key.resume"))],
            None => Vec::new(),
        };
        keys.push(key("q", t!("replay.key.back")));
        layout::draw_keys(frame, area, theme, &keys);
    }

    fn row(&self, items: &[Item]) -> usize {
        let (room, row) = self.cursor;
        let at = items.iter().position(|(listing, _)| Some(listing.room) == room);
        at.unwrap_or(row.min(items.len().saturating_sub(1)))
    }

    fn point_at(&mut self, row: usize, items: &[Item]) {
        let row = row.min(items.len().saturating_sub(1));
        self.cursor = (items.get(row).map(|(listing, _)| listing.room), row);
    }
}

fn items(model: &Model) -> Vec<Item<'_>> {
    let invitations = model.invitations.iter().map(|it| (&it.listing, Some(it)));
    invitations.chain(model.awaiting().map(|listing| (listing, None))).collect()
}

fn texts((listing, invitation): Item, model: &Model) -> [String; 3] {
    let player = &model.welcome.player;
    let Some(invitation) = invitation else {
        let (status, names) =
            (listings::status(listing, player), listings::opponents(listing, player));
        let heading = t!("inbox.game", names = names, status = status);
        return [
            heading,
            listings::game(listing),
            listings::time_left(listing).unwrap_or_default(),
        ];
    };
    let lapse = listing.expires_ms.map(|at| t!("invitation.lapses_in", time = time::until(at)));
    let heading = t!("inbox.invitation", name = describe::player(&invitation.from));
    [heading, listings::game(listing), lapse.unwrap_or_default()]
}
