//! Dropping and forgetting things while the kernel is using them.

use std::io::Write;
use std::{net, thread};

use coro_core::uring::{TcpListener, TcpStream};
use coro_core::{Scheduler, spawn};

use crate::support::*;

/// How far an operation has come when its future is dropped.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Queued,
    InFlight,
    Complete,
    Reaped,
}

const STAGES: [Stage; 4] = [Stage::Queued, Stage::InFlight, Stage::Complete, Stage::Reaped];

/// `complete` does what the operation waits for.
async fn drop_at(stage: Stage, future: impl Future, complete: impl FnOnce()) {
    let future = start(future);
    if stage > Stage::Queued {
        turn().await;
    }
    if stage < Stage::Complete {
        drop(future);
        return complete();
    }
    complete();
    if stage == Stage::Reaped {
        turn().await;
    }
}

#[test]
fn a_dropped_receive_loses_no_bytes() {
    run(async {
        let (stream, mut peer) = pair().await;
        for stage in STAGES.repeat(10) {
            drop_at(stage, stream.recv(), || peer.write_all(&[stage as u8]).unwrap()).await;
            assert_eq!(&stream.recv().await.unwrap()[..], [stage as u8]);
        }
    });
}

#[test]
fn a_dropped_accept_loses_no_connection() {
    run(async {
        let (listener, address) = listen().await;
        for stage in STAGES.repeat(10) {
            let mut peer = None;
            drop_at(stage, listener.accept(), || peer = Some(dial(address))).await;
            assert_eq!(listener.accept().await.unwrap().1, peer.unwrap().local_addr().unwrap());
        }
    });
}

#[test]
fn a_forgotten_receive_leaves_its_bytes_to_the_next() {
    run(async {
        let (stream, mut peer) = pair().await;
        forget(start(stream.recv()));
        peer.write_all(b"kept").unwrap();
        turn().await;
        assert_eq!(&stream.recv().await.unwrap()[..], b"kept");
    });
}

/// Sends zeros until a send has to wait, and says how many went.
fn fill(stream: &TcpStream) -> usize {
    let socket = socket2::SockRef::from(stream);
    // A fixed size, or the kernel would make more room later.
    socket.set_send_buffer_size(16 * 1024).unwrap();
    let mut total = 0;
    loop {
        let sends =
            std::iter::from_fn(|| socket.send_with_flags(&[0; 4096], libc::MSG_DONTWAIT).ok());
        match sends.sum::<usize>() {
            0 => return total,
            sent => total += sent,
        }
        // Long enough for a delayed acknowledgement.
        thread::sleep(std::time::Duration::from_millis(100));
    }
}

#[test]
fn a_dropped_send_sends_nothing_later() {
    run(async {
        let (stream, peer) = pair().await;
        fill(&stream);
        let send = start(stream.send(vec![1; TOO_MUCH].into()));
        turn().await;
        drop(send);
        let reader = thread::spawn(|| read_to_end(peer));
        stream.send_all(vec![2; 1 << 20].into()).await.unwrap();
        drop(stream);
        let bytes = reader.join().unwrap();
        assert!(bytes.is_sorted());
        assert_eq!(bytes.len() - bytes.partition_point(|&byte| byte < 2), 1 << 20);
    });
}

#[test]
fn a_send_that_was_never_submitted_sends_nothing() {
    run(async {
        let (stream, peer) = pair().await;
        drop(start(stream.send("dropped;".into())));
        stream.send_all("sent;".into()).await.unwrap();
        forget(start(stream.send("forgotten;".into())));
        drop(stream);
        assert_eq!(read_to_end(peer), b"sent;");
    });
}

#[test]
fn cancelling_one_operation_submits_no_other() {
    run(async {
        let ((stream, peer), (other, _other_peer)) = (pair().await, pair().await);
        drop(start(other.recv()));
        turn().await;
        let dropped = start(stream.send("dropped;".into()));
        let kept = start(stream.send("kept;".into()));
        drop(other);
        drop(dropped);
        kept.await.unwrap();
        drop(stream);
        assert_eq!(read_to_end(peer), b"kept;");
    });
}

#[test]
fn dropping_the_scheduler_submits_no_send() {
    let Some(scheduler) = scheduler() else { return };
    let (stream, peer) = finish(&scheduler, pair());
    let [send] = finish(&scheduler, async { [start(stream.send("late".into()))] });
    drop(scheduler);
    drop(send);
    drop(stream);
    assert_eq!(read_to_end(peer), b"");
}

#[test]
fn a_connect_that_was_never_submitted_reaches_nobody() {
    run(async {
        let (listener, address) = listen().await;
        drop(start(TcpStream::connect(address)));
        turn().await;
        let peer = dial(address);
        assert_eq!(listener.accept().await.unwrap().1, peer.local_addr().unwrap());
    });
}

#[test]
fn a_forgotten_send_keeps_its_bytes_alive() {
    run(async {
        let (stream, peer) = pair().await;
        let filled = fill(&stream);
        forget(start(stream.send(vec![1; 100].into())));
        turn().await;
        // These would take the place of the bytes, had those been freed.
        let _others = vec![vec![9_u8; 100]; 1000];
        let reader = thread::spawn(move || {
            let mut bytes = vec![0; filled + 100];
            std::io::Read::read_exact(&mut &peer, &mut bytes).unwrap();
            bytes.split_off(filled)
        });
        while !reader.is_finished() {
            turn().await;
        }
        assert_eq!(reader.join().unwrap(), [1; 100]);
    });
}

#[test]
fn dropping_a_stream_ends_the_connection_though_the_scheduler_never_turns_again() {
    let Some(scheduler) = scheduler() else { return };
    let pairs = finish(&scheduler, async {
        let pairs = pairs(3).await;
        drop(start(pairs[0].0.recv()));
        forget(start(pairs[1].0.recv()));
        turn().await;
        drop(start(pairs[2].0.recv()));
        pairs
    });
    for (stream, peer) in pairs.into_iter().rev() {
        drop(stream);
        assert_eq!(read_to_end(peer), b"");
    }
}

#[test]
fn dropping_a_stream_ends_its_forgotten_send() {
    run(async {
        let (stream, peer) = pair().await;
        fill(&stream);
        forget(start(stream.send(vec![1; 100].into())));
        turn().await;
        drop(stream);
        assert!(read_to_end(peer).is_sorted());
    });
}

#[test]
fn dropping_a_listener_closes_a_connection_that_nobody_took() {
    run(async {
        let (listener, address) = listen().await;
        drop(start(listener.accept()));
        let peer = dial(address);
        turn().await;
        drop(listener);
        assert_eq!(read_to_end(peer), b"");
    });
}

#[test]
fn a_queued_receive_never_reads_from_the_next_holder_of_its_descriptor() {
    run(async {
        let listener = net::TcpListener::bind(ANY_PORT).unwrap();
        for _ in 0..20 {
            let (stream, _peer) = pair().await;
            dial(listener.local_addr().unwrap()).write_all(b"mine").unwrap();
            forget(start(stream.recv()));
            drop(stream);
            let (next, _) = listener.accept().unwrap();
            turn().await;
            assert_eq!(read_to_end(next), b"mine");
        }
    });
}

#[test]
fn dropping_the_scheduler_ends_all_that_is_in_flight() {
    let Some(scheduler) = scheduler() else { return };
    let mut peers = Vec::new();
    let (survivor, mut survivors_peer) = finish(&scheduler, async {
        for (stream, peer) in pairs(100).await {
            peers.push(peer);
            spawn(async move { stream.recv().await });
        }
        let listener = TcpListener::bind(ANY_PORT).await.unwrap();
        spawn(async move { listener.accept().await });
        let (survivor, peer) = pair().await;
        forget(start(survivor.recv()));
        turn().await;
        (survivor, peer)
    });
    drop(scheduler);
    for peer in peers {
        assert_eq!(read_to_end(peer), b"");
    }

    // No receive is left to take these, or to write them to a buffer that has been freed.
    survivors_peer.write_all(b"late").unwrap();
    let error = Scheduler::new().block_on(survivor.recv()).unwrap_err();
    assert!(error.to_string().contains("only under the scheduler that made it"), "{error}");
    let socket = std::os::fd::AsFd::as_fd(&survivor).try_clone_to_owned().unwrap();
    drop(survivors_peer);
    assert_eq!(read_to_end(socket.into()), b"late");
}

#[test]
fn a_buffer_outlives_its_scheduler() {
    let Some(scheduler) = scheduler() else { return };
    let buffer = finish(&scheduler, async {
        let (stream, mut peer) = pair().await;
        peer.write_all(b"still here").unwrap();
        stream.recv().await.unwrap()
    });
    drop(scheduler);
    assert_eq!(&buffer[..], b"still here");
}
