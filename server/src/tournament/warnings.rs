//! What a director should know before starting the round that is paired.

use parlor_protocol::{Status, Text};

use super::{Board, Format, Tournament, names::EntrantNames, standings::RoundEntry};
use crate::text::{listed, text};

const MAX_WARNINGS: usize = 20;

impl Tournament {
    pub(super) fn warnings(&self, names: &EntrantNames) -> Vec<Text> {
        let Some(round) = self.paired() else { return Vec::from_iter(self.auto_is_held_up()) };
        let seated =
            Vec::from_iter(round.boards.iter().flat_map(Board::entrants).map(|(_, id)| id));
        let left_out =
            listed(self.available().filter(|id| !seated.contains(id)).map(|id| names.of(id)));
        let mut warnings = Vec::from_iter(self.too_many_rounds());
        if !left_out.is_empty() {
            warnings.push(text!("warning.left_out", "On no board: {names}.", names = left_out));
        }
        if round.boards.iter().filter(|board| board.is_bye()).count() > 1 {
            warnings.push(text!("warning.byes", "More than one entrant has no opponent."));
        }
        let histories = self.histories();
        for board in &round.boards {
            for (seat, id) in board.entrants() {
                let (name, history) = (names.of(id), &histories[id]);
                if board.is_bye()
                    && !self.is_round_robin()
                    && history.iter().any(|it| matches!(it, RoundEntry::Bye))
                {
                    warnings.push(text!(
                        "warning.second_bye",
                        "{name} has had a bye before.",
                        name = name
                    ));
                }
                for (_, other) in board.entrants().filter(|&(later, _)| later > seat) {
                    let met =
                        history.iter().flat_map(|it| it.opponents()).filter(|&it| it == other);
                    if met.count() >= self.meetings_due() {
                        let other = names.of(other);
                        warnings.push(text!(
                            "warning.repeat",
                            "{name} and {other} have met before.",
                            name = name,
                            other = other
                        ));
                    }
                }
            }
        }
        warnings.truncate(MAX_WARNINGS);
        warnings
    }

    fn auto_is_held_up(&self) -> Option<Text> {
        let is_between_rounds = self.status() == Status::Playing && !self.is_in_a_round();
        (self.settings.auto.is_some() && is_between_rounds && !self.is_ready_for_a_round()).then(
            || text!("warning.too_few", "Too few entrants are left for the next round to start."),
        )
    }

    /// How often two entrants may have met by the end of the next round.
    fn meetings_due(&self) -> usize {
        match self.settings.format {
            Format::Swiss { .. } => 1,
            Format::RoundRobin { cycles } => {
                1 + self.started().len() * cycles / self.round_count().max(1)
            }
        }
    }

    fn too_many_rounds(&self) -> Option<Text> {
        let Format::Swiss { rounds } = self.settings.format else { return None };
        let opponents = self.listed().count().checked_sub(1)?;
        (self.started().is_empty() && rounds * (self.seats_at_a_board() - 1) > opponents).then(|| {
            text!(
                "warning.too_many_rounds",
                "There are too few opponents for so many rounds, so some entrants will meet again or sit out. Rounds: {rounds}. Opponents: {opponents}.",
                rounds = rounds,
                opponents = opponents
            )
        })
    }
}
