//! What the macro writes, as a reader sees it: in snapshots, and in the listings of the docs.
//!
//! `UPDATE_EXPECT=1 cargo test --test expansion` rewrites both. Read the diff as prose.

mod cases;
mod listings;
mod snapshots;
mod source;
