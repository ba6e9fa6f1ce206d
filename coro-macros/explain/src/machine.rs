//! One function's machine, in the terms that every format shares.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::ValueEnum;
use coro_lower::{ArmInfo, ArmKind, Flow, Kept, Room};
use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use crate::find::{BlockLink, Function};
use crate::listing::{self, Listing};
use crate::{Diagnostic, Source};

const NATIVE_NOTE: &str =
    "This is a native async fn. Shown is the equivalent machine, not rustc's layout.";

const BLOCK_NOTE: &str =
    "This is the equivalent machine, not rustc's layout. What it captures is shown as arguments.";

/// How to read an outline.
pub const OUTLINE_KEY: &str = "\
An outline, not code that compiles. `goto` jumps within one poll, `end` ends a scope,
`ready!` returns `Pending` until the child is done, and `keep` stores a temporary.";

const LONGEST_EXPRESSION: usize = 60;

/// Which passes of the lowering to show the result of.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pass {
    /// Every pass, in order
    All,
    /// Sorts the macros
    Desugar,
    /// Finds which binding each name means
    Resolve,
    /// Finds the last uses, which may be moves
    Moves,
    /// Marks the values that Rust keeps in temporaries
    Temporaries,
    /// Takes suspensions out of expressions
    #[value(alias = "normalize")]
    Normalise,
    /// Cuts the body into the arms of a match
    Cut,
    /// Chooses the form, and what each state keeps
    Storage,
    /// Writes the enum and the match
    Emit,
}

pub struct Machine {
    /// Such as `Type::name`.
    pub path: String,
    pub file: String,
    pub source: Excerpt,
    pub notes: Vec<String>,
    /// A sentence on where its locals are, and why.
    pub form: String,
    pub arms: Vec<ArmInfo>,
    pub flow: Flow,
    /// The `async` blocks and closures inside it, whose awaits are not its own.
    pub blocks: Vec<BlockLink>,
    pub outline: Listing,
    /// The macro has none for a block.
    pub expansion: Option<Listing>,
    /// Only those that were asked for.
    pub stages: Vec<Stage>,
}

/// A function that has no machine.
pub struct Refusal {
    pub path: String,
    pub file: String,
    pub source: Excerpt,
    pub causes: Vec<Diagnostic>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.causes.iter().map(|cause| {
            let message = format!("cannot explain `{}`: {}", self.path, cause.message);
            Diagnostic { message, ..cause.clone() }.to_string()
        });
        out.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

/// A function as it was written, moved to the left margin.
pub struct Excerpt {
    pub first_line: usize,
    pub text: String,
}

pub struct Stage {
    pub heading: String,
    pub code: Listing,
}

/// Its ends are indices of arms, or [`Machine::finished`].
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// It leads to a label, so the poll goes on.
    pub is_jump: bool,
}

impl Machine {
    /// `tokens` are those of `function`.
    pub fn new(
        source: &Source,
        function: &Function,
        tokens: &TokenStream,
        shown: Option<Pass>,
    ) -> Result<Self, Refusal> {
        // The formatter panics on syntax that it does not know, which must not hide other functions.
        let lowered =
            catch_unwind(AssertUnwindSafe(|| Self::lower(source, function, tokens, shown)))
                .unwrap_or_else(|_| Err(syn::Error::new(function.name_span, "an internal error")));
        let cause = |error: syn::Error| {
            source.diagnostic(error.span(), function.name_span.start(), error.to_string())
        };
        lowered.map_err(|errors| Refusal {
            path: function.path(),
            file: source.path.display().to_string(),
            source: Excerpt::of(tokens),
            causes: errors.into_iter().map(cause).collect(),
        })
    }

    fn lower(
        source: &Source,
        function: &Function,
        tokens: &TokenStream,
        shown: Option<Pass>,
    ) -> syn::Result<Self> {
        let combine = |mut all: syn::Error, next| {
            all.combine(next);
            all
        };
        function.mistakes.iter().cloned().reduce(combine).map_or(Ok(()), Err)?;
        let explanation = match &function.outer_locals {
            Some(outer) => coro_lower::explain_block(tokens.clone(), outer, shown.is_some())?,
            None => coro_lower::explain(tokens.clone(), shown.is_some())?,
        };
        let is_block = function.outer_locals.is_some();
        let mut stages = Vec::new();
        for stage in explanation.stages {
            if shown.is_some_and(|p| p == Pass::All || Pass::from_str(stage.pass, false) == Ok(p)) {
                let heading = format!("After {}: {}", stage.pass, stage.job);
                stages.push(Stage { heading, code: Listing::plain(stage.code)? });
            }
        }
        let native_note = explanation
            .is_native
            .then(|| if is_block { BLOCK_NOTE } else { NATIVE_NOTE }.to_owned());
        Ok(Self {
            path: function.path(),
            file: source.path.display().to_string(),
            source: Excerpt::of(tokens),
            form: explanation.in_place_because.map_or_else(
                || "Its locals are by value.".to_owned(),
                |reason| format!("Its locals are in place, since {reason}."),
            ),
            notes: native_note.into_iter().chain(explanation.notes).collect(),
            outline: Listing::outline(&explanation.outline, &explanation.arms)?,
            expansion: (!is_block)
                .then(|| Listing::expansion(explanation.expansion, &explanation.arms))
                .transpose()?,
            flow: explanation.flow,
            blocks: function.blocks.clone(),
            arms: explanation.arms,
            stages,
        })
    }

    /// The index that stands for `Finished`, which has no arm of its own.
    pub fn finished(&self) -> usize {
        self.arms.len()
    }

    /// An endless loop never does.
    pub fn can_finish(&self) -> bool {
        self.arms.iter().any(|arm| arm.returns)
    }

    pub fn name_at(&self, index: usize) -> &str {
        self.arms.get(index).map_or("Finished", |arm| &arm.name)
    }

    pub fn targets(&self, arm: &ArmInfo) -> Vec<usize> {
        arm.next.iter().copied().chain(arm.returns.then(|| self.finished())).collect()
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.arms.iter().enumerate().flat_map(move |(from, arm)| {
            let is_jump = |to: usize| self.arms.get(to).is_some_and(is_label);
            self.targets(arm).into_iter().map(move |to| Edge { from, to, is_jump: is_jump(to) })
        })
    }

    pub fn target_names(&self, arm: &ArmInfo) -> String {
        let names = Vec::from_iter(self.targets(arm).into_iter().map(|to| self.name_at(to)));
        if names.is_empty() { "nowhere".to_owned() } else { names.join(", ") }
    }
}

impl Excerpt {
    fn of(tokens: &TokenStream) -> Self {
        let span = tokens.span();
        let text = span.source_text().unwrap_or_default();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        // A block starts in the middle of a line, and its closing brace is at that line's margin.
        let margin = text.lines().last().map_or(0, indent).min(span.start().column);
        let lines = text.lines().map(|line| &line[indent(line).min(margin)..]);
        Self { first_line: span.start().line, text: Vec::from_iter(lines).join("\n") }
    }
}

pub fn why_kept(kept: &Kept) -> String {
    match (&kept.meaning, &kept.holds) {
        (Some(meaning), _) => one_line(meaning),
        (None, Some(value)) => format!("{}, {}", quoted(value), kept.why),
        (None, None) => kept.why.to_string(),
    }
}

pub fn quoted(value: &syn::Expr) -> String {
    format!("`{}`", shortened(&one_line(&listing::formatted(value)), LONGEST_EXPRESSION))
}

pub fn why_room(room: &Room) -> &'static str {
    match room.is_moved {
        true => {
            "its value is gone, but it was borrowed, so the future keeps its bytes, and rustc counts it for `Send`, until its scope ends. End that with a block."
        }
        false => {
            "it is not read again, but it was borrowed, so rustc keeps its bytes until its scope ends"
        }
    }
}

/// What drops with the machine at this arm, in order.
pub fn drop_order(arm: &ArmInfo) -> String {
    let names = arm.drops.iter().map(|it| {
        format!("{}{}", it.name, if it.is_certain { "" } else { " (if it has a value)" })
    });
    let names = Vec::from_iter(names).join(", then ");
    if names.is_empty() { "nothing".to_owned() } else { names }
}

pub fn is_label(arm: &ArmInfo) -> bool {
    matches!(arm.kind, ArmKind::Label)
}

/// A join has a line, but no `text` of its own.
pub fn place(line: usize, text: &str) -> String {
    if text.is_empty() { format!("line {line}") } else { format!("line {line}: {text}") }
}

pub fn waits_on(arm: &ArmInfo) -> String {
    if let Some(branches) = &arm.branches {
        let futures = Vec::from_iter(branches.futures.iter().map(|future| one_line(future)));
        return match branches.is_race {
            true => format!("the first of {}", futures.join(" or ")),
            false => format!("all of {}", futures.join(" and ")),
        };
    }
    match &arm.kind {
        ArmKind::Start => "its first poll".to_owned(),
        ArmKind::FirstResume => "its first resume".to_owned(),
        ArmKind::Yield => "its next turn".to_owned(),
        ArmKind::YieldValue => "its caller, who has a value and may resume it".to_owned(),
        ArmKind::Spin => "its next turn, to look at the condition again".to_owned(),
        ArmKind::Await { child } => one_line(child),
        ArmKind::Label => "nothing: it is a label, passed within one poll".to_owned(),
    }
}

/// Joins the lines of a piece of source, and spells out its control characters.
pub fn one_line(text: &str) -> String {
    let joined = Vec::from_iter(text.lines().map(str::trim)).join(" ");
    let visible = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    joined.chars().map(visible).collect()
}

pub fn shortened(text: &str, longest: usize) -> String {
    match text.chars().nth(longest) {
        Some(_) => text.chars().take(longest - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
