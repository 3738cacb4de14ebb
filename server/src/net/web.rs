//! The browser client's files, which are built into the binary.

use std::{collections::HashMap, io::Write, sync::LazyLock};

use axum::{
    body::Bytes,
    extract::Path,
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};
use include_dir::{Dir, include_dir};
use parlor_protocol::phrases;
use sha2::{Digest, Sha256};

/// Nothing inline, and nothing from or to another host.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'";

const FRONT_PAGE: &str = include_str!("../../web/index.html");
static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// By path under `/app/`. Made on first use: a server that only terminals visit never pays for it.
static FILES: LazyLock<HashMap<String, File>> = LazyLock::new(|| {
    let mut files = vec![
        ("phrases/en.json".to_owned(), phrases::EN.as_bytes()),
        ("phrases/ja.json".to_owned(), phrases::JA.as_bytes()),
    ];
    let mut folders = vec![&FOLDER];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder
                .files()
                .map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents())),
        );
    }
    files.into_iter().map(|(path, bytes)| (path.clone(), File::new(&path, bytes.into()))).collect()
});

/// The page finds its files by relative links, which is why it works under a proxy's prefix.
static ROOM_PAGE: LazyLock<File> = LazyLock::new(|| {
    File::new("index.html", FRONT_PAGE.replace(r#"<base href="./""#, r#"<base href="../""#).into())
});

struct File {
    media_type: &'static str,
    /// Weak, since it stands for both encodings.
    tag: String,
    plain: Bytes,
    gzipped: Option<Bytes>,
}

pub(super) async fn front_page(request: HeaderMap) -> Response {
    file(Path("index.html".to_owned()), request).await
}

pub(super) async fn room_page(request: HeaderMap) -> Response {
    ROOM_PAGE.answer(&request)
}

pub(super) async fn file(Path(path): Path<String>, request: HeaderMap) -> Response {
    FILES
        .get(&path)
        .map_or_else(|| StatusCode::NOT_FOUND.into_response(), |file| file.answer(&request))
}

impl File {
    fn new(path: &str, plain: Bytes) -> Self {
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            _ => "application/octet-stream",
        };
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped =
            encoder.write_all(&plain).and_then(|()| encoder.finish()).ok().map(Bytes::from);
        let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&plain)[..12]));
        Self { media_type, tag, plain, gzipped }
    }

    fn answer(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::ETAG, &self.tag),
            // Kept, but asked about each time, so that an upgrade never leaves a stale module.
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            // A private room's address is its invitation.
            (header::REFERRER_POLICY, "no-referrer"),
        ];
        let is_cached = |tag: &str| {
            tag == "*" || tag.trim_start_matches("W/") == self.tag.trim_start_matches("W/")
        };
        if items(request, header::IF_NONE_MATCH).any(is_cached) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        match self
            .gzipped
            .clone()
            .filter(|_| items(request, header::ACCEPT_ENCODING).any(accepts_gzip))
        {
            Some(gzipped) => {
                (headers, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response()
            }
            None => (headers, self.plain.clone()).into_response(),
        }
    }
}

/// The items of a header that holds a list.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().flat_map(HeaderValue::to_str);
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn accepts_gzip(item: &str) -> bool {
    let (coding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
    let is_refused = weight.trim().trim_start_matches("q=").parse() == Ok(0.0);
    coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
}
