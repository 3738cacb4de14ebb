//! This server's copy of what all know: the unfinished rooms, the accounts and the sanctions.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use parlor_protocol::{ErrorCode, PlayerId, RoomCode};
use tokio::sync::{Notify, oneshot};

use super::{Home, Node, PULSE, spawn};
use crate::{
    room::RoomSummary,
    store::{
        Store, StoreError,
        postgres::{Bookmark, Notice},
    },
};

#[derive(Default)]
pub(super) struct Mirror {
    unposted: Mutex<HashMap<RoomCode, RoomSummary>>,
    /// All who wait share one exchange.
    waiting: Mutex<Vec<oneshot::Sender<Result<(), StoreError>>>>,
    is_stale: AtomicBool,
    work: Notify,
}

impl Mirror {
    /// The end of a game is posted with its last write.
    pub fn announce(&self, summary: &RoomSummary) {
        if !summary.is_finished() {
            self.unposted.lock().insert(summary.listing.room, summary.clone());
        }
    }

    pub fn hurry(&self) {
        self.work.notify_one();
    }

    /// Has everything read again.
    pub fn start_over(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }
}

impl Node {
    pub(super) async fn sync(&self) -> Result<(), StoreError> {
        let cut_off = || StoreError::failed("this server is cut off from the others");
        if !*self.store.health().borrow() {
            return Err(cut_off());
        }
        let (reply, answer) = oneshot::channel();
        self.mirror.waiting.lock().push(reply);
        self.mirror.hurry();
        self.stopped.run_until_cancelled(answer).await.and_then(Result::ok).ok_or_else(cut_off)?
    }

    pub(super) async fn keep_mirror(self: Arc<Self>, home: Home) {
        let mut bookmark = None;
        loop {
            let _ = tokio::time::timeout(PULSE, self.mirror.work.notified()).await;
            let waiting = std::mem::take(&mut *self.mirror.waiting.lock());
            bookmark.take_if(|_| self.mirror.is_stale.swap(false, Ordering::Relaxed));
            // After a failure all is read again: a database that has crashed may reuse its numbers.
            let outcome =
                self.exchange(&home, bookmark.take()).await.map(|next| bookmark = Some(next));
            waiting.into_iter().for_each(|reply| drop(reply.send(outcome.clone())));
        }
    }

    async fn exchange(&self, home: &Home, since: Option<Bookmark>) -> Result<Bookmark, StoreError> {
        self.post_rooms().await?;
        self.report_presence().await?;
        let (notices, bookmark) = self.store.notices(since.as_ref()).await?;
        let (mut rooms, mut accounts) = (HashSet::new(), Vec::new());
        for notice in notices {
            match notice {
                Notice::Room(room, summary) => {
                    rooms.insert(room);
                    serde_json::from_str(&summary)
                        .into_iter()
                        .for_each(|it| home.lobby.update_remote(it));
                }
                Notice::Ended(room) => home.lobby.remove_remote(room),
                Notice::Account(player) => accounts.push(player),
                Notice::Sanctions => home.moderation.reload().await?,
                // It may have been carried out before, and its player have come back.
                Notice::Kick(_) if since.is_none() => {}
                Notice::Kick(player) => home.moderation.kick_here(&player),
                Notice::Chat(on) => home.moderation.set_chat_here(on),
            }
        }
        if since.is_none() {
            home.lobby.retain_remote(&rooms);
        }
        if !accounts.is_empty() {
            self.review_accounts(home, accounts).await?;
        }
        Ok(bookmark)
    }

    async fn post_rooms(&self) -> Result<(), StoreError> {
        let unposted = std::mem::take(&mut *self.mirror.unposted.lock());
        if unposted.is_empty() {
            return Ok(());
        }
        let written = |(&room, summary)| Some((room, serde_json::to_string(summary).ok()?));
        let rooms: Vec<_> = unposted.iter().filter_map(written).collect();
        self.store.post_rooms(&rooms).await.inspect_err(|_| {
            let mut newer = self.mirror.unposted.lock();
            for (room, summary) in unposted {
                newer.entry(room).or_insert(summary);
            }
        })
    }

    async fn review_accounts(&self, home: &Home, players: Vec<PlayerId>) -> Result<(), StoreError> {
        let found = self.store.accounts_of(&players).await?;
        let mut found: HashMap<_, _> =
            found.into_iter().map(|it| (it.player.clone(), it)).collect();
        let mut deleted = Vec::new();
        for player in &players {
            let account = found.remove(player);
            if account.is_none() && home.players.account(player).is_some() {
                deleted.push(player.clone());
            }
            home.players.update_account(player, account);
        }
        // Apart, since it waits for sign-ins and rooms, and those wait for this exchange.
        spawn(&self.stopped, home.clone().sign_out_revoked(players.into_iter().collect(), deleted));
        Ok(())
    }
}

impl Home {
    async fn sign_out_revoked(self, players: HashSet<PlayerId>, deleted: Vec<PlayerId>) {
        self.players.wait_for_sign_ins().await;
        for caller in self.moderation.callers(|caller| players.contains(&caller.player)) {
            loop {
                match self.players.identify(&caller.token).await.map_err(|error| error.code) {
                    Ok(_) => break,
                    Err(ErrorCode::BadToken) => {
                        break self.moderation.sign_out(|it| it.token == caller.token);
                    }
                    Err(_) => tokio::time::sleep(PULSE).await,
                }
            }
        }
        for player in deleted {
            self.moderation.forget(&player);
            self.lobby.forget(&player).await;
        }
    }
}
