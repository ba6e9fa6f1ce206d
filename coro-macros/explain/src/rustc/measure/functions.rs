//! Gives the layouts of a file's futures, under the names that they have in its source.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;

use super::bodies::{Bodies, Body};
use super::dwarf::{DebugInfo, Frame, Item};
use super::type_names::without_paths;
use crate::Source;
use crate::find::Function;
use crate::report::nothing_found;
use crate::rustc::layout::{Layout, Origin};

pub struct Functions<'a> {
    source: &'a Source,
    all: Vec<Function>,
    bodies: Bodies,
}

impl<'a> Functions<'a> {
    pub fn of(source: &'a Source) -> Result<Self> {
        let all = Function::all_in(&source.parse()?);
        Ok(Self { source, bodies: Bodies::of(&all), all })
    }

    /// A wrong name should not cost a build.
    pub fn check_has(&self, wanted: Option<&str>) -> Result<()> {
        match self.answering(wanted).next() {
            Some(_) => Ok(()),
            None => Err(nothing_found(self.source, &self.all, wanted)),
        }
    }

    /// The layouts of the functions that answer to `wanted` and of the blocks in them, and a message
    /// for each that has none.
    pub fn layouts(
        &self,
        info: &DebugInfo,
        file: &Path,
        wanted: Option<&str>,
    ) -> (Vec<Layout>, Vec<String>) {
        let frames = info.frames_in(file);
        let owners = Vec::from_iter(frames.iter().map(|it| self.bodies.owner(it, &frames)));
        let (mut layouts, mut missing) = (Vec::new(), Vec::new());
        let mut last_missing_line = 0;
        for body in self.answering(wanted) {
            let is_its =
                |owner: &Option<&Body>| owner.is_some_and(|it| it.function == body.function);
            let own = frames.iter().zip(&owners).filter(|(_, owner)| is_its(owner));
            let mut own =
                Vec::from_iter(own.map(|(frame, _)| self.layout(body, frame, &self.source.path)));
            // The message for a function stands for its blocks, and the twins in our expansion may hide one.
            let line = *body.lines.start();
            let is_excused = !body.is_function()
                && (line <= last_missing_line || self.bodies.is_in_expansion(line));
            if own.is_empty() && !is_excused {
                let is_on_its_line = frames.iter().any(|frame| body.may_be(&frame.item));
                missing.push(self.why_missing(body, is_on_its_line));
                last_missing_line = last_missing_line.max(*body.lines.end());
            }
            own.sort_by_key(|layout| Reverse(layout.bytes));
            layouts.extend(own);
        }
        (layouts, missing)
    }

    fn answering(&self, wanted: Option<&str>) -> impl Iterator<Item = &Body> {
        let answering = Vec::from_iter(Function::answering(&self.all, wanted));
        self.bodies.0.iter().filter(move |body| {
            answering.iter().any(|function| std::ptr::eq(*function, &self.all[body.function]))
        })
    }

    fn layout(&self, body: &Body, frame: &Frame, shown: &Path) -> Layout {
        let (path, line) = (self.all[body.function].path(), *body.lines.start());
        Layout {
            path,
            line,
            is_written: body.origin == frame.item.origin,
            ..unmatched(frame, shown)
        }
    }

    fn why_missing(&self, body: &Body, is_on_its_line: bool) -> String {
        let function = &self.all[body.function];
        let (place, path) = (self.source.place(function.name_span.start()), function.path());
        match is_on_its_line {
            true => format!(
                "{place}: the debug info does not tell `{path}` from the other blocks on its line. \
                 Start each on a line of its own"
            ),
            false => format!(
                "{place}: the build never instantiates `{path}`, so rustc has not laid it out. Call \
                 it from code that is built, or try --features or --all-targets"
            ),
        }
    }
}

/// Every future of `file`, with those that macros write.
pub fn all_layouts(info: &DebugInfo, file: &Path, shown: &Path) -> Vec<Layout> {
    // A file that only rustc can parse still has futures, under the debug info's names.
    let source = Source::read(file).ok();
    let functions = source.as_ref().and_then(|source| Functions::of(source).ok());
    let frames = info.frames_in(file);
    let layouts = frames.iter().filter_map(|frame| {
        if let Some(functions) = &functions {
            if let Some(body) = functions.bodies.owner(frame, &frames) {
                return Some(functions.layout(body, frame, shown));
            }
            // Our expansion has twins of the body, which never run.
            if functions.bodies.is_in_expansion(frame.item.line) {
                return None;
            }
        }
        (frame.item.origin != Origin::Macro).then(|| unmatched(frame, shown))
    });
    layouts.collect()
}

/// A layout under the name and the line that the debug info gives it.
fn unmatched(Frame { item, states, .. }: &Frame, shown: &Path) -> Layout {
    let Item { scope, generics, line, origin, bytes, full_type, .. } = item;
    let function = scope.iter().rfind(|name| !name.is_empty() && !name.starts_with('{'));
    Layout {
        path: function.cloned().unwrap_or_default(),
        is_written: *origin == Origin::AsyncFn,
        generics: without_paths(generics),
        full_type: full_type.clone(),
        file: shown.display().to_string(),
        line: *line,
        origin: *origin,
        bytes: *bytes,
        states: states.clone(),
    }
}
