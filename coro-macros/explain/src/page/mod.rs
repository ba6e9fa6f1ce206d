//! The HTML page: a picker, and an article for each function. `page.js` says how it behaves.

mod article;
mod code;
mod diagram;
mod flow;
mod frame;
mod highlight;
mod ranking;

use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;

pub use article::Articles;
use article::Stepping;
pub use ranking::RankingPage;

pub struct Page<'a> {
    pub title: &'a str,
    pub articles: Articles<'a>,
    pub notices: &'a [String],
    /// The events to replay, as JSON.
    pub recording: Option<&'a str>,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut style = include_str!("page.css").to_owned();
        style += match self.recording {
            Some(_) => include_str!("replay.css"),
            None => include_str!("steps.css"),
        };
        if !self.articles.layouts.is_empty() {
            style += include_str!("frame.css");
        }
        write!(out, include_str!("head.html"), title = encode_text(self.title), style = style)?;
        for notice in self.notices {
            writeln!(out, "<p class=\"notice\">{}</p>", encode_text(notice))?;
        }
        writeln!(out, "<main><div id=\"articles\">")?;
        self.articles.write(
            out,
            if self.recording.is_some() { Stepping::ByRecording } else { Stepping::ByHand },
        )?;
        writeln!(out, "</div></main>")?;
        writeln!(out, "<script>\n{}</script>", include_str!("page.js"))?;
        if let Some(events) = self.recording {
            write!(out, include_str!("replay.html"), events = encode_text(events))?;
            for script in
                [include_str!("timeline.js"), include_str!("wording.js"), include_str!("replay.js")]
            {
                writeln!(out, "<script>\n{script}</script>")?;
            }
        } else {
            for script in [include_str!("stepper.js"), include_str!("steps.js")] {
                writeln!(out, "<script>\n{script}</script>")?;
            }
        }
        writeln!(out, "</body>\n</html>")
    }
}
