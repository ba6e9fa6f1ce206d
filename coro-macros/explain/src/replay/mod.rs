//! Joins a recording to the source that it was made from.

mod recording;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use syn::spanned::Spanned;

use crate::Source;
use crate::find::Function;
use crate::machine::Machine;
use crate::page::{Articles, Page};
use recording::{Places, Point, Recording, Shown};

/// A recorded run, with the machines of the functions that took part in it.
pub struct Replay {
    title: String,
    machines: Vec<Machine>,
    notices: Vec<String>,
    inputs: Vec<PathBuf>,
    /// As JSON, for the page's script.
    events: String,
}

impl Replay {
    /// Reads the recording at `path`, and the sources that it names. `substitute` stands in for
    /// one of them.
    pub fn open(path: &Path, substitute: Option<&Path>) -> Result<Self> {
        let mut recording = Recording::read(path)?;
        let roots = [recording.directory.clone(), ".".into(), path.to_owned()];
        let files = recording.places();
        // A panic may be raised in a library, whose source the page can do without.
        let needed = files.iter().filter(|(_, places)| !places.points.is_empty());
        let needed = Vec::from_iter(needed.map(|(file, _)| file.clone()));
        let replaced = substitute.map(|file| replaced_by(file, &needed)).transpose()?;

        let mut replay = Self {
            title: path.display().to_string(),
            machines: Vec::new(),
            notices: Vec::new(),
            inputs: [path].into_iter().chain(substitute).map(Path::to_owned).collect(),
            events: String::new(),
        };
        let mut has_source = needed.is_empty();
        for (file, places) in files {
            let added = match substitute.filter(|_| replaced.as_ref() == Some(&file)) {
                Some(substitute) => Ok(replay.add(substitute, &file, places)?),
                None => locate(&file, &roots).and_then(|found| replay.add(&found, &file, places)),
            };
            match added {
                _ if !needed.contains(&file) => {}
                Ok(()) => has_source = true,
                Err(error) => replay.notices.push(format!("{error:#}")),
            }
        }
        ensure!(has_source, replay.notices.join("\n"));
        replay.notices.extend(recording.notice);
        replay.events = serde_json::to_string(&recording.events)?;
        Ok(replay)
    }

    /// What the page cannot show, such as a function that has changed since the run.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The files that were read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The page.
    pub fn render(&self) -> String {
        let Self { title, machines, notices, events, .. } = self;
        Page {
            title,
            articles: Articles { machines, refusals: &[], layouts: &[] },
            notices,
            recording: Some(events),
        }
        .to_string()
    }

    /// Lowers the functions that `places` are in, and tells each place where the page has it.
    fn add(&mut self, path: &Path, recorded: &str, places: Places) -> Result<()> {
        let Places { points, panics } = places;
        let first_machine = self.machines.len();
        self.inputs.push(path.to_owned());
        let mut source = Source::read(path)?;
        let functions = Function::all_in(&source.parse()?);
        // People pass the page on, so it names the file as the recording does.
        source.path = recorded.into();

        let names = BTreeSet::from_iter(points.iter().map(|point| bare_name(point).to_owned()));
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for function in functions.iter().filter(|function| names.contains(&function.name)) {
            let Some(tokens) = &function.tokens else { continue };
            match Machine::new(&source, function, tokens, None) {
                Ok(machine) => {
                    by_name.entry(&function.name).or_default().push(self.machines.len());
                    self.machines.push(machine);
                }
                Err(error) => self.notices.push(error.to_string()),
            }
        }

        let mut unmatched = Vec::new();
        for point in points {
            let candidates = by_name.get(bare_name(point)).map_or(&[][..], Vec::as_slice);
            point.shown = candidates.iter().find_map(|&machine| {
                let arms = &self.machines[machine].arms;
                let find = |spell: fn(&str) -> String| {
                    arms.iter()
                        .position(|arm| arm.line == point.line && spell(&arm.name) == point.state)
                };
                // Version 0.1 recorded `AwaitingWriteU8_2` without its underscore.
                let arm = find(str::to_owned).or_else(|| find(|name| name.replace('_', "")))?;
                Some(Shown { machine, arm })
            });
            if point.shown.is_none() {
                unmatched.push(point);
            }
        }
        if let Some(Point { function, state, line, .. }) = unmatched.first() {
            self.notices.push(format!(
                "{recorded} no longer matches the recording: `{function}` has no state {state} at \
                 line {line}. Steps that do not match mark nothing; record the run again."
            ));
            // The lines have moved, so a panic's would now be some other code.
            return Ok(());
        }
        for panic in panics {
            let Some(line) = panic.line else { continue };
            let code = line.checked_sub(1).and_then(|index| source.text.lines().nth(index));
            panic.code = code.map(|code| code.trim().to_owned());
            panic.machine = self.machine_around(line, &source, &functions, first_machine);
        }
        Ok(())
    }

    /// The machines of `source` begin at `first_machine`. A function that panicked before it ever
    /// suspended is named by no point, and so joins them here.
    fn machine_around(
        &mut self,
        line: usize,
        source: &Source,
        functions: &[Function],
        first_machine: usize,
    ) -> Option<usize> {
        // A nested function comes after the one around it.
        let (function, tokens) = functions.iter().rev().find_map(|function| {
            let tokens = function.tokens.as_ref()?;
            let lines = function.name_span.start().line..=tokens.span().end().line;
            lines.contains(&line).then_some((function, tokens))
        })?;
        let mut lowered = first_machine..self.machines.len();
        lowered.find(|&index| self.machines[index].path == function.path()).or_else(|| {
            self.machines.push(Machine::new(source, function, tokens, None).ok()?);
            Some(self.machines.len() - 1)
        })
    }
}

fn bare_name(point: &Point) -> &str {
    point.function.trim_start_matches("r#")
}

/// `file!()` starts at the workspace's root, which is at or above where the program ran. If the
/// project has moved since, it may be found from here, or from the recording.
fn locate(file: &str, roots: &[PathBuf]) -> Result<PathBuf> {
    let roots = Vec::from_iter(roots.iter().filter_map(|root| std::path::absolute(root).ok()));
    let mut candidates = roots.iter().flat_map(|root| root.ancestors()).map(|root| root.join(file));
    candidates.find(|candidate| candidate.is_file()).with_context(|| {
        format!("cannot find {file}, which the recording names; give its path as FILE")
    })
}

/// The recorded file whose path ends most like that of `substitute`.
fn replaced_by(substitute: &Path, recorded: &[String]) -> Result<String> {
    let likeness = |file: &str| {
        let pairs = file.rsplit(['/', '\\']).zip(substitute.iter().rev());
        pairs.take_while(|(recorded, given)| given == recorded).count()
    };
    let best = recorded.iter().map(|file| likeness(file)).max();
    match Vec::from_iter(recorded.iter().filter(|file| Some(likeness(file)) == best))[..] {
        [file] => Ok(file.to_string()),
        [] => bail!("the recording names no source for {} to replace", substitute.display()),
        _ => bail!(
            "cannot tell which recorded file {} replaces: {}",
            substitute.display(),
            recorded.join(", ")
        ),
    }
}
