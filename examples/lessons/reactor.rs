use std::cell::Cell;
use std::future::poll_fn;
use std::io::{Read, Write};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use coro_core::{async_fn, await_task};
use mio::{Events, Interest, Token};

/// A socket that never blocks, and the waker of the task that waits for it.
struct Socket {
    stream: mio::net::TcpStream,
    waiter: Cell<Option<Waker>>,
}

/// Suspends until the reactor hears of this socket.
fn next_event(socket: &Socket) -> impl Future<Output = ()> {
    let mut has_waited = false;
    poll_fn(move |cx| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        println!("task:    leaves its waker");
        socket.waiter.set(Some(cx.waker().clone()));
        Poll::Pending
    })
}

#[async_fn]
fn read(socket: &Socket, buffer: &mut [u8]) -> usize {
    await_task!(next_event(socket));
    (&socket.stream).read(buffer).unwrap()
}

/// The ready list of a scheduler with one task.
struct IsReady(AtomicBool);

impl Wake for IsReady {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Runs a task that reads eight bytes, four at a time. The peer sends them all at once.
fn main() -> std::io::Result<()> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    let mut stream = mio::net::TcpStream::connect(listener.local_addr()?)?;
    let (mut peer, _) = listener.accept()?;
    let mut unsent = Some(b"pingpong");

    let mut system = mio::Poll::new()?;
    system.registry().register(&mut stream, Token(0), Interest::READABLE)?;
    let sockets = [Socket { stream, waiter: Cell::new(None) }];

    let mut task = pin!(async {
        for _ in 0..2 {
            let mut buffer = [0; 4];
            let count = read(&sockets[0], &mut buffer).await;
            println!("task:    reads {}", buffer[..count].escape_ascii());
        }
    });
    let is_ready = Arc::new(IsReady(AtomicBool::new(true)));
    let waker = Waker::from(is_ready.clone());
    let mut events = Events::with_capacity(8);
    loop {
        if is_ready.0.swap(false, Relaxed)
            && task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready()
        {
            return Ok(());
        }
        if let Some(bytes) = unsent.take() {
            println!("peer:    sends {}", bytes.escape_ascii());
            peer.write_all(bytes)?;
        }
        // The reactor: sleep, then turn each token into a wake.
        system.poll(&mut events, Some(Duration::from_millis(500)))?;
        if events.is_empty() {
            println!("reactor: hears nothing, and gives up");
            return Ok(());
        }
        for Token(index) in events.iter().map(|event| event.token()) {
            if let Some(waker) = sockets[index].waiter.take() {
                println!("reactor: socket {index} is readable, so wakes its task");
                waker.wake();
            }
        }
    }
}
