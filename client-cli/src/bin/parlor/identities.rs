//! The tokens that bring players back, saved by server and name.

use std::collections::BTreeMap;

use anyhow::{Error, Result};
use parlor_cli::Address;
use parlor_protocol::games::plain;
use serde::{Deserialize, Serialize};

use crate::{
    home::{Fault, HomeFile},
    locale::t,
};

/// By server, with the identity last used at the end.
pub(crate) struct Identities(HomeFile<BTreeMap<String, Vec<Identity>>>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) name: String,
    pub(crate) token: String,
    /// A program's, which is found only by name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) aside: bool,
}

impl Identities {
    pub(crate) fn locate() -> Result<Self> {
        HomeFile::locate("identities").map(Self).map_err(explain)
    }

    /// The identity of that name on the server, or with no name the one last used there.
    pub(crate) fn find(&self, server: &Address, name: Option<&str>) -> Result<Option<Identity>> {
        let known = self.0.read().map_err(explain)?.remove(&server.to_string()).unwrap_or_default();
        Ok(known.into_iter().rfind(|known| name.map_or(!known.aside, |name| known.is_called(name))))
    }

    pub(crate) fn save(&self, server: &Address, identity: &Identity) -> Result<()> {
        let saved = self.0.update(|saved| {
            let known = saved.entry(server.to_string()).or_default();
            match known.iter_mut().find(|known| known.is_called(&identity.name)) {
                Some(same) if identity.aside => same.token.clone_from(&identity.token),
                _ => {
                    known.retain(|known| !known.is_called(&identity.name));
                    known.push(identity.clone());
                }
            }
        });
        saved.map_err(explain)
    }

    pub(crate) fn remove(&self, server: &Address, token: &str) -> Result<()> {
        let removed = self.0.update(|saved| {
            saved.entry(server.to_string()).or_default().retain(|known| known.token != token);
        });
        removed.map_err(explain)
    }
}

impl Identity {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        plain(&self.name) == plain(name)
    }
}

fn explain(fault: Fault) -> Error {
    Error::msg(match fault {
        Fault::NoHome => t!("identity.no_home"),
        Fault::Unreadable { file, cause } => t!("identity.unreadable", file = file, cause = cause),
        Fault::Unwritable { file, cause } => t!("identity.unwritable", file = file, cause = cause),
    })
}
