//! Quick match across servers. Each that has seeks locks the shared queue, and pairs everybody's.

use std::{collections::HashMap, sync::atomic::Ordering};

use super::ClusterNode;
use crate::{
    coordinator::{Match, Pairer, Waiting},
    store::{StoreError, postgres::SeekRow},
};

impl ClusterNode {
    pub(super) async fn pair(
        &self,
        own: Vec<Waiting>,
        pairer: &dyn Pairer,
    ) -> Result<Vec<Match>, StoreError> {
        if own.is_empty() && !self.has_queued_seeks.load(Ordering::Relaxed) {
            return Ok(Vec::new());
        }
        self.has_queued_seeks.store(true, Ordering::Relaxed);
        let mut queue = self
            .store
            .lock_seek_queue(&own.iter().filter_map(seek_row).collect::<Vec<_>>())
            .await?;
        let read = |(seek, waited): (String, _)| Some((serde_json::from_str(&seek).ok()?, waited));
        let waiting = queue.waiting().await?.into_iter().filter_map(read).collect();
        let matches = pairer.open_rooms(waiting).await;
        for group in matches.chunk_by(|(_, one), (_, other)| one == other) {
            let players: Vec<_> = group.iter().map(|(seek, _)| seek.player.clone()).collect();
            let (seek, room) = &group[0];
            queue.assign_room(&seek.pool, &players, *room).await?;
        }
        let assigned: HashMap<_, _> = queue.finish().await?.into_iter().collect();
        self.has_queued_seeks.store(!own.is_empty(), Ordering::Relaxed);
        let with_room = |(seek, _): Waiting| assigned.get(&seek.ticket).map(|&room| (seek, room));
        Ok(own.into_iter().filter_map(with_room).collect())
    }
}

fn seek_row((seek, waited): &Waiting) -> Option<SeekRow> {
    Some(SeekRow {
        ticket: seek.ticket,
        player: seek.player.clone(),
        pool: seek.pool.clone(),
        seek: serde_json::to_string(seek).ok()?,
        waited: *waited,
    })
}
