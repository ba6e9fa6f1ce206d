//! More connections, operations and bytes than the queues and the pool have room for.

use std::collections::HashSet;
use std::io::{ErrorKind, Write};

use coro_core::future::join_all;

use crate::process::{allow_descriptors, alone};
use crate::support::*;

#[test]
fn a_crowd_waits_in_the_backlog_and_each_gets_its_own_bytes_back() {
    alone(async || {
        let limit = std::fs::read_to_string("/proc/sys/net/core/somaxconn").unwrap();
        let backlog = limit.trim().parse::<usize>().unwrap();
        let count = 5000.min(allow_descriptors(u64::MAX) as usize / 2 - 50);
        let (listener, address) = listen().await;
        let (mut peers, mut streams) = (Vec::new(), Vec::new());
        while peers.len() < count {
            peers.extend((0..backlog.min(count - peers.len())).map(|_| dial(address)));
            while streams.len() < peers.len() {
                streams.push(listener.accept().await.unwrap().0);
            }
        }
        // All wait while idle, and then all are ready at once.
        let echoes = streams.into_iter().map(|stream| {
            coro_core::spawn(async move { stream.send_all(stream.recv().await?).await })
        });
        let echoes: Vec<_> = echoes.collect();
        for _ in 0..count / 50 {
            turn().await;
        }
        for (number, mut peer) in peers.iter().enumerate() {
            peer.write_all(&number.to_le_bytes()).unwrap();
        }
        assert!(join_all(echoes).await.into_iter().all(|echo| matches!(echo, Ok(Ok(())))));
        for (number, peer) in peers.into_iter().enumerate() {
            assert_eq!(read_to_end(peer), number.to_le_bytes());
        }
    });
}

#[test]
fn a_round_longer_than_the_submission_queue_waits_its_turn() {
    run(async {
        let (stream, peer) = pair().await;
        // A task's budget ends its poll after 128 of these, and a round has dozens of polls.
        let stream = std::rc::Rc::new(stream);
        let senders = (0..50).map(|_| {
            let stream = std::rc::Rc::clone(&stream);
            coro_core::spawn(async move {
                join_all((0..100).map(|_| stream.send_all("!".into()))).await
            })
        });
        for results in join_all(senders.collect::<Vec<_>>()).await {
            assert!(results.unwrap().iter().all(Result::is_ok));
        }
        drop(stream);
        assert_eq!(read_to_end(peer), [b'!'; 5000]);
    });
}

#[test]
fn more_receives_than_provided_buffers_can_be_ready_in_one_call() {
    alone(async || {
        allow_descriptors(u64::MAX);
        let pairs = pairs(600).await;
        let send = |mut peer: &std::net::TcpStream, number: usize| {
            peer.write_all(&number.to_le_bytes()).unwrap();
        };
        // The first half are in flight when their bytes come, and the rest are submitted after.
        let mut receives = Vec::new();
        for group in pairs[..300].chunks(100) {
            receives.extend(group.iter().map(|(stream, _)| start(stream.recv())));
            turn().await;
        }
        pairs.iter().enumerate().for_each(|(number, (_, peer))| send(peer, number));
        for group in pairs[300..].chunks(100) {
            receives.extend(group.iter().map(|(stream, _)| start(stream.recv())));
            yield_once().await;
        }
        for (number, receive) in receives.into_iter().enumerate() {
            assert_eq!(&receive.await.unwrap()[..], number.to_le_bytes());
        }
    });
}

#[coro_core::async_fn]
fn yield_once() {
    coro_core::yield_now!();
}

#[test]
fn nothing_is_read_ahead_of_a_slow_task() {
    run(async {
        let (stream, mut peer) = pair().await;
        socket2::SockRef::from(&stream).set_recv_buffer_size(64 * 1024).unwrap();
        socket2::SockRef::from(&peer).set_send_buffer_size(64 * 1024).unwrap();
        peer.set_nonblocking(true).unwrap();
        drop(start(stream.recv()));
        let mut sent = 0;
        for _ in 0..100 {
            match peer.write(&[0; 64 * 1024]) {
                Ok(count) => sent += count,
                Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
            }
            turn().await;
        }
        assert!(sent < 1 << 20, "{sent} bytes went somewhere");
        drop(peer);
        assert_eq!(recv_to_end(&stream).await.len(), sent);
    });
}

#[test]
fn a_task_that_hoards_buffers_starves_nobody() {
    run(async {
        let (hoarder, mut its_peer) = pair().await;
        let (other, mut others_peer) = pair().await;
        let mut hoard = Vec::new();
        for number in 0..3000_u32 {
            its_peer.write_all(&number.to_le_bytes()).unwrap();
            hoard.push(hoarder.recv().await.unwrap());
        }
        others_peer.write_all(b"me too").unwrap();
        assert_eq!(&other.recv().await.unwrap()[..], b"me too");
        assert!(
            hoard.iter().zip(0_u32..).all(|(buffer, number)| buffer[..] == number.to_le_bytes())
        );
    });
}

#[test]
fn buffers_are_used_again() {
    run(async {
        let (stream, mut peer) = pair().await;
        let mut addresses = HashSet::new();
        let mut others = Vec::new();
        // More than the kernel's 16-bit count of provided buffers.
        for _ in 0..70_000 {
            peer.write_all(b"!").unwrap();
            let is_new = addresses.insert(stream.recv().await.unwrap().as_ptr());
            if is_new {
                // Had the buffer been freed, this would keep the allocator from giving it out again.
                others.push(Vec::<u8>::with_capacity(16 * 1024));
            }
            assert!(addresses.len() <= 1024);
        }
    });
}
