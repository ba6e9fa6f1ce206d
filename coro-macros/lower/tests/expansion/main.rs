//! What the macro writes, as a reader sees it.
//!
//! `UPDATE_EXPECT=1 cargo test --test expansion` rewrites the snapshots. Read the diff as prose.

mod cases;
mod names;
mod snapshots;
mod source;
