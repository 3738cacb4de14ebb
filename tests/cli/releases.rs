//! What each release of `parlor` saved and accepted, which every later one must too.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::harness::*;

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/releases"));
    let folders: Vec<_> = folders.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

#[tokio::test]
async fn a_released_home_still_signs_in_and_proves_its_deal() {
    for release in releases() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("parlor.db");
        fs::copy(release.join("parlor.db"), &data).unwrap();
        let mut config = parlor_server::Config::from_flags([
            "--listen",
            "127.0.0.1:0",
            "--server-password",
            "open sesame",
        ])
        .unwrap();
        config.data = Some(data);
        let server = TestServer::serving(config).await;
        let home = Home::at(server.addr);
        for name in ["identities.json", "passwords.json", "deals.json"] {
            let saved = fs::read_to_string(release.join(name)).unwrap();
            fs::write(home.file(name), saved.replace("127.0.0.1:7777", &server.addr.to_string()))
                .unwrap();
        }

        let history = home.run("history --json", "").await.success();
        let history = history
            .lines()
            .map(|line| line.parse::<Value>().unwrap())
            .find(|it| it["type"] == "history");
        let room = history.unwrap()["games"][0]["room"].take();
        let findings = home.run(&format!("verify {}", room.as_str().unwrap()), "").await.success();
        assert!(!findings.contains("Not proven"), "{findings}");
    }
}

#[tokio::test]
async fn every_released_command_and_flag_is_still_taken() {
    let home = Home::at(([127, 0, 0, 1], 0).into());
    for release in releases() {
        for line in fs::read_to_string(release.join("parlor.flags")).unwrap().lines() {
            let (flags, words): (Vec<_>, Vec<_>) =
                line.split(' ').skip(1).partition(|word| word.starts_with("--"));
            let help = home.run(&format!("{} --help", words.join(" ")), "").await.success();
            let is_listed =
                |flag: &&str| help.split([' ', ',', '\n', ']']).any(|word| word == *flag);
            assert_eq!(flags.iter().find(|flag| !is_listed(flag)), None, "{words:?}");
        }
    }
}
