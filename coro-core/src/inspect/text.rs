//! A local's `Debug` text, at a bounded cost. That is the user's code, so it may do anything.

use core::fmt::{self, Debug, Write};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;

use crate::ResumePoint;

/// The bytes that a recording formats of one local, for each suspension and on average.
const BYTES_PER_SUSPENSION: usize = 2 << 10;

/// The same local in every call of its function.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LocalKey {
    file: &'static str,
    function: &'static str,
    name: &'static str,
}

/// Formats locals. Since a `Debug` runs to its end, a growing collection that was formatted at each
/// suspension would make a recording quadratic. So a recording passes over a large local at times.
#[derive(Default)]
pub(super) struct Formatter {
    /// How many more times each is passed over. `None` for a dump, which formats them all.
    skips: Option<BTreeMap<LocalKey, usize>>,
}

impl Formatter {
    pub(super) fn for_recording() -> Self {
        Self { skips: Some(BTreeMap::new()) }
    }

    pub(super) fn text(
        &mut self,
        at: ResumePoint,
        name: &'static str,
        value: &dyn Debug,
    ) -> String {
        let key = LocalKey { file: at.file, function: at.function, name };
        let mut never_skipped = 0;
        let skips =
            self.skips.as_mut().map_or(&mut never_skipped, |all| all.entry(key).or_default());
        if *skips > 0 {
            *skips -= 1;
            return "…".into();
        }
        let mut out =
            Bounded { text: String::new(), written: 0, stack_start: (&raw const value).addr() };
        let result = catch_unwind(AssertUnwindSafe(|| write!(out, "{value:?}")));
        *skips = out.written / BYTES_PER_SUSPENSION;
        match result {
            Ok(Ok(())) if out.written == out.text.len() => out.text,
            Ok(_) => out.text + "…",
            Err(_) => "<its Debug panicked>".into(),
        }
    }
}

/// Keeps the start of a text, and discards the rest. An error could make a `Debug` panic, and poison a
/// lock that it holds. So only one that seems endless, such as that of a cycle, gets an error.
struct Bounded {
    text: String,
    written: usize,
    stack_start: usize,
}

impl Bounded {
    const MOST_KEPT: usize = 200;
    const MOST_WRITTEN: usize = 16 << 20;
    const MOST_STACK: usize = 256 << 10;
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(
            &text[..text.floor_char_boundary(Self::MOST_KEPT.saturating_sub(self.written))],
        );
        self.written += text.len();
        let stack = self.stack_start.abs_diff((&raw const text).addr());
        if self.written > Self::MOST_WRITTEN || stack > Self::MOST_STACK {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}
