//! The figures, as Markdown.

use std::{fs::File, io::Write, time::Instant};

use anyhow::Result;

use crate::{
    server_kind::{ServerKind, scratch_folder},
    trials::{Figures, micros},
};

#[derive(Default)]
pub struct Report {
    rows: Vec<(&'static str, [Vec<f64>; ServerKind::ALL.len()])>,
}

impl Report {
    pub fn add(&mut self, kind: ServerKind, figures: Figures) {
        for (label, figure) in figures {
            let row = self.rows.iter().position(|row| row.0 == label).unwrap_or_else(|| {
                self.rows.push((label, Default::default()));
                self.rows.len() - 1
            });
            self.rows[row].1[kind as usize].push(figure);
        }
    }

    pub fn print(&self) {
        let names = ServerKind::ALL.map(|kind| kind.names().0).join(" | ");
        println!(
            "\n| | {names} | Parlor ÷ floor | ÷ durable floor | ÷ Colyseus |\n|{}",
            "---|".repeat(ServerKind::ALL.len() + 4)
        );
        for (label, runs) in &self.rows {
            let figures = runs.clone().map(median);
            let ratio = |other: ServerKind| {
                Some(figures[ServerKind::Parlor as usize]? / figures[other as usize]?)
            };
            let ratios = [ServerKind::Floor, ServerKind::DurableFloor, ServerKind::Colyseus]
                .map(|other| ratio(other).filter(|it| it.is_finite()));
            print_row(label, &[&figures[..], &ratios].concat());
        }
    }
}

fn median(mut runs: Vec<f64>) -> Option<f64> {
    runs.sort_by(f64::total_cmp);
    runs.get(runs.len() / 2).copied()
}

pub fn print_row(label: &str, figures: &[Option<f64>]) {
    let cell = |figure: &Option<f64>| match *figure {
        None => String::new(),
        Some(figure @ ..10.0) => format!("{figure:.2}"),
        Some(figure @ ..100.0) => format!("{figure:.1}"),
        Some(figure) => format!("{figure:.0}"),
    };
    println!("| {label} | {} |", Vec::from_iter(figures.iter().map(cell)).join(" | "));
}

/// Times appending one page and syncing it, as a commit does.
pub fn print_sync_time() -> Result<()> {
    let folder = scratch_folder()?;
    let mut file = File::create(folder.path().join("probe"))?;
    let mut times = Vec::new();
    for _ in 0..500 {
        let began = Instant::now();
        file.write_all(&[1; 4096])?;
        file.sync_all()?;
        times.push(micros(began.elapsed()) / 1000.0);
    }
    times.sort_by(f64::total_cmp);
    println!(
        "\nThe disk syncs in {:.2} ms at the median, and {:.2} ms at the 99th percentile.",
        times[250], times[495]
    );
    Ok(())
}
