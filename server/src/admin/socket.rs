//! The Unix socket for admin commands. Anybody who can open it counts as the host.

use std::{
    fs::{self, Permissions},
    io::{self, ErrorKind, Read, Write},
    net::Shutdown,
    os::unix::{
        fs::{FileTypeExt, PermissionsExt},
        net::{self as blocking, SocketAddr},
    },
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{UnixListener, UnixSocket, UnixStream},
    time::timeout,
};

use super::{AdminCommand, AdminReply};

const MAX_COMMAND: u64 = 16 * 1024;
/// For reading a command, and again for writing its reply.
const TRANSFER_DEADLINE: Duration = Duration::from_secs(5);
const REPLY_DEADLINE: Duration = Duration::from_secs(30);
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
const BACKLOG: u32 = 16;

pub(crate) struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

impl Socket {
    pub fn open(path: &Path) -> io::Result<Self> {
        check_length(path)?;
        clear_if_stale(path)?;
        let socket = UnixSocket::new_stream()?;
        socket.bind(path)?;
        // Nobody can connect before `listen`, so there is no moment when the umask decides.
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self { listener: socket.listen(BACKLOG)?, path: path.to_owned() })
    }

    /// Executes one command at a time, so that two cannot race. Never returns.
    pub async fn serve<F: Future<Output = AdminReply>>(self, execute: impl Fn(AdminCommand) -> F) {
        loop {
            let Ok((stream, _)) = self.listener.accept().await else {
                tokio::time::sleep(ACCEPT_BACKOFF).await;
                continue;
            };
            if let Err(error) = serve_connection(stream, &execute).await {
                tracing::debug!(%error, "an admin connection failed");
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

async fn serve_connection<F: Future<Output = AdminReply>>(
    mut stream: UnixStream,
    execute: impl Fn(AdminCommand) -> F,
) -> io::Result<()> {
    // Some systems ignore a socket's permissions. Root could become the server's user anyway.
    let caller = stream.peer_cred()?.uid();
    if caller != rustix::process::geteuid().as_raw() && caller != 0 {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let mut command = Vec::new();
    timeout(TRANSFER_DEADLINE, (&mut stream).take(MAX_COMMAND).read_to_end(&mut command)).await??;
    let reply = match serde_json::from_slice(&command) {
        Ok(command) => execute(command).await,
        Err(_) => Err("the server cannot read that order; is it running another version?".into()),
    };
    timeout(TRANSFER_DEADLINE, stream.write_all(&serde_json::to_vec(&reply)?)).await?
}

/// Sends the command to the server that listens at `path`.
pub(crate) fn send(path: &Path, command: &AdminCommand) -> AdminReply {
    let command = serde_json::to_vec(command).map_err(|error| error.to_string())?;
    if command.len() as u64 > MAX_COMMAND {
        return Err("that is too long to be a name, an id or a room".to_owned());
    }
    exchange(path, &command).map_err(|error| {
        let path = path.display();
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => format!(
                "no server is running at {path}; give the --config, --data or --admin-socket \
                 that it was started with"
            ),
            ErrorKind::PermissionDenied => {
                format!("{path} is closed to this user; run this as the server's own")
            }
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("the server at {path} has not answered, and may yet carry out the order")
            }
            _ => format!("cannot use the admin socket {path}: {error}"),
        }
    })?
}

fn exchange(path: &Path, command: &[u8]) -> io::Result<AdminReply> {
    check_length(path)?;
    let mut stream = blocking::UnixStream::connect(path)?;
    stream.set_read_timeout(Some(REPLY_DEADLINE))?;
    stream.write_all(command)?;
    stream.shutdown(Shutdown::Write)?;
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply)?;
    serde_json::from_slice(&reply).map_err(|_| io::Error::other("the server gave no answer"))
}

fn check_length(path: &Path) -> io::Result<()> {
    SocketAddr::from_pathname(path).map(drop).map_err(|_| {
        io::Error::other("a socket's path has room for only about 100 bytes, and this is longer")
    })
}

/// Removes the socket that a killed server left behind, and nothing else.
fn clear_if_stale(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
        Ok(found) if found.file_type().is_socket() => {}
        Ok(_) => return Err(io::Error::other("something that is not a socket is there")),
    }
    match blocking::UnixStream::connect(path) {
        Ok(_) => Err(io::Error::other("another server is using it")),
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(path),
        Err(error) => Err(error),
    }
}
