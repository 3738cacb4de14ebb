//! The limits on each address and player, and the words that they refuse with.

mod archive;
mod bucket;
mod import;
mod metered;
mod tally;

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
    time::Duration,
};

use parlor_protocol::{Error, ErrorCode, PlayerId, Text};

pub(super) use self::{bucket::Bucket, metered::Metered, tally::Share};
use self::{bucket::Buckets, tally::Tally};
use crate::{
    config::{Limits, Rate},
    text::{CROWD_WAIT, later, text},
    time,
    workers::Requester,
};

/// How many players' allowances an address has, so that one of them cannot use up a classroom's.
const CLASSROOM: u32 = 40;
/// Connections that are kept only to be told why not. Past this, they are closed without a word.
const MOST_TURNED_AWAY: usize = 256;
/// Refusals of messages, by address, that are given at full speed.
const QUICK_REFUSALS: Rate = Rate { count: 2000, period: Duration::from_secs(10) };
/// Even refusing costs something, so a flood is left to wait in its own socket.
const FLOOD_PAUSE: Duration = Duration::from_millis(100);

/// So much work, as [`Position::work`](crate::games::Position::work) counts it, costs one request.
/// The longest ordinary game is within it.
const WORK_A_REQUEST: usize = 1000;

fn cost_of(work: usize) -> u32 {
    work.div_ceil(WORK_A_REQUEST).try_into().unwrap_or(u32::MAX)
}

/// Where a request comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visitor {
    pub address: IpAddr,
    /// What its limits are counted under; `None` if it is exempt.
    network: Option<IpAddr>,
}

impl Visitor {
    pub(super) fn is_exempt(&self) -> bool {
        self.network.is_none()
    }

    /// An exempt address takes its turn at the workers like any other.
    pub(super) fn requester(&self, player: Option<&PlayerId>) -> Requester {
        Requester { network: Some(network_of(self.address)), player: player.cloned() }
    }
}

fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        // One home or machine has a whole /64.
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
    }
}

pub(crate) struct Limiter {
    pub limits: Limits,
    connections: Arc<Tally<()>>,
    turned_away: Arc<Tally<()>>,
    connections_by_address: Arc<Tally<IpAddr>>,
    rooms_by_address: Arc<Tally<IpAddr>>,
    quick_refusals: Buckets<IpAddr>,
    quick_requests: Buckets<IpAddr>,
    api_requests: Buckets<IpAddr>,
    analyses: Buckets<IpAddr>,
    archive_requests: Buckets<IpAddr>,
    imports: Buckets<IpAddr>,
    uploads: Arc<Tally<()>>,
    uploads_by_address: Arc<Tally<IpAddr>>,
    new_rooms: Buckets<IpAddr>,
    new_identities: Buckets<IpAddr>,
    chat: Allowance,
    wrong_codes: Allowance,
    wrong_passwords: Allowance,
    account_attempts: Allowance,
}

/// A rate for each player, within one for their address.
struct Allowance {
    by_player: Buckets<PlayerId>,
    by_address: Buckets<IpAddr>,
}

/// An attempt that counts as a wrong guess unless it turns out right. It is counted beforehand,
/// so that many at once cannot slip through.
#[must_use]
pub(super) struct Attempt<'a> {
    allowance: &'a Allowance,
    network: Option<IpAddr>,
    player: Option<&'a PlayerId>,
}

impl Limiter {
    pub fn new(limits: Limits) -> Self {
        Self {
            connections: Tally::new(limits.max_connections),
            turned_away: Tally::new(MOST_TURNED_AWAY),
            connections_by_address: Tally::new(limits.max_connections_per_address),
            rooms_by_address: Tally::new(limits.max_rooms_per_address),
            quick_refusals: Buckets::new(QUICK_REFUSALS),
            quick_requests: Buckets::new(limits.message_rate.times(CLASSROOM)),
            api_requests: Buckets::new(limits.api_rate),
            analyses: Buckets::new(limits.analysis_rate),
            archive_requests: Buckets::new(limits.archive_rate),
            imports: Buckets::new(limits.import_rate),
            uploads: Tally::new(import::LARGE_UPLOADS),
            uploads_by_address: Tally::new(import::LARGE_UPLOADS_AN_ADDRESS),
            new_rooms: Buckets::new(limits.room_rate),
            new_identities: Buckets::new(limits.identity_rate),
            chat: Allowance::new(limits.chat_rate, CLASSROOM),
            wrong_codes: Allowance::new(limits.wrong_code_rate, CLASSROOM),
            wrong_passwords: Allowance::new(limits.wrong_server_password_rate, 1),
            account_attempts: Allowance::new(limits.account_rate, CLASSROOM),
            limits,
        }
    }

    pub(super) fn visitor(&self, address: IpAddr) -> Visitor {
        let address = address.to_canonical();
        let is_exempt = self.limits.exempt.iter().any(|range| range.contains(&address));
        let network = (!is_exempt).then(|| network_of(address));
        Visitor { address, network }
    }

    pub(super) fn connection(&self) -> Result<Share<()>, Error> {
        self.connections.take(()).ok_or_else(|| {
            let text = text!("limit.server_full", "The server is full. Try again later.");
            later(ErrorCode::Unavailable, text, CROWD_WAIT)
        })
    }

    pub(super) fn connection_to_turn_away(&self) -> Option<Share<()>> {
        self.turned_away.take(())
    }

    pub(super) fn connection_from(&self, visitor: Visitor) -> Result<Option<Share<IpAddr>>, Error> {
        let Some(network) = visitor.network else { return Ok(None) };
        self.connections_by_address.take(network).map(Some).ok_or_else(|| {
            let text = text!(
                "limit.connections",
                "Your address already has {most} connections to this server.",
                most = self.limits.max_connections_per_address,
            );
            later(ErrorCode::RateLimited, text, CROWD_WAIT)
        })
    }

    /// Counts a frame against its connection's own bucket.
    pub(super) fn message(
        &self,
        visitor: Visitor,
        bucket: &mut Bucket,
        cost: u32,
    ) -> Result<(), Error> {
        if visitor.is_exempt() {
            return Ok(());
        }
        (bucket.take_many(cost, self.limits.message_rate, time::now()))
            .map_err(too_fast(|| text!("limit.messages", "Too many messages. Slow down.")))
    }

    /// Counts a message, an HTTP request or a new socket, and waits if its address has sent too
    /// many. It refuses nothing, so a flood cannot lock out the others at that address.
    pub(super) async fn pace(&self, visitor: Visitor, was_refused: bool) {
        let quick = if was_refused { &self.quick_refusals } else { &self.quick_requests };
        if quick.take(visitor.network.as_ref()).is_err() {
            tokio::time::sleep(FLOOD_PAUSE).await;
        }
    }

    /// For as much engine time as so many hints take.
    pub(super) fn analysis(&self, visitor: Visitor, hints: usize) -> Result<(), Error> {
        let cost = hints.max(1).try_into().unwrap_or(u32::MAX);
        (self.analyses.take_many(visitor.network.as_ref(), cost)).map_err(too_fast(|| {
            text!("limit.analysis", "Your address has asked for a lot of analysis. Wait a little.")
        }))
    }

    pub(super) fn api_request(&self, visitor: Visitor) -> Result<(), Error> {
        self.api_requests.take(visitor.network.as_ref()).map_err(too_fast(|| {
            text!("limit.requests", "Too many requests from your address. Slow down.")
        }))
    }

    pub(super) fn new_identity(&self, visitor: Visitor) -> Result<(), Error> {
        self.new_identities.take(visitor.network.as_ref()).map_err(too_fast(|| {
            text!("limit.identities", "Too many new players from your address. Try again later.")
        }))
    }

    /// For a `hello` that made none after all, as when the name is taken.
    pub(super) fn no_new_identity(&self, visitor: Visitor) {
        self.new_identities.give_back(visitor.network.as_ref());
    }

    pub(super) fn chat(
        &self,
        visitor: Visitor,
        player: &PlayerId,
        line: &str,
    ) -> Result<(), Error> {
        let most = self.limits.max_chat_length;
        if line.chars().count() > most {
            let text =
                text!("chat.too_long", "A line of chat is at most {most} characters.", most = most);
            return Err(ErrorCode::BadMessage.because(text));
        }
        (self.chat.attempt(visitor.network, Some(player)).map(drop))
            .map_err(too_fast(|| text!("limit.chat", "You are chatting too fast. Wait a moment.")))
    }

    pub(super) fn room_code<'a>(
        &'a self,
        visitor: Visitor,
        player: Option<&'a PlayerId>,
    ) -> Result<Attempt<'a>, Error> {
        self.wrong_codes.attempt(visitor.network, player).map_err(too_fast(|| {
            text!("limit.codes", "Too many wrong room codes. Try again later.")
        }))
    }

    /// A returning player has an allowance apart, so that no neighbour can lock them out.
    pub(super) fn password<'a>(
        &'a self,
        visitor: Visitor,
        player: Option<&'a PlayerId>,
    ) -> Result<Attempt<'a>, Error> {
        let player = player.filter(|_| !visitor.is_exempt());
        let network = visitor.network.filter(|_| player.is_none());
        self.wrong_passwords.take(network, player).map_err(too_fast(|| {
            text!("limit.passwords", "Too many wrong passwords. Try again later.")
        }))
    }

    /// An attempt that has an account's password hashed.
    pub(super) fn sign_in<'a>(
        &'a self,
        visitor: Visitor,
        account: &'a PlayerId,
    ) -> Result<Attempt<'a>, Error> {
        self.account_attempts.attempt(visitor.network, Some(account)).map_err(too_fast(|| {
            text!("limit.passwords", "Too many wrong passwords. Try again later.")
        }))
    }

    /// How many unfinished rooms a player at this address may sit in or own.
    pub(super) fn most_rooms(&self, visitor: Visitor) -> usize {
        if visitor.is_exempt() { usize::MAX } else { self.limits.max_rooms_per_player }
    }

    pub(super) fn another_room(&self, visitor: Visitor, held: usize) -> Result<(), Error> {
        let most = self.most_rooms(visitor);
        if held < most {
            return Ok(());
        }
        Err(ErrorCode::NotAllowed.because(text!(
            "limit.rooms",
            "You are in {most} unfinished rooms. Finish, resign or leave one first.",
            most = most,
        )))
    }

    pub(super) fn new_room(&self, visitor: Visitor) -> Result<(), Error> {
        self.new_rooms.take(visitor.network.as_ref()).map_err(too_fast(|| {
            text!("limit.new_rooms", "Too many new rooms from your address. Try again later.")
        }))
    }

    /// The address's share of the rooms, for one room to hold.
    pub(super) fn room_share(&self, visitor: Visitor) -> Result<Option<Share<IpAddr>>, Error> {
        let Some(network) = visitor.network else { return Ok(None) };
        self.rooms_by_address.take(network).map(Some).ok_or_else(|| {
            ErrorCode::NotAllowed.because(text!(
                "limit.address_rooms",
                "Your address has {most} unfinished rooms. Finish or resign some first.",
                most = self.limits.max_rooms_per_address,
            ))
        })
    }
}

impl Allowance {
    fn new(rate: Rate, players_at_an_address: u32) -> Self {
        let shared = rate.times(players_at_an_address);
        Self { by_player: Buckets::new(rate), by_address: Buckets::new(shared) }
    }

    /// Nobody at an exempt address is counted.
    fn attempt<'a>(
        &'a self,
        network: Option<IpAddr>,
        player: Option<&'a PlayerId>,
    ) -> Result<Attempt<'a>, Duration> {
        self.take(network, network.and(player))
    }

    fn take<'a>(
        &'a self,
        network: Option<IpAddr>,
        player: Option<&'a PlayerId>,
    ) -> Result<Attempt<'a>, Duration> {
        self.by_player.take(player)?;
        self.by_address.take(network.as_ref()).inspect_err(|_| self.by_player.give_back(player))?;
        Ok(Attempt { allowance: self, network, player })
    }
}

impl Attempt<'_> {
    pub fn was_right(self) {
        self.allowance.by_player.give_back(self.player);
        self.allowance.by_address.give_back(self.network.as_ref());
    }
}

fn too_fast(why: impl FnOnce() -> Text) -> impl FnOnce(Duration) -> Error {
    |wait| later(ErrorCode::RateLimited, why(), wait)
}
