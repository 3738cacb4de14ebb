//! Receiving a file, within its limits of size and time.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use futures::TryStreamExt;
use parlor_protocol::Error;
use tokio::time::{Instant, timeout_at};

use crate::{config::Limits, net::api::bad_message, text::text};

/// Each byte earns this much more time, so a file must arrive at about 8 KiB a second.
const TIME_A_BYTE: Duration = Duration::from_micros(122);

/// Refuses a file by the length that it announces, before any of it is read.
pub(super) fn check_length(body: &Body, limits: &Limits) -> Result<(), Error> {
    match body.size_hint().lower() > limits.max_import_size as u64 {
        true => Err(too_large(limits)),
        false => Ok(()),
    }
}

/// Only a few large uploads may run at once, so one that falls `request-timeout` behind is given up.
pub(super) async fn receive(body: Body, limits: &Limits) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(body.size_hint().lower() as usize);
    let mut chunks = body.into_data_stream();
    let mut deadline = Instant::now() + limits.request_timeout;
    loop {
        let Ok(Ok(chunk)) = timeout_at(deadline, chunks.try_next()).await else {
            let why = text!("record.stalled", "The file broke off or came too slowly. Try again.");
            return Err(bad_message(why));
        };
        let Some(chunk) = chunk else { return Ok(bytes) };
        if chunk.len() > limits.max_import_size - bytes.len() {
            return Err(too_large(limits));
        }
        bytes.extend_from_slice(&chunk);
        let earned = TIME_A_BYTE * chunk.len().try_into().unwrap_or(u32::MAX);
        deadline = (deadline + earned).min(Instant::now() + limits.request_timeout);
    }
}

fn too_large(limits: &Limits) -> Error {
    let most = limits.max_import_size;
    bad_message(text!(
        "record.too_large",
        "A file may have at most {most} bytes. Split it, or ask the host to raise max-import-size.",
        most = most
    ))
}
