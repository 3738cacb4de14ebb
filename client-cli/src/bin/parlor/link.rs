//! A client that is signed in as a remembered player.

use anyhow::Result;
use parlor_cli::{Address, Client, Options};

use crate::{
    identities::{Identities, Identity},
    locale::t,
};

/// Leaves room for a suffix within the 24 characters of a name.
const GUEST_STEM: usize = 20;

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) client: Client,
    pub(crate) server: Address,
    /// The name that the token is saved under, even while the server gives the player another.
    name: String,
}

impl Link {
    /// Signs in under `name`, or as whoever last used this server.
    pub(crate) async fn open(server: &Address, name: Option<&str>, frames: bool) -> Result<Self> {
        // A file that cannot be read is no reason not to play, and `remember` tells of it.
        let saved = Identities::locate().and_then(|file| file.find(server, name)).ok().flatten();
        let mut options = Options::default();
        options.frames = frames;
        (options.name, options.token) = match saved {
            Some(Identity { name, token }) => (Some(name), Some(token)),
            None => (name.map(str::to_owned), None),
        };
        let returning = options.token.as_ref().and(options.name.clone());
        let client = Client::connect(server, options).await?;
        let name = returning.unwrap_or_else(|| client.welcome().name);
        Ok(Self { client, server: server.clone(), name })
    }

    /// The name of whoever shares this player's screen. It is the same in every language.
    pub(crate) fn guest_name(&self) -> String {
        let stem: String = self.name.chars().take(GUEST_STEM).collect();
        format!("{} #2", stem.trim_end())
    }

    /// Signs in the second player at this screen.
    pub(crate) async fn open_guest(&self) -> Result<Self> {
        let guest = Self::open(&self.server, Some(&self.guest_name()), false).await?;
        // The guest is saved first, so as not to become whoever last used this server.
        guest.remember();
        self.remember();
        Ok(guest)
    }

    /// The address to put in invitations: on the host's own machine, one that others can reach.
    pub(crate) fn shared_address(&self) -> Address {
        let on_lan = self.client.welcome().lan_url.filter(|_| self.server.is_loopback());
        on_lan.and_then(|url| url.parse().ok()).unwrap_or_else(|| self.server.clone())
    }

    /// Saves the latest token, and returns whatever the player should be warned of.
    pub(crate) fn remember(&self) -> Vec<String> {
        let welcome = self.client.welcome();
        let identity = Identity { name: self.name.clone(), token: welcome.token };
        let saved = Identities::locate().and_then(|file| file.save(&self.server, &identity));
        let renamed = (!identity.is_called(&welcome.name))
            .then(|| t!("identity.renamed", old = self.name, new = welcome.name));
        saved.err().map(|error| error.to_string()).into_iter().chain(renamed).collect()
    }
}
