//! Prints each notice, or returns it as the error that ends line mode.

use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use parlor_cli::{Address, Error};
use parlor_protocol::Search;

use super::{replay, room};
use crate::{
    session::{Model, Notice, Operation},
    shell::{console, console::Console},
    text::{describe, errors, history, locale::t},
};

pub(super) struct Printer<'a> {
    pub(super) console: Console,
    server: &'a Address,
    /// For `parlor review`, which shows no position, and fails if the review is refused.
    pub(super) is_review_only: bool,
    review_bar: Option<ProgressBar>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(console: Console, server: &'a Address) -> Self {
        Self { console, server, is_review_only: false, review_bar: None }
    }

    /// Keeps a bar on stderr for as long as a review runs.
    pub(super) fn show_progress(&mut self, model: &Model) {
        let Some(playback) = model.playback.as_ref().filter(|it| it.is_reviewing()) else {
            return self.review_bar = None;
        };
        let positions = playback.replay.views.len() as u64;
        let new_bar = || ProgressBar::new(positions).with_finish(ProgressFinish::AndClear);
        let bar = self.review_bar.get_or_insert_with(new_bar);
        if let Some(review) = &playback.review {
            bar.set_position(history::progress(review).0 as u64);
        }
    }

    pub(super) fn print(&self, notice: Notice, model: &Model) -> Result<()> {
        let (console, invite_address) = (self.console, &model.invite_address);
        let playback = model.playback.as_ref();
        let stepped = playback.filter(|_| !self.is_review_only);
        match notice {
            Notice::Entered(state) => console.say(room::arrival(&state, invite_address)),
            Notice::RoomChanged { old, new } => {
                console.say(room::change(&old, &new, invite_address))
            }
            Notice::Chat(chat) => {
                console.say([t!("room.chat", name = chat.from, text = chat.text)])
            }
            Notice::Hint(hint) => console.say([t!("past.hint", best = hint.best)]),
            Notice::Rematch => console.say([String::new(), t!("room.rematch")]),
            Notice::Left => console.say(model.is_auto_watching.then(String::new)),
            Notice::RoomLost(..) if model.is_auto_watching => Ok(()),
            Notice::RoomLost(room, why) => bail!(t!("link.room_lost", room = room, why = why)),
            Notice::NothingToWatch => console.say([t!("room.none_to_watch")]),
            Notice::SearchStarted(reason) => console.say(reason),
            Notice::SearchChanged(search) => console.say(search_lines(&search)),
            Notice::SearchResumed => console.say([t!("quick.resumed")]),
            Notice::ReplayOpened => {
                console.say(stepped.into_iter().flat_map(|it| replay::opening(it, self.server)))
            }
            Notice::ReplayMoved => {
                console.say(stepped.into_iter().flat_map(|it| replay::step(it, self.server)))
            }
            Notice::ReviewFinished => console.say(playback.into_iter().flat_map(replay::review)),
            Notice::Imported(import) => return replay::print_import(console, &import),
            Notice::Disconnected if playback.is_none() => console.note(t!("link.lost")),
            // A search shows that it goes on by its next report.
            Notice::Reconnected if model.room.is_some() || model.is_auto_watching => {
                console.note(t!("link.back"))
            }
            Notice::Frame(frame) => console.frame(&frame),
            Notice::Info(text) => console.say([text]),
            Notice::NotSent(why) => console.note(why),
            Notice::Warning(text) => {
                console::warn(&text);
                Ok(())
            }
            Notice::Failed(operation, error) => return self.print_failure(operation, error, model),
            Notice::Fatal(error) => return Err(error.into()),
            Notice::YourTurn
            | Notice::MatchFound
            | Notice::Answer(_)
            | Notice::Disconnected
            | Notice::Reconnected => Ok(()),
        }?;
        Ok(())
    }

    /// A failure is fatal if it leaves nothing to go on with.
    fn print_failure(
        &self,
        operation: Operation,
        error: anyhow::Error,
        model: &Model,
    ) -> Result<()> {
        let is_refusal = matches!(error.downcast_ref(), Some(Error::Refused(_)));
        let (why, advised) =
            (errors::message(&error, self.server), errors::with_advice(&error, self.server));
        match operation {
            Operation::Enter if model.is_auto_watching => {}
            Operation::Enter if model.playback.is_some() => self.console.note(advised)?,
            Operation::Review if is_refusal && !self.is_review_only => {
                self.console.note(advised)?
            }
            Operation::Enter | Operation::Review | Operation::SubscribeToLobby => {
                return Err(error);
            }
            Operation::Other if is_refusal => {
                self.console.say([t!("command.refused", why = why)])?
            }
            Operation::Other => self.console.note(why)?,
        }
        Ok(())
    }
}

fn search_lines(search: &Search) -> impl Iterator<Item = String> {
    let delay = search.delay_ms.map(Duration::from_millis);
    let progress = (delay.is_some() || !search.offer_bots).then(|| describe::search(search, delay));
    progress.into_iter().chain(search.offer_bots.then(|| t!("quick.type_bots")))
}
