//! Layouts as text: a file's state by state, and a crate's as a list.

use std::fmt::{self, Display, Formatter};

use coro_lower::ArmInfo;
use unicode_width::UnicodeWidthStr;

use super::causes::causes;
use super::layout::{Layout, Origin, State, StateKind, byte_count, grouped};
use crate::machine::{Machine, one_line, shortened};

const LONGEST_TYPE: usize = 70;

/// Each state of each layout, with the state of our machine that stands for it.
pub struct States<'a> {
    pub layouts: &'a [Layout],
    pub machines: &'a [Machine],
}

/// A line for each layout, and one for its largest part.
pub struct Ranking<'a>(pub &'a [Layout]);

impl Display for States<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, layout) in self.layouts.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_summary(out, layout)?;
            let machine = self.machines.iter().find(|it| layout.is_of(&it.path, &it.source));
            for (index, state) in layout.states.iter().enumerate() {
                let arm = machine.and_then(|m| Some(&m.arms[layout.arm_of(index, m)?]));
                let line = state.line.or(arm.map(|arm| arm.line));
                writeln!(out, "\n{}: {}", heading(state, line), byte_count(state.bytes()))?;
                write_fields(out, layout, state)?;
                if let Some(arm) = arm.filter(|_| layout.origin != Origin::Macro) {
                    writeln!(out, "    ours: {} keeps {}", arm.name, kept_and_rooms(arm))?;
                }
            }
        }
        Ok(())
    }
}

impl Display for Ranking<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let width = number_width(self.0.iter().map(|layout| layout.bytes)).max("bytes".len());
        writeln!(out, "{:>width$}  future, and its largest part", "bytes")?;
        for layout in self.0 {
            writeln!(out, "{:>width$}  {}", grouped(layout.bytes), title(layout))?;
            if let Some(cause) = causes(layout).first() {
                writeln!(out, "{:width$}      {}: {}", "", grouped(cause.bytes), cause.text)?;
            }
        }
        Ok(())
    }
}

fn write_summary(out: &mut Formatter, layout: &Layout) -> fmt::Result {
    writeln!(out, "== {}", title(layout))?;
    writeln!(out, "{}", summary(layout))?;
    let causes = causes(layout);
    let width = number_width(causes.iter().map(|cause| cause.bytes));
    for cause in causes {
        writeln!(out, "    {:>width$}  {}", grouped(cause.bytes), cause.text)?;
    }
    Ok(())
}

fn write_fields(out: &mut Formatter, layout: &Layout, state: &State) -> fmt::Result {
    let width = grouped(layout.bytes).len();
    let longest = state.fields.iter().map(|field| field.label().width()).max().unwrap_or(0);
    for field in &state.fields {
        let (bytes, label) = (grouped(field.bytes), field.label());
        let (gap, ty) = (" ".repeat(longest - label.width()), shortened(&field.ty, LONGEST_TYPE));
        write!(out, "    {bytes:>width$}  {label}{gap}  {ty}")?;
        match (field.remark(layout.origin), &field.child) {
            (Some(remark), _) => writeln!(out, "  ({remark})")?,
            (None, Some(child)) => writeln!(out, "  ({}:{})", one_line(&child.file), child.line)?,
            (None, None) => writeln!(out)?,
        }
    }
    for name in &state.undescribed {
        writeln!(out, "    {:>width$}  {name}  (the debug info has only its name)", "?")?;
    }
    Ok(())
}

fn title(layout: &Layout) -> String {
    format!("{} ({}:{})", layout.name(), one_line(&layout.file), layout.line)
}

fn number_width(numbers: impl Iterator<Item = u64>) -> usize {
    grouped(numbers.max().unwrap_or(0)).len()
}

/// The total, and the words that lead in to its [`causes`].
pub fn summary(layout: &Layout) -> String {
    let whose = if layout.origin == Origin::Macro { "Our frame" } else { "rustc's future" };
    let total = format!("{whose} is {}.", byte_count(layout.bytes));
    match layout.largest_state() {
        Some(state) if state.kind == StateKind::Every => format!("{total} Its large parts:"),
        Some(state) => format!("{total} Its largest state is {}:", heading(state, state.line)),
        None => total,
    }
}

/// What follows "keeps".
pub fn kept_and_rooms(arm: &ArmInfo) -> String {
    let names = Vec::from_iter(arm.kept.iter().map(|kept| kept.name.as_str()));
    let kept = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
    let rooms = arm.rooms.iter().map(|room| {
        let fate = if room.is_moved { "gone" } else { "not read again" };
        format!("; room for {} ({fate}, but it was borrowed)", room.name)
    });
    kept + &String::from_iter(rooms)
}

pub fn heading(state: &State, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("{}, line {line}", state.name),
        None => state.name.clone(),
    }
}
