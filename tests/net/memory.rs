//! What sockets allocate, and give back.

use std::io::{Read, Write};

use crate::heap::{ALLOCATIONS, BYTES};
use crate::support::poll_once;
use crate::{cancel_a_read, listen, pair, run};

#[test]
fn a_request_allocates_nothing() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        let mut request = async || {
            let mut buffer = [0; 16];
            cancel_a_read(&mut stream).await;
            peer.write_all(b"ping").unwrap();
            let count = stream.read(&mut buffer).await.unwrap();
            stream.write_all(&buffer[..count]).await.unwrap();
            peer.read_exact(&mut buffer[..4]).unwrap();
        };
        request().await;
        let before = ALLOCATIONS.get();
        for _ in 0..500 {
            request().await;
        }
        assert_eq!(ALLOCATIONS.get(), before);
    });
}

#[test]
fn closed_sockets_leave_no_memory_behind() {
    run(async || {
        drop(pair().await);
        let before = BYTES.get();
        let mut pairs = Vec::new();
        for _ in 0..100 {
            let (mut stream, peer) = pair().await;
            cancel_a_read(&mut stream).await;
            pairs.push((stream, peer));
        }
        drop(pairs);
        assert!(BYTES.get() <= before, "{} bytes more", BYTES.get() - before);
    });
}

#[test]
fn cancelled_accepts_do_not_pile_up() {
    run(async || {
        let listener = listen().await;
        assert!(poll_once(&mut listener.accept()).await.is_pending());
        let before = BYTES.get();
        for _ in 0..10_000 {
            assert!(poll_once(&mut listener.accept()).await.is_pending());
        }
        assert_eq!(BYTES.get(), before);
    });
}
