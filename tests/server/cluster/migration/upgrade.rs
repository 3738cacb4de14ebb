//! A server of release 0.1, simulated by its SQL statements, on a database that is migrated under
//! it.

use super::*;
use crate::data_file::migration::release;

const ACQUIRE_LEASE: &str =
    "INSERT INTO servers (id, version, lease_until) VALUES (1, 1, now() + '1 hour')";
const RENEW: &str = "WITH own AS (
        UPDATE servers SET lease_until = now() + '1 hour', online = 0
        WHERE id = 1 AND lease_until > clock_timestamp() RETURNING id
    ) SELECT id, online FROM servers WHERE lease_until > now() AND EXISTS (SELECT FROM own)";
const CLAIM: &str =
    "UPDATE rooms SET owner = 1, epoch = epoch + 1 WHERE holds_lease(1) AND code IN (
        SELECT code FROM rooms WHERE owner IS NULL AND NOT is_finished FOR NO KEY UPDATE SKIP LOCKED
    )";
const MOVE: &str = "WITH moved AS (
        UPDATE rooms SET rev = rev + 1 WHERE holds_lease(1) AND owner IS NOT DISTINCT FROM 1
        RETURNING code, rev, 'x'::bytea
    ) INSERT INTO journal SELECT * FROM moved RETURNING room";
/// The one write that needs no lease.
const IMPORT: &str = "WITH opened AS (
        INSERT INTO rooms (code, rev, owner) SELECT 'ZZZZZZZZ', 1, NULL
        ON CONFLICT DO NOTHING RETURNING code, rev
    ) INSERT INTO journal SELECT code, rev, 'x' FROM opened RETURNING rev";

#[test]
fn its_lease_ends_it_is_told_to_upgrade_and_its_rooms_are_adopted_whole() {
    let (services, folder) = (Services::start(), folder());
    services.postgres.restore(&release().join("postgres.sql"));
    let as_old = |sql| services.postgres.try_ask(&format!("SET search_path = parlor; {sql}"));
    for sql in [ACQUIRE_LEASE, RENEW, CLAIM] {
        as_old(sql).unwrap();
    }
    assert!(failure(services.command(folder.path(), &["check"])).contains("format 1"));

    let server = Server::spawn(services.command(folder.path(), FROZEN), folder);
    for sql in [RENEW, ACQUIRE_LEASE, CLAIM, MOVE, IMPORT] {
        let refusal = as_old(sql).unwrap_err();
        assert!(refusal.lines().next().unwrap().contains("upgrade"), "{sql}: {refusal}");
    }
    replay(&server, &release().join("data.jsonl"));
    assert!(services.command(server.folder.path(), &["check"]).output().unwrap().status.success());
}

#[test]
fn servers_that_start_together_share_one_migration() {
    let services = Services::start();
    services.postgres.restore(&release().join("postgres.sql"));
    let start = || {
        let folder = folder();
        Server::spawn(services.command(folder.path(), FROZEN), folder)
    };
    let servers =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(start)).map(|it| it.join().unwrap()));
    let changes = |server: &Server| server.log().matches("changing the database's format").count();
    assert_eq!(servers.iter().map(changes).sum::<usize>(), 1);
    let check = services.command(servers[0].folder.path(), &["check"]).output().unwrap();
    assert!(check.status.success(), "{check:?}");
}
