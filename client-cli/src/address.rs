//! Where a server is, in any form that people write it.

use std::{fmt, net::Ipv6Addr, str::FromStr};

use parlor_protocol::RoomCode;
use percent_encoding::percent_decode_str;
use url::{Host, Url};

const DEFAULT_PORT: u16 = 7777;

/// A server's address: `host`, `host:port`, an `http(s)` or `ws(s)` URL, or an invite link.
///
/// Every way to write one server displays the same.
///
/// ```
/// # use parlor_cli::Address;
/// let link: Address = "ws://example.org/games/r/Mars".parse()?;
/// assert_eq!(link.to_string(), "http://example.org/games");
/// assert_eq!(link.room(), Some("Mars"));
/// # Ok::<(), parlor_cli::BadAddress>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    secure: bool,
    host: Host,
    port: u16,
    prefix: String,
    room: Option<String>,
    tournament: Option<RoomCode>,
}

/// The text is not an [`Address`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an address is a host, host:port, or an http(s) or ws(s) URL")]
#[non_exhaustive]
pub struct BadAddress;

impl Address {
    /// The room's code or table's name, if this was an invite link.
    pub fn room(&self) -> Option<&str> {
        self.room.as_deref()
    }

    /// The invite link to a room on this server.
    pub fn invite(&self, room: RoomCode) -> String {
        format!("{self}/r/{room}")
    }

    /// The tournament's code, if this was a link to one.
    pub fn tournament(&self) -> Option<RoomCode> {
        self.tournament
    }

    /// The link to a tournament on this server.
    pub fn tournament_link(&self, tournament: RoomCode) -> String {
        format!("{self}/t/{tournament}")
    }

    /// Whether the connection is encrypted.
    pub fn is_secure(&self) -> bool {
        self.secure
    }

    /// Whether the address means a different machine to everyone who reads it.
    pub fn is_loopback(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(ip) => ip.is_loopback(),
            Host::Ipv6(ip) => ip.is_loopback(),
        }
    }

    /// With no brackets round an IPv6 address.
    pub(crate) fn bare_host(&self) -> String {
        self.host.to_string().trim_matches(['[', ']']).to_owned()
    }

    pub(crate) fn host_and_port(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// For an HTTP request's `Host`, and the start of its path.
    pub(crate) fn authority_and_prefix(&self) -> (String, &str) {
        let is_default_port = self.port == if self.secure { 443 } else { 80 };
        (if is_default_port { self.host.to_string() } else { self.host_and_port() }, &self.prefix)
    }

    pub(crate) fn socket_url(&self) -> String {
        format!("{}/ws", self.to_string().replacen("http", "ws", 1))
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(typed: &str) -> Result<Self, BadAddress> {
        let url = read_url(typed.trim()).ok_or(BadAddress)?;
        let secure = match url.scheme() {
            "http" | "ws" => false,
            "https" | "wss" => true,
            _ => return Err(BadAddress),
        };
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadAddress);
        }
        let path: Vec<&str> = url.path().split('/').filter(|part| !part.is_empty()).collect();
        let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (prefix, room, tournament) = match path.as_slice() {
            [prefix @ .., "r", room] => (prefix, Some(decode(room)), None),
            // Anything else after `/t/` is a part of the server's own path.
            [prefix @ .., "t", code] if let Ok(code) = decode(code).parse() => {
                (prefix, None, Some(code))
            }
            [prefix @ .., "ws"] | prefix => (prefix, None, None),
        };
        Ok(Self {
            secure,
            host: url.host().ok_or(BadAddress)?.to_owned(),
            port: url.port_or_known_default().ok_or(BadAddress)?,
            prefix: prefix.iter().flat_map(|&part| ["/", part]).collect(),
            room,
            tournament,
        })
    }
}

fn read_url(text: &str) -> Option<Url> {
    if text.contains("://") {
        return Url::parse(text).ok();
    }
    let text = text.parse::<Ipv6Addr>().map_or_else(|_| text.to_owned(), |ip| format!("[{ip}]"));
    // A scheme with no port of its own tells `host:80` from `host`.
    let bare = Url::parse(&format!("bare://{text}")).ok().filter(Url::has_host)?;
    let mut url = Url::parse(&format!("http://{text}")).ok()?;
    url.set_port(bare.port().or(Some(DEFAULT_PORT))).ok()?;
    Some(url)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, default_port) = if self.secure { ("https", 443) } else { ("http", 80) };
        write!(f, "{scheme}://{}", self.host)?;
        if self.port != default_port {
            write!(f, ":{}", self.port)?;
        }
        f.write_str(&self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_leads_to_the_socket() {
        for (typed, socket) in [
            ("club.example", "ws://club.example:7777/ws"),
            (" Club.Example:80\r", "ws://club.example/ws"),
            ("192.0.2.1:9000", "ws://192.0.2.1:9000/ws"),
            ("::1", "ws://[::1]:7777/ws"),
            ("[::1]", "ws://[::1]:7777/ws"),
            ("[::1]:9000/games", "ws://[::1]:9000/games/ws"),
            ("http://club.example", "ws://club.example/ws"),
            ("HTTPS://club.example/a/b/", "wss://club.example/a/b/ws"),
            ("ws://club.example:7777/ws", "ws://club.example:7777/ws"),
            ("wss://club.example:8443/games/ws/", "wss://club.example:8443/games/ws"),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!((address.socket_url().as_str(), address.room()), (socket, None), "{typed}");
        }
    }

    #[test]
    fn an_invite_link_carries_the_server_and_the_room() {
        for (typed, server, room) in [
            ("http://club.example:7777/r/K7Q2M9XD", "http://club.example:7777", "K7Q2M9XD"),
            ("club.example/games/r/Mars/?from=chat#top", "http://club.example:7777/games", "Mars"),
            ("https://club.example/r/%E7%81%AB%E6%98%9F", "https://club.example", "火星"),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!((address.to_string().as_str(), address.room()), (server, Some(room)));
        }
    }

    #[test]
    fn a_tournaments_link_carries_the_server_and_the_code() {
        let link: Address = "club.example/games/t/k7q2-m9xd/#round".parse().unwrap();
        let code = link.tournament().unwrap();
        assert_eq!(link.tournament_link(code), "http://club.example:7777/games/t/K7Q2M9XD");
        let server: Address = "https://club.example/t/games".parse().unwrap();
        assert_eq!(server.socket_url(), "wss://club.example/t/games/ws");
    }

    #[test]
    fn anything_else_is_refused() {
        for typed in ["", "/r/Mars", ":7777", "a b", "host:port", "host:70000", "ftp://a", "u:p@a"]
        {
            assert_eq!(typed.parse::<Address>(), Err(BadAddress), "{typed}");
        }
    }
}
