//! Telling a corrupt file from a failing disk, and reading what is left of it.

use std::ops::ControlFlow;

use parlor_protocol::RoomCode;
use rusqlite::{Connection, Error, ErrorCode, Row};

use crate::{
    store::{DamageLog, DataPart, StoreError},
    time,
};

/// Whether the file holds what was never written to it, so that trying again cannot help.
pub(super) fn is_corrupt(error: &Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || matches!(
            error,
            Error::InvalidColumnType(..)
                | Error::FromSqlConversionFailure(..)
                | Error::IntegralValueOutOfRange(..)
                | Error::Utf8Error(..)
        )
}

pub(super) fn is_violation(error: &Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation)
}

pub(super) fn report(damage: &DamageLog, part: DataPart, error: Error) -> StoreError {
    if is_corrupt(&error) { damage.report_part(part, error) } else { error.into() }
}

/// The code in a column, if it is spelled as it was written. Parsing alone forgives too much.
pub(super) fn code(row: &Row, column: usize) -> Option<RoomCode> {
    let stored = row.get_ref(column).ok()?.as_str().ok()?;
    stored.parse().ok().filter(|code: &RoomCode| code.as_str() == stored)
}

/// Visits a table's rows from an id on, and goes round corrupt pages. `false` if it met any.
/// `columns` begins with `id`.
pub(super) fn scan(
    connection: &Connection,
    table: &str,
    columns: &str,
    mut from: i64,
    mut visit: impl FnMut(i64, &Row) -> ControlFlow<()>,
) -> rusqlite::Result<bool> {
    let select = format!("SELECT {columns} FROM {table} WHERE id >= ?1 ORDER BY id");
    let (mut select, mut is_whole) = (connection.prepare(&select)?, true);
    loop {
        let (mut rows, start) = (select.query([from])?, from);
        loop {
            match rows.next() {
                Ok(Some(row)) => {
                    let id = row.get(0)?;
                    if visit(id, row).is_break() {
                        return Ok(is_whole);
                    }
                    from = start.max(id.saturating_add(1));
                }
                Ok(None) => return Ok(is_whole),
                Err(error) if is_corrupt(&error) => break,
                Err(error) => return Err(error),
            }
        }
        drop(rows);
        is_whole = false;
        match first_readable(from.max(0), |id| select.exists([id]).is_ok()) {
            Some(id) => from = id,
            None => return Ok(false),
        }
    }
}

/// Doubles its step until it is past the damage, and then bisects.
fn first_readable(mut bad: i64, mut is_readable: impl FnMut(i64) -> bool) -> Option<i64> {
    let mut steps = (0..63).map_while(|power| bad.checked_add(1 << power));
    let mut good = steps.find(|&id| is_readable(id))?;
    while good - bad > 1 {
        let middle = bad.midpoint(good);
        *(if is_readable(middle) { &mut good } else { &mut bad }) = middle;
    }
    Some(good)
}

/// Recreates a table that has no index, keeping the rows with these ids. The old one stays under
/// another name, since SQLite can neither write to a corrupt page nor free it.
pub(super) fn replace_table(
    connection: &mut Connection,
    table: &str,
    ids: &[i64],
) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let select = "SELECT sql FROM sqlite_schema WHERE name = ?1";
    let create: String = transaction.query_row(select, [table], |row| row.get(0))?;
    let old = format!("{table}_damaged_{}", time::unix_ms());
    transaction.execute_batch(&format!("ALTER TABLE {table} RENAME TO {old}; {create}"))?;
    let copy = format!("INSERT OR IGNORE INTO {table} SELECT * FROM {old} WHERE id = ?1");
    for id in ids {
        transaction.prepare_cached(&copy)?.execute([id])?;
    }
    transaction.commit()
}
