//! Bans and mutes.

use rusqlite::{Connection, params};

use crate::store::{Penalty, Sanction};

pub(super) fn save(connection: &Connection, sanction: &Sanction) -> rusqlite::Result<()> {
    let Sanction { penalty, subject, name, until_ms, .. } = sanction;
    let row = params![
        *penalty as u8,
        subject,
        name,
        sanction.encode_ranges(),
        until_ms.map(u64::cast_signed)
    ];
    connection.execute("REPLACE INTO sanctions VALUES (?1, ?2, ?3, ?4, ?5)", row).map(drop)
}

pub(super) fn delete(
    connection: &Connection,
    penalty: Penalty,
    subject: &str,
) -> rusqlite::Result<()> {
    let key = params![penalty as u8, subject];
    connection.execute("DELETE FROM sanctions WHERE penalty = ?1 AND subject = ?2", key).map(drop)
}

pub(super) fn all(connection: &Connection) -> rusqlite::Result<Vec<Sanction>> {
    let mut select =
        connection.prepare("SELECT penalty, subject, name, ranges, until_ms FROM sanctions")?;
    let rows = select.query_map([], |row| {
        Ok(Sanction {
            penalty: Penalty::from_stored(row.get(0)?),
            subject: row.get(1)?,
            name: row.get(2)?,
            ranges: Sanction::decode_ranges(row.get_ref(3)?.as_str()?),
            until_ms: row.get::<_, Option<i64>>(4)?.map(i64::cast_unsigned),
        })
    })?;
    rows.collect()
}
