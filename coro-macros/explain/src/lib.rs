//! What the `coro-explain` command is made of: it finds a file's async functions, lowers them as
//! `#[async_fn]` would, and shows the machines as text, as a graph or as a page.
//!
//! ```
//! use coro_explain::{Format, Report, Source};
//!
//! let source = Source::new("nap.rs", "async fn nap() { sleep().await }");
//! let report = Report::new(&source, Some("nap"), None)?;
//! assert!(report.render(Format::Mermaid).contains("AwaitingSleep"));
//! # anyhow::Ok(())
//! ```

mod depth;
mod diagnostic;
mod find;
mod graph;
mod listing;
mod machine;
mod mistakes;
mod page;
mod replay;
mod report;
mod rustc;
mod source;
mod syntax_errors;
mod text;

pub use diagnostic::{Diagnostic, Position};
pub use machine::Pass;
pub use replay::Replay;
pub use report::{Code, Format, Report};
pub use rustc::layout::Sizes;
#[cfg(not(target_family = "wasm"))]
pub use rustc::measure::{Build, run_as_rustc_wrapper};
pub use source::Source;
