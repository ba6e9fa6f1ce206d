//! A socket away from the scheduler that made it.

use std::io::Write;
use std::task::{Poll, Waker};

use coro_core::Scheduler;
use coro_core::net::TcpStream;

use crate::support::poll_with;
use crate::{blocking, cancel_a_read, pair, watched};

fn registered_pair(scheduler: &Scheduler) -> (TcpStream, blocking::TcpStream) {
    let (mut stream, peer) = scheduler.block_on(pair());
    scheduler.block_on(cancel_a_read(&mut stream));
    (stream, peer)
}

#[test]
fn waiting_under_no_scheduler_is_an_error_that_says_so() {
    let (mut stream, _peer) = registered_pair(&Scheduler::new());
    let Poll::Ready(Err(error)) = poll_with(&mut stream.read(&mut [0]), Waker::noop()) else {
        panic!("nothing would end this wait");
    };
    assert!(error.to_string().contains("outside a coro scheduler"), "{error}");
}

#[test]
fn a_socket_moves_between_schedulers_that_are_idle_or_gone() {
    watched(|| {
        let (first, second) = (Scheduler::new(), Scheduler::new());
        let (mut stream, mut peer) = registered_pair(&first);
        let mut use_under = |scheduler: &Scheduler| {
            peer.write_all(b"!").unwrap();
            match scheduler.block_on(stream.read(&mut [0; 8])) {
                Err(error) if cfg!(windows) => assert!(error.to_string().contains("was made")),
                result => assert_eq!(result.unwrap(), 1),
            }
        };
        [&second, &first, &second, &first].into_iter().for_each(&mut use_under);
        drop((first, second));
        (0..5).for_each(|_| use_under(&Scheduler::new()));
    });
}

#[cfg(unix)]
#[test]
fn halves_wait_on_two_threads_at_once() {
    use futures_util::AsyncReadExt;
    use std::thread;

    watched(|| {
        let (stream, peer) = registered_pair(&Scheduler::new());
        let (mut reader, mut writer) = stream.into_split();
        let sent = crate::noise(24 << 20);
        let mut received = Vec::new();
        thread::scope(|scope| {
            scope.spawn(move || std::io::copy(&mut &peer, &mut &peer).unwrap());
            scope.spawn(|| coro_core::block_on(reader.read_to_end(&mut received)).unwrap());
            coro_core::block_on(writer.write_all(&sent)).unwrap();
            drop(writer);
        });
        assert!(received == sent);
    });
}

#[test]
fn a_scheduler_that_goes_wakes_those_who_wait_on_it() {
    let scheduler = Scheduler::new();
    let (mut stream, _peer) = registered_pair(&scheduler);
    let wakes = std::sync::Arc::new(crate::support::WakeCount::default());
    let waker = Waker::from(wakes.clone());
    scheduler.block_on(async {
        assert!(poll_with(&mut stream.read(&mut [0]), &waker).is_pending());
    });
    drop(scheduler);
    assert_eq!(wakes.get(), 1);
}
