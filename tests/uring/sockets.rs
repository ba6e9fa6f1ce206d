//! What each call does, and how it fails.

use std::io::Write;
use std::os::fd::{AsFd, AsRawFd};
use std::rc::Rc;
use std::{net, thread};

use coro_core::spawn;
use coro_core::uring::{File, TcpListener, TcpStream};

use crate::support::*;

#[test]
fn both_ends_know_their_addresses() {
    run(async {
        let (listener, address) = listen().await;
        let client = TcpStream::connect(("localhost", address.port())).await.unwrap();
        let (server, peer) = listener.accept().await.unwrap();
        assert_eq!(peer, client.local_addr().unwrap());
        assert_eq!(peer, server.peer_addr().unwrap());
        assert_eq!(address, client.peer_addr().unwrap());
        client.set_nodelay(true).unwrap();
        assert!(socket2::SockRef::from(&client).tcp_nodelay().unwrap());
    });
}

#[test]
fn bytes_come_before_the_end_and_the_end_stays() {
    run(async {
        let (stream, mut peer) = pair().await;
        peer.write_all(b"last words").unwrap();
        drop(peer);
        assert_eq!(recv_to_end(&stream).await, b"last words");
        assert!(stream.recv().await.unwrap().is_empty());
    });
}

#[test]
fn a_short_send_gives_back_the_rest() {
    run(async {
        let (stream, peer) = pair().await;
        let bytes = pattern(TOO_MUCH);
        let rest = stream.send(bytes.clone().into()).await.unwrap();
        assert!((1..TOO_MUCH).contains(&rest.len()));
        let reader = thread::spawn(|| read_to_end(peer));
        stream.send_all(rest).await.unwrap();
        stream.shutdown().await.unwrap();
        assert!(reader.join().unwrap() == bytes);
    });
}

#[test]
fn one_task_receives_while_another_sends() {
    run(async {
        let (stream, peer) = pair().await;
        let mirror = thread::spawn(move || std::io::copy(&mut &peer, &mut &peer).unwrap());
        let stream = Rc::new(stream);
        let sender = Rc::clone(&stream);
        spawn(async move {
            sender.send_all(pattern(TOO_MUCH).into()).await.unwrap();
            sender.shutdown().await.unwrap();
        });
        assert!(recv_to_end(&stream).await == pattern(TOO_MUCH));
        mirror.join().unwrap();
    });
}

#[test]
fn several_tasks_accept_from_one_listener() {
    run(async {
        let (listener, address) = listen().await;
        let listener = Rc::new(listener);
        let acceptors = [(); 4].map(|()| {
            let listener = Rc::clone(&listener);
            spawn(async move { listener.accept().await.unwrap().1 })
        });
        turn().await;
        let [quitter, acceptors @ ..] = acceptors;
        quitter.abort();
        let peers = [(); 3].map(|()| dial(address));
        let mut accepted = Vec::new();
        for acceptor in acceptors {
            accepted.push(acceptor.await.unwrap());
        }
        assert!(peers.iter().all(|peer| accepted.contains(&peer.local_addr().unwrap())));
    });
}

#[test]
fn errors_keep_their_errno() {
    run(async {
        let (_listener, taken) = listen().await;
        assert_eq!(errno(TcpListener::bind(taken).await), libc::EADDRINUSE);

        // A connection's own port is ours, and nothing listens on it.
        let (stream, peer) = pair().await;
        assert_eq!(errno(TcpStream::connect(peer.local_addr().unwrap()).await), libc::ECONNREFUSED);

        let receive = start(stream.recv());
        turn().await;
        reset(peer);
        assert_eq!(errno(receive.await), libc::ECONNRESET);
        assert_eq!(errno(stream.send_all("?".into()).await), libc::EPIPE);
    });
}

#[test]
fn shutdown_succeeds_after_a_reset() {
    run(async {
        let (stream, peer) = pair().await;
        reset(peer);
        assert_eq!(errno(stream.recv().await), libc::ECONNRESET);
        stream.shutdown().await.unwrap();
    });
}

#[test]
fn a_peer_that_resets_before_the_accept_is_an_error_for_its_stream_alone() {
    run(async {
        let (listener, address) = listen().await;
        let peer = dial(address);
        let peer_address = peer.local_addr().unwrap();
        reset(peer);
        let (stream, reported) = listener.accept().await.unwrap();
        assert_eq!(reported, peer_address);
        assert_eq!(errno(stream.recv().await), libc::ECONNRESET);
    });
}

#[test]
fn a_non_blocking_socket_of_stds_can_be_taken_over() {
    run(async {
        let listener = net::TcpListener::bind(ANY_PORT).unwrap();
        listener.set_nonblocking(true).unwrap();
        let listener = TcpListener::from_std(listener).unwrap();
        let accept = start(listener.accept());
        turn().await;
        let client = TcpStream::from_std(dial(listener.local_addr().unwrap())).unwrap();
        accept.await.unwrap().0.send_all("hello".into()).await.unwrap();
        assert_eq!(recv_to_end(&client).await, b"hello");
    });
}

#[test]
fn no_descriptor_passes_to_a_child_process() {
    run(async {
        let (listener, address) = listen().await;
        let client = TcpStream::connect(address).await.unwrap();
        let (server, _) = listener.accept().await.unwrap();
        let file = File::open(std::env::current_exe().unwrap()).await.unwrap();
        for fd in [listener.as_fd(), client.as_fd(), server.as_fd(), file.as_fd()] {
            // SAFETY: it only reads the flags of an open descriptor.
            assert_eq!(unsafe { libc::fcntl(fd.as_raw_fd(), libc::F_GETFD) }, libc::FD_CLOEXEC);
        }
    });
}
