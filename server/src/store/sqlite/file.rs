//! The data file: telling that it is ours, keeping it to ourselves, migrating it and copying it.

use std::{
    ffi::OsString,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

/// The path that keeps nothing.
pub(crate) const IN_MEMORY: &str = ":memory:";

/// "Prlr", in the header field that SQLite keeps for telling applications' files apart.
const APPLICATION_ID: i32 = 0x5072_6c72;

/// Entry `n` takes the schema from version `n` to the next. Never change one that is released.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql")];

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("it is not a Parlor data file; name another with --data")]
    NotOurs,
    #[error("it has format {found}, and this server reads up to {known}; upgrade parlor-server")]
    Newer { found: usize, known: usize },
    #[error("another parlor-server has it open; stop that one, or name another file with --data")]
    InUse,
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
}

/// The connection, and the lock that keeps other servers out for as long as it is held.
pub(crate) fn open(path: &Path) -> Result<(Connection, Option<File>), OpenError> {
    let (mut connection, lock) = if path == Path::new(IN_MEMORY) {
        (Connection::open_in_memory()?, None)
    } else {
        if !path.exists() {
            path.parent().map(fs::create_dir_all).transpose()?;
            private_file().create(true).truncate(false).open(path)?;
        }
        // Two spellings of one path must meet the same lock.
        let path = path.canonicalize()?;
        inspect(&path)?;
        let lock = lock(&path)?;
        restrict_to_owner(&path)?;
        (connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?, Some(lock))
    };
    // `fullfsync` is what makes a sync reach the disk on macOS; elsewhere it does nothing.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 67108864;",
    )?;
    migrate(&mut connection, MIGRATIONS)?;
    Ok((connection, lock))
}

/// Writes a consistent copy of the data file, which a server may be using, to a new file.
pub(crate) fn back_up(data: &Path, copy: &Path) -> Result<(), OpenError> {
    let source = inspect(&data.canonicalize()?)?;
    // Under another name until it is whole, so that a crash leaves no half of a backup.
    let partial = std::path::absolute(with_suffix(copy, ".partial"))?;
    let file = private_file().create(true).truncate(true).open(&partial)?;
    let name = partial.to_str().ok_or_else(|| io::Error::other("its path is not Unicode"))?;
    let written = (|| {
        source.execute("VACUUM INTO ?1", [name])?;
        file.sync_all()?;
        Ok(fs::rename(&partial, copy)?)
    })();
    if written.is_err() {
        let _ = fs::remove_file(&partial);
    }
    written
}

/// Opens the file without changing it, and refuses it unless it is empty or ours to read.
fn inspect(path: &Path) -> Result<Connection, OpenError> {
    if !path.is_file() {
        return Err(OpenError::NotOurs);
    }
    // A writable connection would fold a log that it finds into the file, and a read-only one
    // would leave an empty log behind where there was none.
    let has_log = ["-wal", "-journal"].iter().any(|suffix| with_suffix(path, suffix).exists());
    inspect_by(path, has_log)
}

fn inspect_by(path: &Path, read_only: bool) -> Result<Connection, OpenError> {
    let connection = connect(
        path,
        if read_only {
            OpenFlags::SQLITE_OPEN_READ_ONLY
        } else {
            OpenFlags::SQLITE_OPEN_READ_WRITE
        },
    )?;
    let header = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| Ok((row.get::<_, i32>(0)?, row.get::<_, i32>(1)?, row.get::<_, u32>(2)?)),
    );
    match header {
        // SQLite takes a file of one byte for an empty one.
        Ok((0, 0, 0)) if path.metadata()?.len() != 1 => Ok(connection),
        Ok((APPLICATION_ID, version @ 1.., _)) => match (version as usize, MIGRATIONS.len()) {
            (found, known) if found > known => Err(OpenError::Newer { found, known }),
            _ => Ok(connection),
        },
        // The first switch to WAL goes through a rollback journal, which a crash may leave behind.
        Err(error) if read_only && is_half_written(&error) => match may_be_ours(path)? {
            true => inspect_by(path, false),
            false => Err(OpenError::NotOurs),
        },
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            Err(error.into())
        }
        _ => Err(OpenError::NotOurs),
    }
}

fn is_half_written(error: &rusqlite::Error) -> bool {
    error.sqlite_error().is_some_and(|it| it.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK)
}

/// By its bytes: our id in the header, or no more than the header's own page.
fn may_be_ours(path: &Path) -> io::Result<bool> {
    const PAGE: usize = 4096;
    const ID_AT: usize = 68;
    let mut start = Vec::new();
    File::open(path)?.take(PAGE as u64 + 1).read_to_end(&mut start)?;
    Ok(start.len() <= PAGE || start[ID_AT..].starts_with(&APPLICATION_ID.to_be_bytes()))
}

fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(1))?;
    Ok(connection)
}

/// Locks a file beside the data. SQLite's own exclusive lock would also shut out a backup.
fn lock(path: &Path) -> Result<File, OpenError> {
    let file = private_file().create(true).truncate(false).open(with_suffix(path, ".lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Brings the schema up to date in one transaction, so that a failure leaves it as it was.
pub(super) fn migrate(connection: &mut Connection, migrations: &[&str]) -> rusqlite::Result<()> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let Some(pending @ [_, ..]) = migrations.get(version as usize..) else { return Ok(()) };
    let transaction = connection.transaction()?;
    pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
    transaction.commit()
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// For a file that was copied into place. SQLite gives its log the same permissions.
#[cfg(unix)]
fn restrict_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match path.metadata()?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode => fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)),
    }
}

/// Elsewhere the file takes its folder's rights, and the user's data folder is private.
#[cfg(not(unix))]
fn restrict_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}
