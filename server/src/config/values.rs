//! Settings' values, as people write them.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use ipnet::IpNet;
use parlor_protocol::games::plain;
use url::Url;

/// Ten years, which is what "never" means.
pub(super) const MAX_DURATION: Duration = Duration::from_hours(10 * 365 * 24);

const DEFAULT_PORT: u16 = 7777;

pub(crate) fn duration(typed: &str) -> Result<Duration, String> {
    // In lower case, `5M` is five minutes rather than five months.
    match plain(typed).as_str() {
        "never" | "forever" => Ok(MAX_DURATION),
        text => humantime::parse_duration(text).map(|duration| duration.min(MAX_DURATION)).map_err(
            |_| "write a number with its unit, such as 300ms, 60s, 5m, 12h or 30d".to_owned(),
        ),
    }
}

pub(super) fn timeout(typed: &str) -> Result<Duration, String> {
    Some(duration(typed)?)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "nobody could meet that; write a longer time, or never".to_owned())
}

/// A limit. Zero is refused, since it could mean none allowed or no limit.
pub(super) fn count(typed: &str) -> Result<usize, String> {
    match plain(typed).replace(['_', ' '], "").as_str() {
        "unlimited" => Ok(usize::MAX),
        digits => (digits.parse().ok().filter(|&count| count > 0))
            .ok_or_else(|| "write a whole number from 1 up, or unlimited".to_owned()),
    }
}

pub(super) fn bytes(typed: &str) -> Result<usize, String> {
    const ALLOWED: std::ops::RangeInclusive<usize> = 256..=1 << 30;
    let typed = plain(typed);
    let (number, unit) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
    let unit = match unit {
        "" | "b" | "bytes" => Some(1),
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        _ => None,
    };
    (unit.and_then(|unit| count(number).ok()?.checked_mul(unit)))
        .filter(|size| ALLOWED.contains(size))
        .ok_or_else(|| "write a size from 256 bytes to 1024MiB, such as 16KiB".to_owned())
}

/// A token bucket: it holds `count`, and refills evenly over `period`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rate {
    pub count: u32,
    pub period: Duration,
}

impl Rate {
    pub fn times(self, factor: u32) -> Self {
        Self { count: self.count.saturating_mul(factor), ..self }
    }
}

pub(super) fn rate(typed: &str) -> Result<Rate, String> {
    let read = |typed: &str| {
        let (number, period) = typed.split_once('/').or_else(|| typed.split_once("per"))?;
        let period = period.trim();
        let one = if period.starts_with(char::is_alphabetic) { "1" } else { "" };
        let period = timeout(&format!("{one}{period}")).ok()?;
        Some(Rate { count: count(number).ok()?.try_into().ok()?, period })
    };
    match plain(typed).as_str() {
        "unlimited" => Ok(Rate { count: 1, period: Duration::ZERO }),
        typed => read(typed).ok_or_else(|| {
            "write a number and a time, such as 50/s or 200/10m, or unlimited".to_owned()
        }),
    }
}

/// A range of addresses, or a single one.
pub(super) fn network(typed: &str) -> Result<IpNet, String> {
    let typed = plain(typed).replace(['[', ']'], "");
    (typed.parse().ok())
        .or_else(|| typed.parse().ok().map(|ip: IpAddr| ip.to_canonical().into()))
        .ok_or_else(|| "write an address or a range, such as 127.0.0.1 or 10.0.0.0/8".to_owned())
}

pub(super) fn web_address(typed: &str) -> Result<Url, String> {
    let is_bare = |url: &Url| {
        url.username().is_empty() && url.password().or(url.query()).or(url.fragment()).is_none()
    };
    (Url::parse(typed.trim()).ok())
        .filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url))
        .ok_or_else(|| "write it with its scheme, such as https://games.example".to_owned())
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
        assert_eq!(duration("99999years"), Ok(MAX_DURATION));
        for ambiguous in ["90", "", "-1s", "1,500s", "soon"] {
            assert!(duration(ambiguous).is_err(), "{ambiguous}");
        }
    }

    #[test]
    fn rates_and_sizes_are_read_as_people_write_them() {
        for typed in ["30/m", "30/1m", "30 / 60s", "30 per minute", "30/MIN", "３０／ｍ"] {
            assert_eq!(
                rate(typed),
                Ok(Rate { count: 30, period: Duration::from_mins(1) }),
                "{typed}"
            );
        }
        for typed in ["16384", "16_384", "16KiB", "16 kB", "16k"] {
            assert_eq!(bytes(typed), Ok(16384), "{typed}");
        }
        for unclear in ["30", "0/s", "30/", "30/0s", "/s", "99999999999/s"] {
            assert!(rate(unclear).is_err(), "{unclear}");
        }
        for unclear in ["", "16", "1.5k", "16 kilos", "unlimited", "9999999999999999999k"] {
            assert!(bytes(unclear).is_err(), "{unclear}");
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
