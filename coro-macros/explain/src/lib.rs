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
mod find;
mod graph;
mod machine;
mod page;
mod replay;
mod report;
mod source;
mod text;

pub use machine::Pass;
pub use replay::Replay;
pub use report::{Format, Report};
pub use source::Source;
