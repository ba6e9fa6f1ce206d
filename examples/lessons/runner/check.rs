//! Compares what a program prints with what its exercise asks for.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::lessons::LESSONS;
use super::program::Program;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const MOST_BYTES_KEPT: u64 = 64 << 10;
const MOST_LINES_SHOWN: usize = 40;

/// Its number is the exit status.
pub enum Verdict {
    Solved = 0,
    NotSolved = 1,
    DoesNotCompile = 2,
}

/// Prints the verdict, and its reasons.
pub fn check(program: &Program, scratch: &Path) -> io::Result<Verdict> {
    let (lesson, build) = (program.lesson, program.build(scratch)?);
    let Some(executable) = build.executable else {
        println!("lesson {lesson}: does not compile\n{}", build.messages);
        return Ok(Verdict::DoesNotCompile);
    };
    let expected = program.expected()?;
    let mut command = Command::new(executable);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let readers = [read(child.stdout.take().unwrap()), read(child.stderr.take().unwrap())];
    let status = wait_or_stop(&mut child)?;
    let [printed, errors] = readers.map(|reader| reader.join().unwrap());
    let (printed, errors) = (printed?, errors?);

    if status.is_some_and(|status| status.success()) && printed.lines().eq(expected.lines()) {
        println!("lesson {lesson}: solved");
        return Ok(Verdict::Solved);
    }
    println!("lesson {lesson}: not solved yet");
    show("expected", &expected);
    show("printed", &printed);
    if !errors.is_empty() {
        show("on standard error", &errors);
    }
    match status {
        None => println!("  the program was stopped after {} seconds", TIME_LIMIT.as_secs()),
        Some(status) if !status.success() => println!("  the program failed ({status})"),
        Some(_) => {}
    }
    println!("  hint: {}", LESSONS[lesson - 1].hint);
    Ok(Verdict::NotSolved)
}

/// Keeps only the start, since a program may print for ever.
fn read(mut pipe: impl Read + Send + 'static) -> JoinHandle<io::Result<String>> {
    thread::spawn(move || {
        let mut start = Vec::new();
        pipe.by_ref().take(MOST_BYTES_KEPT).read_to_end(&mut start)?;
        io::copy(&mut pipe, &mut io::sink())?;
        Ok(String::from_utf8_lossy(&start).into_owned())
    })
}

/// `None` if it had to be stopped.
fn wait_or_stop(child: &mut Child) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn show(heading: &str, text: &str) {
    println!("  {heading}:");
    let mut lines = text.lines();
    lines.by_ref().take(MOST_LINES_SHOWN).for_each(|line| println!("    {line}"));
    if lines.next().is_some() {
        println!("    ...");
    }
}
