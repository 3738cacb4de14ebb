//! What waits for the player: invitations to answer, and games that need them.

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{Invitation, Listing, request::Block};
use ratatui::{Frame, layout::Rect, text::Line};

use super::{Response, Theme, key, keys, layout};
use crate::{
    session::{Entry, Intent, Model, PeopleIntent},
    text::{describe, fit, listings, t, time},
};

/// Each item has its heading, its game, and its deadline.
const ITEM_HEIGHT: u16 = 3;

#[derive(Default)]
pub(super) struct Inbox {
    cursor: usize,
}

type Item<'a> = (&'a Listing, Option<&'a Invitation>);

impl Inbox {
    pub(super) fn handle(&mut self, event: &Event, area: Rect, model: &Model) -> Option<Response> {
        let (items, rows) = (items(model), layout::inside(layout::page(area)[0]));
        let last = items.len().saturating_sub(1);
        self.cursor = self.cursor.min(last);
        if let Some(click) = keys::clicked(event).filter(|&click| rows.contains(click)) {
            let first = layout::first_shown(self.cursor, rows.height / ITEM_HEIGHT);
            self.cursor = last.min(first + usize::from((click.y - rows.y) / ITEM_HEIGHT));
            return None;
        }
        let intent = match (keys::pressed(event)?, items.get(self.cursor)) {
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
                self.cursor = self.cursor.saturating_add_signed(step).min(last);
                return None;
            }
        };
        Some(intent.into())
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, model: &Model) {
        let ([panel, ..], items) = (layout::page(area), items(model));
        let rows = layout::inside(panel);
        let cursor = self.cursor.min(items.len().saturating_sub(1));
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
}

/// A new invitation comes after the others, so that it never slips under the cursor among them.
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
