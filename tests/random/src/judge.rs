//! Compares what the macro makes of a body with what native async does.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use crate::batch::{Batch, Error, Outcome};
use crate::body::Body;
use crate::print::{self, Side};
use crate::process::{Finished, in_parallel};
use crate::toolchain::Toolchain;

/// Large enough to spread the cost of starting rustc and linking.
const MAX_BATCH: usize = 200;

const PATIENCE: Duration = Duration::from_secs(20);

/// How many equal lines are shown before a difference.
const CONTEXT: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Both compile and log the same.
    Same,
    /// Neither compiles.
    Rejected,
    /// Only native compiles, which the contract allows.
    Refused,
    /// Both compile and behave differently.
    Wrong,
    /// Only the macro's compiles.
    Unsound,
    /// The macro, rustc on its output, or the program that they made crashed or hung.
    Crashed,
    /// Native async gave no answer, so the generator or rustc is at fault.
    Unjudged,
}

impl Kind {
    pub const ALL: [Kind; 7] = {
        use Kind::*;
        [Same, Rejected, Refused, Wrong, Unsound, Crashed, Unjudged]
    };

    pub fn is_failure(self) -> bool {
        !matches!(self, Kind::Same | Kind::Rejected | Kind::Refused)
    }
}

/// What bodies are counted by, and what the shrinker preserves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub kind: Kind,
    pub reason: String,
}

pub struct Verdict {
    pub class: Class,
    pub detail: String,
}

impl Verdict {
    fn new(kind: Kind, reason: impl Into<String>, detail: String) -> Verdict {
        Verdict { class: Class { kind, reason: reason.into() }, detail }
    }

    fn of_error(kind: Kind, error: Error) -> Verdict {
        Verdict::new(kind, error.summary, error.rendered)
    }
}

pub struct Judge {
    pub toolchain: Toolchain,
    pub jobs: usize,
    pub drop_panics: bool,
}

impl Judge {
    /// How many bodies keep every job busy for one batch.
    pub fn appetite(&self) -> usize {
        self.jobs * MAX_BATCH
    }

    /// One verdict for each body, in order.
    pub fn verdicts(&self, bodies: &[Body]) -> Result<Vec<Verdict>> {
        let batches = self.batches(bodies);
        let verdicts = in_parallel(self.jobs, &batches, |batch| {
            self.batch(&Vec::from_iter(batch.iter().map(|&at| &bodies[at])))
        })?;
        let verdicts = verdicts.into_iter().flatten();
        let by_index = BTreeMap::from_iter(batches.into_iter().flatten().zip(verdicts));
        Ok(by_index.into_values().collect())
    }

    /// The bodies' indices, in batches of one edition and of about the same size.
    fn batches(&self, bodies: &[Body]) -> Vec<Vec<usize>> {
        let mut indices = Vec::from_iter(0..bodies.len());
        indices.sort_by_key(|&at| bodies[at].edition);
        let editions = indices.chunk_by(|&a, &b| bodies[a].edition == bodies[b].edition);
        let batches = editions.flat_map(|group| {
            let count = group.len().div_ceil(MAX_BATCH).next_multiple_of(self.jobs);
            group.chunks(group.len().div_ceil(count))
        });
        batches.map(<[usize]>::to_vec).collect()
    }

    fn batch(&self, bodies: &[&Body]) -> Result<Vec<Verdict>> {
        let (toolchain, edition) = (&self.toolchain, bodies[0].edition);
        let outcomes = |side: Side, bodies: Vec<&Body>| {
            let (preamble, drop_panics) = (side.preamble(), self.drop_panics);
            let modules = Vec::from_iter(bodies.iter().map(|body| print::module(body, side)));
            Batch {
                toolchain,
                side,
                edition,
                preamble,
                drop_panics,
                patience: PATIENCE,
                planted: None,
            }
            .outcomes(&modules)
        };
        let native = outcomes(Side::Native, bodies.to_vec())?;
        // Bodies that should fail go apart, so that the others can compile at the first try.
        let has_run = |outcome: &Outcome| matches!(outcome, Outcome::Ran(_));
        let lower = |valid: bool| {
            let group = bodies.iter().zip(&native).filter(|(_, native)| has_run(native) == valid);
            outcomes(Side::Macro, group.map(|(body, _)| *body).collect())
        };
        let (mut valid, mut invalid) = (lower(true)?.into_iter(), lower(false)?.into_iter());
        let verdicts = native.into_iter().map(|native| {
            let lowered = if has_run(&native) { valid.next() } else { invalid.next() };
            compare(native, lowered.expect("every body has an outcome"))
        });
        Ok(verdicts.collect())
    }
}

fn compare(native: Outcome, lowered: Outcome) -> Verdict {
    use Outcome::{CompilerFailed, Ran, Rejected};
    match (native, lowered) {
        (CompilerFailed(error), _) => Verdict::of_error(Kind::Unjudged, error),
        (Ran(native), _) if !native.succeeded() => {
            Verdict::new(Kind::Unjudged, native.ending(), native.stderr)
        }
        (_, CompilerFailed(error)) => Verdict::of_error(Kind::Crashed, error),
        (Rejected(error), Rejected(_)) => Verdict::of_error(Kind::Rejected, error),
        (Rejected(error), Ran(_)) => Verdict::of_error(Kind::Unsound, error),
        (Ran(_), Rejected(error)) => Verdict::of_error(Kind::Refused, error),
        (Ran(native), Ran(lowered)) => compare_logs(&native.stdout, &lowered),
    }
}

fn compare_logs(native: &str, lowered: &Finished) -> Verdict {
    if lowered.succeeded() && native == lowered.stdout {
        return Verdict::new(Kind::Same, "", String::new());
    }
    let same = native.lines().zip(lowered.stdout.lines()).take_while(|(a, b)| a == b).count();
    let shared = Vec::from_iter(native.lines().take(same));
    let start = shared.iter().rposition(|line| is_title(line)).unwrap_or(0);
    let title = shared.get(start).copied().unwrap_or_default();

    let mut detail = format!("{title}\n");
    detail.extend(
        shared
            .iter()
            .skip((start + 1).max(same.saturating_sub(CONTEXT)))
            .map(|line| format!("         {line}\n")),
    );
    for (side, log) in [("native", native), ("macro", &lowered.stdout)] {
        let rest = log.lines().skip(same).take_while(|line| !is_title(line)).take(CONTEXT);
        detail.extend(rest.map(|line| format!("{side:>7}: {line}\n")));
    }
    if !lowered.succeeded() {
        detail += &format!("  macro: {}\n{}", lowered.ending(), lowered.stderr);
        return Verdict::new(Kind::Crashed, format!("the program: {}", cause(lowered)), detail);
    }
    // "== script 2, cancelled after 3 polls" counts as "cancelled after N polls".
    let words =
        title.split(' ').skip(3).map(|word| if word.parse::<u32>().is_ok() { "N" } else { word });
    Verdict::new(Kind::Wrong, Vec::from_iter(words).join(" "), detail)
}

/// The sanitizer's name for the fault, or else how the program ended.
fn cause(crashed: &Finished) -> String {
    crashed.sanitizer_fault().map_or_else(|| crashed.ending(), str::to_owned)
}

fn is_title(line: &str) -> bool {
    line.starts_with("== ")
}

#[cfg(test)]
mod tests {
    use std::process::ExitStatus;

    use super::*;

    const LOG: &str = "== script 0, run to the end\ndrop 1\n== script 0, cancelled after 2 polls\ndrop 1\ndrop 2\n";

    fn ran(log: &str) -> Outcome {
        Outcome::Ran(Finished {
            status: Some(ExitStatus::default()),
            stdout: log.into(),
            stderr: String::new(),
        })
    }

    fn rejected() -> Outcome {
        Outcome::Rejected(Error { summary: "E0382".into(), rendered: String::new() })
    }

    #[test]
    fn a_difference_is_classed_by_its_scenario() {
        let swapped = LOG.replace("drop 1\ndrop 2", "drop 2\ndrop 1");
        let class = Class { kind: Kind::Wrong, reason: "cancelled after N polls".into() };
        assert_eq!(compare(ran(LOG), ran(&swapped)).class, class);
        assert_eq!(compare(ran(LOG), ran(LOG)).class.kind, Kind::Same);
    }

    #[test]
    fn a_hang_after_the_right_log_is_a_crash() {
        let hung = Finished { status: None, stdout: LOG.into(), stderr: String::new() };
        assert_eq!(compare(ran(LOG), Outcome::Ran(hung)).class.kind, Kind::Crashed);
    }

    #[test]
    fn a_sanitizer_report_is_classed_by_its_fault() {
        let stderr = "SUMMARY: AddressSanitizer: heap-use-after-free (main+0x1) in peek".into();
        let crashed = Finished { status: None, stdout: String::new(), stderr };
        assert_eq!(cause(&crashed), "heap-use-after-free");
    }

    #[test]
    fn the_macro_may_refuse_more_than_native_but_not_accept_more() {
        assert!(!compare(ran(LOG), rejected()).class.kind.is_failure());
        assert!(compare(rejected(), ran(LOG)).class.kind.is_failure());
    }
}
