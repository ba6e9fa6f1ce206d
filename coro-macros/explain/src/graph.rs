//! The two graph languages. Each output is one graph, with a group for each function.

use std::fmt::{self, Display, Formatter};

use coro_lower::{ArmInfo, ArmKind};

use crate::machine::{Edge, Machine, is_label, one_line, place, shortened};

const LONGEST_CAPTION: usize = 48;

/// What Mermaid looks for once it has decoded entities, so that only a character in between keeps it
/// as text: a formula, an icon, a line break, and its own stand-ins for the two ends of an entity.
const MARKUP_AFTER_DECODING: [(&str, &str); 5] =
    [("$", "$"), (":", "fa-"), ("\\", "n"), ("ﬂ", "°"), ("¶", "ß")];

const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub struct Mermaid<'a>(pub &'a [Machine]);

impl Display for Mermaid<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "flowchart TD")?;
        if let [machine] = self.0 {
            return write_flowchart(out, machine, "    ");
        }
        for (index, machine) in self.0.iter().enumerate() {
            writeln!(out, "    subgraph f{index} [\"{}\"]", mermaid_text(&machine.path))?;
            write_flowchart(out, machine, &format!("        f{index}"))?;
            writeln!(out, "    end")?;
        }
        Ok(())
    }
}

/// `margin` ends with what sets this function's ids apart.
fn write_flowchart(out: &mut Formatter, machine: &Machine, margin: &str) -> fmt::Result {
    let id = margin.trim_start();
    for (index, note) in machine.notes.iter().enumerate() {
        writeln!(out, "{margin}note{index}>\"{}\"]", mermaid_text(note))?;
    }
    for (index, arm) in machine.arms.iter().enumerate() {
        let (open, close) = if is_label(arm) { ("{{", "}}") } else { ("[", "]") };
        writeln!(out, "{margin}s{index}{open}\"{}\"{close}", caption(arm, mermaid_text, "<br>"))?;
    }
    if machine.can_finish() {
        writeln!(out, "{margin}s{}([\"Finished\"])", machine.finished())?;
    }
    for Edge { from, to, is_jump } in machine.edges() {
        writeln!(out, "{margin}s{from} {} {id}s{to}", if is_jump { "-.->" } else { "-->" })?;
    }
    Ok(())
}

/// Mermaid reads HTML, Markdown and directives in a label, so only plain characters stay as they
/// are. Markdown ignores an underscore inside a word.
fn mermaid_text(text: &str) -> String {
    let text = MARKUP_AFTER_DECODING.iter().fold(text.to_owned(), |text, (start, end)| {
        // Twice, since matches may overlap, as in `$$$`.
        let (whole, split) = (format!("{start}{end}"), format!("{start}{ZERO_WIDTH_SPACE}{end}"));
        text.replace(&whole, &split).replace(&whole, &split)
    });
    let mut escaped = String::new();
    let mut is_in_word = false;
    for c in text.chars() {
        if c.is_alphanumeric() || " .,!?()'=+-/…".contains(c) || (c == '_' && is_in_word) {
            escaped.push(c);
        } else {
            escaped += &format!("#{};", u32::from(c));
        }
        is_in_word = c.is_alphanumeric();
    }
    // Any line that holds `direction LR` is taken for that statement, even inside quotes.
    escaped.replace("direction ", "direction#32;")
}

pub struct Dot<'a>(pub &'a [Machine]);

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "digraph machines {{\n    node [shape=box, fontname=monospace];")?;
        for (f, machine) in self.0.iter().enumerate() {
            let heading = [&machine.path].into_iter().chain(&machine.notes);
            let heading = Vec::from_iter(heading.map(|line| dot_text(line))).join("\\n");
            writeln!(out, "    subgraph cluster_{f} {{\n        label=\"{heading}\";")?;
            for (index, arm) in machine.arms.iter().enumerate() {
                let style = if is_label(arm) { ", style=dashed" } else { "" };
                let label = caption(arm, dot_text, "\\n");
                writeln!(out, "        f{f}s{index} [label=\"{label}\"{style}];")?;
            }
            if machine.can_finish() {
                let index = machine.finished();
                writeln!(out, "        f{f}s{index} [label=\"Finished\", style=rounded];")?;
            }
            for Edge { from, to, is_jump } in machine.edges() {
                let style = if is_jump { " [style=dashed]" } else { "" };
                writeln!(out, "        f{f}s{from} -> f{f}s{to}{style};")?;
            }
            writeln!(out, "    }}")?;
        }
        writeln!(out, "}}")
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn caption(arm: &ArmInfo, escape: fn(&str) -> String, line_break: &str) -> String {
    let mut lines = vec![escape(&arm.name)];
    if !matches!(arm.kind, ArmKind::Start | ArmKind::FirstResume) {
        let text = shortened(&one_line(&arm.text), LONGEST_CAPTION);
        lines.push(place(arm.line, &escape(&text)));
    }
    if !arm.kept.is_empty() && !is_label(arm) {
        let names = Vec::from_iter(arm.kept.iter().map(|kept| escape(&kept.name)));
        lines.push(format!("keeps {}", names.join(", ")));
    }
    lines.join(line_break)
}
