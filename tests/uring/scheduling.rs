//! The ring beside everything else that a scheduler waits for.

use std::cell::Cell;
use std::io::{Read, Write};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::thread;
use std::time::{Duration, Instant};

use coro_core::time::{self, sleep, timeout};
use coro_core::uring::TcpListener;
use coro_core::{Scheduler, async_fn, net, spawn, yield_now};

use crate::support::*;

#[async_fn]
fn spin() {
    loop {
        yield_now!();
    }
}

#[test]
fn a_scheduler_that_never_sleeps_still_submits_and_reaps() {
    run(async {
        spawn(spin());
        let (mut peers, mut echoes) = (Vec::new(), Vec::new());
        // More than the kernel finishes in one call.
        for (stream, peer) in pairs(100).await {
            peers.push(peer);
            echoes.push(spawn(async move { stream.send_all(stream.recv().await?).await }));
        }
        turn().await;
        peers.iter().for_each(|mut peer| peer.write_all(b"!").unwrap());
        for (echo, peer) in echoes.into_iter().zip(peers) {
            echo.await.unwrap().unwrap();
            assert_eq!(read_to_end(peer), b"!");
        }
    });
}

#[test]
fn a_round_of_operations_is_submitted_together() {
    run(async {
        let pairs = pairs(20).await;
        let _sends: Vec<_> =
            pairs.iter().map(|(stream, _)| start(stream.send("!".into()))).collect();
        let has_byte = |mut peer: &std::net::TcpStream| peer.read(&mut [0]).is_ok();
        for (_, peer) in &pairs {
            peer.set_nonblocking(true).unwrap();
            assert!(!has_byte(peer));
            peer.set_nonblocking(false).unwrap();
        }
        pairs[0].0.send_all("!".into()).await.unwrap();
        assert!(pairs.iter().all(|(_, peer)| has_byte(peer)));
    });
}

#[test]
fn timers_near_and_far_work_while_a_receive_waits() {
    let Some(scheduler) = scheduler() else { return };
    // With no timeout around it, so that the far timer is the first.
    scheduler.block_on(async {
        let (stream, mut peer) = pair().await;
        let (start, wait) = (Instant::now(), Duration::from_millis(20));
        assert!(timeout(wait, stream.recv()).await.is_err());
        assert!(start.elapsed() >= wait);
        thread::spawn(move || {
            thread::sleep(wait);
            peer.write_all(b"!").unwrap();
        });
        let century = Duration::from_secs(100 * 365 * 24 * 3600);
        assert_eq!(&timeout(century, stream.recv()).await.unwrap().unwrap()[..], b"!");
    });
}

#[test]
fn another_thread_wakes_a_scheduler_that_sleeps_in_the_ring() {
    run(async {
        let (ask, asked) = std::sync::mpsc::channel::<futures_channel::oneshot::Sender<()>>();
        thread::spawn(|| asked.into_iter().for_each(|answer| answer.send(()).unwrap()));
        for _ in 0..2000 {
            let (answer, answered) = futures_channel::oneshot::channel();
            ask.send(answer).unwrap();
            answered.await.unwrap();
        }
    });
}

#[test]
fn sockets_of_both_drivers_share_one_sleep() {
    run(async {
        let (listener, address) = listen().await;
        let mut client = net::TcpStream::connect(address).await.unwrap();
        let (server, _) = listener.accept().await.unwrap();
        spawn(async move {
            while let Ok(buffer) = server.recv().await {
                sleep(Duration::from_millis(1)).await;
                server.send_all(buffer).await.unwrap();
            }
        });
        for byte in 0..20 {
            client.write_all(&[byte]).await.unwrap();
            let mut echoed = [0];
            assert_eq!((client.read(&mut echoed).await.unwrap(), echoed), (1, [byte]));
        }
    });
}

#[test]
fn a_paused_clock_looks_at_the_ring_before_it_jumps() {
    run(async {
        let (stream, mut peer) = pair().await;
        peer.write_all(b"!").unwrap();
        time::pause();
        let second = Duration::from_secs(1);
        assert_eq!(&timeout(second, stream.recv()).await.unwrap().unwrap()[..], b"!");
        assert!(timeout(second, stream.recv()).await.is_err());
    });
}

#[test]
fn a_socket_that_is_always_ready_lets_other_tasks_run() {
    run(async {
        let (stream, peer) = pair().await;
        drop(peer);
        let has_run = Rc::new(Cell::new(false));
        let flag = Rc::clone(&has_run);
        spawn(async move { flag.set(true) });
        for _ in 0..1000 {
            stream.recv().await.unwrap();
        }
        assert!(has_run.get());
    });
}

#[test]
fn the_latest_waker_is_the_one_called() {
    run(async {
        let (stream, mut peer) = pair().await;
        let receive = start(stream.recv());
        peer.write_all(b"!").unwrap();
        assert_eq!(&receive.await.unwrap()[..], b"!");
    });
}

#[test]
fn the_wrong_scheduler_or_none_is_an_error_and_not_a_hang() {
    let Some(scheduler) = scheduler() else { return };
    let (stream, mut peer) = finish(&scheduler, pair());
    peer.write_all(b"!").unwrap();
    let error = Scheduler::new().block_on(stream.recv()).unwrap_err();
    assert!(error.to_string().contains("only under the scheduler that made it"), "{error}");
    assert_eq!(&finish(&scheduler, stream.recv()).unwrap()[..], b"!");

    let bind = std::pin::pin!(TcpListener::bind(ANY_PORT));
    let Poll::Ready(Err(error)) = bind.poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("it should fail at once");
    };
    assert!(error.to_string().contains("needs a running scheduler"), "{error}");
}
