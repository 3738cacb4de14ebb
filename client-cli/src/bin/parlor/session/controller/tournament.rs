//! Following a tournament, entering it, and withdrawing. `rounds` leads to its games.

use std::{mem, sync::Arc, time::Instant};

use parlor_cli::Answer;
use parlor_protocol::{Error, LogEntry, Request, RoomCode, Tournament, TournamentLog};

use super::Controller;
use crate::{
    session::{
        Entry, Feature, Notice, Operation, Purpose, TournamentIntent, TournamentModel, requests,
    },
    text::{locale, t},
    tournament::{boards, is_entrant, is_over, own_room},
};

const MAX_LOG_LINES: usize = 10_000;

impl Controller {
    pub(super) fn handle_tournament_intent(&mut self, intent: TournamentIntent) {
        let shown = self.model.tournament().map(|it| it.listing.tournament);
        match (intent, shown) {
            (TournamentIntent::Open(code), _) => self.open_tournament(code),
            (TournamentIntent::Close, _) => {
                self.close_tournament();
                self.open_lobby();
            }
            (_, None) => {}
            (TournamentIntent::Enter, Some(code)) => {
                self.query(requests::join_tournament(code, false))
            }
            (TournamentIntent::Withdraw, Some(code)) => {
                self.query(Request::LeaveTournament(requests::in_tournament(code)));
            }
            (TournamentIntent::Chat(text), Some(code)) => self.query(requests::chat(code, text)),
            (TournamentIntent::Log(before), Some(code)) => {
                self.query(requests::tournament_log(code, before))
            }
            (TournamentIntent::Board { round, number }, _) => self.go_to_board(round, number),
        }
    }

    fn open_tournament(&mut self, code: RoomCode) {
        if !self.require(Feature::Tournaments) {
            return;
        }
        self.set_auto_watch(false);
        self.stop_seeking();
        self.close_wall();
        let was_shown = self.followed == Some(code);
        self.follow_tournament(code);
        if self.model.room.is_some() {
            self.leave();
        } else if was_shown {
            self.notices.extend(self.model.tournament().cloned().map(Notice::TournamentShown));
        }
    }

    pub(super) fn follow_tournament(&mut self, code: RoomCode) {
        if self.followed != Some(code) {
            self.close_tournament();
            self.followed = Some(code);
            let watch = Request::WatchTournament(requests::in_tournament(code));
            self.request(watch, Purpose::Tournament(code));
        }
    }

    pub(super) fn close_tournament(&mut self) {
        self.model.tournament = None;
        if let Some(code) = self.followed.take() {
            self.query(Request::UnwatchTournament(requests::in_tournament(code)));
        }
    }

    /// For one that the connection follows already.
    pub(in crate::session) fn show_tournament(&mut self, tournament: Arc<Tournament>) {
        if self.followed != Some(tournament.listing.tournament) {
            self.close_tournament();
        }
        (self.followed, self.model.tournament) = (Some(tournament.listing.tournament), None);
        self.on_tournament(tournament);
    }

    /// The code that was taken for a room's is this tournament's.
    pub(super) fn on_no_room(
        &mut self,
        tournament: Arc<Tournament>,
        wants_seat: bool,
        now: Instant,
    ) {
        self.model.is_entering = false;
        if self.model.room.is_some() {
            self.leave();
        }
        self.show_tournament(tournament.clone());
        mem::take(&mut self.early_events).into_iter().for_each(|it| self.handle_event(it, now));
        if wants_seat
            && !is_over(&tournament)
            && !is_entrant(&tournament, &self.model.welcome.player)
        {
            self.handle_tournament_intent(TournamentIntent::Enter);
        }
    }

    pub(super) fn on_tournament(&mut self, new: Arc<Tournament>) {
        if self.followed != Some(new.listing.tournament) {
            return;
        }
        let notice = match &mut self.model.tournament {
            Some(known) if new.rev < known.latest.rev => return,
            Some(known) => {
                append(&mut known.log, &new.log);
                Notice::TournamentChanged { old: mem::replace(&mut known.latest, new.clone()), new }
            }
            unknown => {
                *unknown = Some(TournamentModel { latest: new.clone(), log: new.log.clone() });
                Notice::TournamentShown(new)
            }
        };
        if self.model.room.is_none() {
            self.notify(notice);
        }
        self.offer_rooms_to_wall();
    }

    pub(super) fn on_log(&mut self, page: TournamentLog) {
        if let Some(TournamentModel { latest, log }) = &mut self.model.tournament
            && latest.listing.tournament == page.tournament
        {
            let mut joined = page.entries.clone();
            append(&mut joined, log);
            *log = joined;
            self.notify(Notice::Answer(Answer::TournamentLog(page)));
        }
    }

    pub(super) fn on_tournament_refused(&mut self, code: RoomCode, error: anyhow::Error) {
        if self.followed.take_if(|it| *it == code).is_some() {
            self.notify(Notice::Failed(Operation::Enter, error));
        }
    }

    pub(super) fn on_tournament_lost(&mut self, code: RoomCode, why: &Error) {
        if self.followed.take_if(|it| *it == code).is_some() {
            self.model.tournament = None;
            let news = t!("tournament.lost", code = code, why = locale::refusal(why));
            self.notify(Notice::TournamentLost(news));
        }
    }

    fn go_to_board(&mut self, round: usize, number: usize) {
        let Some(tournament) = self.model.tournament() else { return };
        let board = number.checked_sub(1).and_then(|at| boards(tournament, round).get(at));
        match board.and_then(|board| board.room) {
            Some(room) if own_room(tournament, &self.model.welcome.player) == Some(room) => {
                self.enter_chosen(Entry::Join { room: room.to_string(), seat: None });
            }
            Some(room) => self.enter_chosen(Entry::Watch(room.to_string())),
            None => self.notify(Notice::NotSent(t!("tournament.board.no_room", board = number))),
        }
    }
}

/// Adds the lines that `log` lacks. After a gap it starts afresh.
fn append(log: &mut Vec<LogEntry>, newer: &[LogEntry]) {
    let last = log.last().map_or(0, |it| it.number);
    if newer.first().is_some_and(|first| first.number > last.saturating_add(1)) {
        log.clear();
    }
    log.extend(newer.iter().filter(|it| it.number > last).cloned());
    log.drain(..log.len().saturating_sub(MAX_LOG_LINES));
}
