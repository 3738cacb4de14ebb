//! The commands for accounts and ratings.

use crate::text::locale::t;

#[derive(clap::Subcommand)]
pub(crate) enum Club {
    #[command(about = t!("usage.profile"))]
    Profile {
        #[arg(id = "account", value_name = "NAME", help = t!("usage.account_name"))]
        name: Option<String>,
    },

    #[command(about = t!("usage.leaders"))]
    Leaders {
        #[arg(help = t!("usage.game"))]
        game: String,
    },
}
