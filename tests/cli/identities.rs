//! Saved identities.

use std::fs;

use futures::future::join_all;
use parlor_protocol::{Message, Welcome};

use crate::harness::*;

async fn sign_in(home: &Home, args: &str) -> Welcome {
    let messages = home.run(&format!("list --json {args}"), "").await.messages();
    let welcome = messages.into_iter().find_map(|message| match message {
        Message::Welcome(welcome) => Some(welcome),
        _ => None,
    });
    welcome.unwrap()
}

#[tokio::test]
async fn identities_are_kept_by_server_and_name() {
    let (server, other) = (TestServer::start().await, TestServer::start().await);
    let home = Home::at(server.addr);
    let aki = sign_in(&home, "--name aki").await.player;
    let bo = sign_in(&home, "--name bo").await.player;
    let elsewhere = sign_in(&home, &format!("--name aki --server {}", other.addr)).await.player;
    assert!(aki != bo && aki != elsewhere);

    assert_eq!(sign_in(&home, "").await.player, bo);
    assert_eq!(sign_in(&home, "--name ＡＫＩ").await.player, aki);
    assert_eq!(sign_in(&home, &format!("--server ws://{}/ws", server.addr)).await.player, aki);

    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(home.identities()).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[tokio::test]
async fn processes_that_save_at_once_lose_nothing() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let names: Vec<String> = (0..12).map(|number| format!("--name p{number}")).collect();
    let welcomes = join_all(names.iter().map(|name| sign_in(&home, name))).await;
    let saved = fs::read_to_string(home.identities()).unwrap();
    assert!(welcomes.iter().all(|welcome| saved.contains(&welcome.token)), "{saved}");
}

#[tokio::test]
async fn a_token_that_the_server_does_not_know_is_replaced() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let saved = format!(r#"{{"http://{}": [{{"name": "aki", "token": "old"}}]}}"#, server.addr);
    fs::write(home.identities(), format!("\u{FEFF}{saved}\r\n")).unwrap();
    let fresh = sign_in(&home, "").await;
    assert_eq!(fresh.name, "aki");
    assert_eq!(sign_in(&home, "").await.player, fresh.player);
}

#[tokio::test]
async fn a_damaged_file_is_reported_and_left_alone() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let damaged = r#"{"http://club.example": [{"name": "aki", "token": "precious"#;
    fs::write(home.identities(), damaged).unwrap();

    let run = home.run("list --name bo", "").await;
    assert_eq!(run.code, Some(0));
    assert!(run.out.contains("You are bo."));
    assert_in_order(&run.err, &["identities.json", "damaged at line 1", "mend or remove"]);
    assert_eq!(fs::read_to_string(home.identities()).unwrap(), damaged);
}

#[tokio::test]
async fn first_runs_at_once_make_one_guest() {
    let server = TestServer::start().await;
    for args in ["", "--name aki"] {
        let home = Home::at(server.addr);
        let welcomes = join_all((0..4).map(|_| sign_in(&home, args))).await;
        assert!(welcomes.iter().all(|welcome| welcome.player == welcomes[0].player));
    }
}
