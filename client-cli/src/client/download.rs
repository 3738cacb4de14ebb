//! A file that is read as it arrives.

use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::time::timeout;

use crate::Error;

const STALL_TIMEOUT: Duration = Duration::from_mins(2);

/// A file on its way from the server, a part at a time. It may take any time in all.
#[derive(Debug)]
pub struct Download {
    /// `None` once it has broken off, so that asking again never looks like the end.
    body: Option<Incoming>,
}

impl Download {
    pub(super) fn new(body: Incoming) -> Self {
        Self { body: Some(body) }
    }

    /// The next part; `None` once the whole file has come.
    ///
    /// # Errors
    ///
    /// [`Error::Interrupted`] if the download breaks off, or nothing comes for two minutes.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        while let Some(body) = &mut self.body {
            match timeout(STALL_TIMEOUT, body.frame()).await {
                Ok(None) => return Ok(None),
                Ok(Some(Ok(frame))) => {
                    if let Ok(part) = frame.into_data() {
                        return Ok(Some(part.into()));
                    }
                }
                _ => self.body = None,
            }
        }
        Err(Error::Interrupted)
    }
}
