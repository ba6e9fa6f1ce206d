//! The feature `inspect`: dumps and recordings.

mod builder;
mod dump;
mod environment;
mod files;
mod locals;
mod recording;
mod support;
mod yields;
