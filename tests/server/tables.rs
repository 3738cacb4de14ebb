//! Standing tables.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, folder};

/// Each table's name and game.
fn tables(server: &Server) -> Value {
    let lobby = server.any_guest().lobby();
    let at_tables =
        lobby["rooms"].as_array().unwrap().iter().filter(|room| room["table"].is_string());
    at_tables.map(|room| json!([room["table"], room["game"]])).collect()
}

#[test]
fn five_planets_cover_the_three_games() {
    let expected = json!([
        ["Mercury", "sevens"],
        ["Venus", "sevens"],
        ["Mars", "othello"],
        ["Jupiter", "gomoku"],
        ["Saturn", "gomoku"],
    ]);
    assert_eq!(tables(&Server::start(&[])), expected);
}

#[test]
fn a_tables_name_works_as_a_code_and_leads_to_a_fresh_room_once_its_game_ends() {
    let server = Server::start(&[]);
    let [mut aki, mut ben] = [(); 2].map(|()| server.any_guest());
    assert_has(
        &ben.watch("ｍａｒｓ"),
        json!({"table": "Mars", "owner": null, "seats": [null, null]}),
    );
    assert_eq!(aki.act("join", json!({"room": "MARS", "seat": 1}))["owner"], 1);
    ben.join(" mars ");
    ben.act("move", json!({"room": "Mars", "ply": 0, "move": "f5"}));
    aki.act("resign", json!({"room": "mars"}));

    let fresh = aki.join("Mars");
    assert_has(&fresh, json!({"status": "waiting", "moves": [], "you": 0, "owner": 0}));
    assert_ne!(aki.room, ben.room);
    assert_eq!(server.spectator(&ben.room).state()["moves"], json!(["f5"]));
}

#[test]
fn the_config_file_sets_the_tables() {
    let config = "[[tables]]\nname = '囲碁部'\ngame = 'gomoku'\nclock = '5+3'\n";
    let server = Server::configured(folder(), config);
    assert_eq!(tables(&server), json!([["囲碁部", "gomoku"]]));
    let clock = &server.spectator("囲碁部").state()["clock"];
    assert_has(clock, json!({"initial_ms": 300_000, "increment_ms": 3000}));
    assert_eq!(tables(&Server::configured(server.kill(), "tables = []")), json!([]));
}

#[test]
fn a_table_keeps_its_room_across_a_restart() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.join("Mars");
    aki.act("start", json!({}));
    let rooms = |lobby: Value| -> Value {
        lobby["rooms"].as_array().unwrap().iter().map(|room| room["room"].clone()).collect()
    };
    let before = rooms(aki.lobby());
    let server = Server::start_in(server.kill(), &[]);
    let mut back = server.returning(&aki.token());
    assert_eq!(rooms(back.lobby()), before);
    assert_has(&back.join("Mars"), json!({"room": aki.room, "you": 0, "status": "playing"}));
}

#[test]
fn a_game_outlives_the_table_that_the_config_no_longer_has() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.join("Mars");
    aki.act("start", json!({}));
    let server = Server::configured(server.kill(), "[[tables]]\nname = 'Mars'\ngame = 'sevens'");
    let mut back = server.returning(&aki.token());
    assert_eq!(back.join(&aki.room).get("table"), None);
    back.play("f5");
    assert_eq!(back.watch("Mars")["game"], "sevens");
    back.refused("watch", json!({"room": "Venus"}), "no_such_room");
}

#[test]
fn a_table_where_nobody_moves_or_starts_is_laid_afresh_and_its_room_goes_on() {
    let server = Server::start(&["--idle-after", "200ms"]);
    let empty = server.spectator("Saturn").room;
    let [mut black, mut white, mut owner] = [(); 3].map(|()| server.any_guest());
    black.join("Mars");
    white.join("Mars");
    owner.join("Venus");
    for (holder, table, status) in
        [(&mut white, "Mars", "playing"), (&mut owner, "Venus", "waiting")]
    {
        assert_eq!(holder.until(|state| state.get("table").is_none())["status"], status);
        assert_has(&server.spectator(table).state(), json!({"owner": null, "status": "waiting"}));
    }
    black.play("f5");
    assert_eq!(server.spectator("Saturn").room, empty);
}
