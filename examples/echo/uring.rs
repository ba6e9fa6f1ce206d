//! The server on completion: the kernel fills a buffer, and the task hands the same one back to be
//! sent. A ring belongs to one thread, so each thread has a scheduler and a ring of its own, and
//! they all accept from one listening socket.

use std::sync::mpsc;
use std::{io, net, thread};

use anyhow::{Context, Result};
use coro_core::time::{Duration, timeout};
use coro_core::uring::{TcpListener, TcpStream};
use coro_core::{async_fn, await_task, block_on, select, spawn};

use crate::backoff::Backoff;
use crate::{CtrlC, Server, announce};

#[async_fn]
fn echo(stream: TcpStream, patience: Duration) -> io::Result<()> {
    stream.set_nodelay(true)?;
    loop {
        let buffer = await_task!(timeout(patience, stream.recv()))??;
        if buffer.is_empty() {
            return Ok(());
        }
        await_task!(timeout(patience, stream.send_all(buffer)))??;
    }
}

#[async_fn]
fn serve(
    listener: net::TcpListener,
    idle_timeout: Duration,
    mut ctrl_c: CtrlC,
    started: mpsc::Sender<io::Result<()>>,
) {
    let report = |outcome| started.send(outcome).expect("`start_thread` waits for this");
    let listener = match TcpListener::from_std(listener) {
        Ok(listener) => listener,
        Err(error) => return report(Err(error)),
    };
    report(Ok(()));
    let mut backoff = Backoff::default();
    loop {
        let accepted = select! {
            accepted = listener.accept() => accepted,
            _ = &mut ctrl_c => return,
        };
        match accepted {
            Ok((stream, _)) => drop(spawn(echo(stream, idle_timeout))),
            Err(error) => await_task!(backoff.after(error)),
        }
    }
}

pub fn run(server: Server) -> Result<()> {
    let mut threads = Vec::new();
    for _ in 0..server.threads {
        threads.push(start_thread(&server).context("cannot start the driver")?);
    }
    announce(server.listener.local_addr()?)?;
    for thread in threads {
        thread.join().expect("no server thread panics");
    }
    Ok(())
}

/// Returns once the thread has its ring, which the kernel may refuse.
fn start_thread(server: &Server) -> Result<thread::JoinHandle<()>> {
    let listener = server.listener.try_clone()?;
    let (idle_timeout, ctrl_c) = (server.idle_timeout, server.ctrl_c.clone());
    let (started, outcome) = mpsc::channel();
    let thread = thread::Builder::new()
        .spawn(move || block_on(serve(listener, idle_timeout, ctrl_c, started)))?;
    outcome.recv()??;
    Ok(thread)
}
