//! Damage tests that must control which writes share a commit, or which rows share a page.

use std::io::{Seek, SeekFrom, Write};

use futures::future::join_all;

use super::*;
use crate::store::tests::code;

fn connect(folder: &TempDir) -> Connection {
    Connection::open(folder.path().join("parlor.db")).unwrap()
}

/// Zeroes the `nth` leaf page of a table or an index.
fn zero_leaf(folder: &TempDir, name: &str, nth: u32) {
    let select = "SELECT pgoffset FROM dbstat WHERE name = ?1 AND pagetype = 'leaf'
        ORDER BY path LIMIT 1 OFFSET ?2";
    let offset: u32 = connect(folder).query_row(select, (name, nth), |row| row.get(0)).unwrap();
    let path = folder.path().join("parlor.db");
    let mut file = std::fs::File::options().write(true).open(path).unwrap();
    file.seek(SeekFrom::Start(offset.into())).unwrap();
    file.write_all(&[0; 4096]).unwrap();
}

#[tokio::test]
async fn a_write_that_meets_a_corrupt_page_fails_alone() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(ending(append(9, 0, "a"), Retention::Kept, &[])).await.unwrap();
    join_all((1..4).map(|room| store.append(append(room, 0, "a")))).await;
    store.close().await;
    zero_leaf(&folder, "sqlite_autoindex_archive_1", 0);

    let store = open(&folder);
    let writes = [
        append(1, 1, "b"),
        append(9, 1, "b"),
        ending(append(2, 1, "b"), Retention::Kept, &[]),
        ending(append(8, 0, "a"), Retention::Imported, &[]),
        append(4, 0, "ab"),
        append(3, 1, "b"),
    ];
    // The writer is held until all are queued, so that they share a commit.
    let (release, released) = std::sync::mpsc::channel::<()>();
    let (_, answers, ()) = tokio::join!(biased;
        store.run(move |_| released.recv()),
        join_all(writes.map(|write| store.append(write))),
        async { drop(release) },
    );
    let is_corrupt = |answer| matches!(answer, &Err(StoreError::Corrupt(_)));
    assert_eq!(
        Vec::from_iter(answers.iter().map(is_corrupt)),
        [false, true, false, true, false, false]
    );
    assert!(*store.health().borrow());
    for room in 1..5 {
        assert_eq!(events(&store, room).await.unwrap(), "ab");
    }
}

#[tokio::test]
async fn a_corrupt_page_of_the_journal_costs_only_the_rooms_that_it_held() {
    for leaf in [0, 4, 9] {
        let folder = TempDir::new().unwrap();
        let store = open(&folder);
        // Four rows fill a page. Rooms 0 to 19 have one on each of two pages.
        for (rev, room) in [0, 900].into_iter().flat_map(|rev| (0..20).map(move |it| (rev, it))) {
            store.append(append(room, rev, &"a".repeat(900))).await.unwrap();
        }
        store.close().await;
        zero_leaf(&folder, "journal", leaf);

        for rev in [1800, 1801] {
            let store = open(&folder);
            for room in 0..20 {
                if room / 4 == u64::from(leaf % 5) {
                    assert!(store.load(code(room)).await == Err(StoreError::Damaged), "{room}");
                } else {
                    store.append(append(room, rev, "b")).await.unwrap();
                }
            }
            assert_eq!(store.live_journals().await.unwrap().len(), 16);
            store.close().await;
        }
    }
}

#[tokio::test]
async fn a_corrupt_tally_is_made_again() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(append(1, 0, "a")).await.unwrap();
    store.close().await;
    zero_leaf(&folder, "journal_tally", 0);

    let store = open(&folder);
    store.append(append(1, 1, "b")).await.unwrap();
    store.close().await;
    connect(&folder).execute("DELETE FROM journal WHERE rev = 2", []).unwrap();
    assert!(open(&folder).load(code(1)).await == Err(StoreError::Damaged));
}

#[tokio::test]
async fn damage_gets_no_fresh_checksum() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    store.append(append(1, 0, "a")).await.unwrap();
    connect(&folder).execute("UPDATE journal SET events = x'78'", []).unwrap();
    assert!(store.load(code(1)).await == Err(StoreError::Damaged));
    store.append(ending(append(1, 1, "b"), Retention::Kept, &[])).await.unwrap();
    assert_eq!(events(&store, 1).await.unwrap(), "ab");

    connect(&folder).execute("UPDATE archive SET events = x'7878'", []).unwrap();
    assert_eq!(store.append(append(1, 2, "c")).await, Err(StoreError::Damaged));
    assert!(store.load(code(1)).await == Err(StoreError::Damaged));
}

#[tokio::test]
async fn an_index_that_leads_to_another_rooms_game_serves_neither_in_its_place() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    for room in 1..4 {
        store.append(ending(append(room, 0, "a"), Retention::Kept, &[])).await.unwrap();
    }
    store.close().await;
    // An entry of the index is a header of three bytes, the code, and the row's id.
    let path = folder.path().join("parlor.db");
    let mut bytes = std::fs::read(&path).unwrap();
    let entry = [&[3, 29, 1], code(2).as_str().as_bytes(), &[2]].concat();
    let at = bytes.windows(entry.len()).position(|it| it == entry).unwrap();
    bytes[at + entry.len() - 1] ^= 1;
    std::fs::write(&path, bytes).unwrap();

    let store = open(&folder);
    assert!(store.load(code(2)).await == Err(StoreError::Damaged));
    assert_eq!(events(&store, 3).await.unwrap(), "a");
}
