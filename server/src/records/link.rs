//! Links that hold a game's moves. None is ever fetched.

use parlor_protocol::Text;
use url::Url;

use super::{
    GOMOKU, OTHELLO,
    moves::{Moves, gomoku_point},
    parsed::{self, ParsedRecord},
    words::moves_of,
};
use crate::text::text;

/// How a link can begin, in lower case.
pub(super) const STARTS: [&str; 7] = [
    "http://",
    "https://",
    "www.",
    "gomocalc.com",
    "playok.com",
    "renjuportal.com",
    "v1.renjuportal.com",
];

/// `None` for a link to any other site.
pub(super) fn read(link: &str) -> Option<Result<ParsedRecord, Text>> {
    let link = link.to_ascii_lowercase();
    let url = Url::parse(&format!("https://{}", link.split_once("://").map_or(&*link, |it| it.1)))
        .ok()?;
    let field = |names: &[&str]| {
        url.query_pairs().find(|(name, _)| names.contains(&&**name)).map(|(_, value)| value)
    };
    let is_at = |site: &str| url.host_str().is_some_and(|host| host.ends_with(site));
    let record = if is_at("gomocalc.com") {
        url.fragment().and_then(|path| plain_moves(GOMOKU, path.trim_matches('/')))
    } else if is_at("playok.com") {
        // A plus sign in a query stands for a space.
        field(&["g"]).and_then(|game| match game.split_once([' ', '+'])? {
            ("gm", moves) => Some(plain_moves(GOMOKU, moves)?.likely_under("standard")),
            ("rv", moves) => plain_moves(OTHELLO, moves),
            _ => None,
        })
    } else if is_at("renjuportal.com") {
        let digits = field(&["mvs", "mv"]).filter(|digits| !digits.is_empty());
        return Some(digits.map_or_else(|| Err(no_moves()), |digits| hex_moves(&digits)));
    } else {
        return None;
    };
    Some(record.ok_or_else(no_moves))
}

fn plain_moves(game: &str, text: &str) -> Option<ParsedRecord> {
    Some(ParsedRecord::of(game, moves_of(text)?.collect()))
}

/// Two digits a stone: its column, and its row from the top.
fn hex_moves(digits: &str) -> Result<ParsedRecord, Text> {
    let pairs = hex::decode(digits).map_err(|_| parsed::unreadable())?;
    let moves: Moves = pairs
        .into_iter()
        .map(|pair| gomoku_point((pair / 16).into(), (pair % 16).into()))
        .collect();
    Ok(ParsedRecord::of(GOMOKU, moves).likely_under("renju"))
}

fn no_moves() -> Text {
    text!(
        "record.link",
        "The link holds no moves, and nothing is fetched from here. Open it, and import the game's record."
    )
}
