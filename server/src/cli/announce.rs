//! Telling the host where the server can be reached.

use std::{
    io::{self, IsTerminal, Write},
    net::SocketAddr,
};

use qrcode::{QrCode, render::unicode::Dense1x2};

use crate::net::lan_urls;

pub(super) fn write(
    out: &mut (impl Write + IsTerminal),
    address: SocketAddr,
    lan: bool,
) -> io::Result<()> {
    writeln!(out, "listening on http://{address}")?;
    if !lan {
        return out.flush();
    }
    let links = lan_urls(address);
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
