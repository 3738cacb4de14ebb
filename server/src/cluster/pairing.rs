//! Quick match across servers. Each that has seekers takes its turn at pairing everybody's.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use super::Node;
use crate::{
    lobby::{Lobby, Wish},
    store::{StoreError, postgres::Seeker},
};

#[derive(Default)]
pub(super) struct Pairing {
    /// The queue may have seekers of ours.
    is_queued: AtomicBool,
}

impl Node {
    pub(super) async fn pair(
        &self,
        lobby: &Arc<Lobby>,
        patience: Duration,
    ) -> Result<(), StoreError> {
        let own = lobby.wishes();
        if own.is_empty() && !self.pairing.is_queued.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.pairing.is_queued.store(true, Ordering::Relaxed);
        let mut queue =
            self.store.queue(&own.iter().filter_map(seeker).collect::<Vec<_>>()).await?;
        let read = |(wish, waited): (String, _)| Some((serde_json::from_str(&wish).ok()?, waited));
        let waiting: Vec<(Wish, _)> = queue.waiting().await?.into_iter().filter_map(read).collect();
        let tickets: HashSet<_> = own.iter().map(|(wish, _)| wish.ticket).collect();
        let tables = Wish::tables(&waiting, patience);
        // Before and after, so that each server's turn counts the rooms that the last one opened.
        let has_tables = !tables.is_empty();
        if has_tables {
            self.catch_up().await?;
        }
        for table in tables {
            let has_left =
                |wish: &&Wish| tickets.contains(&wish.ticket) && !lobby.still_wishes(wish);
            if !table.iter().any(has_left)
                && let Some(room) = lobby.seat_together(&table).await
            {
                let players: Vec<_> = table.iter().map(|wish| wish.player.clone()).collect();
                queue.grant(&table[0].pool, &players, room).await?;
            }
        }
        if has_tables {
            let _ = self.catch_up().await;
        }
        let granted: HashMap<_, _> = queue.finish().await?.into_iter().collect();
        for (wish, _) in &own {
            if let Some(&room) = granted.get(&wish.ticket) {
                lobby.grant(wish, room);
            }
        }
        self.pairing.is_queued.store(!own.is_empty(), Ordering::Relaxed);
        Ok(())
    }
}

fn seeker((wish, waited): &(Wish, Duration)) -> Option<Seeker> {
    Some(Seeker {
        ticket: wish.ticket,
        player: wish.player.clone(),
        pool: wish.pool.clone(),
        wish: serde_json::to_string(wish).ok()?,
        waited: *waited,
    })
}
