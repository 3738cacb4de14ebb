//! A `postgres://` URL, and connecting to it with or without TLS.

use std::{sync::Arc, time::Duration};

use deadpool_postgres::Manager;
use percent_encoding::percent_decode_str;
use tokio_postgres::{Client, Config, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_rustls::rustls::{
    ClientConfig, RootCertStore,
    crypto::ring,
    pki_types::{CertificateDer, pem::PemObject},
};

use super::connection::{DATABASE_TIMEOUT, Pool};
use crate::store::StoreError;

/// What the queries rely on, whatever the database's own settings are.
const SETTINGS: &str = r"-c search_path=parlor -c synchronous_commit=on -c default_transaction_isolation=read\ committed -c jit=off";
/// A server that is paused in a transaction must lose its locks before its lease lapses.
const IDLE_TRANSACTION_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Connector {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Connector {
    pub fn from_url(url: &str) -> Result<Self, StoreError> {
        // tokio-postgres knows no `sslrootcert`, and only some of libpq's modes.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut authority, mut others) = (None, None, Vec::new());
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", typed)) => mode = Some(ssl_mode(typed)?),
                Some(("sslrootcert", path)) => {
                    authority = Some(percent_decode_str(path).decode_utf8_lossy())
                }
                _ => others.push(parameter),
            }
        }
        let mode =
            mode.unwrap_or(if authority.is_some() { SslMode::Require } else { SslMode::Disable });
        let mut config: Config = format!("{base}?{}", others.join("&")).parse()?;
        config.ssl_mode(mode).connect_timeout(DATABASE_TIMEOUT);
        if config.get_application_name().is_none() {
            config.application_name("parlor-server");
        }
        let roots = match authority.as_deref() {
            _ if mode == SslMode::Disable => Vec::new(),
            None | Some("system") => rustls_native_certs::load_native_certs().certs,
            Some(path) => (CertificateDer::pem_file_iter(path).and_then(Iterator::collect))
                .map_err(|error| {
                    StoreError::failed(format!("cannot read sslrootcert {path}: {error}"))
                })?,
        };
        // The database gives no lease to a server that states an earlier format, or none.
        let settings = format!("{SETTINGS} -c parlor.format={}", super::schema::FORMAT);
        Ok(Self { config: with_options(&config, &settings), tls: tls_with_roots(roots)? })
    }

    /// One connection with no time limits, for work that may be long.
    pub async fn connect(&self) -> Result<Client, StoreError> {
        let connecting =
            tokio::time::timeout(DATABASE_TIMEOUT, self.config.connect(self.tls.clone()));
        let (client, connection) = connecting.await??;
        tokio::spawn(connection);
        Ok(client)
    }

    pub fn pool(&self, connections: usize) -> Result<Pool, StoreError> {
        let limits = format!(
            "-c statement_timeout={} -c idle_in_transaction_session_timeout={}",
            DATABASE_TIMEOUT.as_millis(),
            IDLE_TRANSACTION_TIMEOUT.as_millis()
        );
        let manager = Manager::new(with_options(&self.config, &limits), self.tls.clone());
        let pool = deadpool_postgres::Pool::builder(manager).max_size(connections).build();
        pool.map(Pool).map_err(StoreError::failed)
    }
}

fn ssl_mode(typed: &str) -> Result<SslMode, StoreError> {
    match typed {
        "disable" | "allow" => Ok(SslMode::Disable),
        "prefer" => Ok(SslMode::Prefer),
        "require" | "verify-ca" | "verify-full" => Ok(SslMode::Require),
        _ => Err(StoreError::failed("sslmode is one of disable, prefer, require and verify-full")),
    }
}

fn with_options(config: &Config, options: &str) -> Config {
    let mut changed = config.clone();
    changed.options(format!("{} {options}", config.get_options().unwrap_or_default()));
    changed
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs only a C compiler")]
fn tls_with_roots(
    certificates: Vec<CertificateDer<'static>>,
) -> Result<MakeRustlsConnect, StoreError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()))
        .with_safe_default_protocol_versions()
        .map_err(StoreError::failed)?;
    Ok(MakeRustlsConnect::new(config.with_root_certificates(roots).with_no_client_auth()))
}
