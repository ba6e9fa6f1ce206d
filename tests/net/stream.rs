//! Reading and writing.

use std::io::{ErrorKind, Read, Write};
use std::net::Shutdown;
use std::thread;

use coro_core::net::{OwnedReadHalf, OwnedWriteHalf, TcpListener, TcpStream};
use coro_core::spawn;
use futures_util::future::join;
use futures_util::{AsyncReadExt, AsyncWriteExt};

use crate::support::{poll_once, settle};
use crate::{blocking, cancel_a_read, noise, pair, read_byte, reset, run};

/// More than the system's buffers hold in both directions, so that writes are short and wait.
const LARGE: usize = 24 << 20;

fn echo_on_a_thread(peer: blocking::TcpStream) {
    thread::spawn(move || std::io::copy(&mut &peer, &mut &peer).unwrap());
}

#[test]
fn borrowed_halves_read_and_write_at_once() {
    run(async || {
        let (mut stream, peer) = pair().await;
        echo_on_a_thread(peer);
        let (sent, mut received) = (noise(LARGE), Vec::new());
        let (mut reader, mut writer) = TcpStream::split(&mut stream);
        let send = async {
            writer.write_all(&sent).await.unwrap();
            writer.shutdown().await.unwrap();
        };
        join(send, reader.read_to_end(&mut received)).await.1.unwrap();
        assert!(received == sent);
    });
}

#[test]
fn owned_halves_work_in_two_tasks_and_dropping_the_writer_ends_the_stream() {
    run(async || {
        let (stream, peer) = pair().await;
        echo_on_a_thread(peer);
        let (mut reader, mut writer) = stream.into_split();
        spawn(async move { writer.write_all(&noise(LARGE)).await.unwrap() });
        let mut received = Vec::new();
        reader.read_to_end(&mut received).await.unwrap();
        assert!(received == noise(LARGE));
    });
}

#[test]
fn the_futures_io_traits_copy_and_close() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        futures_util::io::copy(&b"question"[..], &mut stream).await.unwrap();
        stream.close().await.unwrap();
        assert_eq!(std::io::read_to_string(&peer).unwrap(), "question");
        peer.write_all(b"!").unwrap();
        assert_eq!(read_byte(&mut stream).await, b'!');
    });
}

#[test]
fn an_end_that_comes_in_one_event_with_the_data_is_seen() {
    for waits_first in [false, true] {
        run(async move || {
            let (mut stream, mut peer) = pair().await;
            if waits_first {
                cancel_a_read(&mut stream).await;
            }
            peer.write_all(b"last").unwrap();
            peer.shutdown(Shutdown::Write).unwrap();
            let mut buffer = [0; 64];
            for expected in [4, 0, 0] {
                assert_eq!(stream.read(&mut buffer).await.unwrap(), expected);
            }
        });
    }
}

#[test]
fn urgent_data_does_not_hide_what_follows_it() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        cancel_a_read(&mut stream).await;
        peer.set_nodelay(true).unwrap();
        peer.write_all(b"before").unwrap();
        socket2::SockRef::from(&peer).send_out_of_band(b"!").unwrap();
        peer.write_all(b"after").unwrap();
        let (mut buffer, mut filled) = ([0; 64], 0);
        while filled < 11 {
            filled += stream.read(&mut buffer[filled..]).await.unwrap();
        }
        assert_eq!(&buffer[..filled], b"beforeafter");
    });
}

#[test]
fn a_full_or_empty_buffer_leaves_the_rest_readable() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        cancel_a_read(&mut stream).await;
        peer.write_all(b"ab").unwrap();
        assert_eq!(read_byte(&mut stream).await, b'a');
        assert_eq!(stream.read(&mut []).await.unwrap(), 0);
        assert_eq!(read_byte(&mut stream).await, b'b');
    });
}

#[test]
fn a_read_cancelled_after_its_wake_loses_nothing() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        for byte in 0..20 {
            let mut buffer = [0; 8];
            let mut read = stream.read(&mut buffer);
            assert!(poll_once(&mut read).await.is_pending());
            peer.write_all(&[byte]).unwrap();
            settle().await;
            drop(read);
            assert_eq!(read_byte(&mut stream).await, byte);
        }
    });
}

#[test]
fn a_reset_fails_its_waiting_reader_or_writer_and_nobody_else() {
    run(async || {
        let (mut read_from, first) = pair().await;
        let (mut written_to, second) = pair().await;
        let (mut bystander, mut third) = pair().await;
        let reader = spawn(async move { read_from.read(&mut [0]).await });
        let writer = spawn(async move { written_to.write_all(&vec![0; LARGE]).await });
        let bystander = spawn(async move { read_byte(&mut bystander).await });
        settle().await;
        reset(first);
        reset(second);
        assert_eq!(reader.await.unwrap().unwrap_err().kind(), ErrorKind::ConnectionReset);
        let kind = writer.await.unwrap().unwrap_err().kind();
        assert!(matches!(kind, ErrorKind::ConnectionReset | ErrorKind::BrokenPipe), "{kind}");
        third.write_all(b"!").unwrap();
        assert_eq!(bystander.await.unwrap(), b'!');
    });
}

#[test]
fn every_way_to_shut_down_succeeds_after_a_reset() {
    run(async || {
        let (mut stream, peer) = pair().await;
        reset(peer);
        assert_eq!(stream.read(&mut [0]).await.unwrap_err().kind(), ErrorKind::ConnectionReset);
        stream.shutdown().await.unwrap();
        stream.close().await.unwrap();
        TcpStream::split(&mut stream).1.shutdown().await.unwrap();
        stream.into_split().1.shutdown().await.unwrap();
    });
}

#[test]
fn options_are_set_and_dropping_closes() {
    run(async || {
        let (stream, mut peer) = pair().await;
        assert!(!stream.nodelay().unwrap());
        stream.set_nodelay(true).unwrap();
        assert!(stream.nodelay().unwrap());
        drop(stream);
        assert_eq!(peer.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn sockets_and_their_futures_can_cross_threads() {
    fn shareable<T: Send + Sync>() {}
    fn sendable(_: impl Send) {}
    shareable::<(TcpListener, TcpStream, OwnedReadHalf, OwnedWriteHalf)>();
    sendable(async {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let mut stream = TcpStream::connect(listener.local_addr()?).await?;
        listener.accept().await?.0.read(&mut [0]).await?;
        stream.write_all(b"").await?;
        stream.shutdown().await
    });
}
