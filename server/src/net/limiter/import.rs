//! The limits on importing files.

use std::net::IpAddr;

use parlor_protocol::{Error, ErrorCode};

use super::{Limiter, Share, Visitor, too_fast};
use crate::text::{CROWD_WAIT, later, text};

/// How many files that are larger than a message may be in memory at once.
pub(super) const LARGE_UPLOADS: usize = 16;
pub(super) const LARGE_UPLOADS_AN_ADDRESS: usize = 2;

type Space = Option<(Share<()>, Option<Share<IpAddr>>)>;

impl Limiter {
    pub(in crate::net) fn imports(&self, visitor: Visitor, games: usize) -> Result<(), Error> {
        let games = games.try_into().unwrap_or(u32::MAX);
        self.imports.take_many(visitor.network.as_ref(), games).map_err(too_fast(|| {
            text!("limit.imports", "Your address has imported a lot of games. Try again later.")
        }))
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
