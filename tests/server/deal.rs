//! The deal, checked as a player would: from the published steps, with SHA-256 alone.

use std::collections::BTreeSet;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::harness::{Peer, Server, play_out, strings};

fn deal(seed: &[u8], nonces: &[&str]) -> [BTreeSet<String>; 4] {
    let key = Sha256::digest([seed, nonces.join(",").as_bytes()].concat());
    let mut words = (0_u32..).flat_map(|counter| {
        let block = Sha256::digest([&key[..], &counter.to_be_bytes()].concat());
        Vec::from_iter(block.as_chunks().0.iter().map(|&word| u64::from(u32::from_be_bytes(word))))
    });
    let ranks = ["A", "2", "3", "4", "5", "6", "8", "9", "10", "J", "Q", "K"];
    let mut deck =
        ["S", "H", "D", "C"].map(|suit| ranks.map(|rank| [rank, suit].concat())).concat();
    for i in (1..deck.len()).rev() {
        let choices = i as u64 + 1;
        let word = words.find(|&word| word < (1 << 32) - (1 << 32) % choices).unwrap();
        deck.swap(i, (word % choices) as usize);
    }
    std::array::from_fn(|seat| deck.iter().skip(seat).step_by(4).cloned().collect())
}

#[test]
fn the_revealed_seed_and_the_nonces_give_the_hands_that_were_dealt() {
    let server = Server::start(&[]);
    let mut people: [Peer; 4] = std::array::from_fn(|_| server.any_guest());
    let opened = people[0].act("create", json!({"game": "sevens"}));
    let nonces = ["first", "", "Third3", &"z".repeat(64)];
    for (person, nonce) in people.iter_mut().zip(nonces) {
        person.act("join", json!({"room": opened["room"], "nonce": nonce}));
    }
    let hands = people.each_mut().map(|person| {
        let state = person.until(|state| state["status"] == "playing");
        BTreeSet::from_iter(strings(&state["view"]["hand"]).into_iter().map(str::to_owned))
    });

    let end = play_out(&mut people);
    let seed = hex::decode(end["deal"]["seed"].as_str().unwrap()).unwrap();
    assert_eq!((seed.len(), &end["deal"]["nonces"]), (32, &json!(nonces)));
    assert_eq!(deal(&seed, &nonces), hands);
    for state in people.iter().flat_map(|person| person.all("state")) {
        assert_eq!(state["deal"]["commitment"], hex::encode(Sha256::digest(&seed)));
        assert_eq!(state["deal"].get("seed").is_some(), state["status"] == "finished");
    }
}

#[test]
fn a_seats_first_nonce_stands_until_the_seat_is_given_up() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.act("create", json!({"game": "sevens"}));
    for bad in ["a,b", "é", &"z".repeat(65)] {
        aki.refused("join", json!({"nonce": bad}), "bad_message");
    }
    aki.act("join", json!({"nonce": "one"}));
    assert_eq!(
        aki.act("join", json!({"nonce": "two"}))["deal"]["nonces"],
        json!(["one", "", "", ""])
    );
    aki.ask("leave", json!({}));
    assert_eq!(aki.act("join", json!({"nonce": "two"}))["deal"]["nonces"][0], "two");
}
