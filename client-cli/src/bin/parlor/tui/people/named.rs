//! A person whose name shows on a screen.

use parlor_protocol::{OnlinePlayer, Person, PlayerId, Seat, State, Who};

#[derive(Clone)]
pub(in crate::tui) struct Named {
    pub(super) player: PlayerId,
    pub(super) name: String,
    /// They are among a room's spectators.
    pub(super) is_watching: bool,
}

impl Named {
    pub(in crate::tui) fn new(player: &PlayerId, name: &str) -> Self {
        Self { player: player.clone(), name: name.to_owned(), is_watching: false }
    }

    /// Bots and the names in an imported game are nobody.
    pub(in crate::tui) fn seated(seats: &[Option<Seat>]) -> Vec<Self> {
        let person = |seat: &Seat| Some(Self::new(seat.player.as_ref()?, &seat.name));
        seats.iter().flatten().filter_map(person).collect()
    }

    pub(in crate::tui) fn in_room(state: &State) -> Vec<Self> {
        let watchers = state.watchers.iter().map(|it| Self { is_watching: true, ..it.into() });
        Self::seated(&state.seats).into_iter().chain(watchers).collect()
    }

    pub(super) fn among<'a>(&self, who: &'a Who) -> Option<&'a OnlinePlayer> {
        who.players.iter().find(|online| online.player == self.player)
    }
}

impl From<&Person> for Named {
    fn from(person: &Person) -> Self {
        Self::new(&person.player, &person.name)
    }
}

impl From<&OnlinePlayer> for Named {
    fn from(online: &OnlinePlayer) -> Self {
        Self::new(&online.player, &online.name)
    }
}
