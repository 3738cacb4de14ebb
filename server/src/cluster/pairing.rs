//! Quick match across servers. Each that has seekers takes its turn at pairing everybody's.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering},
};

use super::Node;
use crate::{
    coordinator::{Match, Pairer, Waiting},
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
        own: Vec<Waiting>,
        pairer: &dyn Pairer,
    ) -> Result<Vec<Match>, StoreError> {
        if own.is_empty() && !self.pairing.is_queued.load(Ordering::Relaxed) {
            return Ok(Vec::new());
        }
        self.pairing.is_queued.store(true, Ordering::Relaxed);
        let mut queue =
            self.store.queue(&own.iter().filter_map(seeker).collect::<Vec<_>>()).await?;
        let read = |(seek, waited): (String, _)| Some((serde_json::from_str(&seek).ok()?, waited));
        let waiting = queue.waiting().await?.into_iter().filter_map(read).collect();
        let matches = pairer.open_rooms(waiting).await;
        for group in matches.chunk_by(|(_, one), (_, other)| one == other) {
            let players: Vec<_> = group.iter().map(|(seek, _)| seek.player.clone()).collect();
            let (seek, room) = &group[0];
            queue.grant(&seek.pool, &players, *room).await?;
        }
        let granted: HashMap<_, _> = queue.finish().await?.into_iter().collect();
        self.pairing.is_queued.store(!own.is_empty(), Ordering::Relaxed);
        let with_room = |(seek, _): Waiting| granted.get(&seek.ticket).map(|&room| (seek, room));
        Ok(own.into_iter().filter_map(with_room).collect())
    }
}

fn seeker((seek, waited): &Waiting) -> Option<Seeker> {
    Some(Seeker {
        ticket: seek.ticket,
        player: seek.player.clone(),
        pool: seek.pool.clone(),
        seek: serde_json::to_string(seek).ok()?,
        waited: *waited,
    })
}
