//! Telling the host where the server can be reached.

use std::{
    io::{self, IsTerminal, Write},
    net::{IpAddr, SocketAddr},
};

use qrcode::{QrCode, render::unicode::Dense1x2};

pub(super) fn write(
    out: &mut (impl Write + IsTerminal),
    address: SocketAddr,
    lan: bool,
) -> io::Result<()> {
    writeln!(out, "listening on http://{address}")?;
    if !lan {
        return out.flush();
    }
    let links: Vec<_> = shareable(address)
        .into_iter()
        .map(|ip| format!("http://{}", SocketAddr::new(ip, address.port())))
        .collect();
    let Some(first) = links.first() else {
        return writeln!(out, "This machine is on no network, so only it can connect.");
    };
    writeln!(out, "\nShare an address with the people on your network:")?;
    links.iter().try_for_each(|link| writeln!(out, "  {link}"))?;
    writeln!(out, "In a terminal: parlor --server {first}\n")?;
    // White on black whatever the terminal's theme, so that a camera always sees dark on light.
    let (colours, reset) = if out.is_terminal() { ("\x1b[97;40m", "\x1b[0m") } else { ("", "") };
    let Ok(code) = QrCode::new(first) else { return out.flush() };
    let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    picture.lines().try_for_each(|line| writeln!(out, "{colours}{line}{reset}"))?;
    out.flush()
}

/// The interfaces' addresses that a neighbour could reach, likeliest first.
fn shareable(listening: SocketAddr) -> Vec<IpAddr> {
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
}
