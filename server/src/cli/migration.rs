//! `parlor-server migrate`.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    Config,
    config::Data,
    room::GameSummary,
    store::{postgres, sqlite},
};

pub(super) fn run(config: &Config, file: &Path) -> anyhow::Result<()> {
    let Data::Postgres(url) = config.data()? else {
        bail!("name the database to copy into with --data postgres://…");
    };
    let name = file.display();
    if !file.exists() {
        bail!("there is no data file at {name}");
    }
    let source = sqlite::FileExport::open(file, GameSummary::of_journal)
        .map_err(|error| error.diagnosed(file))
        .with_context(|| format!("cannot use the data file {name}"))?;
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{msg:16} {wide_bar} {human_pos}/{human_len}")?);
    let report = |table: &'static str, copied, rows| {
        bar.set_message(table);
        bar.set_length(rows);
        bar.set_position(copied);
        if copied == rows {
            let _ = bar.suspend(|| writeln!(io::stdout(), "{rows:>10} {table}"));
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let copied = runtime.block_on(postgres::import(
        &source.connection,
        &url,
        GameSummary::of_journal,
        report,
    ));
    bar.finish_and_clear();
    copied.with_context(|| format!("nothing was copied from {name}"))?;
    for room in &source.damaged {
        let _ = writeln!(io::stdout(), "room {room} is damaged, and will be refused there too");
    }
    let _ = writeln!(io::stdout(), "copied {name} into PostgreSQL");
    Ok(())
}
