//! The system's limit on open files, of which each connection is one.

/// Raises the soft limit, which is often 1,024, as far as this user may.
#[cfg(unix)]
pub(super) fn raise_limit(connections: usize) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// macOS reports no hard limit, and refuses more than this.
    const OPEN_MAX: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let set = |current| setrlimit(Resource::Nofile, Rlimit { current, maximum });
    let _ = set(maximum).or_else(|_| set(current.map(|files| files.max(OPEN_MAX))));
    if let Some(files) = getrlimit(Resource::Nofile).current
        && files < connections as u64
    {
        tracing::info!(files, "the system allows fewer open files than max-connections");
    }
}

#[cfg(not(unix))]
pub(super) fn raise_limit(_: usize) {}
