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
    room::{Caller, ConnectionId},
    store::{Penalty, Sanction, Store, StoreError},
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
        if door.sanctions.holds(Penalty::Ban, &caller.player, now)
            || door.sanctions.bans_address(from, now)
        {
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

    /// Where each player who is online connects from.
    pub fn addresses(&self) -> HashMap<PlayerId, Vec<IpAddr>> {
        let mut addresses = HashMap::<_, Vec<_>>::new();
        for (caller, address) in self.door.lock().inside.values() {
            let known = addresses.entry(caller.player.clone()).or_default();
            if !known.contains(address) {
                known.push(*address);
            }
        }
        addresses
    }

    /// Ends the player's connections, and counts them.
    pub fn kick(&self, player: &PlayerId) -> usize {
        let why = text!("host.kicked", "The host has disconnected you.");
        self.door
            .lock()
            .dismiss(&ErrorCode::NotAllowed.because(why), |caller, _| caller.player == *player)
    }

    /// Ends the connections whose tokens have been revoked.
    pub fn sign_out(&self, is_revoked: impl Fn(&Caller) -> bool) {
        let why =
            ErrorCode::NotAllowed.because(text!("account.signed_out", "You have been signed out."));
        self.door.lock().dismiss(&why, |caller, _| is_revoked(caller));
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

    /// Takes the place of any like it on the same subject. Counts the connections that it ends.
    pub async fn impose(&self, sanction: Sanction) -> Result<usize, StoreError> {
        self.store.impose(sanction.clone()).await?;
        let mut door = self.door.lock();
        let ended = match sanction.penalty {
            Penalty::Mute => 0,
            Penalty::Ban => door.dismiss(&banned(), |caller, address| {
                caller.player.as_str() == sanction.subject || sanction.covers(address)
            }),
        };
        door.sanctions.add(sanction, time::unix_ms());
        Ok(ended)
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
    fn dismiss(&mut self, why: &Error, is_meant: impl Fn(&Caller, IpAddr) -> bool) -> usize {
        let meant = self.inside.extract_if(|_, (caller, from)| is_meant(caller, *from));
        let meant: Vec<_> = meant.collect();
        meant.iter().for_each(|(_, (caller, _))| caller.outbox.dismiss(why.clone()));
        meant.len()
    }
}

fn banned() -> Error {
    ErrorCode::NotAllowed.because(text!("host.banned", "The host has banned you from this server."))
}
