//! The feature `inspect`: dumps and recordings.

mod branches;
mod builder;
mod causes;
mod dump;
mod endings;
mod environment;
mod files;
mod joins;
mod locals;
mod recording;
mod start;
mod support;
mod walk;
mod yields;
