//! A tournament while its servers are lost, one after another.

use super::*;
use crate::club::tournaments::kills::{BOTS, ROUNDS, among_bots, assert_follows, assert_is_whole};

#[test]
fn a_tournament_outlives_every_server_that_it_began_on() {
    let services = Services::start();
    let start = || services.server_with(&["--exempt", "127.0.0.1"]);
    let mut servers = vec![start(), start()];
    let event = among_bots(&servers[0]);
    let mut seen = event.at(&servers[1]);
    for _ in 0..2 {
        servers.push(start());
        // Only the lobby is asked, which loads no tournament, so the cluster must go on by itself.
        let mut witness = servers[2].any_guest();
        witness.ask("list", json!({"subscribe": true}));
        witness.until_latest("lobby", |it| it["tournaments"][0]["round"] != seen["round"]);
        let next = event.at(&servers[1]);
        drop(servers.remove(0).kill());
        assert_follows(&seen, &next);
        seen = next;
    }
    let mut follower = servers[1].any_guest();
    follower.ask("watch_tournament", event.named());
    let end = follower.until_latest("tournament", |it| it["status"] == "finished");
    assert_follows(&seen, &end);
    assert_is_whole(&end, &servers[0]);
    let games = services.postgres.ask("SELECT count(*) FROM parlor.archive");
    assert_eq!(games.trim(), (ROUNDS * BOTS / 2).to_string());
}
