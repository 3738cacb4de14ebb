//! QR codes of links, for the browser client to draw. A link comes in the body, since it may hold a
//! seat's key, which should be in no proxy's log.

use std::sync::Arc;

use axum::{Extension, extract::State};
use qrcode::{EcLevel, QrCode};

use super::{ClientAddress, Services, http_error::HttpError};
use crate::{text::internal_error, workers::Work};

pub(super) const MAX_LINK_BYTES: usize = 512;

/// Gives a line for each row, with `#` for a dark square and `.` for a light one.
pub(super) async fn draw(
    State(services): State<Arc<Services>>,
    Extension(client): Extension<ClientAddress>,
    link: String,
) -> Result<String, HttpError> {
    services.limiter.archive(client)?;
    let rows = move || {
        let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
        Some(code.render().dark_color('#').light_color('.').quiet_zone(false).build())
    };
    Ok(services
        .workers
        .run(Work::Archive, client.requester(None), rows)
        .await?
        .ok_or_else(internal_error)?)
}
