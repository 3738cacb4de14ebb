//! The limits on importing files.

use std::net::IpAddr;

use parlor_protocol::{Error, ErrorCode};

use super::{ClientAddress, Limiter, Permit, cost_of, too_fast};
use crate::text::{BUSY_RETRY, text, with_retry};

/// How many files that are larger than a message may be in memory at once.
pub(super) const LARGE_UPLOADS: usize = 16;
pub(super) const LARGE_UPLOADS_AN_ADDRESS: usize = 2;

type UploadPermits = Option<(Permit<()>, Option<Permit<IpAddr>>)>;

impl Limiter {
    /// Takes the rest of `cost` for a file that has paid `paid`, or refuses it.
    pub(in crate::net) fn imports(
        &self,
        client: ClientAddress,
        paid: usize,
        cost: usize,
    ) -> Result<(), Error> {
        let owed = self.within_allowance(cost).saturating_sub(self.within_allowance(paid));
        if owed == 0 {
            return Ok(());
        }
        self.imports.take_many(client.network.as_ref(), owed).map_err(too_fast(|| {
            text!("limit.imports", "Your address has imported a lot of games. Try again later.")
        }))
    }

    /// The same for work that is already done, so that later files wait for it.
    pub(in crate::net) fn settle_imports(&self, client: ClientAddress, paid: usize, cost: usize) {
        let [paid, cost] = [paid, cost].map(|games| self.within_allowance(games));
        self.imports.settle(client.network.as_ref(), paid, cost);
    }

    /// What a game that took this much work to check costs beyond an ordinary one.
    pub(in crate::net) fn import_surcharge(work: usize) -> usize {
        cost_of(work).saturating_sub(1) as usize
    }

    /// No file costs more than the whole allowance, or waiting would never help it.
    fn within_allowance(&self, games: usize) -> u32 {
        games.try_into().unwrap_or(u32::MAX).min(self.limits.import_rate.count)
    }

    /// The permits that a large upload holds. `bytes` is `None` if the size is not announced.
    pub(in crate::net) fn upload(
        &self,
        client: ClientAddress,
        bytes: Option<u64>,
    ) -> Result<UploadPermits, Error> {
        if bytes.is_some_and(|bytes| bytes <= self.limits.max_message_size as u64) {
            return Ok(None);
        }
        let busy = || {
            let text = text!(
                "limit.uploads",
                "Other large files are being imported. Try again in a moment."
            );
            with_retry(ErrorCode::RateLimited, text, BUSY_RETRY)
        };
        let own =
            client.network.map(|network| self.uploads_by_address.take(network).ok_or_else(busy));
        Ok(Some((self.uploads.take(()).ok_or_else(busy)?, own.transpose()?)))
    }
}
