//! The keys that do something other than move. None is a letter from a to o, which name columns.

use parlor_protocol::{OfferKind, State, Status, View};

use crate::{
    renju,
    room_state::{
        choosers, has_offered, is_left_alone, is_playing, may_claim, may_come_back,
        offer_to_answer, series_goes_on,
    },
    text::t,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shortcut {
    Accept,
    Decline,
    Withdraw,
    ComeBack,
    Claim,
    Pass,
    Rematch,
    Replay,
    Hint,
    Chat,
    Resign,
    Takeback,
    Draw,
    Bell,
    Back,
    Help,
}

impl Shortcut {
    /// Those that apply now, the most urgent first.
    pub(super) fn available(
        state: &State,
        is_hot_seat: bool,
    ) -> impl Iterator<Item = Self> + use<> {
        let must_answer = offer_to_answer(state).is_some();
        let has_own_offer = state.offers.iter().any(|offer| Some(offer.seat) == state.you);
        let is_playing = is_playing(state);
        let is_duel = is_playing && state.seats.len() == 2;
        let has_moved =
            choosers(state, state.preset).any(|mover| is_hot_seat || Some(mover) == state.you);
        // Or the key for one's own takeback would grant the opponent's.
        let no_takeback_stands = state.offers.iter().all(|offer| offer.kind != OfferKind::Takeback);
        let is_friendly = state.tournament.is_none();
        let is_over = state.you.is_some()
            && state.status == Status::Finished
            && state.next_room.is_none()
            && !series_goes_on(state);
        let bots = state.seats.iter().flatten().filter(|seat| seat.bot.is_some()).count();
        let is_against_bots = bots > 0 && bots + 1 == state.seats.len();
        let is_fresh = |kind| !has_offered(state, kind);
        [
            must_answer.then_some(Self::Accept),
            must_answer.then_some(Self::Decline).or(has_own_offer.then_some(Self::Withdraw)),
            may_come_back(state).then_some(Self::ComeBack),
            may_claim(state).then_some(Self::Claim),
            (is_playing && matches!(state.view, View::Sevens(_))).then_some(Self::Pass),
            (is_over && is_friendly && is_fresh(OfferKind::Rematch) && !is_left_alone(state))
                .then_some(Self::Rematch),
            // A replay leaves the room, and with it the series.
            (state.status == Status::Finished && !series_goes_on(state)).then_some(Self::Replay),
            Some(Self::Chat),
            is_playing.then_some(Self::Resign),
            (is_duel && has_moved && is_friendly && !state.rated && no_takeback_stands)
                .then_some(Self::Takeback),
            (is_duel && bots == 0 && is_fresh(OfferKind::Draw)).then_some(Self::Draw),
            (is_playing && is_friendly && is_against_bots).then_some(Self::Hint),
            // It is seldom wanted in renju, so it gives way to the others in the key bar.
            renju::may_pass(state).then_some(Self::Pass),
            Some(Self::Bell),
            Some(Self::Back),
            Some(Self::Help),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn key(self) -> char {
        match self {
            Self::Accept => 'y',
            Self::Decline | Self::Withdraw => 'x',
            Self::ComeBack => 'z',
            Self::Claim => 'w',
            Self::Pass => 'p',
            Self::Rematch | Self::Resign => 'r',
            Self::Replay | Self::Hint => 'v',
            Self::Chat => 't',
            Self::Takeback => 'u',
            Self::Draw => '=',
            Self::Bell => '!',
            Self::Back => 'q',
            Self::Help => '?',
        }
    }

    /// Whether it answers an offer or an absence, and so comes first in the key bar.
    pub(super) fn is_urgent(self) -> bool {
        matches!(self, Self::Accept | Self::Decline | Self::Withdraw | Self::ComeBack | Self::Claim)
    }

    pub(super) fn key_and_label(self) -> (String, String) {
        let label = match self {
            Self::Accept => t!("table.key.accept"),
            Self::Decline => t!("table.key.decline"),
            Self::Withdraw => t!("table.key.withdraw"),
            Self::ComeBack => t!("table.key.come_back"),
            Self::Claim => t!("table.key.claim"),
            Self::Pass => t!("table.key.pass"),
            Self::Rematch => t!("table.key.rematch"),
            Self::Replay => t!("history.key.replay"),
            Self::Hint => t!("table.key.hint"),
            Self::Chat => t!("table.key.talk"),
            Self::Resign => t!("table.key.resign"),
            Self::Takeback => t!("table.key.takeback"),
            Self::Draw => t!("table.key.draw"),
            Self::Bell => t!("table.key.bell"),
            Self::Back => t!("table.key.back"),
            Self::Help => t!("table.key.help"),
        };
        (self.key().to_string(), label)
    }
}
