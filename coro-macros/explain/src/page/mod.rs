//! The HTML page. Whatever belongs to an arm carries its index in `data-arm`, for the script.

mod arms;
mod diagram;
mod highlight;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;

use crate::machine::{Machine, waits_on};
use diagram::Diagram;
use highlight::{Line, highlight};

pub struct Page<'a> {
    pub title: &'a str,
    pub machines: &'a [Machine],
    pub notices: &'a [String],
    /// The events to replay, as JSON.
    pub recording: Option<&'a str>,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            include_str!("head.html"),
            title = encode_text(self.title),
            style = include_str!("page.css")
        )?;
        writeln!(out, "<nav aria-label=\"Functions\">")?;
        for machine in self.machines {
            writeln!(out, "<button>{}</button>", encode_text(&machine.path))?;
        }
        writeln!(out, "</nav>\n<div class=\"notices\">")?;
        for notice in self.notices {
            writeln!(out, "<p class=\"notice\">{}</p>", encode_text(notice))?;
        }
        writeln!(out, "</div>\n<main>")?;
        for machine in self.machines {
            write_machine(out, machine)?;
        }
        writeln!(out, "</main>\n<script>\n{}</script>", include_str!("page.js"))?;
        if let Some(events) = self.recording {
            write!(out, include_str!("replay.html"), events = encode_text(events))?;
            writeln!(out, "<script>\n{}</script>", include_str!("replay.js"))?;
        }
        writeln!(out, "</body>\n</html>")
    }
}

fn write_machine(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    writeln!(out, "<article hidden>\n<div class=\"notes\">")?;
    for note in &machine.notes {
        writeln!(out, "<p class=\"notice\">{}</p>", encode_text(note))?;
    }
    writeln!(out, "</div>")?;

    write_pane(out, "source", &machine.file, |out| {
        // A line with several arms stands for the first.
        let arms = machine.arms.iter().enumerate().rev().map(|(index, arm)| (arm.line, index));
        write_code(out, &machine.source.text, machine.source.first_line, &arms.collect())
    })?;
    write_pane(out, "diagram", "States (↑ ↓)", |out| Diagram(machine).fmt(out))?;
    write_pane(out, "expansion", "Expansion", |out| {
        for stage in &machine.stages {
            writeln!(out, "<details open><summary>{}</summary>", encode_text(&stage.heading))?;
            write_code(out, &stage.code, 1, &BTreeMap::new())?;
            writeln!(out, "</details>")?;
        }
        write_code(out, &machine.expansion, 1, &arms::arms_by_line(machine))
    })?;
    write_pane(out, "facts", "The marked state", |out| write_facts(out, machine))?;
    writeln!(out, "</article>")
}

fn write_pane(
    out: &mut Formatter,
    class: &str,
    heading: &str,
    content: impl FnOnce(&mut Formatter) -> fmt::Result,
) -> fmt::Result {
    writeln!(out, "<section class=\"{class}\"><h2>{}</h2>", encode_text(heading))?;
    writeln!(out, "<div class=\"pane\" tabindex=\"0\" role=\"group\" aria-label=\"{class}\">")?;
    content(out)?;
    writeln!(out, "</div></section>")
}

fn write_code(
    out: &mut Formatter,
    code: &str,
    first_line: usize,
    arms_by_line: &BTreeMap<usize, usize>,
) -> fmt::Result {
    for (number, Line { indent, html }) in (first_line..).zip(highlight(code)) {
        write!(out, "<div class=\"line\" data-line=\"{number}\"")?;
        if let Some(arm) = arms_by_line.get(&number) {
            write!(out, " data-arm=\"{arm}\"")?;
        }
        writeln!(out, "><code style=\"--indent:{indent}\">{html}</code></div>")?;
    }
    Ok(())
}

fn write_facts(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    for (index, arm) in machine.arms.iter().enumerate() {
        let (name, line) = (encode_text(&arm.name), arm.line);
        writeln!(out, "<dl data-arm=\"{index}\" data-line=\"{line}\">")?;
        writeln!(out, "<dt>Name<dd><code><b>{name}</b></code>, line {line}")?;
        writeln!(out, "<dt>Waits on<dd>{}\n<dt>Keeps", encode_text(&waits_on(arm)))?;
        if arm.kept.is_empty() {
            writeln!(out, "<dd>nothing")?;
        }
        for kept in &arm.kept {
            let (name, why) = (encode_text(&kept.name), kept.why.to_string());
            writeln!(out, "<dd><code><b>{name}</b></code>: {}", encode_text(&why))?;
        }
        writeln!(out, "<dt>Goes to<dd>{}</dl>", encode_text(&machine.target_names(arm)))?;
    }
    let last_line = machine.source.first_line + machine.source.text.matches('\n').count();
    writeln!(out, "<dl data-arm=\"{}\" data-line=\"{last_line}\">", machine.finished())?;
    writeln!(out, "<dt>Name<dd><code><b>Finished</b></code>")?;
    writeln!(out, "<dt>Keeps<dd>nothing: it has returned, and another poll panics</dl>")
}
