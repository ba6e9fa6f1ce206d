//! What `web/worker.js` calls. The source and then the answer pass through one buffer.

use std::cell::RefCell;

use coro_explain::{Diagnostic, Report, Source};
use serde::Serialize;

thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

#[derive(Default, Serialize)]
struct Answer {
    /// As HTML. `None` if the source does not parse, or has no async function.
    articles: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Answer {
    fn to(text: &str) -> Self {
        match Report::with_refusals(&Source::new("Your code", text), None, None) {
            Ok(report) => {
                Self { articles: Some(report.articles()), diagnostics: report.diagnostics() }
            }
            Err(error) => {
                Self { articles: None, diagnostics: Vec::from_iter(error.downcast().ok()) }
            }
        }
    }
}

/// Gives the buffer this many bytes, and returns where they are.
// SAFETY: the module exports nothing else of this name.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the source in the buffer with the answer as JSON, and returns the length of that.
// SAFETY: as for `buffer`.
#[unsafe(no_mangle)]
pub extern "C" fn explain() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let answer = Answer::to(&String::from_utf8_lossy(buffer));
        // The parser would otherwise keep every source that it has seen.
        proc_macro2::extra::invalidate_current_thread_spans();
        *buffer = serde_json::to_vec(&answer).expect("an answer is only text and numbers");
        buffer.len()
    })
}
