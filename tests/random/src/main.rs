//! Compares `#[async_fn]` with native async on random function bodies. See `docs/testing.md`.

mod batch;
mod body;
mod edition;
mod form;
mod generate;
mod grammar;
mod items;
mod judge;
mod options;
mod planted;
mod print;
mod process;
mod shrink;
mod tally;
mod toolchain;
mod ty;

use std::env;
use std::ops::Range;
use std::process::ExitCode;
use std::slice;

use anyhow::{Result, anyhow, ensure};

use generate::{Forced, generate};
use judge::{Judge, Kind};
use options::{Action, Options, USAGE};
use print::Side;
use shrink::{Judged, shrink};
use tally::Tally;
use toolchain::{Profile, Toolchain};

/// From this many seeds on, an optimised macro saves more time than it takes to build.
const LONG_RUN: u64 = 5000;

fn main() -> ExitCode {
    // The parser puts the cause in its message, so the chain of causes would repeat it.
    let options = Options::from_command_line().map_err(|error| anyhow!("{error}"));
    let result = options.and_then(|options| run(&options));
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(options: &Options) -> Result<()> {
    let &Options { forced, inspect, sanitize, .. } = options;
    let optimise_macro =
        matches!(&options.action, Action::Judge(seeds) if seeds.end - seeds.start >= LONG_RUN);
    let planted =
        matches!(options.action, Action::Plant(_)) || env::var_os("CORO_PLANTED").is_some();
    let profile = Profile { inspect, sanitize: sanitize || planted, optimise_macro, planted };
    let judge = || -> Result<Judge> {
        let toolchain = Toolchain::build(&options.project, profile)?;
        Ok(Judge { toolchain, jobs: options.jobs.get(), drop_panics: options.drop_panics })
    };
    match options.action {
        Action::Help => print!("{USAGE}"),
        Action::Show(seed) => print!("{}", print::module(&generate(seed, forced), Side::Macro)),
        Action::Judge(ref seeds) => judge_all(&judge()?, seeds.clone(), forced)?,
        Action::Explain(seed) => explain(&judge_one(&judge()?, seed, forced)?)?,
        Action::Plant(ref folders) => {
            planted::run(
                &Toolchain::build(&options.project, profile)?,
                folders,
                options.jobs.get(),
            )?;
        }
        Action::Shrink(seed) => {
            let judge = judge()?;
            let start = judge_one(&judge, seed, forced)?;
            ensure!(start.verdict.class.kind != Kind::Same, "seed {seed} behaves as native does");
            explain(&shrink(&judge, start)?)?;
        }
    }
    Ok(())
}

fn judge_all(judge: &Judge, mut seeds: Range<u64>, forced: Forced) -> Result<()> {
    let mut tally = Tally::default();
    while !seeds.is_empty() {
        // Several batches a job, so that little time is lost waiting for the last.
        let round = Vec::from_iter(seeds.by_ref().take(judge.appetite() * 5));
        let bodies = Vec::from_iter(round.iter().map(|&seed| generate(seed, forced)));
        for ((seed, body), verdict) in round.into_iter().zip(&bodies).zip(judge.verdicts(&bodies)?)
        {
            tally.add(seed, body, verdict.class);
        }
        eprintln!("{} judged, {} failed", tally.count(|_| true), tally.count(Kind::is_failure));
    }
    print!("{tally}");
    let failures = tally.count(Kind::is_failure);
    ensure!(failures == 0, "{failures} seeds failed; look at one with --shrink SEED");
    let (same, refused) = (tally.count(|k| k == Kind::Same), tally.count(|k| k == Kind::Refused));
    ensure!(same > 0 || refused == 0, "the macro refused every body, so nothing was compared");
    Ok(())
}

fn judge_one(judge: &Judge, seed: u64, forced: Forced) -> Result<Judged> {
    let body = generate(seed, forced);
    let verdict = judge.verdicts(slice::from_ref(&body))?.remove(0);
    Ok(Judged { body, verdict })
}

fn explain(Judged { body, verdict }: &Judged) -> Result<()> {
    println!("{}", print::module(body, Side::Macro));
    print!("{:?} {}\n{}", verdict.class.kind, verdict.class.reason, verdict.detail);
    ensure!(!verdict.class.kind.is_failure(), "the seed fails");
    Ok(())
}
