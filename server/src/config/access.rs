//! The settings for who gets in, and by which way.

use std::{fmt, path::PathBuf};

use clap::Args;
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::values::{network, web_address};

#[derive(Debug, Clone, Args)]
#[command(about = None, long_about = None, next_help_heading = "Access")]
pub(crate) struct Access {
    /// A password that players, spectators and the API must all give
    #[arg(long, value_name = "PASSWORD", value_parser = ServerPassword::new)]
    pub server_password: Option<ServerPassword>,

    /// Where people reach the server, for invite links
    #[arg(long, value_name = "URL", value_parser = web_address)]
    pub public_url: Option<Url>,

    /// Another site whose pages may connect, or * for all; repeatable
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub allow_origin: Vec<String>,

    /// A proxy whose X-Forwarded-For and X-Forwarded-Host are believed; repeatable
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,

    /// The certificate chain, in PEM; SIGHUP reads it again
    #[arg(long, value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE")]
    pub tls_key: Option<PathBuf>,
}

/// Only its hash is kept, so neither a log nor the time that a comparison takes can give it away.
#[derive(Clone, PartialEq)]
pub(crate) struct ServerPassword([u8; 32]);

impl ServerPassword {
    fn new(typed: &str) -> Result<Self, &'static str> {
        if typed.trim().is_empty() {
            return Err("leave the setting out for a server with no password");
        }
        Ok(Self::of(typed))
    }

    pub fn is(&self, typed: &str) -> bool {
        *self == Self::of(typed)
    }

    /// Hashes it trimmed and normalized: phones add a space, and Japanese keyboards type full-width
    /// letters.
    fn of(typed: &str) -> Self {
        Self(Sha256::digest(typed.trim().nfkc().collect::<String>()).into())
    }
}

impl fmt::Debug for ServerPassword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ServerPassword(..)")
    }
}

/// Normalizes an origin to the form that a browser sends in the `Origin` header.
fn origin(typed: &str) -> Result<String, String> {
    match typed.trim() {
        "*" => Ok("*".to_owned()),
        site => Ok(web_address(site)?.origin().ascii_serialization()),
    }
}
