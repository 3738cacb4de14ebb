//! The limits on importing files.

use std::net::IpAddr;

use parlor_protocol::{Error, ErrorCode};

use super::{Limiter, Share, Visitor, cost_of, too_fast};
use crate::text::{CROWD_WAIT, later, text};

/// How many files that are larger than a message may be in memory at once.
pub(super) const LARGE_UPLOADS: usize = 16;
pub(super) const LARGE_UPLOADS_AN_ADDRESS: usize = 2;

type Space = Option<(Share<()>, Option<Share<IpAddr>>)>;

impl Limiter {
    /// Takes the rest of `cost` for a file that has paid `paid`, or refuses it.
    pub(in crate::net) fn imports(
        &self,
        visitor: Visitor,
        paid: usize,
        cost: usize,
    ) -> Result<(), Error> {
        let owed = self.within_allowance(cost).saturating_sub(self.within_allowance(paid));
        if owed == 0 {
            return Ok(());
        }
        self.imports.take_many(visitor.network.as_ref(), owed).map_err(too_fast(|| {
            text!("limit.imports", "Your address has imported a lot of games. Try again later.")
        }))
    }

    /// The same for work that is already done, so that later files wait for it.
    pub(in crate::net) fn settle_imports(&self, visitor: Visitor, paid: usize, cost: usize) {
        let [paid, cost] = [paid, cost].map(|games| self.within_allowance(games));
        self.imports.settle(visitor.network.as_ref(), paid, cost);
    }

    /// What a game that took this much work to check costs beyond an ordinary one.
    pub(in crate::net) fn import_surcharge(work: usize) -> usize {
        cost_of(work).saturating_sub(1) as usize
    }

    /// No file costs more than the whole allowance, or waiting would never help it.
    fn within_allowance(&self, games: usize) -> u32 {
        games.try_into().unwrap_or(u32::MAX).min(self.limits.import_rate.count)
    }

    /// Leave to receive a file of this many bytes, or of a number that is not yet known.
    pub(in crate::net) fn upload(
        &self,
        visitor: Visitor,
        bytes: Option<u64>,
    ) -> Result<Space, Error> {
        if bytes.is_some_and(|bytes| bytes <= self.limits.max_message_size as u64) {
            return Ok(None);
        }
        let busy = || {
            let text = text!(
                "limit.uploads",
                "Other large files are being imported. Try again in a moment."
            );
            later(ErrorCode::RateLimited, text, CROWD_WAIT)
        };
        let own =
            visitor.network.map(|network| self.uploads_by_address.take(network).ok_or_else(busy));
        Ok(Some((self.uploads.take(()).ok_or_else(busy)?, own.transpose()?)))
    }
}
