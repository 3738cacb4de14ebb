//! The log that entrants can read: each event, in a sentence.

use parlor_protocol::{LogEntry, Text, TournamentLog};

use super::{
    Tournament,
    event::{Change, GameResult, ResultSource},
    names::EntrantNames,
};
use crate::{
    room::{name_of, points},
    text::text,
};

const PAGE: usize = 200;

/// A game that was played in its room needs no line.
pub(super) fn shows(change: &Change) -> bool {
    match change {
        Change::RoomsOpened { .. } | Change::RoomsClosed { .. } => false,
        Change::Result { result, .. } => {
            result.source != ResultSource::Room || !result.absent.is_empty()
        }
        _ => true,
    }
}

impl Tournament {
    pub fn log_page(&self, before: Option<usize>) -> TournamentLog {
        let entries = self.log_entries(&self.entrant_names(), before, PAGE);
        TournamentLog::builder().tournament(self.code).entries(entries).build()
    }

    pub(super) fn log_entries(
        &self,
        names: &EntrantNames,
        before: Option<usize>,
        most: usize,
    ) -> Vec<LogEntry> {
        let end = self.log.len().min(before.map_or(usize::MAX, |number| number.saturating_sub(1)));
        let entry = |index: usize| {
            let event = &self.log[index];
            let entry = LogEntry::builder().number(index + 1).at_ms(event.at_ms);
            let by = event.by.as_ref().map(|director| name_of(&self.names, director));
            Some(entry.maybe_by(by).text(self.sentence(&event.change, names)?).build())
        };
        (end.saturating_sub(most)..end).filter_map(entry).collect()
    }

    fn sentence(&self, change: &Change, names: &EntrantNames) -> Option<Text> {
        let own_name = |player| name_of(&self.names, player);
        Some(match *change {
            Change::Created { .. } => text!("log.created", "The tournament is created."),
            Change::Entered { ref player, .. } => {
                text!("log.entered", "{name} enters.", name = own_name(player))
            }
            Change::Added { ref name, .. } => text!("log.entered", "{name} enters.", name = name),
            Change::Withdrew { entrant, for_no_shows: false } => {
                text!("log.withdrew", "{name} withdraws.", name = names.of(entrant))
            }
            Change::Withdrew { entrant, for_no_shows: true } => {
                text!(
                    "log.no_shows",
                    "{name} is withdrawn after two forfeits.",
                    name = names.of(entrant)
                )
            }
            Change::Readmitted { entrant } => {
                text!("log.readmitted", "{name} is readmitted.", name = names.of(entrant))
            }
            Change::Renamed { entrant, .. } | Change::Federation { entrant, .. }
                if self.is_deleted(entrant) =>
            {
                return None;
            }
            Change::Renamed { entrant, ref from, ref to } => {
                let from =
                    from.clone().or_else(|| self.entrants[entrant].player().map(own_name))?;
                text!("log.renamed", "{name} is now called {to}.", name = from, to = to)
            }
            Change::Federation { entrant, id, ref country } => text!(
                "log.federation",
                "{name} has the federation id {id}, and the country {country}.",
                name = names.of(entrant),
                id = id.map_or("–".to_owned(), |id| id.to_string()),
                country = country.as_deref().unwrap_or("–"),
            ),
            Change::RoundOff { entrant, round, half: false } => {
                text!(
                    "log.round_off",
                    "{name} has round {round} off.",
                    name = names.of(entrant),
                    round = round + 1
                )
            }
            Change::RoundOff { entrant, round, half: true } => text!(
                "log.round_off_half",
                "{name} has round {round} off, for half a win.",
                name = names.of(entrant),
                round = round + 1
            ),
            Change::RoundOffCancelled { entrant, round } => text!(
                "log.round_on",
                "{name} plays round {round} after all.",
                name = names.of(entrant),
                round = round + 1
            ),
            Change::Paired { round, by_hand: false, .. } => {
                text!("log.paired", "Round {round} is paired.", round = round + 1)
            }
            Change::Paired { round, by_hand: true, .. } => {
                text!("log.paired_by_hand", "Round {round} is paired by hand.", round = round + 1)
            }
            Change::Swapped { entrants: [one, other] } => text!(
                "log.swapped",
                "{name} and {other} change places.",
                name = names.of(one),
                other = names.of(other)
            ),
            Change::Started { round } => {
                text!("log.started", "Round {round} starts.", round = round + 1)
            }
            Change::Result { round, board, ref result, corrected } => {
                let (round, board, result) = (round + 1, board + 1, self.score_line(result));
                match corrected {
                    false => text!(
                        "log.result",
                        "Round {round}, board {board}: {result}.",
                        round = round,
                        board = board,
                        result = result
                    ),
                    true => text!(
                        "log.corrected",
                        "Round {round}, board {board} is corrected to {result}.",
                        round = round,
                        board = board,
                        result = result
                    ),
                }
            }
            Change::ResultCleared { round, board } => text!(
                "log.cleared",
                "Round {round}, board {board} has its result removed.",
                round = round + 1,
                board = board + 1
            ),
            Change::TookBack { round } => {
                text!("log.took_back", "Round {round} is taken back.", round = round + 1)
            }
            Change::RoundsSet { rounds } => {
                text!("log.rounds", "The number of rounds is now {rounds}.", rounds = rounds)
            }
            Change::AutoSet { auto: Some(_) } => {
                text!("log.auto_on", "Rounds now start by themselves.")
            }
            Change::AutoSet { auto: None } => {
                text!("log.auto_off", "Rounds now wait for the director.")
            }
            Change::DirectorAdded { ref player } => {
                text!("log.director", "{name} is now a director.", name = own_name(player))
            }
            Change::DirectorRemoved { ref player } => {
                text!("log.no_director", "{name} is no longer a director.", name = own_name(player))
            }
            Change::EndedEarly => text!("log.ended", "The tournament is ended early."),
            Change::RoomsOpened { .. } | Change::RoomsClosed { .. } => return None,
        })
    }

    /// Discs, or else points, by seat, as in `40–24`. `F` stands for a forfeit.
    fn score_line(&self, result: &GameResult) -> String {
        let points = points(&result.ranks);
        let score = |seat| match result.discs.and_then(|discs| discs.get(seat).copied()) {
            _ if result.absent.contains(&seat) => "F".to_owned(),
            Some(discs) => discs.to_string(),
            None => points.get(seat).map(f64::to_string).unwrap_or_default(),
        };
        Vec::from_iter((0..self.seats_at_a_board()).map(score)).join("–")
    }
}
