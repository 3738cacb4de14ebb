//! What passes between the app, which decides, and the session, which acts.

use std::sync::Arc;

use parlor_protocol::{
    GameInfo, Hint, History, Import, Leaders, Listing, Profile, Replay, Request, RoomCode, State,
};

use crate::{commands::NewGame, profile::account::AccountAction, text::parse::RoomName};

/// Something that the app wants done.
pub(super) enum Errand {
    /// Fetches all that the lobby shows and follows its changes, after leaving the room, if any.
    Browse {
        leaving: Option<RoomCode>,
    },
    /// Fetches the player's own games again.
    FindMine,
    Enter(Door),
    Seek(NewGame),
    /// Gives the screen back for as long as this takes.
    Account(AccountAction),
    /// Answers the state with a move, as the player whose state it is.
    Play(Player, Arc<State>, String),
    Ask(Player, Request),
    /// Sends a `hint` about this state.
    Hint(Player, Arc<State>, Request),
    /// Takes a free seat, or comes back to one.
    Sit(Player, Arc<State>),
    NoteHand(Arc<State>),
    Replay(RoomCode),
    /// Writes a record into the current folder.
    Save {
        room: RoomCode,
        format: String,
        ply: usize,
    },
    /// Saves the token, which a reconnect may have changed.
    Remember,
    Ring,
    Quit,
}

/// A way into a room.
pub(super) enum Door {
    Open(NewGame),
    /// Opens a room for two people at this screen.
    Share(NewGame),
    /// Sits down if there is a seat, and otherwise watches.
    Join(RoomName),
    Watch(RoomCode),
    Rematch(Arc<State>, RoomCode),
}

/// One of the people at this screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Player {
    Host,
    Guest,
}

/// What came of an errand, or from the guest's connection.
pub(super) enum Report {
    Games(Vec<GameInfo>),
    Mine(Vec<Listing>),
    Entered {
        host: Arc<State>,
        guest: Option<Arc<State>>,
    },
    NotEntered(String),
    GuestState(Arc<State>),
    /// The hint about this state, or why there is none.
    Hint(Arc<State>, Result<Hint, String>),
    History(History),
    Imported(Import),
    Replay(Arc<Replay>),
    Profile(Profile),
    Leaders(Leaders),
    Notice(String),
}
