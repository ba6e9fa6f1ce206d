//! The server on readiness: a task waits until its socket is ready, and copies through a buffer of
//! its own. The same tasks run on the plain scheduler and on the work-stealing pool.

use std::io;

use anyhow::{Context, Result};
use coro_core::net::{TcpListener, TcpStream};
use coro_core::threads::{self, Pool};
use coro_core::time::{Duration, timeout};
use coro_core::{async_fn, await_task, block_on, select, spawn};

use crate::backoff::Backoff;
use crate::{Server, announce};

/// It reads no more until it has written, so a slow reader holds up only its own sender.
#[async_fn]
fn echo(mut stream: TcpStream, patience: Duration) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut buffer = vec![0; 16 << 10];
    loop {
        let length = await_task!(timeout(patience, stream.read(&mut buffer)))??;
        if length == 0 {
            return Ok(());
        }
        await_task!(timeout(patience, stream.write_all(&buffer[..length])))??;
    }
}

#[async_fn]
fn serve(server: Server) -> Result<()> {
    let Server { listener, threads, idle_timeout, mut ctrl_c } = server;
    let listener = TcpListener::from_std(listener).context("cannot start the driver")?;
    announce(listener.local_addr()?)?;
    let mut backoff = Backoff::default();
    loop {
        let accepted = select! {
            accepted = listener.accept() => accepted,
            _ = &mut ctrl_c => return Ok(()),
        };
        // Nobody awaits these tasks: a reset or a timeout ends one connection, and is no news.
        match accepted {
            Ok((stream, _)) if threads == 1 => drop(spawn(echo(stream, idle_timeout))),
            Ok((stream, _)) => drop(threads::spawn(echo(stream, idle_timeout))),
            Err(error) => await_task!(backoff.after(error)),
        }
    }
}

pub fn run(server: Server) -> Result<()> {
    if server.threads == 1 {
        return block_on(serve(server));
    }
    let pool = Pool::try_new(server.threads).context("cannot start the pool")?;
    // Accepted on a worker, the sockets belong to the pool's reactor and not to this thread's.
    block_on(pool.spawn(serve(server))).expect("the accept loop does not panic")
}
