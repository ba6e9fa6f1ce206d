//! The feature `inspect`: dumps and recordings.

mod builder;
mod causes;
mod dump;
mod environment;
mod files;
mod joins;
mod locals;
mod recording;
mod start;
mod support;
mod yields;
