//! Runs a program of `docs/lessons`, or checks its exercise. It builds only that program.
//!
//! `cargo run --example lessons -- 2` runs lesson 2, `-- 2 answer` the answer to its exercise, and
//! `-- 2 check` says whether the exercise is solved.

mod runner {
    pub mod check;
    pub mod lessons;
    pub mod program;
}

use std::io;
use std::process::{Command, ExitCode};

use runner::check::{Verdict, check};
use runner::lessons::LESSONS;
use runner::program::Program;

const USAGE: &str = "usage: cargo run --example lessons -- LESSON [answer] [check]
       cargo run --example lessons -- [answer] check
LESSON is 1 to 14";

/// The lower ones are those of a [`Verdict`].
const STATUS_OF_ERROR: u8 = 3;

fn main() -> ExitCode {
    ExitCode::from(follow_arguments().unwrap_or_else(|error| {
        eprintln!("{error}");
        STATUS_OF_ERROR
    }))
}

fn follow_arguments() -> io::Result<u8> {
    let mut words = Vec::from_iter(std::env::args().skip(1));
    let is_check = words.pop_if(|word| word == "check").is_some();
    let is_answer = words.pop_if(|word| word == "answer").is_some();
    let all = 1..=LESSONS.len();
    let lessons = match Vec::from_iter(words.iter().map(|word| word.parse()))[..] {
        [] if is_check => all,
        [Ok(lesson)] if all.contains(&lesson) => lesson..=lesson,
        _ => return Err(io::Error::other(USAGE)),
    };
    let scratch = tempfile::tempdir()?;
    let mut status = 0;
    for lesson in lessons {
        let program = Program { lesson, is_answer };
        let outcome = if is_check {
            check(&program, scratch.path()).map(|verdict| verdict as u8)
        } else {
            run(&program, scratch.path())
        };
        status = status.max(outcome.unwrap_or_else(|error| {
            eprintln!("lesson {lesson}: {error}");
            STATUS_OF_ERROR
        }));
    }
    Ok(status)
}

fn run(program: &Program, scratch: &std::path::Path) -> io::Result<u8> {
    let build = program.build(scratch)?;
    eprint!("{}", build.messages);
    let Some(executable) = build.executable else { return Ok(Verdict::DoesNotCompile as u8) };
    let status = Command::new(executable).status()?;
    if !status.success() {
        eprintln!("the program failed ({status})");
    }
    Ok(u8::from(!status.success()))
}
