//! Carrying out admin commands.

use std::{net::IpAddr, sync::Arc};

use ipnet::IpNet;
use parlor_protocol::{PlayerId, request::Order};

use super::{
    AdminCommand, AdminReply,
    command::{BanTarget, SanctionLength, Switch},
    lists::{self, printable, range_text, subject_text, until_text},
};
use crate::{
    coordinator::Coordinator,
    lobby::Lobby,
    players::{Moderation, Players, fold},
    store::{OnlineConnection, Penalty, Sanction, StoreError},
    text::{excerpt, listed},
    time,
    tournament::{Command, Tournaments},
};

pub(crate) struct AdminHandler {
    pub lobby: Arc<Lobby>,
    pub tournaments: Arc<Tournaments>,
    pub players: Arc<Players>,
    pub moderation: Arc<Moderation>,
    pub coordinator: Arc<dyn Coordinator>,
}

impl AdminHandler {
    pub async fn execute(&self, command: AdminCommand) -> AdminReply {
        self.coordinator.sync().await;
        let done = match command {
            AdminCommand::Players => {
                return Ok(lists::players(&self.players, self.online().await?, &self.moderation));
            }
            AdminCommand::Rooms => return Ok(lists::rooms(self.lobby.unfinished_rooms())),
            AdminCommand::Bans => return Ok(lists::sanctions(&self.moderation)),
            // The room logs this itself, without giving its code away.
            AdminCommand::Close { room } => return self.close(&room).await,
            // The answer holds the password, so it must not be logged.
            AdminCommand::ResetPassword { name } => return self.reset_password(&name).await,
            AdminCommand::Kick { player } => self.kick(&player).await,
            AdminCommand::Mute { player, length } => self.mute(&player, &length).await,
            AdminCommand::Unmute { player } => self.lift_from_player(Penalty::Mute, &player).await,
            AdminCommand::Ban { target, with_address, length } => {
                self.ban(target, with_address, &length).await
            }
            AdminCommand::Unban { target } => self.unban(target).await,
            AdminCommand::Chat { switch } => {
                self.moderation.set_chat(switch == Switch::On).await.map_err(write_failed)?;
                Ok(format!("chat is {}", if switch == Switch::On { "on" } else { "off" }))
            }
        }?;
        tracing::info!(done, "the host gave an order");
        Ok(done)
    }

    async fn close(&self, room: &str) -> AdminReply {
        if let Some(code) = room.parse().ok().filter(|&code| self.tournaments.is_unfinished(code)) {
            let ended =
                self.tournaments.execute(code, None, || Command::order(None, Order::Finish));
            return ended
                .await
                .map(|()| format!("ended the tournament {code}"))
                .map_err(|it| it.to_string());
        }
        let room = self.lobby.find(room).await.map_err(|error| error.to_string())?;
        match room.close().await {
            Ok(true) => Ok(format!("closed {}", room.code())),
            Ok(false) => Err(format!("the game in {} is already over", room.code())),
            Err(error) => Err(error.to_string()),
        }
    }

    async fn reset_password(&self, name: &str) -> AdminReply {
        let (account, password, _lock) =
            self.players.reset_password(name).await.map_err(|error| error.to_string())?;
        self.moderation.sign_out(|caller| caller.player == account.player);
        tracing::info!(player = %account.player, "the host reset a password");
        Ok(format!("the password of {} is now {password}", printable(&account.name)))
    }

    async fn kick(&self, typed: &str) -> AdminReply {
        let (player, name) = self.find(typed).await?;
        let who = format!("{} ({player})", printable(&name));
        if !self.online().await?.iter().any(|it| it.player == player) {
            return Err(format!("{who} is not connected"));
        }
        self.moderation.kick(&player).await.map_err(write_failed)?;
        Ok(format!("kicked {who}"))
    }

    async fn mute(&self, typed: &str, length: &SanctionLength) -> AdminReply {
        let (player, name) = self.find(typed).await?;
        let mute = sanction(Penalty::Mute, player.to_string(), Some(name), length);
        let done = format!("muted {} until {}", subject_text(&mute), until_text(&mute));
        self.moderation.impose(mute).await.map_err(write_failed)?;
        Ok(done)
    }

    async fn ban(
        &self,
        target: BanTarget,
        with_address: bool,
        length: &SanctionLength,
    ) -> AdminReply {
        let ban = if let Some(typed) = target.address {
            let range = read_range(&typed)?;
            Sanction {
                ranges: vec![range],
                ..sanction(Penalty::Ban, range.to_string(), None, length)
            }
        } else {
            let (player, name) = self.find(&target.player.unwrap_or_default()).await?;
            let ranges =
                if with_address { self.ranges_of(&player, &name).await? } else { Vec::new() };
            Sanction { ranges, ..sanction(Penalty::Ban, player.to_string(), Some(name), length) }
        };
        let done = format!("banned {} until {}", subject_text(&ban), until_text(&ban));
        let warning = match ban.ranges.iter().any(|range| range.addr().is_loopback()) {
            true => {
                ". That address is this machine: behind a proxy that is not a --trusted-proxy, it is everybody's"
            }
            false => "",
        };
        let is_banned =
            |it: &&OnlineConnection| it.player.as_str() == ban.subject || ban.covers(it.address);
        let ended = self.online().await?.iter().filter(is_banned).count();
        self.moderation.impose(ban).await.map_err(write_failed)?;
        let plural = if ended == 1 { "" } else { "s" };
        Ok(format!("{done}, and closed {ended} connection{plural}{warning}"))
    }

    async fn ranges_of(&self, player: &PlayerId, name: &str) -> Result<Vec<IpNet>, String> {
        let own = self.online().await?.into_iter().filter(|it| it.player == *player);
        let ranges = IpNet::aggregate(&own.map(|it| client_range(it.address)).collect());
        if ranges.is_empty() {
            let name = printable(name);
            return Err(format!(
                "{name} is not connected, so has no address; leave out --with-address"
            ));
        }
        Ok(ranges)
    }

    async fn online(&self) -> Result<Vec<OnlineConnection>, String> {
        self.moderation.connections().await.map_err(read_failed)
    }

    async fn unban(&self, target: BanTarget) -> AdminReply {
        let Some(typed) = target.address else {
            return self.lift_from_player(Penalty::Ban, &target.player.unwrap_or_default()).await;
        };
        let (range, bans) = (read_range(&typed)?, self.moderation.sanctions(Penalty::Ban));
        if let Some(ban) = bans.iter().find(|ban| ban.subject == range.to_string()) {
            return self.lift(ban).await;
        }
        let shown = range_text(&range);
        Err(match bans.iter().find(|ban| ban.covers(range.addr())) {
            Some(ban) => format!("{shown} falls under the ban on {}; lift that", subject_text(ban)),
            None => format!("{shown} is not banned; see `admin bans`"),
        })
    }

    /// Finds the sanction by id, or by the name that the player had when it began, since somebody
    /// else may have that name now. Failing that, by the name that the player has now.
    async fn lift_from_player(&self, penalty: Penalty, typed: &str) -> AdminReply {
        let mut on_players = self.moderation.sanctions(penalty);
        on_players.retain(|one| one.name.is_some());
        if let Some(by_id) = on_players.iter().find(|one| one.subject == typed.trim()) {
            return self.lift(by_id).await;
        }
        let was_called_that = |one: &Sanction| one.name.as_deref().map(fold) == Some(fold(typed));
        if on_players.iter().any(was_called_that) {
            on_players.retain(was_called_that);
        } else {
            let holder = self.find(typed).await.ok().map(|(player, _)| player.to_string());
            on_players.retain(|one| Some(&one.subject) == holder.as_ref());
        }
        let (typed, penalty) = (excerpt(typed), lists::penalty_text(penalty));
        match &on_players[..] {
            [only] => self.lift(only).await,
            [] => Err(format!("there is no {penalty} on a player \"{typed}\"; see `admin bans`")),
            several => {
                let ids = listed(several.iter().map(|one| &one.subject));
                Err(format!("several players were called \"{typed}\"; give one of the ids {ids}"))
            }
        }
    }

    async fn lift(&self, sanction: &Sanction) -> AdminReply {
        self.moderation.lift(sanction).await.map_err(write_failed)?;
        let penalty = lists::penalty_text(sanction.penalty);
        Ok(format!("lifted the {penalty} on {}", subject_text(sanction)))
    }

    /// An id beats a name, so that nobody can hide by taking another's id as their name.
    async fn find(&self, typed: &str) -> Result<(PlayerId, String), String> {
        let by_id = self.players.names(vec![typed.trim().into()]).await.map_err(read_failed)?;
        let (online, name) = (self.online().await?, fold(typed));
        let online =
            || online.into_iter().find(|it| fold(&it.name) == name).map(|it| (it.player, it.name));
        let account = || self.players.account_named(typed).ok().map(|it| (it.player, it.name));
        by_id
            .into_iter()
            .next()
            .or_else(|| self.players.holder_of(typed))
            .or_else(account)
            .or_else(online)
            .ok_or_else(|| {
                format!(
                    "nobody online or seated is called \"{}\", and no player has that id; see \
                 `admin players`, or the log for the id of one who has left",
                    excerpt(typed)
                )
            })
    }
}

fn sanction(
    penalty: Penalty,
    subject: String,
    name: Option<String>,
    length: &SanctionLength,
) -> Sanction {
    let length_ms = length.duration.and_then(|length| u64::try_from(length.as_millis()).ok());
    let until_ms = length_ms.and_then(|length| time::unix_ms().checked_add(length));
    Sanction { penalty, subject, name, ranges: Vec::new(), until_ms }
}

fn read_range(typed: &str) -> Result<IpNet, String> {
    let plain = parlor_protocol::games::plain(typed);
    let single = plain.trim_matches(['[', ']']).parse().map(client_range);
    single.or_else(|_| plain.parse().map(|range: IpNet| range.trunc())).map_err(|_| {
        let typed = excerpt(typed);
        format!("\"{typed}\" is no address or range; write one like 192.0.2.7 or 192.0.2.0/24")
    })
}

/// The range that one client may use: an IPv4 address alone, or the /64 of an IPv6 address.
fn client_range(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => IpNet::new_assert(v6.into(), 64).trunc(),
        single => single.into(),
    }
}

fn read_failed(error: StoreError) -> String {
    format!("the data cannot be read: {error}")
}

fn write_failed(error: StoreError) -> String {
    format!("the data cannot be written ({error}); try again when it can")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_people_write_them() {
        for (typed, meant) in [
            (" 192.0.2.7 ", "192.0.2.7/32"),
            ("１９２.０.２.７/24", "192.0.2.0/24"),
            ("::ffff:192.0.2.7", "192.0.2.7/32"),
            ("[2001:DB8::7]", "2001:db8::/64"),
            ("2001:db8::7/128", "2001:db8::7/128"),
        ] {
            assert_eq!(read_range(typed).unwrap().to_string(), meant);
        }
        assert!(["", "aki", "192.0.2.7/33"].iter().all(|typed| read_range(typed).is_err()));
    }
}
