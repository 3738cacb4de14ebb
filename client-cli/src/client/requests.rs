//! What the session must know about each kind of request.

use parlor_protocol::Request;

use crate::Answer;

pub(super) fn is_safe_to_resend(request: &Request) -> bool {
    use Request::{Join, Leave, Move, Ping, Seek, Unseek, Watch};
    is_query(request)
        || matches!(request, Move(_) | Join(_) | Watch(_) | Leave(_) | Seek(_) | Unseek | Ping)
}

pub(super) fn is_query(request: &Request) -> bool {
    use Request::{Games, Hint, History, Leaders, List, Mine, Opening, Profile, Replay, Review};
    matches!(
        request,
        List(_)
            | Mine
            | Games
            | Opening(_)
            | Hint(_)
            | History(_)
            | Replay(_)
            | Review(_)
            | Profile(_)
            | Leaders(_)
    )
}

/// Whether `answer` is of the kind that `request` asks for.
pub(super) fn asks_for(request: &Request, answer: &Answer) -> bool {
    matches!(
        (request, answer),
        (Request::List(_), Answer::Lobby(_))
            | (Request::Mine, Answer::Mine(_))
            | (Request::Games, Answer::Games(_))
            | (Request::Opening(_), Answer::Opening(_))
            | (Request::Hint(_), Answer::Hint(_))
            | (Request::History(_), Answer::History(_))
            | (Request::Replay(_), Answer::Replay(_))
            | (Request::Profile(_), Answer::Profile(_))
            | (Request::Leaders(_), Answer::Leaders(_))
    )
}

pub(super) fn enters_a_room(request: &Request) -> bool {
    matches!(request, Request::Create(_) | Request::Join(_) | Request::Watch(_))
}

pub(super) fn room_field(request: &mut Request) -> Option<&mut String> {
    use Request::{Chat, Claim, Decline, Join, Leave, Move, Offer, Resign, Start, Watch};
    Some(match request {
        Watch(fields) | Resign(fields) | Claim(fields) | Leave(fields) => &mut fields.room,
        Offer(proposal) | Decline(proposal) => &mut proposal.room,
        Join(join) => &mut join.room,
        Start(start) => &mut start.room,
        Move(play) => &mut play.room,
        Chat(say) => &mut say.room,
        _ => return None,
    })
}
