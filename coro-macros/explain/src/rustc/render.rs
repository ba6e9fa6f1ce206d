//! Shows [`Sizes`], beside the machines of the same file if there are any.

use super::layout::Sizes;
use super::text::{Ranking, States};
use crate::Report;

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
        self.title.clone() + &self.text(report)
    }
}
