//! The feature `inspect`: dumps and recordings.

mod dump;
mod environment;
mod files;
mod locals;
mod recording;
mod support;
