//! The data file: recognizing it, locking it, and backing it up.

use std::{
    ffi::OsString,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

use super::{corruption, migration};
use crate::store::Summarize;

/// The path that keeps nothing.
pub(crate) const IN_MEMORY: &str = ":memory:";

/// "Prlr", in the header field that SQLite keeps for telling applications' files apart.
pub(super) const APPLICATION_ID: i32 = 0x5072_6c72;

/// The size that the WAL is truncated to when it restarts.
pub(super) const WAL_LIMIT: u64 = 64 << 20;
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("it is not a Parlor data file; name another with --data")]
    NotOurs,
    #[error("it has format {found}, and this server reads up to {known}; upgrade parlor-server")]
    Newer { found: usize, known: usize },
    #[error("another parlor-server has it open; stop that one, or name another file with --data")]
    InUse,
    #[error("there is no such file")]
    Missing,
    #[error("it is empty")]
    Empty,
    #[error(
        "it is missing or empty, but its log {} is there and may hold games; put the file back, \
         or move the log away and then restore a backup or start afresh",
        .0.display()
    )]
    OrphanedWal(PathBuf),
    #[error("the disk is full; free some space, and try again")]
    DiskFull,
    #[error("it is damaged ({0}); run `parlor-server check`, or restore a backup")]
    Corrupt(rusqlite::Error),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
}

impl OpenError {
    /// Turns a low-level error in writing at `path` into its likely cause, such as a full disk.
    pub fn diagnosed(self, path: &Path) -> Self {
        match self {
            Self::Io(error) if is_out_of_space(&error) => Self::DiskFull,
            Self::Sqlite(error) if corruption::is_corrupt(&error) => Self::Corrupt(error),
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DiskFull) => Self::DiskFull,
                // SQLite says only this much when it cannot create a file or grow the `-shm`.
                Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) if is_full(path) => {
                    Self::DiskFull
                }
                _ => Self::Sqlite(error),
            },
            other => other,
        }
    }
}

fn is_out_of_space(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

/// Tries to write beside the file about as much as a start needs, in as many files.
fn is_full(path: &Path) -> bool {
    let (mut made, filler) = (Vec::new(), vec![1; 128 << 10]);
    let written = (0..2).try_for_each(|_| {
        let name = with_suffix(path, &format!(".probe-{:08x}", rand::random::<u32>()));
        let mut file = private_file().create_new(true).open(&name)?;
        made.push(name);
        file.write_all(&filler).and_then(|()| file.sync_all())
    });
    made.iter().for_each(|name| drop(fs::remove_file(name)));
    written.is_err_and(|error| is_out_of_space(&error))
}

/// The connection, and the lock that keeps other servers out for as long as it is held.
pub(crate) fn open(
    path: &Path,
    summarize: Summarize,
) -> Result<(Connection, Option<File>), OpenError> {
    let (mut connection, lock) = if path == Path::new(IN_MEMORY) {
        (Connection::open_in_memory()?, None)
    } else {
        refuse_orphaned_wal(path)?;
        if !path.exists() {
            path.parent().map(fs::create_dir_all).transpose()?;
            private_file().create(true).truncate(false).open(path)?;
            sync_folder_of(&path.canonicalize()?)?;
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
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
    )?;
    connection.pragma_update(None, "journal_size_limit", WAL_LIMIT.cast_signed())?;
    migration::run(&mut connection, summarize)?;
    Ok((connection, lock))
}

/// A further connection to a file that is open.
pub(super) fn open_reader(path: &Path) -> rusqlite::Result<Connection> {
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // The first read opens the log, which a crowd of sockets may leave no descriptor for later.
    migration::format(&connection)?;
    Ok(connection)
}

/// Waits for no reader: if there is one, the WAL keeps the frames that it needs.
pub(super) fn truncate_wal(connection: &Connection) -> rusqlite::Result<()> {
    connection.busy_timeout(Duration::ZERO)?;
    let emptied = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    connection.busy_timeout(BUSY_TIMEOUT).and(emptied)
}

/// SQLite would delete a WAL beside an empty file, and it counts a file of one byte as empty.
fn refuse_orphaned_wal(path: &Path) -> Result<(), OpenError> {
    let target =
        path.canonicalize().or_else(|_| path.read_link().map(|to| path.with_file_name(to)));
    let is_link = path.is_symlink();
    let wal = with_suffix(target.as_deref().ok().filter(|_| is_link).unwrap_or(path), "-wal");
    match path.metadata().map_or(0, |file| file.len()) {
        0 | 1 if wal.exists() => Err(OpenError::OrphanedWal(wal)),
        _ => Ok(()),
    }
}

/// Makes a new name last through a power cut.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file.
    let Some(folder) = path.parent().filter(|_| cfg!(unix)) else { return Ok(()) };
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some file systems cannot sync one, and some folders may be written but not read.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput
                    | io::ErrorKind::Unsupported
                    | io::ErrorKind::PermissionDenied
            ) =>
        {
            Ok(())
        }
        synced => synced,
    }
}

/// Writes a consistent copy of the data file, which a server may be using, to a new file.
/// Checksums are copied as they are, so a room that is damaged in one is damaged in the other.
pub(crate) fn back_up(data: &Path, copy: &Path) -> Result<(), OpenError> {
    let source = inspect(data).map_err(|error| error.diagnosed(data))?;
    // Under another name until it is whole, so that a crash leaves no half of a backup.
    let partial = std::path::absolute(with_suffix(copy, ".partial"))?;
    let file = private_file().create(true).truncate(true).open(&partial)?;
    let name = partial.to_str().ok_or_else(|| io::Error::other("its path is not Unicode"))?;
    let written = (|| {
        source.execute("VACUUM INTO ?1", [name])?;
        file.sync_all()?;
        fs::rename(&partial, copy)?;
        Ok(sync_folder_of(&partial)?)
    })()
    .map_err(|error: OpenError| error.diagnosed(copy));
    if written.is_err() {
        let _ = fs::remove_file(&partial);
    }
    written
}

/// Opens the file without changing it, and refuses it unless it is empty or ours to read.
pub(super) fn inspect(path: &Path) -> Result<Connection, OpenError> {
    refuse_orphaned_wal(path)?;
    if !path.try_exists()? {
        return Err(OpenError::Missing);
    }
    let path = &path.canonicalize()?;
    if !path.is_file() {
        return Err(OpenError::NotOurs);
    }
    // A writable connection would checkpoint a WAL that it finds, and a read-only one would leave
    // an empty WAL behind where there was none.
    let has_wal = ["-wal", "-journal"].iter().any(|suffix| with_suffix(path, suffix).exists());
    inspect_by(path, has_wal)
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
        Ok((APPLICATION_ID, version @ 1.., _)) => match (version as usize, migration::FORMAT) {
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

/// Judges by the raw bytes: the header has our id, or the file is at most one page long.
fn may_be_ours(path: &Path) -> io::Result<bool> {
    const PAGE: usize = 4096;
    const ID_AT: usize = 68;
    let mut start = Vec::new();
    File::open(path)?.take(PAGE as u64 + 1).read_to_end(&mut start)?;
    Ok(start.len() <= PAGE || start[ID_AT..].starts_with(&APPLICATION_ID.to_be_bytes()))
}

fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

/// Locks a file beside the data. SQLite's own exclusive lock would also shut out a backup.
pub(super) fn lock(path: &Path) -> Result<File, OpenError> {
    let file = private_file().create(true).truncate(false).open(with_suffix(path, ".lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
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
