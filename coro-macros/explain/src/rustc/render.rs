//! Shows [`Sizes`], beside the machines of the same file if there are any.

use super::layout::Sizes;
use super::text::{Ranking, States};
use crate::Report;
use crate::page::{Articles, Page, RankingPage};

impl Sizes {
    /// A message, with its place, for each function that the build never instantiates.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// For a file, each state of each future. For a crate, a list.
    pub fn text(&self, report: Option<&Report>) -> String {
        if self.is_crate {
            return Ranking(&self.layouts).to_string();
        }
        let machines = report.map_or(&[][..], |report| &report.machines);
        States { layouts: &self.layouts, machines }.to_string()
    }

    /// The same as one offline page, with a bar of bytes for each state.
    pub fn page(&self, report: Option<&Report>) -> String {
        let Self { title, layouts, missing, .. } = self;
        let Some(Report { machines, refusals, .. }) = report.filter(|_| !self.is_crate) else {
            return RankingPage { title, layouts }.to_string();
        };
        let articles = Articles { machines, refusals, layouts };
        // The page has a fixed height, so a long list would crowd out the panes.
        let more = missing.len().saturating_sub(1);
        let notices = Vec::from_iter(missing.first().map(|first| match more {
            0 => first.clone(),
            _ => format!("{first}. The same goes for {more} more."),
        }));
        Page { title, articles, notices: &notices, recording: None }.to_string()
    }
}
