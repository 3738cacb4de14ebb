//! An engine in one seat, against a person.

use std::sync::Arc;

use parlor_cli::{Client, Event};
use parlor_protocol::{OfferKind, Request, State, request::Proposal};

use super::*;

impl Fixture {
    pub(super) fn seat(&self, args: &str, moves: &str, cases: &str) -> Process {
        let engine = self.gomocup("a", moves, cases).replace(':', " -- ");
        self.home.spawn(&format!("engine {args} --protocol {engine}"))
    }
}

fn offer(state: &State, kind: OfferKind) -> Request {
    Request::Offer(Proposal::builder().room(state.room.as_str()).kind(kind).build())
}

/// Plays far apart until the game ends.
async fn lose(person: &Client, room: &State) -> Arc<State> {
    let mut least = 0;
    loop {
        let is_due =
            |now: &State| now.result.is_some() || !now.legal.is_empty() && now.ply >= least;
        let now = state(person, |now| now.room == room.room && is_due(now)).await;
        let Some(mv) = now.legal.get(now.ply * 2) else { return now };
        person.play(&now, mv).await.unwrap();
        least = now.ply + 1;
    }
}

#[tokio::test]
async fn an_engine_is_marked_declines_a_draw_and_leaves_the_users_identity_alone() {
    let fixture = Fixture::open().await;
    fixture.home.run("list --name aki", "").await.success();
    let person = fixture.server.client("bo").await;
    let room = ask(&person, create("gomoku")).await;
    let engine = fixture.seat(room.room.as_str(), FIVE, "");
    let begun = state(&person, |now| now.turn == Some(0)).await;
    assert_eq!(
        begun.seats.iter().flatten().map(|seat| seat.engine).collect::<Vec<_>>(),
        [false, true]
    );

    let offered = ask(&person, offer(&room, OfferKind::Draw)).await;
    let declined = state(&person, |now| now.rev > begun.rev && now.offers.is_empty()).await;
    assert!(declined.rev >= offered.rev && declined.result.is_none());
    person.play(&declined, "h8").await.unwrap();
    lose(&person, &room).await;
    assert_in_order(&engine.exit().await.success(), &["Scripted is seated at http", "you win"]);

    let watched = fixture.home.run(&format!("watch {}", room.room), "").await.success();
    assert!(watched.contains("Scripted (engine)"), "{watched}");
    assert!(fixture.home.run("list", "").await.success().contains("aki"));
}

#[tokio::test]
async fn one_that_stays_takes_a_tables_next_game_and_frees_its_seat_when_stopped() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    let mut engine = fixture.seat("jupiter --stay --seat black --name Rhea", FIVE, "");
    for _ in 0..2 {
        engine.until("Rhea is seated").await;
        let room = ask(&person, join("Jupiter")).await;
        assert_eq!(lose(&person, &room).await.result.as_ref().unwrap().ranks, [1, 2]);
    }
    engine.until("Rhea is seated").await;
    engine.interrupt();
    engine.exit().await.success();
    assert_eq!(ask(&person, watch("Jupiter")).await.seats, [None, None]);
    assert_in_order(&fixture.read("a.log"), &["BEGIN", "RESTART", "BEGIN", "END"]);
}

#[tokio::test]
async fn one_that_stays_in_a_room_plays_the_rematch() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    let room = ask(&person, create("gomoku")).await;
    let mut engine = fixture.seat(&format!("{} --stay", room.room), FIVE, "");
    lose(&person, &room).await;
    ask(&person, offer(&room, OfferKind::Rematch)).await;
    let next = state(&person, |now| now.next_room.is_some()).await.next_room.unwrap();
    let rematch = ask(&person, join(next)).await;
    assert_eq!(lose(&person, &rematch).await.result.as_ref().unwrap().ranks, [1, 2]);
    engine.until(&format!("{next}: Game over")).await;
}

#[tokio::test]
async fn a_fault_is_told_to_the_room_and_to_whoever_ran_the_engine() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    let mut engine = fixture.seat("Saturn", FIVE, "BEGIN) exit 1 ;;");
    engine.until("is seated").await;
    ask(&person, join("Saturn")).await;
    let why = "Scripted forfeits: it ended (exit status: 1).";
    let heard =
        event(&person, |event| if let Event::Chat(chat) = event { Some(chat.text) } else { None });
    assert_eq!(heard.await, why);
    assert!(engine.exit().await.failure().contains(why));

    let error = fixture.seat("Mars", FIVE, "").exit().await.failure();
    assert!(error.contains("Gomocup engines play gomoku, not othello."), "{error}");
}

#[tokio::test]
async fn an_engine_plays_a_series_through_and_then_exits() {
    let fixture = Fixture::open().await;
    let person = fixture.server.client("bo").await;
    let series = serde_json::json!({"type": "create", "game": "gomoku", "series": 3});
    let first = ask(&person, request(series)).await;
    let engine = fixture.seat(first.room.as_str(), FIVE, "");
    let end = lose(&person, &first).await;
    let next = match end.next_room {
        Some(next) => next,
        None => state(&person, |now| now.next_room.is_some()).await.next_room.unwrap(),
    };
    lose(&person, &*ask(&person, join(next)).await).await;
    assert_in_order(
        &engine.exit().await.success(),
        &["you win", "you win", "You win the series, 2-0."],
    );
}
