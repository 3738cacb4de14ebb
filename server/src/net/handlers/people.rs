//! Who is online, blocking, and records against each other.

use parlor_protocol::{
    Error, ErrorCode, Message, OfferKind, PlayerId,
    request::{AskHeadToHead, AskWho, Block, SetPrivacy},
};

use super::{Answer, Handled, RequestContext, rooms};
use crate::{
    catalog, net::Services, players::fold, room::Action, store::PrivacyChange, text::text,
};

pub(super) async fn who(cx: RequestContext<'_>, ask: AskWho) -> Handled<'_> {
    let lobby = &cx.services.lobby;
    if ask.subscribe == Some(false) {
        lobby.unsubscribe_from_who(cx.caller.connection);
    }
    cx.services.coordinator.sync().await;
    let frame = lobby.who(cx.requester(), ask.search).await?;
    let answer = Answer::from(frame.clone());
    Ok(match ask.subscribe {
        Some(true) => answer.then(move || lobby.subscribe_to_who(cx.caller, &frame)),
        _ => answer,
    })
}

pub(super) async fn privacy(cx: RequestContext<'_>, set: SetPrivacy) -> Handled<'_> {
    let (Services { players, lobby, .. }, player) = (&**cx.services, &cx.caller.player);
    cx.services.coordinator.sync().await;
    if let Some(hidden) = set.hidden.filter(|&hidden| hidden != players.is_hidden(player)) {
        change(cx, if hidden { PrivacyChange::Hide } else { PrivacyChange::Show }).await?;
        lobby.show_watchers_again([player.clone()].into());
    }
    own_privacy(cx).await
}

pub(super) async fn block(cx: RequestContext<'_>, block: Block) -> Handled<'_> {
    let (Services { players, lobby, .. }, player) = (&**cx.services, &cx.caller.player);
    cx.services.coordinator.sync().await;
    let other = match target(block)? {
        Target::Name(name) => players.find(&name).await?.player,
        Target::Player(other) if players.names(vec![other.clone()]).await?.is_empty() => {
            let text = text!("player.unknown_id", "There is no such player.");
            return Err(ErrorCode::NoSuchPlayer.because(text));
        }
        Target::Player(other) => other,
    };
    if other == *player {
        return Err(
            ErrorCode::NotAllowed.because(text!("block.self", "You cannot block yourself."))
        );
    }
    change(cx, PrivacyChange::Block(other.clone())).await?;
    for (room, _) in lobby.invitations_to(player).into_iter().filter(|(_, from)| *from == other) {
        // It may have ended meanwhile.
        let _ =
            rooms::find_and_ask(cx, room.as_str(), Action::Decline(OfferKind::Invitation)).await;
    }
    own_privacy(cx).await
}

pub(super) async fn unblock(cx: RequestContext<'_>, unblock: Block) -> Handled<'_> {
    let players = &cx.services.players;
    cx.services.coordinator.sync().await;
    let other = match target(unblock)? {
        Target::Player(other) => other,
        Target::Name(name) => {
            let blocked = players.privacy_of(&cx.caller.player).await?.blocked;
            match blocked.into_iter().find(|person| fold(&person.name) == fold(&name)) {
                Some(person) => person.player,
                None => players.find(&name).await?.player,
            }
        }
    };
    change(cx, PrivacyChange::Unblock(other)).await?;
    own_privacy(cx).await
}

pub(super) async fn head_to_head(cx: RequestContext<'_>, ask: AskHeadToHead) -> Handled<'_> {
    let game = catalog::find(&ask.game).map_err(|why| ErrorCode::BadRules.because(why))?;
    let players = [cx.caller.player.clone(), ask.player];
    let record = cx.services.archive.head_to_head(cx.requester(), players, game.meta.name).await?;
    Ok(Message::HeadToHead(record).into())
}

enum Target {
    Name(String),
    Player(PlayerId),
}

fn target(block: Block) -> Result<Target, Error> {
    match (block.name, block.player) {
        (Some(name), None) => Ok(Target::Name(name)),
        (None, Some(player)) => Ok(Target::Player(player)),
        _ => Err(ErrorCode::BadMessage
            .because(text!("block.whom", "Give either a `name` or a `player`."))),
    }
}

async fn change(cx: RequestContext<'_>, change: PrivacyChange) -> Result<(), Error> {
    cx.services.limiter.privacy_change(cx.client, &cx.caller.player)?;
    cx.services.players.change_privacy(&cx.caller.player, change).await
}

async fn own_privacy(cx: RequestContext<'_>) -> Handled<'_> {
    Ok(Message::Privacy(cx.services.players.privacy_of(&cx.caller.player).await?).into())
}
