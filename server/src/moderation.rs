//! Whom the host keeps out or keeps quiet, and the connections that this acts on.

mod sanctions;

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use parlor_protocol::{Error, ErrorCode, PlayerId};

use self::sanctions::Sanctions;
use crate::{
    players::signed_out,
    room::{Caller, ConnectionId},
    store::{Online, Penalty, Sanction, Store, StoreError},
    text::text,
    time,
};

pub(crate) struct Moderation {
    store: Arc<dyn Store>,
    chat_is_on: AtomicBool,
    door: Mutex<Door>,
}

/// Under one lock, so that nobody slips in between a ban and the sweep that follows it.
struct Door {
    sanctions: Sanctions,
    inside: HashMap<ConnectionId, (Arc<Caller>, IpAddr)>,
}

/// Keeps a connection within the host's reach until it is dropped.
pub(crate) struct Admitted {
    connection: ConnectionId,
    moderation: Arc<Moderation>,
}

impl Drop for Admitted {
    fn drop(&mut self) {
        self.moderation.door.lock().inside.remove(&self.connection);
    }
}

impl Moderation {
    pub async fn load(store: Arc<dyn Store>, chat_is_on: bool) -> Result<Arc<Self>, StoreError> {
        let sanctions = Sanctions::new(store.sanctions().await?);
        let door = Mutex::new(Door { sanctions, inside: HashMap::new() });
        Ok(Arc::new(Self { store, chat_is_on: chat_is_on.into(), door }))
    }

    /// For before a `hello` is served, so that a banned address leaves no identities behind.
    pub fn check_address(&self, address: IpAddr) -> Result<(), Error> {
        let is_banned = self.door.lock().sanctions.bans_address(address, time::unix_ms());
        if is_banned { Err(banned()) } else { Ok(()) }
    }

    pub fn admit(self: &Arc<Self>, caller: &Arc<Caller>, from: IpAddr) -> Result<Admitted, Error> {
        let (mut door, now) = (self.door.lock(), time::unix_ms());
        if door.sanctions.bans(&caller.player, from, now) {
            return Err(banned());
        }
        door.inside.insert(caller.connection, (Arc::clone(caller), from.to_canonical()));
        Ok(Admitted { connection: caller.connection, moderation: Arc::clone(self) })
    }

    pub fn check_chat(&self, player: &PlayerId) -> Result<(), Error> {
        let why = if !self.chat_is_on() {
            text!("chat.off", "Chat is turned off on this server.")
        } else if self.door.lock().sanctions.holds(Penalty::Mute, player, time::unix_ms()) {
            text!("chat.muted", "The host has muted you.")
        } else {
            return Ok(());
        };
        Err(ErrorCode::NotAllowed.because(why))
    }

    pub fn chat_is_on(&self) -> bool {
        self.chat_is_on.load(Ordering::Relaxed)
    }

    pub fn set_chat(&self, on: bool) {
        self.chat_is_on.store(on, Ordering::Relaxed);
    }

    pub fn connections(&self) -> Vec<Online> {
        let online = |(caller, address): &(Arc<Caller>, IpAddr)| Online {
            player: caller.player.clone(),
            name: caller.name.clone(),
            address: *address,
        };
        self.door.lock().inside.values().map(online).collect()
    }

    pub fn callers(&self, is_meant: impl Fn(&Caller) -> bool) -> Vec<Arc<Caller>> {
        let door = self.door.lock();
        door.inside.values().map(|(it, _)| it).filter(|it| is_meant(it)).cloned().collect()
    }

    /// Takes in the sanctions that another server has changed.
    pub async fn reload(&self) -> Result<(), StoreError> {
        let (sanctions, now) = (Sanctions::new(self.store.sanctions().await?), time::unix_ms());
        let mut door = self.door.lock();
        door.dismiss(&banned(), |caller, from| sanctions.bans(&caller.player, from, now));
        door.sanctions = sanctions;
        Ok(())
    }

    /// Ends the player's connections.
    pub fn kick(&self, player: &PlayerId) {
        let why = text!("host.kicked", "The host has disconnected you.");
        self.door
            .lock()
            .dismiss(&ErrorCode::NotAllowed.because(why), |caller, _| caller.player == *player);
    }

    /// Ends the connections whose tokens have been revoked.
    pub fn sign_out(&self, is_revoked: impl Fn(&Caller) -> bool) {
        self.door.lock().dismiss(&signed_out(), |caller, _| is_revoked(caller));
    }

    /// Takes a deleted account's name off its sanctions, which stay.
    pub fn forget(&self, player: &PlayerId) {
        let (mut door, now) = (self.door.lock(), time::unix_ms());
        for penalty in [Penalty::Ban, Penalty::Mute] {
            let own = door
                .sanctions
                .in_force(penalty, now)
                .find(|it| it.subject == player.as_str())
                .cloned();
            own.into_iter().for_each(|own| {
                door.sanctions.add(Sanction { name: Some("?".to_owned()), ..own }, now)
            });
        }
    }

    /// Takes the place of any like it on the same subject.
    pub async fn impose(&self, sanction: Sanction) -> Result<(), StoreError> {
        self.store.impose(sanction.clone()).await?;
        let mut door = self.door.lock();
        if sanction.penalty == Penalty::Ban {
            door.dismiss(&banned(), |caller, address| {
                caller.player.as_str() == sanction.subject || sanction.covers(address)
            });
        }
        door.sanctions.add(sanction, time::unix_ms());
        Ok(())
    }

    pub async fn lift(&self, sanction: &Sanction) -> Result<(), StoreError> {
        self.store.lift(sanction.penalty, sanction.subject.clone()).await?;
        self.door.lock().sanctions.remove(sanction);
        Ok(())
    }

    /// Those of one kind that are in force.
    pub fn sanctions(&self, penalty: Penalty) -> Vec<Sanction> {
        self.door.lock().sanctions.in_force(penalty, time::unix_ms()).cloned().collect()
    }
}

impl Door {
    fn dismiss(&mut self, why: &Error, is_meant: impl Fn(&Caller, IpAddr) -> bool) {
        let meant = self.inside.extract_if(|_, (caller, from)| is_meant(caller, *from));
        meant.for_each(|(_, (caller, _))| caller.outbox.dismiss(why.clone()));
    }
}

fn banned() -> Error {
    ErrorCode::NotAllowed.because(text!("host.banned", "The host has banned you from this server."))
}
