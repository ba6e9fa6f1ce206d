//! The panes of one function. Whatever belongs to an arm carries its index in `data-arm`.

use std::fmt::{self, Display, Formatter};

use html_escape::{encode_double_quoted_attribute as encode_attribute, encode_text};

use super::code::{write_link, write_listing, write_source};
use super::diagram::Diagram;
use super::flow::flow_of;
use super::frame::Frames;
use crate::machine::{
    Machine, OUTLINE_KEY, Refusal, drop_order, is_label, waits_on, why_kept, why_room,
};
use crate::rustc::layout::Layout;

/// The machines come first, so an article's index is that of its machine.
pub struct Articles<'a> {
    pub machines: &'a [Machine],
    pub refusals: &'a [Refusal],
    /// Empty without `--rustc`.
    pub layouts: &'a [Layout],
}

/// A replay has its own steps, so it has no Poll and Drop.
#[derive(Clone, Copy, PartialEq)]
pub enum Stepping {
    ByHand,
    ByRecording,
}

impl Articles<'_> {
    pub(super) fn write(&self, out: &mut Formatter, stepping: Stepping) -> fmt::Result {
        self.machines.iter().try_for_each(|it| write_machine(out, it, self.layouts, stepping))?;
        self.refusals.iter().try_for_each(|refusal| write_refusal(out, refusal, self.layouts))?;
        out.write_str(include_str!("arrowhead.html"))
    }
}

impl Display for Articles<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write(out, Stepping::ByHand)
    }
}

fn write_machine(
    out: &mut Formatter,
    machine: &Machine,
    layouts: &[Layout],
    stepping: Stepping,
) -> fmt::Result {
    // A replay has only the machines that ran.
    let blocks = if stepping == Stepping::ByHand { &machine.blocks[..] } else { &[] };
    writeln!(out, "<article hidden data-path=\"{}\">", encode_attribute(&machine.path))?;
    write_section(out, "source", &machine.file, |out| {
        write_pane(out, "Source", |out| write_source(out, &machine.source, &machine.arms, blocks))
    })?;
    write_section(out, "diagram", "States", |out| {
        write_pane(out, "Diagram", |out| Diagram(machine).fmt(out))?;
        out.write_str(include_str!("legend.html"))
    })?;
    write_section(out, "facts", "The chosen state", |out| {
        write_pane(out, "The chosen state", |out| write_facts(out, machine))
    })?;
    write_views(out, machine, layouts, stepping)?;
    writeln!(out, "</article>")
}

fn write_refusal(out: &mut Formatter, refusal: &Refusal, layouts: &[Layout]) -> fmt::Result {
    let path = encode_attribute(&refusal.path);
    writeln!(out, "<article hidden class=\"refused\" data-path=\"{path}\">")?;
    write_section(out, "source", &refusal.file, |out| {
        write_pane(out, "Source", |out| write_source(out, &refusal.source, &[], &[]))
    })?;
    write_section(out, "views", "Why it has no machine", |out| {
        write_pane(out, "Causes", |out| {
            refusal.causes.iter().try_for_each(|cause| {
                let (line, message) = (cause.start.line, with_code(&cause.message));
                writeln!(
                    out,
                    "<p class=\"notice\" data-cause=\"{line}\">Line {line}: {message}</p>"
                )
            })?;
            Frames::of(layouts, &refusal.path, &refusal.source, None).fmt(out)
        })
    })?;
    writeln!(out, "</article>")
}

/// One pane is shown at a time. The script makes a tab for each, by its label.
fn write_views(
    out: &mut Formatter,
    machine: &Machine,
    layouts: &[Layout],
    stepping: Stepping,
) -> fmt::Result {
    writeln!(out, "<section class=\"views\">")?;
    match stepping {
        Stepping::ByHand => out.write_str(include_str!("controls.html"))?,
        Stepping::ByRecording => writeln!(out, "<div class=\"tabs\"></div>")?,
    }
    let frames = Frames::of(layouts, &machine.path, &machine.source, Some(machine));
    if !frames.is_empty() {
        write_pane(out, "Bytes", |out| frames.fmt(out))?;
    }
    write_pane(out, "Outline", |out| {
        write_listing(out, &machine.outline)?;
        for block in machine.blocks.iter().filter(|_| stepping == Stepping::ByHand) {
            write!(
                out,
                "<p class=\"note\">Line {} makes a future with a machine of its own: ",
                block.line
            )?;
            write_link(out, block)?;
            writeln!(out, "</p>")?;
        }
        let notes = [OUTLINE_KEY, &machine.form]
            .into_iter()
            .chain(machine.notes.iter().map(String::as_str));
        notes
            .into_iter()
            .try_for_each(|note| writeln!(out, "<p class=\"note\">{}</p>", with_code(note)))
    })?;
    if let Some(expansion) = &machine.expansion {
        write_pane(out, "Expansion", |out| write_listing(out, expansion))?;
    }
    if stepping == Stepping::ByHand {
        let flow = flow_of(machine).to_string();
        write!(out, include_str!("steps.html"), flow = encode_attribute(&flow))?;
    }
    if !machine.stages.is_empty() {
        write_pane(out, "Passes", |out| {
            machine.stages.iter().try_for_each(|stage| {
                writeln!(out, "<details open><summary>{}</summary>", encode_text(&stage.heading))?;
                write_listing(out, &stage.code)?;
                writeln!(out, "</details>")
            })
        })?;
    }
    writeln!(out, "</section>")
}

fn write_section(
    out: &mut Formatter,
    class: &str,
    heading: &str,
    content: impl FnOnce(&mut Formatter) -> fmt::Result,
) -> fmt::Result {
    writeln!(out, "<section class=\"{class}\"><h2>{}</h2>", encode_text(heading))?;
    content(out)?;
    writeln!(out, "</section>")
}

fn write_pane(
    out: &mut Formatter,
    label: &str,
    content: impl FnOnce(&mut Formatter) -> fmt::Result,
) -> fmt::Result {
    writeln!(out, "<div class=\"pane\" tabindex=\"0\" role=\"group\" aria-label=\"{label}\">")?;
    content(out)?;
    writeln!(out, "</div>")
}

/// Escapes a sentence, and sets what it has in backticks as code.
pub(super) fn with_code(sentence: &str) -> String {
    let parts = sentence.split('`').map(encode_text).enumerate();
    parts
        .map(
            |(index, part)| {
                if index % 2 == 1 { format!("<code>{part}</code>") } else { part.into() }
            },
        )
        .collect()
}

fn write_facts(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    for (index, arm) in machine.arms.iter().enumerate() {
        let (name, line) = (encode_text(&arm.name), arm.line);
        let class = if is_label(arm) { "label" } else { "state" };
        writeln!(
            out,
            "<dl class=\"{class}\" data-arm=\"{index}\" data-name=\"{name}\" data-line=\"{line}\">"
        )?;
        writeln!(out, "<dt>Name<dd><code><b>{name}</b></code>, line {line}")?;
        writeln!(
            out,
            "<dt>Waits on<dd class=\"waits-on\">{}\n<dt>Keeps",
            encode_text(&waits_on(arm))
        )?;
        if arm.kept.is_empty() {
            writeln!(out, "<dd>nothing")?;
        }
        for kept in &arm.kept {
            writeln!(
                out,
                "<dd><code><b>{}</b></code>: {}",
                encode_text(&kept.name),
                with_code(&why_kept(kept))
            )?;
        }
        for room in &arm.rooms {
            let name = encode_text(&room.name);
            writeln!(
                out,
                "<dt>Room for<dd><code><b>{name}</b></code>: {}",
                with_code(why_room(room))
            )?;
        }
        if !is_label(arm) {
            writeln!(out, "<dt>On drop<dd>{}", encode_text(&drop_order(arm)))?;
        }
        writeln!(out, "<dt>Goes to<dd>{}</dl>", encode_text(&machine.target_names(arm)))?;
    }
    let (index, line) =
        (machine.finished(), machine.source.first_line + machine.source.text.matches('\n').count());
    writeln!(out, "<dl data-arm=\"{index}\" data-name=\"Finished\" data-line=\"{line}\">")?;
    writeln!(out, "<dt>Name<dd><code><b>Finished</b></code>")?;
    writeln!(out, "<dt>Keeps<dd>nothing: it has returned, and another poll panics</dl>")
}
