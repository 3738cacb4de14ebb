//! What the thread that commits moves never waits for.

use std::sync::mpsc;

use futures::FutureExt;
use tokio::sync::oneshot;

use super::*;
use crate::store::{
    AccountStore, DataPart,
    sqlite::{ratings::LEADERS, reader::Lane},
    tests::{code, identity},
};

/// Holds up a thread from when it calls the first until the second is dropped.
fn stall() -> (impl FnOnce() + Send, impl Future<Output = mpsc::Sender<()>>) {
    let ((began, has_begun), (release, released)) = (oneshot::channel(), mpsc::channel());
    let hold = move || {
        began.send(()).unwrap();
        let _ = released.recv();
    };
    (hold, has_begun.map(|_| release))
}

#[tokio::test]
async fn reads_are_answered_while_the_writer_is_busy() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.save_identity(identity("aki", 0)).await.unwrap();
    store.append(ending(append(1, 0, "a"), Retention::Kept, &["aki"])).await.unwrap();
    let (hold, held) = stall();
    let reads = async {
        let _release = held.await;
        assert_eq!(store.history("aki".into(), true, None, 9).await.unwrap().len(), 1);
        store.names(vec!["aki".into()]).await.unwrap();
        store.identity([0; 32]).await.unwrap();
        store.sanctions().await.unwrap();
        store.accounts().await.unwrap();
        store.password_hash("aki".into()).await.unwrap();
        store.ratings("aki".into(), 9, true).await.unwrap();
        store.leaders("othello", 9).await.unwrap();
    };
    tokio::join!(store.run(|_| hold()), reads).0.unwrap();
}

#[tokio::test]
async fn moves_pass_a_long_read_and_all_that_waits_for_it() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(append(1, 0, "a")).await.unwrap();
    let (hold, held) = stall();
    let long_read = store.read(Lane::Long, DataPart::History, |connection| {
        let snapshot = connection.unchecked_transaction()?;
        snapshot.query_row("SELECT count(*) FROM journal", [], |_| {
            hold();
            Ok(())
        })
    });
    let others = async {
        let release = held.await;
        store.identity([0; 32]).await.unwrap();
        let moves = async {
            store.append(append(1, 1, "b")).await.unwrap();
            store.append(ending(append(1, 2, "c"), Retention::Kept, &[])).await.unwrap();
            drop(release);
        };
        // The load learns where the rows are, and reads only when they have gone to the archive.
        let (loaded, erased, ()) =
            tokio::join!(biased; store.load(code(1)), store.erase("aki".into()), moves);
        assert_eq!((&loaded.unwrap().unwrap().events[..], erased), (&b"abc"[..], Ok(())));
    };
    tokio::join!(long_read, others).0.unwrap();
    assert_eq!(folder.path().join("parlor.db-wal").metadata().unwrap().len(), 0);
}

#[tokio::test]
async fn a_load_sees_a_write_that_nobody_waited_for() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    for room in 0..20 {
        let _ = store.append(append(room, 0, "a")).now_or_never();
        assert_eq!(events(&store, room).await.unwrap(), "a");
    }
}

#[test]
fn the_leaderboard_sorts_nothing() {
    let (connection, _) = crate::store::sqlite::file::open(":memory:".as_ref(), |_| None).unwrap();
    let mut plan = connection.prepare(&format!("EXPLAIN QUERY PLAN {LEADERS}")).unwrap();
    let steps = plan.query_map(("othello", 9), |row| row.get::<_, String>(3)).unwrap();
    let steps = Vec::from_iter(steps.flatten()).join("; ");
    assert!(steps.contains("ratings_by_rank") && !steps.contains("TEMP B-TREE"), "{steps}");
}
