//! What each release promised, which every later one must keep. The files in `tests/releases/` are
//! never edited: a change that they catch is a break.

mod recording;
mod transcript;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

pub use self::transcript::replay;
use crate::harness::{DATA, Server, assert_has, command, folder};

/// Nothing expires, however old the data has grown, and no bot moves.
pub const FROZEN: &[&str] = &[
    "--keep-guests=never",
    "--keep-abandoned=never",
    "--keep-bot-games=never",
    "--keep-imports=never",
    "--bot-delay=1h",
];

pub fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/releases"));
    let folders: Vec<_> = folders.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

fn server_on_a_copy_of(data: &Path) -> Server {
    let folder = folder();
    fs::copy(data, folder.path().join(DATA)).unwrap();
    Server::start_in(folder, FROZEN)
}

#[test]
fn a_released_conversation_goes_as_it_did() {
    for release in releases() {
        replay(&Server::start(FROZEN), &release.join("conversation.jsonl"));
    }
}

#[test]
fn a_released_data_file_opens_whole_and_its_games_go_on() {
    for release in releases() {
        replay(&server_on_a_copy_of(&release.join(DATA)), &release.join("data.jsonl"));
    }
}

#[test]
fn a_released_config_file_still_configures() {
    for release in releases() {
        let config = fs::read_to_string(release.join("parlor.toml")).unwrap();
        let server = Server::configured(folder(), &config);
        let mut peer = server.connect();
        peer.refused("hello", json!({"protocol": 1}), "bad_password");
        let mut peer = peer.hello(json!({"server_password": "open sesame"}));
        assert_has(&peer.latest("welcome"), json!({"public_url": "https://club.example/games"}));
        let blitz = peer.join("Blitz");
        assert_eq!(
            (&blitz["rules"]["variant"], &blitz["clock"]["increment_ms"]),
            (&json!("renju"), &json!(2000))
        );
        assert_eq!(
            peer.refused("chat", json!({"text": "hello"}), "not_allowed")["key"],
            "chat.off"
        );
    }
}

#[test]
fn every_released_command_and_flag_is_still_taken() {
    for release in releases() {
        for line in fs::read_to_string(release.join("parlor-server.flags")).unwrap().lines() {
            let (flags, words): (Vec<_>, Vec<_>) =
                line.split(' ').partition(|word| word.starts_with("--"));
            let output = command(folder().path(), &words[1..]).arg("--help").output().unwrap();
            let help = String::from_utf8(output.stdout).unwrap();
            let is_listed =
                |flag: &&str| help.split([' ', ',', '\n', ']']).any(|word| word == *flag);
            assert!(output.status.success(), "{words:?}");
            assert_eq!(flags.iter().find(|flag| !is_listed(flag)), None, "{words:?}");
        }
    }
}
