//! The requests that go over HTTP, since a file is larger than a message may be.

use std::{sync::Arc, time::Duration};

use http_body_util::{BodyExt, Full, Limited};
use hyper::{Method, Request, body::Bytes, client::conn::http1, header};
use hyper_util::rt::TokioIo;
use tokio::time::timeout;

use super::dial;
use crate::{Address, Error, Options};

const RESPONSE_TIMEOUT: Duration = Duration::from_mins(2);
const MAX_RESPONSE_BYTES: usize = 64 << 20;

/// An HTTP client for a server's `/api/`.
#[derive(Clone)]
pub(super) struct Api(Arc<(Address, Options)>);

impl Api {
    pub(super) fn new(address: Address, options: Options) -> Self {
        Self(Arc::new((address, options)))
    }

    /// The body of the answer. With a `file`, it is a POST.
    pub(super) async fn ask(
        &self,
        route: &str,
        query: &[(&str, Option<String>)],
        file: Option<Vec<u8>>,
    ) -> Result<Bytes, Error> {
        let (address, options) = &*self.0;
        let given = query.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let (host, prefix) = address.authority_and_prefix();
        let mut request = Request::builder()
            .method(if file.is_some() { Method::POST } else { Method::GET })
            .uri(format!("{prefix}/api/{route}?{query}"))
            .header(header::HOST, host);
        if let Some(password) = &options.server_password {
            request = request
                .header(header::AUTHORIZATION, format!("Bearer {}", password.trim()).as_bytes());
        }
        let request = request
            .body(Full::new(Bytes::from(file.unwrap_or_default())))
            .map_err(|_| Error::NotParlor)?;
        let stream = dial::transport(address, options.roots.as_ref()).await?;
        let exchange = async {
            let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await.ok()?;
            tokio::spawn(connection);
            let (head, body) = sender.send_request(request).await.ok()?.into_parts();
            Some((
                head.status,
                Limited::new(body, MAX_RESPONSE_BYTES).collect().await.ok()?.to_bytes(),
            ))
        };
        match timeout(RESPONSE_TIMEOUT, exchange).await.ok().flatten().ok_or(Error::Interrupted)? {
            (status, body) if status.is_success() => Ok(body),
            (status, body) => {
                Err(serde_json::from_slice(&body)
                    .map_or(Error::Http(status.as_u16()), Error::Refused))
            }
        }
    }
}
