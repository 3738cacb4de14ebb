//! The tokens that bring players back, saved by server and name.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, anyhow};
use directories::ProjectDirs;
use parlor_cli::Address;
use parlor_protocol::games::plain;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::locale::t;

pub(crate) struct Identities {
    folder: PathBuf,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) name: String,
    pub(crate) token: String,
}

/// By server, with the identity last used at the end.
type Saved = BTreeMap<String, Vec<Identity>>;

impl Identities {
    pub(crate) fn locate() -> Result<Self> {
        let chosen = env::var_os("PARLOR_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let folder =
            chosen.or_else(|| Some(ProjectDirs::from("", "", "parlor")?.data_dir().into()));
        Ok(Self { folder: folder.ok_or_else(|| anyhow!(t!("identity.no_home")))? })
    }

    /// The identity of that name on the server, or with no name the one last used there.
    pub(crate) fn find(&self, server: &Address, name: Option<&str>) -> Result<Option<Identity>> {
        let known = self.read()?.remove(&server.to_string()).unwrap_or_default();
        Ok(known.into_iter().rfind(|known| name.is_none_or(|name| known.is_called(name))))
    }

    pub(crate) fn save(&self, server: &Address, identity: &Identity) -> Result<()> {
        let unwritable =
            |cause| anyhow!(t!("identity.unwritable", file = self.file().display(), cause = cause));
        let _lock = self.lock().map_err(unwritable)?;
        let mut saved = self.read()?;
        let known = saved.entry(server.to_string()).or_default();
        if known.last() == Some(identity) {
            return Ok(());
        }
        known.retain(|known| !known.is_called(&identity.name));
        known.push(identity.clone());
        self.write(&saved).map_err(unwritable)
    }

    fn file(&self) -> PathBuf {
        self.folder.join("identities.json")
    }

    /// Locks a file of its own, since each save replaces the one with the tokens.
    fn lock(&self) -> io::Result<File> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let lock = File::create(self.folder.join("identities.lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn read(&self) -> Result<Saved> {
        let file = self.file();
        let unreadable = |cause: String| {
            anyhow!(t!("identity.unreadable", file = file.display(), cause = cause))
        };
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Saved::new()),
            text => text.map_err(|error| unreadable(error.to_string()))?,
        };
        // Only the place is told, as serde's own message may quote a token.
        serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
            .map_err(|error| unreadable(t!("identity.damaged", line = error.line())))
    }

    fn write(&self, saved: &Saved) -> io::Result<()> {
        // A temporary file is its owner's alone from the start.
        let mut draft = NamedTempFile::new_in(&self.folder)?;
        writeln!(draft, "{}", serde_json::to_string_pretty(saved)?)?;
        draft.as_file().sync_all()?;
        draft.persist(self.file())?;
        Ok(())
    }
}

impl Identity {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        plain(&self.name) == plain(name)
    }
}
