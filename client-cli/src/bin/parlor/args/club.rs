//! The commands for accounts and ratings.

use crate::locale::t;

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

#[derive(Debug, Clone, PartialEq, clap::Subcommand)]
pub(crate) enum AccountTask {
    #[command(about = t!("usage.register"))]
    Register {
        #[arg(long, help = t!("usage.register_bot"))]
        bot: bool,
    },

    #[command(about = t!("usage.sign_in"))]
    SignIn {
        #[arg(id = "account", value_name = "NAME", help = t!("usage.account_name"))]
        name: Option<String>,
    },

    #[command(about = t!("usage.change_password"))]
    Password,

    #[command(about = t!("usage.sign_out"))]
    SignOut {
        #[arg(long, help = t!("usage.everywhere"))]
        everywhere: bool,
    },

    #[command(about = t!("usage.delete_account"))]
    Delete,
}
