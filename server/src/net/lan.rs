//! Where the server can be reached on the local network, found without sending anything.

use std::net::{IpAddr, SocketAddr};

/// The interfaces' addresses that a neighbour could reach, likeliest first.
pub(crate) fn lan_urls(scheme: &str, listening: SocketAddr) -> Vec<String> {
    let mut addresses: Vec<_> = (if_addrs::get_if_addrs().unwrap_or_default().iter())
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .map(if_addrs::Interface::ip)
        .filter(|ip| ip.is_ipv4() || listening.is_ipv6())
        .collect();
    addresses.sort_by_key(|ip| match ip {
        IpAddr::V4(ip) if ip.octets()[..2] == [192, 168] => 0,
        // Containers' bridges are usually here.
        IpAddr::V4(ip) if ip.octets()[0] == 172 => 2,
        IpAddr::V4(_) => 1,
        IpAddr::V6(_) => 3,
    });
    addresses
        .into_iter()
        .map(|ip| format!("{scheme}://{}", SocketAddr::new(ip, listening.port())))
        .collect()
}
