//! A client that is signed in as a remembered player.

use anyhow::Result;
use parlor_cli::{Address, Client, Error, Options, Roots};
use parlor_protocol::ErrorCode;

use super::{
    identities::{Identities, Identity},
    passwords,
};
use crate::{
    shell::prompt,
    text::{locale, t},
};

/// Leaves room for a suffix within the 24 characters of a name.
pub(crate) const MAX_BASE_NAME_CHARS: usize = 20;

/// Where and as whom to sign in, from the command line.
pub(crate) struct LoginSettings {
    pub(crate) server: Address,
    pub(crate) name: Option<String>,
    pub(crate) server_password: Option<String>,
    pub(crate) roots: Option<Roots>,
    /// Whether the server's messages are reported as written, for `--json`.
    pub(crate) frames: bool,
}

#[derive(Clone)]
pub(crate) struct Login {
    pub(crate) client: Client,
    pub(crate) server: Address,
    /// The name that the token is saved under, even while the server gives the player another.
    name: String,
    /// The options that signed this player in, reused for further connections.
    options: Options,
    is_engine: bool,
}

impl Login {
    /// Signs in as the command line says.
    pub(crate) async fn open(settings: &LoginSettings) -> Result<Self> {
        Self::open_as(settings, settings.name.as_deref()).await
    }

    /// Signs an engine in, without making it this server's default identity. If somebody else has
    /// the name, a number is added.
    pub(crate) async fn open_for_engine(settings: &LoginSettings, name: &str) -> Result<Self> {
        let mut opened = Self::open_as(settings, Some(name)).await;
        for number in 2..10 {
            match opened.as_ref().err().and_then(anyhow::Error::downcast_ref) {
                Some(Error::Refused(refusal)) if refusal.code == ErrorCode::NameTaken => {
                    opened = Self::open_as(settings, Some(&with_suffix(name, number))).await;
                }
                _ => break,
            }
        }
        Ok(Self { is_engine: true, ..opened? })
    }

    /// Options that sign in a new guest, whose identity is not saved.
    pub(crate) fn guest_options(&self) -> Options {
        let mut options = self.options.clone();
        (options.name, options.token, options.frames) = (None, None, false);
        options
    }

    /// The same player on a connection of its own, whose frames are not reported.
    pub(crate) async fn open_another(&self) -> Result<Self> {
        let mut options = self.options.clone();
        (options.token, options.frames) = (Some(self.client.welcome().token), false);
        Ok(Self { client: Client::connect(&self.server, options).await?, ..self.clone() })
    }

    /// Signs in under `name`, or as whoever last used this server.
    pub(crate) async fn open_as(settings: &LoginSettings, name: Option<&str>) -> Result<Self> {
        Self::open_with(settings, with_saved_identity(&settings.server, name, Options::default()))
            .await
    }

    /// Signs an account in, whatever token is saved.
    pub(crate) async fn open_account(
        settings: &LoginSettings,
        name: &str,
        password: String,
    ) -> Result<Self> {
        let mut options = Options::named(name);
        options.password = Some(password);
        Self::open_with(settings, options).await
    }

    /// At a terminal, prompts for a password that is missing or wrong.
    async fn open_with(settings: &LoginSettings, mut options: Options) -> Result<Self> {
        let server = &settings.server;
        let given = settings.server_password.clone();
        let was_given = given.is_some();
        (options.frames, options.roots) = (settings.frames, settings.roots.clone());
        options.server_password = given.or_else(|| passwords::saved(server));
        loop {
            let refusal = match Self::sign_in(server, options.clone()).await {
                Err(Error::Refused(refusal)) if prompt::is_interactive() => refusal,
                login => return Ok(login?),
            };
            let (missing, whose) = match refusal.text.key.as_str() {
                "account.sign_in" | "account.wrong_password" => {
                    (&mut options.password, options.name.clone().unwrap_or_default())
                }
                _ if passwords::is_refused(&refusal) && !was_given => {
                    (&mut options.server_password, server.to_string())
                }
                _ => return Err(Error::Refused(refusal).into()),
            };
            prompt::say(&locale::refusal(&refusal));
            prompt::warn_if_unencrypted(server);
            let typed = prompt::secret(&t!("password.prompt", whose = whose));
            *missing = Some(typed.ok_or(Error::Refused(refusal))?);
        }
    }

    async fn sign_in(server: &Address, mut options: Options) -> Result<Self, Error> {
        let returning = options.token.as_ref().and(options.name.clone());
        let client = Client::connect(server, options.clone()).await?;
        let name = returning.unwrap_or_else(|| client.welcome().name);
        options.password = None;
        Ok(Self { client, server: server.clone(), name, options, is_engine: false })
    }

    /// Drops the saved token, which is of no more use.
    pub(crate) fn forget(&self) -> Result<()> {
        Identities::locate()?.remove(&self.server, &self.client.welcome().token)
    }

    /// The second player's name in a hot-seat game. It is the same in every language.
    pub(crate) fn second_player_name(&self) -> String {
        with_suffix(&self.name, 2)
    }

    /// Signs in the second player at this screen.
    pub(crate) async fn open_second_player(&self) -> Result<Self> {
        let name = self.second_player_name();
        let options = with_saved_identity(&self.server, Some(&name), self.options.clone());
        let second = Self::sign_in(&self.server, options).await?;
        // The first player is saved last, to stay this server's default identity.
        second.save();
        self.save();
        Ok(second)
    }

    /// The address to put in invitations: the public one, or at least one that others can reach.
    pub(crate) fn invite_address(&self) -> Address {
        let welcome = self.client.welcome();
        let on_lan = welcome.lan_url.filter(|_| self.server.is_loopback());
        let announced = welcome.public_url.or(on_lan).and_then(|url| url.parse().ok());
        announced.unwrap_or_else(|| self.server.clone())
    }

    /// Saves the latest token and the password, and returns whatever the player should be warned of.
    pub(crate) fn save(&self) -> Vec<String> {
        let welcome = self.client.welcome();
        // A guest who was given another name may have registered under it.
        let name = if welcome.account { &welcome.name } else { &self.name };
        let identity =
            Identity { name: name.clone(), token: welcome.token, is_engine: self.is_engine };
        let saved = Identities::locate().and_then(|file| file.save(&self.server, &identity));
        let renamed = (!identity.has_name(&welcome.name))
            .then(|| t!("identity.renamed", old = self.name, new = welcome.name));
        let password = self.options.server_password.as_ref();
        let unsaved = password.and_then(|password| passwords::save(&self.server, password).err());
        let errors = saved.err().into_iter().chain(unsaved);
        errors.map(|error| error.to_string()).chain(renamed).collect()
    }
}

/// With the saved identity of that name, or with no name the one last used.
fn with_saved_identity(server: &Address, name: Option<&str>, mut options: Options) -> Options {
    // Play goes on if the file cannot be read. `save` reports that.
    let saved = Identities::locate().and_then(|file| file.find(server, name)).ok().flatten();
    (options.name, options.token) = match saved {
        Some(Identity { name, token, .. }) => (Some(name), Some(token)),
        None => (name.map(str::to_owned), None),
    };
    options
}

pub(crate) fn with_suffix(name: &str, number: usize) -> String {
    let stem: String = name.chars().take(MAX_BASE_NAME_CHARS).collect();
    format!("{} #{number}", stem.trim_end())
}
