//! What a typed line asks for.

use parlor_protocol::{
    Level, Offer, OfferKind, Request, State, Status,
    games::plain,
    request::{InRoom, Proposal, Say},
};

use crate::{
    profile::login::Login,
    room_state::{is_my_turn, offer_to_answer},
    session::rooms,
    text::{locale::t, parse},
};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command {
    Help,
    Board,
    Moves,
    Quit,
    /// Anything that is no other command. The server reads it.
    Move(String),
    Ask(Ask),
}

/// A command that becomes a request.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Ask {
    Say(String),
    Start(Option<String>),
    Join,
    Resign,
    Claim,
    Hint,
    Offer(OfferKind),
    Accept,
    Decline,
}

impl Command {
    /// `None` for a blank line.
    pub(super) fn read(line: &str) -> Option<Self> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some(match (plain(word).as_str(), rest.trim_start()) {
            ("", "") => return None,
            ("help" | "rules" | "?", "") => Self::Help,
            ("board", "") => Self::Board,
            ("moves", "") => Self::Moves,
            ("quit" | "exit", "") => Self::Quit,
            ("say", text) => Self::Ask(Ask::Say(text.to_owned())),
            ("start", "") => Self::Ask(Ask::Start(None)),
            ("start", level) => Self::Ask(Ask::Start(Some(level.to_owned()))),
            ("join", "") => Self::Ask(Ask::Join),
            ("resign", "") => Self::Ask(Ask::Resign),
            ("claim", "") => Self::Ask(Ask::Claim),
            ("hint", "") => Self::Ask(Ask::Hint),
            ("draw", "") => Self::Ask(Ask::Offer(OfferKind::Draw)),
            ("takeback", "") => Self::Ask(Ask::Offer(OfferKind::Takeback)),
            ("rematch", "") => Self::Ask(Ask::Offer(OfferKind::Rematch)),
            ("accept", "") => Self::Ask(Ask::Accept),
            ("decline", "") => Self::Ask(Ask::Decline),
            _ => Self::Move(line.to_owned()),
        })
    }

    /// Whether a piped command's time has come. None waits while the game waits for its sender.
    pub(super) fn is_due(&self, state: &State) -> bool {
        if state.you.is_none() || is_my_turn(state) {
            return true;
        }
        let is_over = state.status == Status::Finished;
        match self {
            Self::Move(_) | Self::Ask(Ask::Hint) => false,
            Self::Ask(Ask::Offer(OfferKind::Rematch)) => is_over,
            Self::Ask(Ask::Accept | Ask::Decline) => is_over || offer_to_answer(state).is_some(),
            Self::Ask(Ask::Resign | Ask::Claim | Ask::Offer(_)) => state.status != Status::Waiting,
            _ => true,
        }
    }
}

impl Ask {
    /// The request, or why there is none to send. `level` is for a `start` that names none.
    pub(super) fn request(
        self,
        login: &Login,
        state: &State,
        level: Option<Level>,
    ) -> Result<Request, String> {
        let room = state.room.as_str();
        let proposal = |kind| Proposal::builder().room(room).kind(kind).build();
        let answering = |offer: Option<&Offer>| {
            offer.map(|offer| proposal(offer.kind)).ok_or_else(|| t!("command.no_offer"))
        };
        Ok(match self {
            Self::Say(text) if text.is_empty() => return Err(t!("command.say_what")),
            Self::Say(text) => Request::Chat(Say::builder().room(room).text(text).build()),
            Self::Start(None) => rooms::start(state, level),
            Self::Start(Some(typed)) => {
                let level = parse::level(&typed).map_err(|why| t!("command.bad", why = why))?;
                rooms::start(state, Some(level))
            }
            Self::Join => rooms::sit(login, state, state.you),
            Self::Resign => Request::Resign(InRoom::builder().room(room).build()),
            Self::Claim => Request::Claim(InRoom::builder().room(room).build()),
            Self::Hint => Request::Hint(InRoom::builder().room(room).build()),
            Self::Offer(kind) => Request::Offer(proposal(kind)),
            Self::Accept => Request::Offer(answering(offer_to_answer(state))?),
            // With no other to decline, it withdraws one's own.
            Self::Decline => {
                Request::Decline(answering(offer_to_answer(state).or(state.offers.last()))?)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_in_any_case_and_width_and_all_else_is_a_move() {
        let say = Command::Ask(Ask::Say("Good  Game".into()));
        assert_eq!(Command::read("ＳＡＹ\u{3000}Good  Game\r\n"), Some(say));
        assert_eq!(Command::read("\u{FEFF}Quit\n"), Some(Command::Quit));
        assert_eq!(Command::read(" 8 S\r\n"), Some(Command::Move("8 S".into())));
        assert_eq!(Command::read("resign?"), Some(Command::Move("resign?".into())));
        assert_eq!(Command::read("\u{FEFF} \r\n"), None);
    }
}
