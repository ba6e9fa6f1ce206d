//! The page of a whole crate: its futures, largest first. It needs no script.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;

use super::frame::{LEGEND, Links, percent, write_frame};
use crate::rustc::layout::{Layout, grouped};

pub struct RankingPage<'a> {
    pub title: &'a str,
    pub layouts: &'a [Layout],
}

impl Display for RankingPage<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let style = concat!(include_str!("page.css"), include_str!("frame.css"));
        write!(out, include_str!("ranking.html"), title = encode_text(self.title), style = style)?;
        out.write_str(LEGEND)?;
        let largest = self.layouts.iter().map(|layout| layout.bytes).max().unwrap_or(0);
        for (index, layout) in self.layouts.iter().enumerate() {
            let (open, share) =
                (if index == 0 { " open" } else { "" }, percent(layout.bytes, largest));
            writeln!(
                out,
                "<details{open}><summary style=\"--share: {share:.3}%\"><b>{}</b> <code>{}</code> \
                 <span>{}:{}</span></summary>",
                grouped(layout.bytes),
                encode_text(&layout.name()),
                encode_text(&layout.file),
                layout.line,
            )?;
            // A browser opens the row when a link leads to something inside it.
            writeln!(out, "<div id=\"future-{index}\">")?;
            write_frame(out, layout, None, Links::ToRows(self.layouts))?;
            writeln!(out, "</div></details>")?;
        }
        writeln!(out, "</body>\n</html>")
    }
}
