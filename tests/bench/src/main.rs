//! Runs the benchmark. `docs/performance.md` has the method.

mod callgrind;
mod cargo;
mod chart;
mod figures;
mod frames;
mod rows;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use coro_bench::REFUSED;

use figures::{Figure, HEADING, Series};
use rows::{Row, Source, Unit};

const FIGURES_BEGIN: &str = "<!-- figures -->\n";
const FIGURES_END: &str = "<!-- end of figures -->";

/// Measures coro beside its peers.
#[derive(Parser)]
struct Arguments {
    /// Run only these rows. `echo` also picks `echo-small` and its kin, but no name picks an `-x10`
    /// row other than its own.
    rows: Vec<String>,
    /// Put the figures in docs/performance.md, and redraw its chart.
    #[arg(long, conflicts_with = "rows")]
    write: bool,
}

fn picks(filter: &str, name: &str) -> bool {
    let family = name.split_once('-').filter(|(_, rest)| *rest != "x10");
    filter == name || family.is_some_and(|(family, _)| family == filter)
}

/// The path of each program, by its name.
struct Programs(HashMap<&'static str, PathBuf>);

impl Programs {
    /// All are built first, so that no build disturbs a sample.
    fn build(rows: &[Row]) -> Result<Self> {
        let mut paths = HashMap::new();
        for row in rows {
            if let Source::Program { program, .. } = row.source
                && !paths.contains_key(program.name)
            {
                eprintln!("building {}", program.name);
                paths.insert(program.name, cargo::build(program)?);
            }
        }
        Ok(Self(paths))
    }

    /// Gives `None` if the kernel refuses the contender.
    fn sample(&self, row: &Row, contender: &str) -> Result<Option<f64>> {
        let Source::Program { program, work, size } = row.source else {
            return Ok(Some(cargo::cold_build(contender)?.as_nanos() as f64));
        };
        if let Unit::Instructions = row.unit {
            return callgrind::per_operation(&self.0[program.name], work, contender, size)
                .map(Some);
        }
        let mut command = Command::new(&self.0[program.name]);
        match cargo::text_of(command.args([work, contender, &size.to_string()]))?.trim() {
            REFUSED => Ok(None),
            cost => Ok(Some(cost.parse()?)),
        }
    }

    fn measure(&self, row: &Row) -> Result<Vec<Series>> {
        let contenders = row.ours.iter().chain(row.peers);
        let mut all: Vec<_> =
            contenders.map(|contender| Series { contender, costs: Vec::new() }).collect();
        for round in 0..row.rounds {
            // Each round starts with another contender.
            for turn in round..round + all.len() {
                let at = turn % all.len();
                let cost = self.sample(row, all[at].contender)?;
                all[at].costs.extend(cost);
            }
        }
        for refused in all.extract_if(.., |series| series.costs.is_empty()) {
            eprintln!("{}: skipped {}, as io_uring is refused", row.name, refused.contender);
        }
        Ok(all)
    }
}

fn write_docs(figures: &[Figure], summaries: &str) -> Result<()> {
    let docs = cargo::repository().join("docs");
    let page = fs::read_to_string(docs.join("performance.md"))?;
    let (before, rest) = page.split_once(FIGURES_BEGIN).context("the figures have no start")?;
    let (_, after) = rest.split_once(FIGURES_END).context("the figures have no end")?;
    let table: String = figures.iter().map(|figure| format!("{}\n", figure.table_line)).collect();
    let page =
        format!("{before}{FIGURES_BEGIN}{HEADING}\n{table}\n{summaries}\n{FIGURES_END}{after}");
    fs::write(docs.join("performance.md"), page)?;
    Ok(fs::write(docs.join("performance.svg"), chart::draw(figures))?)
}

fn main() -> Result<()> {
    let Arguments { rows: filters, write } = Arguments::parse();
    let mut rows = rows::all();
    let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).chain([frames::NAME]).collect();
    for filter in &filters {
        let known = names.iter().any(|name| picks(filter, name));
        ensure!(known, "there is no row `{filter}`. The rows are: {}", names.join(", "));
    }
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|one| picks(one, name));
    rows.retain(|row| wanted(&row.name));

    let programs = Programs::build(&rows)?;
    let mut figures = Vec::new();
    println!("{HEADING}");
    for row in &rows {
        for figure in figures::figures(row, programs.measure(row)?) {
            println!("{}", figure.table_line);
            figures.push(figure);
        }
    }
    let resumes = figures::resume_summary(&figures);
    if let Some(resumes) = &resumes {
        println!("\n{resumes}");
    }
    if wanted(frames::NAME) {
        let frames = frames::summary()?;
        println!("\n{frames}");
        if write {
            write_docs(&figures, &format!("{}\n\n{frames}", resumes.unwrap_or_default()))?;
        }
    }
    Ok(())
}
