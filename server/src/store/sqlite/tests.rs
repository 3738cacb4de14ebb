use futures::future::join_all;
use parlor_protocol::RoomCode;
use rusqlite::Connection;
use tempfile::TempDir;

use super::{SqliteStore, file::migrate};
use crate::store::{Append, Ending, Expiry, Identity, Journal, Retention, Store, StoreError};

fn open(folder: &TempDir) -> SqliteStore {
    SqliteStore::open(&folder.path().join("parlor.db")).unwrap()
}

fn code(room: u64) -> RoomCode {
    RoomCode::from_bits(room)
}

/// One event a letter.
fn append(room: u64, expected_rev: u64, events: &str) -> Append {
    let journal = Journal {
        room: code(room),
        rev: expected_rev + events.len() as u64,
        events: events.into(),
    };
    Append { journal, expected_rev, ending: None }
}

fn ending(append: Append, retention: Retention, players: &[&str]) -> Append {
    Append {
        ending: Some(Ending::new(retention, players.iter().map(|&id| id.into()).collect())),
        ..append
    }
}

fn identity(id: &str, token: u8) -> Identity {
    Identity { player: id.into(), name: format!("{id}'; --"), token_hash: [token; 32], seen_ms: 1 }
}

async fn events(store: &SqliteStore, room: u64) -> Option<String> {
    let journal = store.load(code(room)).await.unwrap()?;
    assert_eq!(journal.rev, journal.events.len() as u64);
    String::from_utf8(journal.events).ok()
}

async fn number(store: &SqliteStore, query: &'static str) -> i64 {
    store
        .run(move |database| database.connection.query_row(query, [], |row| row.get(0)))
        .await
        .unwrap()
}

#[tokio::test]
async fn the_live_connection_syncs_every_commit_to_its_log() {
    const FULL: i64 = 2;
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(append(1, 0, "a")).await.unwrap();
    assert_eq!(number(&store, "PRAGMA synchronous").await, FULL);
    assert_eq!(number(&store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode").await, 1);
}

#[tokio::test]
async fn many_rooms_journals_come_back_whole_and_apart() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    for (rev, event) in [(0, "ab"), (2, "c"), (3, "de")] {
        let answers = join_all((0..50).map(|room| store.append(append(room, rev, event)))).await;
        assert!(answers.iter().all(Result::is_ok));
    }
    store.close().await;

    let store = open(&folder);
    let live = store.live().await.unwrap();
    assert!(live.into_iter().eq((0..50).map(|room| append(room, 0, "abcde").journal)));
    store.append(append(7, 5, "f")).await.unwrap();
    assert_eq!(events(&store, 7).await.unwrap(), "abcdef");
}

#[tokio::test]
async fn a_repeated_or_misplaced_write_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    let together = join_all(
        [append(1, 0, "a"), append(1, 0, "a"), append(2, 0, "b")].map(|write| store.append(write)),
    );
    assert_eq!(together.await, [Ok(()), Err(StoreError::Conflict), Ok(())]);
    for wrong in [append(1, 0, "a"), append(1, 2, "c"), append(3, 1, "c")] {
        assert_eq!(store.append(wrong).await, Err(StoreError::Conflict));
    }
    assert_eq!((events(&store, 1).await.unwrap(), events(&store, 3).await), ("a".to_owned(), None));
}

#[tokio::test]
async fn a_finished_game_is_folded_into_one_row_that_keeps_its_code() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    for write in [
        append(1, 0, "a"),
        append(1, 1, "b"),
        ending(append(1, 2, "c"), Retention::Kept, &[]),
        append(1, 3, "d"),
    ] {
        store.append(write).await.unwrap();
    }
    assert_eq!(events(&store, 1).await.unwrap(), "abcd");
    assert_eq!(number(&store, "SELECT count(*) FROM journal").await, 0);
    assert_eq!(store.append(append(1, 0, "x")).await, Err(StoreError::Conflict));
}

#[tokio::test]
async fn a_full_disk_fails_the_whole_commit_and_the_store_notices_when_it_clears() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(append(1, 0, "a")).await.unwrap();
    number(&store, "PRAGMA max_page_count = 1").await;
    let large = ending(append(1, 1, &"b".repeat(20_000)), Retention::Kept, &[]);
    assert!(matches!(store.append(large.clone()).await, Err(StoreError::Failed(_))));
    assert!(!*store.health().borrow());
    assert_eq!(events(&store, 1).await.unwrap(), "a");

    number(&store, "PRAGMA max_page_count = 1000").await;
    store.health().wait_for(|&healthy| healthy).await.unwrap();
    store.append(large).await.unwrap();
    assert_eq!(events(&store, 1).await.unwrap().len(), 20_001);
}

#[tokio::test]
async fn only_what_nobody_wants_expires() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    let guests = [
        identity("unused", 0),
        identity("played", 1),
        identity("seated", 2),
        identity("gave-up", 3),
    ];
    for guest in &guests {
        store.save_identity(guest.clone()).await.unwrap();
    }
    store.append(ending(append(0, 0, "kept"), Retention::Kept, &["played"])).await.unwrap();
    store
        .append(ending(append(1, 0, "abandoned"), Retention::Abandoned, &["gave-up"]))
        .await
        .unwrap();
    store.append(append(2, 0, "live")).await.unwrap();
    join_all(
        (10..510)
            .map(|room| store.append(ending(append(room, 0, "bots"), Retention::BotsOnly, &[]))),
    )
    .await;

    let (none, all) = (0, crate::time::unix_ms() + 1000);
    let expiry = |abandoned_before, bots_only_before, guests_before| Expiry {
        abandoned_before,
        bots_only_before,
        imported_before: 0,
        guests_before,
        in_use: vec!["seated".into()],
    };
    assert_eq!(store.expire(expiry(none, none, none)).await, Ok(0));
    assert_eq!(store.expire(expiry(none, all, none)).await, Ok(500));
    assert_eq!(store.expire(expiry(all, all, all)).await, Ok(3));

    let rooms = join_all((0..3).map(|room| events(&store, room))).await;
    assert_eq!(rooms.iter().flatten().collect::<Vec<_>>(), ["kept", "live"]);
    let known = join_all(guests.iter().map(|guest| store.identity(guest.token_hash))).await;
    let known: Vec<_> = known.into_iter().filter_map(|guest| Some(guest.unwrap()?.name)).collect();
    assert_eq!(known, ["played'; --", "seated'; --"]);
    assert_eq!(number(&store, "SELECT count(*) FROM tokens").await, 2);
}

#[test]
fn a_migration_runs_once_and_leaves_nothing_behind_if_it_fails() {
    let mut connection = Connection::open_in_memory().unwrap();
    let (first, second) =
        ("CREATE TABLE t (n); INSERT INTO t VALUES (1)", "UPDATE t SET n = n + 1");
    let stands_at = |connection: &Connection| {
        let query = "SELECT user_version, n FROM pragma_user_version, t";
        connection.query_row(query, [], |row| <(u32, u32)>::try_from(row)).unwrap()
    };
    migrate(&mut connection, &[first]).unwrap();
    migrate(&mut connection, &[first, second, "nonsense"]).unwrap_err();
    assert_eq!(stands_at(&connection), (1, 1));
    for _ in 0..2 {
        migrate(&mut connection, &[first, second]).unwrap();
        assert_eq!(stands_at(&connection), (2, 2));
    }
}
