//! Naming an address, and failing to connect.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};

use coro_core::future::join_all;
use coro_core::net::{TcpListener, TcpStream, ToSocketAddrs, lookup_host};
use socket2::{Domain, Socket, Type};

use crate::{listen, run};

/// A port that is ours, and on which nobody listens.
fn deaf_port() -> (Socket, SocketAddr) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    (socket, address)
}

#[test]
fn every_form_of_an_address_is_understood() {
    async fn names(form: impl ToSocketAddrs, address: SocketAddr) -> bool {
        lookup_host(form).await.unwrap().any(|found| found == address)
    }
    run(async || {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, 80));
        assert!(names(address, address).await);
        assert!(names("127.0.0.1:80", address).await);
        assert!(names(String::from("localhost:80"), address).await);
        assert!(names(("localhost", 80), address).await);
        assert!(names((Ipv4Addr::LOCALHOST, 80), address).await);
        assert!(names(("::1", 80), "[::1]:80".parse().unwrap()).await);
    });
}

#[test]
fn more_lookups_than_threads_are_all_answered() {
    run(async || {
        let answers = join_all((1..=200).map(|port| lookup_host(("localhost", port)))).await;
        let ports = answers.into_iter().map(|answer| answer.unwrap().next().unwrap().port());
        assert!(ports.eq(1..=200));
    });
}

#[test]
fn a_bad_address_is_an_error_that_names_it() {
    run(async || {
        let error = TcpStream::connect("localhost").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains("\"localhost\""), "{error}");
        let none: &[SocketAddr] = &[];
        assert_eq!(TcpListener::bind(none).await.unwrap_err().kind(), ErrorKind::InvalidInput);
    });
}

#[test]
fn a_refusal_is_reported_unless_a_later_address_answers() {
    run(async || {
        let (_socket, deaf) = deaf_port();
        let error = TcpStream::connect(deaf).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ConnectionRefused);

        let listener = listen().await;
        let open = listener.local_addr().unwrap();
        let client = TcpStream::connect(&[deaf, open][..]).await.unwrap();
        assert_eq!(client.peer_addr().unwrap(), open);
        assert_eq!(listener.accept().await.unwrap().1, client.local_addr().unwrap());
    });
}

#[test]
fn a_port_in_use_is_an_error() {
    run(async || {
        let first = listen().await;
        let error = TcpListener::bind(first.local_addr().unwrap()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AddrInUse);
    });
}
