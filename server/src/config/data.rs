//! Where a server keeps its data, and so whether it is one of several.

use std::path::PathBuf;

use super::Config;
use crate::StartError;

/// A URL may hold a password, so this has no `Debug`.
pub(crate) enum Data {
    File(PathBuf),
    Postgres(String),
}

impl Config {
    pub(crate) fn data(&self) -> Result<Data, StartError> {
        let Some(path) = &self.data else {
            let folders = directories::ProjectDirs::from("", "", "parlor").ok_or_else(|| {
                StartError::new("this user has no home directory; name a data file with --data")
            })?;
            return Ok(Data::File(folders.data_local_dir().join("parlor.db")));
        };
        let typed = path.to_string_lossy();
        match typed.trim().split_once("://") {
            None => Ok(Data::File(path.clone())),
            Some((scheme, rest))
                if matches!(&*scheme.to_lowercase(), "postgres" | "postgresql") =>
            {
                Ok(Data::Postgres(format!("postgres://{rest}")))
            }
            Some(_) => {
                Err(StartError::new("--data takes the path of a SQLite file, or a postgres:// URL"))
            }
        }
    }
}
