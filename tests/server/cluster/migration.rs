//! From a data file to a cluster.

mod upgrade;

use std::path::{Path, PathBuf};

use super::*;
use crate::{
    club::{days::mine, tournaments::Event},
    data_file::{contents, damage::rows_of_a_game, execute},
    harness::{DATA, failure, folder, play_out},
    releases::{FROZEN, releases, replay},
};

#[test]
fn all_that_a_file_holds_is_served_from_postgres_after_migrate() {
    let (services, old) = (Services::start(), Server::start(&[]));
    let mut pair = [old.guest("秋"), old.guest("ben")];
    pair.iter_mut()
        .for_each(|peer| drop(peer.ask("register", json!({"password": "correct horse"}))));
    let rated = json!({"game": "othello", "rated": true, "clock": {"initial_ms": 600_000}});
    let play_rated = |pair: &mut [Peer; 2]| {
        let room = pair[0].act("create", rated.clone())["room"].take();
        pair[1].act("join", json!({"room": room}));
        play_out(pair);
    };
    play_rated(&mut pair);
    let [seated, ..] = old.game::<4>(json!({"game": "sevens"}));
    let [by_days, _] = old.game(json!({"game": "gomoku", "days": 2}));
    pair[0].ask("block", json!({"name": "ben"}));
    pair[0].ask("privacy", json!({"hidden": true}));
    let event = Event::create(&old, json!({}));
    pair[0].ask("join_tournament", event.named());
    old.admin(&["ban", "--address", "192.0.2.0/24", "--for", "7d"]);
    let all_of = |server: &Server| {
        let (mut aki, mut player) =
            (server.returning(&pair[0].token()), server.returning(&seated.token()));
        aki.ask("history", json!({}));
        aki.ask("privacy", json!({}));
        aki.ask("mine", json!({}));
        let mut correspondent = server.returning(&by_days.token());
        let sleeper = [mine(&mut correspondent).remove(0), correspondent.join(&by_days.room)];
        let (state, tables) = (player.join(&seated.room), aki.lobby()["rooms"][0]["room"].take());
        let pages =
            [format!("/api/games/{}", pair[0].room), "/api/players/ben".into(), event.path()]
                .map(|it| server.get(&it));
        json!([
            aki.latest("history"),
            aki.latest("privacy"),
            aki.latest("mine")["tournaments"][0]["name"].as_str().unwrap(),
            sleeper.map(|game| game["deadline_ms"].as_u64().unwrap()),
            pages,
            state["view"],
            state["deal"],
            tables,
            server.admin(&["bans"])
        ])
    };
    let before = all_of(&old);

    let migrate = || services.command(old.folder.path(), &["migrate", DATA]);
    assert!(failure(migrate()).contains("another parlor-server has it open"));
    let (mut first, second, _folder) = (migrate(), migrate(), old.kill());
    let report = String::from_utf8(first.output().unwrap().stdout).unwrap();
    assert!(report.contains(" 2 accounts\n") && report.contains("copied parlor.db"), "{report}");
    assert!(failure(second).contains("name an empty one"));

    let new = services.server();
    assert_eq!(all_of(&new), before);
    let mut pair = ["秋", "ben"]
        .map(|name| new.connect().hello(json!({"name": name, "password": "correct horse"})));
    play_rated(&mut pair);
    pair[0].ask("history", json!({}));
    assert_eq!(pair[0].latest("history")["games"][0]["room"], pair[0].room);
}

#[test]
fn a_released_database_and_a_released_file_after_migrate_are_both_whole() {
    for release in releases() {
        for is_dump in [true, false] {
            let (services, folder) = (Services::start(), folder());
            if is_dump {
                services.postgres.restore(&release.join("postgres.sql"));
            } else {
                migrate_a_copy(&services, &release, folder.path());
            }
            let server = Server::spawn(services.command(folder.path(), FROZEN), folder);
            replay(&server, &release.join("data.jsonl"));
        }
    }
}

#[test]
fn what_is_damaged_in_a_file_is_damaged_after_migrate() {
    let (services, old) = (Services::start(), Server::start(&[]));
    let [shortened, flipped, sound] = [(); 3].map(|()| rows_of_a_game(&old));
    let [mut finished] = old.game(json!({"game": "othello"}));
    finished.act("resign", json!({}));
    let folder = old.kill();
    let harm = format!(
        "DELETE FROM journal WHERE id = (SELECT max(id) FROM journal WHERE room = '{shortened}');
         UPDATE journal SET events = CAST(replace(events, 'h8', 'h9') AS BLOB) WHERE room = '{flipped}';
         UPDATE archive SET finished_ms = finished_ms + 1"
    );
    execute(folder.path(), &harm);
    let output = services.command(folder.path(), &["migrate", DATA]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains(&format!("room {flipped} is damaged")), "{report}");

    let check = services.command(folder.path(), &["check"]).output().unwrap();
    let (named, new) = (String::from_utf8(check.stdout).unwrap(), services.server());
    assert_eq!((check.status.code(), named.lines().count()), (Some(1), 3), "{named}");
    for room in [shortened, flipped, finished.room] {
        let refusal = new.any_guest().refused("watch", json!({"room": room}), "unavailable");
        assert!(refusal["key"] == "room.damaged" && named.contains(&room), "{refusal} {named}");
    }
    assert_eq!(new.spectator(&sound).state()["ply"], 3);
}

#[test]
fn a_damaged_room_is_refused_at_every_server_and_leaves_the_lobby() {
    let services = Services::start();
    let [owner, one, other] = services.servers();
    let [flipped, holed, sound] = [(); 3].map(|()| rows_of_a_game(&owner));
    services.postgres.ask(&format!(
        "UPDATE parlor.journal SET events = replace(encode(events, 'escape'), 'h8', 'h9')::bytea
            WHERE room = '{flipped}';
         DELETE FROM parlor.journal WHERE room = '{holed}' AND position('a1' IN events) > 0
            AND position('moved' IN events) > 0"
    ));
    drop(owner);
    let set_aside = "SELECT count(*) FROM parlor.rooms WHERE is_damaged";
    eventually(|| (services.postgres.ask(set_aside) == "2").then_some(()));
    for server in [&one, &other] {
        let mut peer = server.any_guest();
        for room in [&flipped, &holed] {
            let refusal = peer.refused("watch", json!({"room": room}), "unavailable");
            assert_eq!(refusal["key"], "room.damaged");
            assert!(!peer.lobby().to_string().contains(room.as_str()));
        }
        assert_eq!(peer.watch(&sound)["ply"], 3);
    }
    assert_eq!(services.postgres.ask(set_aside), "2");
}

#[test]
#[ignore = "it writes a new release's dump into the folder that PARLOR_RELEASE names"]
fn record() {
    let (services, folder) = (Services::start(), folder());
    let release = PathBuf::from(std::env::var_os("PARLOR_RELEASE").unwrap());
    migrate_a_copy(&services, &release, folder.path());
    // A server leaves its notices behind.
    drop(services.server().any_guest());
    services.postgres.ask("DELETE FROM parlor.servers");
    std::fs::write(release.join("postgres.sql"), services.postgres.dump()).unwrap();
}

fn migrate_a_copy(services: &Services, release: &Path, folder: &Path) {
    std::fs::copy(release.join(DATA), folder.join(DATA)).unwrap();
    let before = contents(folder);
    assert!(services.command(folder, &["migrate", DATA]).output().unwrap().status.success());
    let mut after = contents(folder);
    after.retain(|name, _| *name != *format!("{DATA}.lock"));
    assert!(after == before, "the folder has changed");
}
