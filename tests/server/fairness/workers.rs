use super::*;
use crate::harness::{eventually, play_out};

fn finished_othello(server: &Server) -> String {
    let mut players: [Peer; 2] = server.game(json!({"game": "othello"}));
    play_out(&mut players);
    players[0].room.clone()
}

/// What comes until the last `ok`: each message's type, with its `id` for an `ok`, and of states
/// only the first that shows a move.
fn order_of_answers(peer: &mut Peer, last_id: i64) -> Vec<String> {
    let start = peer.received.len();
    peer.receive_until(|message| message["type"] == "ok" && message["id"] == last_id);
    let mut order = Vec::new();
    for message in &peer.received[start..] {
        match message["type"].as_str().unwrap() {
            "state" if message["ply"] == 0 || order.contains(&"state".to_owned()) => {}
            "ok" => order.push(format!("ok {}", message["id"])),
            kind => order.push(kind.to_owned()),
        }
    }
    order
}

/// Checks that a move sent behind so many of this request takes effect before the last is
/// answered, and that every answer and `ok` keeps its place.
#[track_caller]
fn assert_a_move_passes(peer: &mut Peer, request: &Value, count: i64) {
    let requests =
        (0..count).map(|_| request.clone()).chain([first_move(peer)]).collect::<Vec<_>>();
    send_all(peer, requests);
    let mut order = order_of_answers(peer, 101 + count);
    let kind = request["type"].as_str().unwrap();
    let state = order.iter().position(|it| it == "state").unwrap();
    assert!(order[state..].iter().any(|it| it == kind), "the move waited: {order:?}");
    order.remove(state);
    let answers = (101..101 + count).flat_map(|id| [kind.to_owned(), format!("ok {id}")]);
    assert_eq!(order, Vec::from_iter(answers.chain([format!("ok {}", 101 + count)])));
}

#[test]
fn a_move_passes_replays_that_wait_behind_a_crowds() {
    let server = Server::start(&[]);
    let replay = json!({"type": "replay", "room": finished_othello(&server)});
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    let mut crowd: Vec<_> = (0..20).map(|_| server.any_guest()).collect();
    crowd.iter_mut().for_each(|peer| send_all(peer, vec![replay.clone(); 15]));
    assert_a_move_passes(&mut black, &replay, 15);
}

#[test]
fn beside_experts_on_one_thread_an_opening_and_a_review_are_answered_and_a_move_passes() {
    let server = Server::start(&["--bot-threads", "1", "--bot-time", "100ms"]);
    let [mut reviewer, mut loser] = server.game(json!({"game": "othello"}));
    reviewer.play("f5");
    loser.act("resign", json!({}));
    // Their games have hundreds of moves between them, and are not waited for.
    let mut experts = [(); 3].map(|()| server.any_guest());
    for host in &mut experts {
        host.act("create", json!({"game": "othello", "seat": null}));
        host.act("start", json!({"level": "expert"}));
    }
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    assert_a_move_passes(&mut black, &json!({"type": "opening", "game": "gomoku", "seed": 1}), 3);

    reviewer.ask("review", json!({}));
    while reviewer.latest("review")["scores"].as_array().unwrap().contains(&Value::Null) {
        reviewer.receive();
    }
    for host in &mut experts {
        host.catch_up();
        assert_eq!(host.state()["status"], "playing");
    }
}

#[test]
fn a_move_does_not_pass_a_request_that_changes_something() {
    let server = Server::start(&[]);
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    let opening = json!({"type": "opening", "game": "othello", "seed": 1});
    let requests = [opening, json!({"type": "resign", "room": black.room}), first_move(&black)];
    send_all(&mut black, requests);
    assert_eq!(black.receive_until(|message| message["id"] == 103)["code"], "not_your_turn");
}

#[test]
fn requests_that_are_sent_just_before_a_close_frame_are_answered() {
    let server = Server::start(&[]);
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    let requests = [json!({"type": "opening", "game": "othello", "seed": 1}), first_move(&black)];
    send_all(&mut black, requests);
    black.socket.close(None).unwrap();
    black.receive_to_end();
    assert_eq!((black.all("opening").count(), &black.latest("ok")["id"]), (1, &json!(102)));
}

#[test]
fn a_crowd_that_registers_holds_up_neither_a_sign_in_nor_a_bot() {
    const CROWD: usize = 200;
    let server = Server::start(&["--trusted-proxy", "127.0.0.1", "--bot-threads", "1"]);
    let from = |address| server.connect_with(&[("X-Forwarded-For", address)]).unwrap();
    let password = json!({"name": "aki", "password": "correct horse"});
    server.guest("aki").ask("register", password.clone());
    let [mut player] = server.game(json!({"game": "othello"}));
    let mut crowd: Vec<_> = (0..CROWD).map(|_| from("192.0.2.1").hello(json!({}))).collect();
    let register = json!({"type": "register", "password": "battery staple"});
    crowd.iter_mut().for_each(|peer| send_all(peer, [register.clone()]));
    let registered = || server.log().matches("registered").count();
    eventually(|| (registered() > 2).then_some(()));

    from("192.0.2.2").hello(password);
    player.play("f5");
    player.until(|state| state["ply"] == 2);
    assert!(registered() < CROWD / 2, "{}", registered());
}

#[test]
fn a_review_costs_by_the_positions_left_to_judge_and_never_more_than_the_allowance() {
    let server = Server::start(&[
        "--analysis-rate",
        "10/30d",
        "--trusted-proxy",
        "127.0.0.1",
        "--bot-time",
        "1ms",
    ]);
    let from =
        |address| server.connect_with(&[("X-Forwarded-For", address)]).unwrap().hello(json!({}));
    let game = json!({"room": finished_othello(&server)});
    let mut first = from("192.0.2.1");
    first.ask("review", game.clone());
    while first.latest("review")["scores"].as_array().unwrap().contains(&Value::Null) {
        first.receive();
    }
    first.refused("review", game.clone(), "rate_limited");

    let mut second = from("192.0.2.2");
    (0..10).for_each(|_| drop(second.ask("review", game.clone())));
    second.refused("review", game, "rate_limited");
}

#[test]
fn a_long_frame_costs_several_messages() {
    let server = Server::start(&["--message-rate", "6/30d"]);
    let mut peer = server.any_guest();
    peer.ask("ping", json!({"padding": "x".repeat(15_000)}));
    peer.ask("ping", json!({}));
    peer.refused("ping", json!({}), "rate_limited");
}
