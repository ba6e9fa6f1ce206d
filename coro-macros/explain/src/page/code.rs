//! Lines of code on the page.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use coro_lower::ArmInfo;
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::highlight::{Line, highlight};
use crate::find::BlockLink;
use crate::listing::{Listing, fold_caption};
use crate::machine::{Excerpt, is_label};

pub fn write_listing(out: &mut Formatter, listing: &Listing) -> fmt::Result {
    let mut folds = listing.folds.iter().peekable();
    for (number, line) in (1..).zip(highlight(&listing.text)) {
        if let Some(fold) = folds.peek().filter(|fold| *fold.start() == number) {
            writeln!(out, "<details class=\"fold\"><summary>{}</summary>", fold_caption(fold))?;
        }
        open_line(out, number, listing.arms.get(&number).copied(), &line)?;
        writeln!(out, "</div>")?;
        if folds.next_if(|fold| *fold.end() == number).is_some() {
            writeln!(out, "</details>")?;
        }
    }
    Ok(())
}

/// A line stands for its first suspension. If it has other arms too, each gets a button.
pub fn write_source(
    out: &mut Formatter,
    source: &Excerpt,
    arms: &[ArmInfo],
    blocks: &[BlockLink],
) -> fmt::Result {
    let mut by_line = BTreeMap::<usize, Vec<usize>>::new();
    let (labels, states): (Vec<_>, Vec<_>) =
        (0..arms.len()).partition(|&index| is_label(&arms[index]));
    for index in states.into_iter().chain(labels) {
        by_line.entry(arms[index].line).or_default().push(index);
    }
    for (number, line) in (source.first_line..).zip(highlight(&source.text)) {
        let here = by_line.get(&number).map_or(&[][..], Vec::as_slice);
        open_line(out, number, here.first().copied(), &line)?;
        writeln!(out, "</div>")?;
        if here.len() > 1 && !is_label(&arms[here[0]]) {
            write!(out, "<div class=\"choices\">")?;
            for &index in here {
                let class = if is_label(&arms[index]) { "label" } else { "state" };
                let name = encode_text(&arms[index].name);
                write!(out, "<button class=\"{class}\" data-arm=\"{index}\">{name}</button>")?;
            }
            writeln!(out, "</div>")?;
        }
        for block in blocks.iter().filter(|block| block.line == number) {
            write!(out, "<div class=\"choices\">")?;
            write_link(out, block)?;
            writeln!(out, "</div>")?;
        }
    }
    Ok(())
}

/// A button that shows the machine of an `async` block.
pub fn write_link(out: &mut Formatter, block: &BlockLink) -> fmt::Result {
    let (attribute, text) = (encode_double_quoted_attribute(&block.path), encode_text(&block.path));
    write!(out, "<button class=\"block\" data-block=\"{attribute}\">{text} →</button>")
}

fn open_line(out: &mut Formatter, number: usize, arm: Option<usize>, line: &Line) -> fmt::Result {
    write!(out, "<div class=\"line\" data-line=\"{number}\"")?;
    if let Some(arm) = arm {
        write!(out, " data-arm=\"{arm}\"")?;
    }
    write!(out, "><code style=\"--indent:{}\">{}</code>", line.indent, line.html)
}
