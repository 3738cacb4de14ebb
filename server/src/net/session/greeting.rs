//! Signing a connection in.

use std::sync::Arc;

use parlor_protocol::{Error, ErrorCode, Message, PROTOCOL, Welcome, request::Hello};

use super::Session;
use crate::{
    net::Services,
    players::{Proof, SignedIn},
    room::Caller,
    text::text,
};

/// What `welcome` says that this server offers beyond the base protocol, chat aside.
const FEATURES: [&str; 6] = ["clocks", "offers", "history", "accounts", "ratings", "quick"];

impl Session {
    pub(super) async fn greet(&mut self, hello: Hello) -> Result<(), Error> {
        if hello.protocol != PROTOCOL {
            return Err(ErrorCode::UnsupportedProtocol.because(text!(
                "hello.protocol",
                "This server speaks protocol {ours}, not {theirs}.",
                ours = PROTOCOL,
                theirs = hello.protocol,
            )));
        }
        let (moderation, address) = (&self.services.moderation, self.visitor.address);
        self.services.lobby.catch_up().await;
        moderation.check_address(address)?;
        let proof = self.prove(&hello).await?;
        let players = Arc::clone(&self.services.players);
        let _steady = players.signing_in().await;
        let (signed_in, token) = self.sign_in(hello, proof).await?;
        let (player, name) = (signed_in.player.clone(), signed_in.name.clone());
        tracing::Span::current().record("id", tracing::field::display(&player));
        let outbox = Arc::clone(&self.outbox);
        let caller = Arc::new(Caller {
            connection: self.connection,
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
            .rooms(self.services.players.rooms_of(player))
            .player(player.clone())
            .name(name.clone())
            .account(players.account(player).is_some())
            .maybe_lan_url(self.services.lan_url.clone())
            .maybe_public_url(self.services.gate.public_url())
            .token(token);
        self.outbox.send(Message::Welcome(welcome.build()));
        self.identity = Some((caller, signed_in, admitted));
        Ok(())
    }

    /// Checks the account's password, if that is how the player signs in.
    async fn prove(&self, hello: &Hello) -> Result<Option<Proof>, Error> {
        let Services { players, gate, limiter, .. } = &*self.services;
        let (None, Some(password)) = (&hello.token, &hello.password) else { return Ok(None) };
        gate.check_password(hello.server_password.as_deref(), limiter, self.visitor, None)?;
        let name = hello.name.as_deref().unwrap_or_default();
        let account =
            players.account_called(name).map_err(|why| ErrorCode::BadPassword.because(why.text))?;
        let attempt = limiter.sign_in(self.visitor, &account.player)?;
        // A new token is kept as a guest is, and it costs a hash besides.
        limiter.new_identity(self.visitor)?;
        let proof = players
            .prove(self.visitor.requester(Some(&account.player)), account.clone(), password)
            .await;
        let proof = proof.inspect_err(|_| limiter.no_new_identity(self.visitor))?;
        attempt.was_right();
        Ok(Some(proof))
    }

    /// The player, and their token.
    async fn sign_in(
        &self,
        hello: Hello,
        proof: Option<Proof>,
    ) -> Result<(SignedIn, String), Error> {
        let Services { players, gate, limiter, .. } = &*self.services;
        let check_password = |player| {
            gate.check_password(hello.server_password.as_deref(), limiter, self.visitor, player)
        };
        if let Some(proof) = proof {
            return players.admit_by(proof, self.visitor.address).await;
        }
        if let Some(token) = hello.token {
            let known = players.recognize(&token).await?;
            check_password(Some(&known.player))?;
            return Ok((players.welcome_back(known, self.visitor.address).await?, token));
        }
        check_password(None)?;
        limiter.new_identity(self.visitor)?;
        (players.admit(hello.name.as_deref(), self.visitor.address).await)
            .inspect_err(|_| limiter.no_new_identity(self.visitor))
    }
}
