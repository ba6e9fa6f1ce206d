//! Fetches plain HTTP URLs concurrently, and writes their bodies to standard output in order.

mod head;
mod response;
mod target;

use std::io::{self, ErrorKind, Write};
use std::num::{NonZeroU16, NonZeroU64};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use coro_core::net::TcpStream;
use coro_core::time::{Duration, timeout};
use coro_core::{async_fn, await_task, spawn, spawn_blocking};
use futures_util::io::BufReader;
use futures_util::{StreamExt, stream};

use target::Target;

/// Fetches plain HTTP URLs concurrently, and writes their bodies to standard output in order.
///
/// A URL that fails writes nothing there, and makes the exit status 1. An error status such as 404
/// is a failure, and so is a redirect, which is not followed.
#[derive(Parser)]
#[command(name = "http_get")]
struct Options {
    #[command(flatten)]
    limits: Limits,
    /// How many URLs may be under way, or waiting to be written, at once
    #[arg(long, value_name = "N", default_value = "16")]
    jobs: NonZeroU16,
    /// Such as http://127.0.0.1:8000/index.html
    #[arg(value_name = "URL", required = true)]
    urls: Vec<String>,
}

#[derive(Clone, Copy, clap::Args)]
struct Limits {
    /// The time for each URL, from its name lookup to its last byte
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    timeout: NonZeroU64,
    /// The largest body to accept
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    max_size: u64,
}

#[async_fn]
fn exchange(target: &Target, max_size: u64) -> Result<Vec<u8>> {
    let address = (target.host.as_str(), target.port);
    let mut stream = await_task!(TcpStream::connect(address)).context("cannot connect")?;
    await_task!(stream.write_all(target.request.as_bytes())).context("cannot send the request")?;
    await_task!(response::read(&mut BufReader::new(stream), max_size))
}

#[async_fn]
fn fetch(url: String, limits: Limits) -> Result<Vec<u8>> {
    let target = Target::parse(&url)?;
    let patience = Duration::from_secs(limits.timeout.get());
    await_task!(timeout(patience, exchange(&target, limits.max_size)))
        .ok()
        .with_context(|| format!("timed out after {patience:?} (see --timeout)"))?
}

fn print(body: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(body)?;
    stdout.flush()
}

/// Unlike `eprintln!`, this does not panic when nobody is listening.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "http_get: {message}");
}

#[async_fn]
fn main() -> ExitCode {
    let Options { limits, jobs, urls } = Options::parse();
    let mut fetches = stream::iter(urls.clone())
        .map(move |url| spawn(fetch(url, limits)))
        .buffered(jobs.get().into());
    let mut status = ExitCode::SUCCESS;
    for url in urls {
        let task = await_task!(fetches.next()).expect("there is a fetch for each URL");
        let body = match task.expect("no fetch panics") {
            Ok(body) => body,
            Err(error) => {
                complain(&format!("{}: {error:#}", url.escape_debug()));
                status = ExitCode::FAILURE;
                continue;
            }
        };
        // A full pipe blocks. On this thread, that would run down the other fetches' timeouts.
        let printing = spawn_blocking(move || print(&body));
        if let Err(error) = await_task!(printing).expect("printing does not panic") {
            if error.kind() != ErrorKind::BrokenPipe {
                complain(&format!("cannot write to standard output: {error}"));
            }
            return ExitCode::FAILURE;
        }
    }
    status
}
