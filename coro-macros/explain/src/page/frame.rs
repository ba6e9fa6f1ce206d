//! Draws a future's frame as a bar of bytes for each state.

use std::fmt::{self, Display, Formatter};

use html_escape::{encode_double_quoted_attribute as encode_attribute, encode_text};

use super::article::with_code;
use crate::machine::{Excerpt, Machine};
use crate::rustc::causes::causes;
use crate::rustc::layout::{Child, Field, Layout, Origin, Role, State, byte_count, grouped};
use crate::rustc::text::{heading, kept_and_rooms, summary};

pub const LEGEND: &str = include_str!("frame.html");

/// A narrower part of a bar has no room for its name.
const NARROWEST_NAMED_PERCENT: f64 = 12.0;

/// Each instantiation of one function.
pub struct Frames<'a> {
    layouts: Vec<&'a Layout>,
    machine: Option<&'a Machine>,
    links: Links<'a>,
}

/// The layouts of a page, and how it leads from an awaited future to one of them.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    ToFunctions(&'a [Layout]),
    ToRows(&'a [Layout]),
}

impl Links<'_> {
    /// A child that is not on the page has only its place.
    fn write(self, out: &mut Formatter, child: Option<&Child>) -> fmt::Result {
        let (Self::ToFunctions(layouts) | Self::ToRows(layouts)) = self;
        let Some(child) = child else { return Ok(()) };
        let name = encode_text(&child.name);
        match (layouts.iter().position(|it| Child::from(it) == *child), self) {
            (Some(row), Self::ToRows(_)) => write!(out, " <a href=\"#future-{row}\">{name} →</a>"),
            (Some(index), Self::ToFunctions(_)) => {
                let path = encode_attribute(&layouts[index].path);
                write!(out, " <button class=\"block\" data-block=\"{path}\">{name} →</button>")
            }
            (None, _) => write!(out, " ({}:{})", encode_text(&child.file), child.line),
        }
    }
}

impl<'a> Frames<'a> {
    pub fn of(
        layouts: &'a [Layout],
        path: &str,
        source: &Excerpt,
        machine: Option<&'a Machine>,
    ) -> Self {
        let own = layouts.iter().filter(|it| it.is_of(path, source));
        Self { layouts: own.collect(), machine, links: Links::ToFunctions(layouts) }
    }

    pub fn is_empty(&self) -> bool {
        self.layouts.is_empty()
    }
}

impl Display for Frames<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for layout in &self.layouts {
            writeln!(out, "<h3><code>{}</code></h3>", encode_text(&layout.name()))?;
            write_frame(out, layout, self.machine, self.links)?;
        }
        out.write_str(if self.is_empty() { "" } else { LEGEND })
    }
}

pub fn write_frame(
    out: &mut Formatter,
    layout: &Layout,
    machine: Option<&Machine>,
    links: Links,
) -> fmt::Result {
    writeln!(out, "<div class=\"frame\"><p>{}</p><table>", encode_text(&summary(layout)))?;
    for cause in causes(layout) {
        write!(out, "<tr><th>{}<td>{}", grouped(cause.bytes), with_code(&cause.text))?;
        links.write(out, cause.child)?;
        writeln!(out)?;
    }
    writeln!(out, "</table>")?;
    for (index, state) in layout.states.iter().enumerate() {
        let arm_index = machine.and_then(|machine| layout.arm_of(index, machine));
        let arm = machine.zip(arm_index).map(|(machine, index)| &machine.arms[index]);
        let link = arm_index.map(|index| format!(" data-arm=\"{index}\" tabindex=\"0\""));
        let is_largest = layout.largest_state().is_some_and(|it| std::ptr::eq(it, state));
        let class = if is_largest { "frame-state largest" } else { "frame-state" };
        writeln!(out, "<div class=\"{class}\"{}>", link.unwrap_or_default())?;
        let heading = heading(state, state.line.or(arm.map(|arm| arm.line)));
        let bytes = byte_count(state.bytes());
        writeln!(out, "<h4>{}<span>{bytes}</span></h4>", encode_text(&heading))?;
        write_bar(out, layout, state)?;
        if let Some(arm) = arm.filter(|_| layout.origin != Origin::Macro) {
            let ours = format!("Ours: `{}` keeps {}", arm.name, kept_and_rooms(arm));
            writeln!(out, "<p class=\"ours\">{}</p>", with_code(&ours))?;
        }
        write_fields(out, layout, state, links)?;
        writeln!(out, "</div>")?;
    }
    writeln!(out, "</div>")
}

/// The table below it says the same in words.
fn write_bar(out: &mut Formatter, layout: &Layout, state: &State) -> fmt::Result {
    write!(out, "<div class=\"bytes\" aria-hidden=\"true\">")?;
    for field in state.fields.iter().filter(|field| field.bytes > 0) {
        let (left, width) =
            (percent(field.offset, layout.bytes), percent(field.bytes, layout.bytes));
        let (label, bytes) = (field.label(), byte_count(field.bytes));
        let title = format!("{label}: {}, {bytes} at offset {}", field.ty, grouped(field.offset));
        write!(
            out,
            "<span class=\"{}\" style=\"left: {left:.3}%; width: {width:.3}%\" title=\"{}\">{}</span>",
            class(field),
            encode_attribute(&title),
            encode_text(if width < NARROWEST_NAMED_PERCENT { "" } else { label }),
        )?;
    }
    writeln!(out, "</div>")
}

fn write_fields(out: &mut Formatter, layout: &Layout, state: &State, links: Links) -> fmt::Result {
    writeln!(out, "<table class=\"fields\">")?;
    for field in &state.fields {
        let (label, ty) = (encode_text(field.label()), encode_text(&field.ty));
        write!(out, "<tr><th>{}<td><i class=\"{}\"></i> ", grouped(field.bytes), class(field))?;
        write!(out, "<code><b>{label}</b>: {ty}</code>")?;
        links.write(out, field.child.as_ref())?;
        writeln!(
            out,
            "{}",
            field.remark(layout.origin).map_or(String::new(), |r| format!(" ({r})"))
        )?;
    }
    for name in &state.undescribed {
        let name = encode_text(name);
        writeln!(
            out,
            "<tr><th>?<td><code><b>{name}</b></code> (the debug info has only its name)"
        )?;
    }
    writeln!(out, "</table>")
}

pub fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn class(field: &Field) -> &'static str {
    match field.role {
        Role::Upvar => "upvar",
        Role::MovedUpvar => "moved-upvar",
        Role::Local | Role::Temporary => "local",
        Role::Awaitee => "awaitee",
        Role::DropFlag | Role::Discriminant => "flag",
    }
}
