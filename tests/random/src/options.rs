//! The command line.

use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, ensure};
use lexopt::prelude::*;

use crate::generate::Forced;
use crate::grammar::topics::Topic;

pub const USAGE: &str = "\
Compares #[async_fn] with native async on random function bodies.

  --seeds A..B      judge these seeds (the default, with 0..300)
  --show SEED       print a seed's source
  --explain SEED    print its source and its verdict in full
  --shrink SEED     reduce it to a small body with the same verdict
  --plant FOLDERS   run the conformance cases in these folders (`all`, or `borrow,drop`) once for
                    each mistake that can be planted in the compiler, under AddressSanitizer

  --edition YEAR    2018, 2021 or 2024 (default: chosen by the seed)
  --form NAME       future, generator, coroutine or stream (default: chosen by the seed)
  --topic NAME      plain, captures, macros, lookalikes, constants, pointers, derefs, moves,
                    closures, operands, guards, scopes, unreachable or namesakes
                    (default: one or two, chosen by the seed)

  --sanitize        build and run under AddressSanitizer
  --no-drop-panics  leave out the scenarios in which a destructor panics
  --inspect         build with the feature `inspect`
  --jobs N          compile N batches at a time (default: one for each core)
  --project DIR     test the coro-core of another workspace
";

pub enum Action {
    Help,
    Judge(Range<u64>),
    Show(u64),
    Explain(u64),
    Shrink(u64),
    Plant(String),
}

pub struct Options {
    pub action: Action,
    pub forced: Forced,
    pub sanitize: bool,
    pub drop_panics: bool,
    pub inspect: bool,
    pub jobs: NonZero<usize>,
    pub project: PathBuf,
}

impl Options {
    pub fn from_command_line() -> Result<Options> {
        let mut options = Options {
            action: Action::Judge(0..300),
            forced: Forced::default(),
            sanitize: false,
            drop_panics: true,
            inspect: false,
            jobs: thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            project: env!("CARGO_MANIFEST_DIR").into(),
        };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("seeds") => options.action = Action::Judge(range(&parser.value()?.string()?)?),
                Long("show") => options.action = Action::Show(parser.value()?.parse()?),
                Long("explain") => options.action = Action::Explain(parser.value()?.parse()?),
                Long("shrink") => options.action = Action::Shrink(parser.value()?.parse()?),
                Long("plant") => options.action = Action::Plant(parser.value()?.string()?),
                Long("help") | Short('h') => options.action = Action::Help,
                Long("edition") => options.forced.edition = Some(parser.value()?.parse()?),
                Long("form") => options.forced.form = Some(parser.value()?.parse()?),
                Long("topic") => {
                    options.forced.topic = Some(parser.value()?.parse_with(Topic::named)?)
                }
                Long("sanitize") => options.sanitize = true,
                Long("no-drop-panics") => options.drop_panics = false,
                Long("inspect") => options.inspect = true,
                Long("jobs") => options.jobs = parser.value()?.parse()?,
                Long("project") => options.project = parser.value()?.into(),
                _ => return Err(argument.unexpected().into()),
            }
        }
        Ok(options)
    }
}

fn range(text: &str) -> Result<Range<u64>> {
    let range =
        text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    let range =
        range.with_context(|| format!("--seeds takes a range such as 0..300, not `{text}`"))?;
    ensure!(!range.is_empty(), "the range {text} holds no seed");
    Ok(range)
}
