//! Signing a connection in.

use std::sync::Arc;

use parlor_protocol::{Error, ErrorCode, Message, PROTOCOL, Welcome, request::Hello};

use super::{Handled, Session};
use crate::{
    net::Services,
    players::{Proof, SignedIn},
    room::Caller,
    text::text,
};

/// What `welcome` says that this server offers beyond the base protocol, chat aside.
const FEATURES: [&str; 6] = ["clocks", "offers", "history", "accounts", "ratings", "quick"];

pub(super) async fn hello(session: &Session, hello: Hello) -> Handled<'_> {
    if hello.protocol != PROTOCOL {
        return Err(ErrorCode::UnsupportedProtocol.because(text!(
            "hello.protocol",
            "This server speaks protocol {ours}, not {theirs}.",
            ours = PROTOCOL,
            theirs = hello.protocol,
        )));
    }
    let (moderation, address) = (&session.services.moderation, session.visitor.address);
    session.services.lobby.catch_up().await;
    moderation.check_address(address)?;
    let proof = prove(session, &hello).await?;
    let players = Arc::clone(&session.services.players);
    let _steady = players.signing_in().await;
    let (signed_in, token) = sign_in(session, hello, proof).await?;
    let (player, name) = (signed_in.player.clone(), signed_in.name.clone());
    tracing::Span::current().record("id", tracing::field::display(&player));
    let outbox = Arc::clone(&session.outbox);
    let caller = Arc::new(Caller {
        connection: session.connection,
        player,
        name,
        token: token.clone(),
        outbox,
    });
    let admitted = moderation.admit(&caller, address)?;
    let Caller { player, name, .. } = &*caller;
    tracing::info!(name, %address, "signed in");
    let chat = moderation.chat_is_on().then_some("chat");
    let welcome = Welcome::builder()
        .protocol(PROTOCOL)
        .features(chat.into_iter().chain(FEATURES).map(str::to_owned).collect())
        .rooms(session.services.players.rooms_of(player))
        .player(player.clone())
        .name(name.clone())
        .account(players.account(player).is_some())
        .maybe_lan_url(session.services.lan_url.clone())
        .maybe_public_url(session.services.gate.public_url())
        .token(token);
    session.identity.get_or_init(|| (caller, signed_in, admitted));
    Ok(Message::Welcome(welcome.build()).into())
}

pub(super) async fn again<'a>() -> Handled<'a> {
    Err(ErrorCode::NotAllowed
        .because(text!("hello.twice", "This connection has already said hello.")))
}

/// Checks the account's password, if that is how the player signs in.
async fn prove(session: &Session, hello: &Hello) -> Result<Option<Proof>, Error> {
    let Services { players, gate, limiter, .. } = &*session.services;
    let (None, Some(password)) = (&hello.token, &hello.password) else { return Ok(None) };
    gate.check_password(hello.server_password.as_deref(), limiter, session.visitor, None)?;
    let name = hello.name.as_deref().unwrap_or_default();
    let account =
        players.account_called(name).map_err(|why| ErrorCode::BadPassword.because(why.text))?;
    let attempt = limiter.sign_in(session.visitor, &account.player)?;
    // A new token is kept as a guest is, and it costs a hash besides.
    limiter.new_identity(session.visitor)?;
    let proof = players
        .prove(session.visitor.requester(Some(&account.player)), account.clone(), password)
        .await;
    let proof = proof.inspect_err(|_| limiter.no_new_identity(session.visitor))?;
    attempt.was_right();
    Ok(Some(proof))
}

/// The player, and their token.
async fn sign_in(
    session: &Session,
    hello: Hello,
    proof: Option<Proof>,
) -> Result<(SignedIn, String), Error> {
    let Services { players, gate, limiter, .. } = &*session.services;
    let check_password = |player| {
        gate.check_password(hello.server_password.as_deref(), limiter, session.visitor, player)
    };
    if let Some(proof) = proof {
        return players.admit_by(proof, session.visitor.address).await;
    }
    if let Some(token) = hello.token {
        let known = players.recognize(&token).await?;
        check_password(Some(&known.player))?;
        return Ok((players.welcome_back(known, session.visitor.address).await?, token));
    }
    check_password(None)?;
    limiter.new_identity(session.visitor)?;
    (players.admit(hello.name.as_deref(), session.visitor.address).await)
        .inspect_err(|_| limiter.no_new_identity(session.visitor))
}
