mod damage;
mod threads;

use rusqlite::Connection;
use tempfile::TempDir;

use super::{
    SqliteStore,
    migration::{Migration, change_schema},
};
use crate::store::{
    Retention, Store, StoreError,
    tests::{Storage, append, ending, events, store_suite},
};

fn open(folder: &TempDir) -> SqliteStore {
    SqliteStore::open(&folder.path().join("parlor.db")).unwrap()
}

impl Storage for TempDir {
    async fn open(&self) -> impl Store {
        open(self)
    }
}

store_suite!(TempDir::new().unwrap());

async fn number(store: &SqliteStore, query: &'static str) -> i64 {
    store
        .run(move |writer| writer.connection.query_row(query, [], |row| row.get(0)))
        .await
        .unwrap()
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
async fn a_finished_game_leaves_no_rows_in_the_journal() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    for write in
        [append(1, 0, "a"), ending(append(1, 1, "b"), Retention::Kept, &[]), append(1, 2, "c")]
    {
        store.append(write).await.unwrap();
    }
    assert_eq!(number(&store, "SELECT count(*) FROM journal").await, 0);
}

#[tokio::test]
async fn deletions_cascade() {
    let folder = TempDir::new().unwrap();
    assert_eq!(number(&open(&folder), "PRAGMA foreign_keys").await, 1);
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

#[test]
fn a_migration_runs_once_and_leaves_nothing_behind_if_it_fails() {
    let mut connection = Connection::open_in_memory().unwrap();
    let (first, second) =
        ("CREATE TABLE t (n); INSERT INTO t VALUES (1)", "UPDATE t SET n = n + 1");
    let stands_at = |connection: &Connection| {
        let query = "SELECT user_version, n FROM pragma_user_version, t";
        connection.query_row(query, [], |row| <(u32, u32)>::try_from(row)).unwrap()
    };
    let migrate = |connection: &mut Connection, scripts: &[&'static str]| {
        let migrations = scripts.iter().map(|&script| Migration { script, then: |_| Ok(()) });
        change_schema(connection, &Vec::from_iter(migrations))
    };
    migrate(&mut connection, &[first]).unwrap();
    migrate(&mut connection, &[first, second, "nonsense"]).unwrap_err();
    assert_eq!(stands_at(&connection), (1, 1));
    for _ in 0..2 {
        migrate(&mut connection, &[first, second]).unwrap();
        assert_eq!(stands_at(&connection), (2, 2));
    }
}
