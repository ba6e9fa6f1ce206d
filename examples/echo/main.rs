//! A TCP echo server. `epoll.rs` and `uring.rs` each hold the whole of it, for one driver.

mod backoff;
mod epoll;
#[cfg(all(feature = "uring", target_os = "linux"))]
mod uring;

use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroU64;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum, value_parser};
use coro_core::sync::{FromCallback, from_callback};
use futures_util::future::{FutureExt, Shared};
use socket2::SockRef;

/// Sends back whatever each TCP client sends, until Ctrl-C.
#[derive(Parser)]
#[command(name = "echo")]
struct Options {
    /// How to wait for sockets
    #[arg(long, default_value = "epoll")]
    driver: Driver,
    /// How many threads serve connections
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Close a connection whose peer sends nothing, or reads nothing, for this long
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    idle_timeout: NonZeroU64,
    /// Where to listen. Port 0 picks a free one.
    #[arg(value_name = "ADDR", default_value = "127.0.0.1:0")]
    address: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Driver {
    /// Readiness: epoll, or what this system has in its place
    Epoll,
    /// Completion: io_uring, on Linux
    Uring,
}

/// What either driver needs to run.
struct Server {
    listener: TcpListener,
    threads: usize,
    idle_timeout: Duration,
    ctrl_c: CtrlC,
}

/// Ends at the first Ctrl-C, and so does each of its clones, on any thread.
type CtrlC = Shared<FromCallback<()>>;

fn ctrl_c() -> Result<CtrlC> {
    let mut handler = Ok(());
    let pressed = from_callback(|callback| {
        handler = ctrlc::set_handler(move || callback.clone().call(()));
    });
    handler.context("cannot handle Ctrl-C")?;
    Ok(pressed.shared())
}

fn listen(address: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    // std queues 128 clients, and the next one waits a second. The system caps this length.
    SockRef::from(&listener).listen(i32::MAX)?;
    Ok(listener)
}

/// Called once the driver has started, so that whoever reads the line can rely on it.
fn announce(address: SocketAddr) -> Result<()> {
    let mut stdout = io::stdout();
    writeln!(stdout, "listening on {address}")
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// Unlike `eprintln!`, this does not panic when nobody is listening.
fn log(message: &str) {
    let _ = writeln!(io::stderr(), "echo: {message}");
}

fn run(Options { driver, threads, idle_timeout, address }: Options) -> Result<()> {
    // Each connection takes a descriptor, and the soft limit is often only 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        log(&format!("cannot raise the limit on descriptors: {error}"));
    }
    let server = Server {
        listener: listen(&address).with_context(|| format!("cannot listen on {address}"))?,
        threads: threads.into(),
        idle_timeout: Duration::from_secs(idle_timeout.get()),
        ctrl_c: ctrl_c()?,
    };
    match driver {
        Driver::Epoll => epoll::run(server),
        #[cfg(all(feature = "uring", target_os = "linux"))]
        Driver::Uring => uring::run(server),
        #[cfg(not(all(feature = "uring", target_os = "linux")))]
        Driver::Uring => anyhow::bail!("io_uring needs Linux and the feature `uring`"),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    log(&format!("{error:#}"));
    ExitCode::FAILURE
}
