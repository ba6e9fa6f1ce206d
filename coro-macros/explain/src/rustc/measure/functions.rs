//! Matches a file's functions with the items of the debug info, by file, line and name.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use proc_macro2::TokenStream;
use syn::Attribute;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;

use super::dwarf::{DebugInfo, Item};
use super::type_names::without_paths;
use crate::Source;
use crate::find::Function;
use crate::report::nothing_found;
use crate::rustc::layout::{Layout, Origin, State};

pub struct Functions<'a> {
    source: &'a Source,
    all: Vec<Function>,
    /// One for each of `all` that is async.
    bodies: Vec<Body>,
}

struct Body {
    /// An index into `all`.
    function: usize,
    lines: RangeInclusive<usize>,
    has_our_attribute: bool,
}

impl<'a> Functions<'a> {
    pub fn of(source: &'a Source) -> Result<Self> {
        let all = Function::all_in(&source.parse()?);
        let bodies = all.iter().enumerate().filter_map(|(index, function)| {
            let tokens = function.tokens.as_ref()?;
            let lines = tokens.span().start().line..=tokens.span().end().line;
            Some(Body { function: index, lines, has_our_attribute: has_our_attribute(tokens) })
        });
        Ok(Self { source, bodies: bodies.collect(), all })
    }

    /// A wrong name should not cost a build.
    pub fn check_has(&self, wanted: Option<&str>) -> Result<()> {
        match self.answering(wanted).next() {
            Some(_) => Ok(()),
            None => Err(nothing_found(self.source, &self.all, wanted)),
        }
    }

    /// The layouts of the functions that answer to `wanted`, and a message for each that has none.
    pub fn layouts(
        &self,
        info: &DebugInfo,
        file: &Path,
        wanted: Option<&str>,
    ) -> (Vec<Layout>, Vec<String>) {
        let (mut layouts, mut missing) = (Vec::new(), Vec::new());
        for body in self.answering(wanted) {
            let is_its = |item: &Item| {
                item.file == file && self.owner(item).is_some_and(|it| it.function == body.function)
            };
            let mut frames = Vec::from_iter(info.frames.iter().filter(|(item, _)| is_its(item)));
            if frames.is_empty() {
                missing.push(self.never_instantiated(body));
            }
            frames.sort_by_key(|(item, _)| std::cmp::Reverse(item.bytes));
            let shown = &self.source.path;
            layouts
                .extend(frames.iter().map(|(item, states)| self.layout(body, item, states, shown)));
        }
        (layouts, missing)
    }

    fn answering(&self, wanted: Option<&str>) -> impl Iterator<Item = &Body> {
        let answers =
            move |body: &Body| wanted.is_none_or(|w| self.all[body.function].answers_to(w));
        self.bodies.iter().filter(move |body| answers(body))
    }

    /// The function whose own future `item` is. A block that is directly in an `async fn` is in
    /// the namespace of its coroutine, so it is no function's own, unless a macro has made it of
    /// the body.
    fn owner(&self, item: &Item) -> Option<&Body> {
        let innermost = self.bodies.iter().rfind(|body| {
            body.lines.contains(&item.line)
                && item.scope.last() == Some(&self.all[body.function].name)
        });
        innermost.filter(|body| body.has_our_attribute == (item.origin == Origin::Macro))
    }

    fn layout(&self, body: &Body, item: &Item, states: &[State], shown: &Path) -> Layout {
        let (path, line) = (self.all[body.function].path(), *body.lines.start());
        Layout { path, line, ..unmatched(item, states, shown) }
    }

    fn never_instantiated(&self, body: &Body) -> String {
        let function = &self.all[body.function];
        format!(
            "{}: the build never instantiates `{}`, so rustc has not laid it out. Call it from \
             code that is built, or try --features or --all-targets",
            self.source.place(function.name_span.start()),
            function.path()
        )
    }
}

/// Every future of `file`, with its `async` blocks and the functions that macros write.
pub fn all_layouts(
    functions: Option<&Functions>,
    info: &DebugInfo,
    file: &Path,
    shown: &Path,
) -> Vec<Layout> {
    let frames = info.frames.iter().filter(|(item, _)| item.file == file);
    let layouts = frames.filter_map(|(item, states)| {
        if let Some(functions) = functions {
            if let Some(body) = functions.owner(item) {
                return Some(functions.layout(body, item, states, shown));
            }
            // Our expansion has twins of the body, which never run.
            let around = functions.bodies.iter().rfind(|body| body.lines.contains(&item.line));
            if around.is_some_and(|body| body.has_our_attribute) {
                return None;
            }
        }
        (item.origin != Origin::Macro).then(|| unmatched(item, states, shown))
    });
    layouts.collect()
}

/// A layout under the name and the line that the debug info gives it.
fn unmatched(item: &Item, states: &[State], shown: &Path) -> Layout {
    let function = item.scope.iter().rfind(|name| !name.is_empty() && !name.starts_with('{'));
    Layout {
        path: function.cloned().unwrap_or_default(),
        generics: without_paths(&item.generics),
        file: shown.display().to_string(),
        line: item.line,
        origin: item.origin,
        bytes: item.bytes,
        states: states.to_vec(),
    }
}

fn has_our_attribute(function: &TokenStream) -> bool {
    let attributes = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    attributes.parse2(function.clone()).is_ok_and(|all| all.iter().any(coro_lower::is_async_fn))
}
