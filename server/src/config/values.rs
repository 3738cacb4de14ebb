//! Settings' values, as people write them.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

/// Ten years, which is what "never" means.
pub(super) const LONGEST: Duration = Duration::from_hours(10 * 365 * 24);

const DEFAULT_PORT: u16 = 7777;

pub(super) fn duration(typed: &str) -> Result<Duration, String> {
    // In lower case, `5M` is five minutes rather than five months.
    match parlor_protocol::games::plain(typed).as_str() {
        "never" | "forever" => Ok(LONGEST),
        text => {
            humantime::parse_duration(text).map(|duration| duration.min(LONGEST)).map_err(|_| {
                "write a number with its unit, such as 300ms, 60s, 5m, 12h or 30d".to_owned()
            })
        }
    }
}

/// Either half of `address:port` may be left out.
pub(super) fn address(typed: &str) -> Result<SocketAddr, String> {
    let typed = typed.trim().replace("localhost", "127.0.0.1");
    let port_alone = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    (typed.parse().ok())
        .or_else(|| {
            typed.trim_matches(['[', ']']).parse().ok().map(|ip: IpAddr| (ip, DEFAULT_PORT).into())
        })
        .or_else(|| typed.strip_prefix(':').unwrap_or(&typed).parse().ok().map(port_alone))
        .ok_or_else(|| {
            "write an IP address and a port, such as 127.0.0.1:7777 or [::]:7777".to_owned()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for typed in [
            "90s",
            "90 s",
            "90S",
            "90 seconds",
            "1m30s",
            "1M 30S",
            "1.5m",
            "1.5 min",
            "90000ms",
            "９０ｓ",
        ] {
            assert_eq!(duration(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        assert_eq!(duration("0"), Ok(Duration::ZERO));
        assert_eq!(duration("99999years"), Ok(LONGEST));
        for ambiguous in ["90", "", "-1s", "1,500s", "soon"] {
            assert!(duration(ambiguous).is_err(), "{ambiguous}");
        }
    }

    #[test]
    fn half_an_address_is_enough() {
        for (typed, meant) in [
            ("0.0.0.0:80", "0.0.0.0:80"),
            ("localhost:0", "127.0.0.1:0"),
            ("8080", "127.0.0.1:8080"),
            (":8080", "127.0.0.1:8080"),
            ("[::]", "[::]:7777"),
            ("::1", "[::1]:7777"),
        ] {
            assert_eq!(address(typed).unwrap().to_string(), meant);
        }
        assert!(address("127.0.0.1:99999").is_err());
    }
}
