use std::io::{Read, Write};
use std::net::{self, SocketAddr};

use coro_core::net::{TcpListener, TcpStream};
use coro_core::threads::{self, Pool};
use coro_core::time;

use crate::fairness::yield_for_ever;
use crate::support::ms;
use crate::waiting::{Gate, PATIENCE, join};

async fn echo(mut stream: TcpStream) {
    let mut buffer = [0; 512];
    while let Ok(count @ 1..) = stream.read(&mut buffer).await {
        stream.write_all(&buffer[..count]).await.unwrap();
    }
}

/// The listener is made off the pool, and moves into it.
fn serve(pool: &Pool) -> SocketAddr {
    let listener = pool.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    pool.spawn(async move {
        loop {
            threads::spawn(echo(listener.accept().await.unwrap().0));
        }
    });
    address
}

fn connect(address: SocketAddr) -> net::TcpStream {
    let client = net::TcpStream::connect(address).unwrap();
    client.set_read_timeout(Some(PATIENCE)).unwrap();
    client
}

#[track_caller]
fn assert_echoes(client: &mut net::TcpStream, number: u64) {
    client.write_all(&number.to_le_bytes()).unwrap();
    let mut reply = [0; 8];
    client.read_exact(&mut reply).unwrap();
    assert_eq!(u64::from_le_bytes(reply), number);
}

#[test]
fn each_client_gets_its_own_bytes() {
    let pool = Pool::new(3);
    let address = serve(&pool);
    std::thread::scope(|scope| {
        for client in 0..8 {
            let mut stream = connect(address);
            scope
                .spawn(move || (0..200).for_each(|n| assert_echoes(&mut stream, client << 32 | n)));
        }
    });
}

#[test]
fn a_connection_is_served_whichever_worker_is_stuck() {
    let pool = Pool::new(2);
    let mut client = connect(serve(&pool));
    let mut _stuck = Gate::occupy(&pool);
    for round in 0..50 {
        assert_echoes(&mut client, round);
        // This ties up the worker that has just served, before it frees the other.
        _stuck = Gate::occupy(&pool);
    }
}

#[test]
fn a_worker_that_a_socket_gave_long_work_hands_on_the_watch() {
    let pool = Pool::new(2);
    let mut client = connect(serve(&pool));
    for round in 0..10 {
        let listener = pool.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let (gate, wait) = Gate::new();
        pool.spawn(async move { (listener.accept().await.unwrap(), wait()) });
        std::thread::sleep(ms(2));
        let _trigger = connect(address);
        let _gate = gate.until_reached();
        assert_echoes(&mut client, round);
    }
}

#[test]
fn busy_workers_still_serve_sockets() {
    let pool = Pool::new(1);
    pool.spawn(yield_for_ever());
    assert_echoes(&mut connect(serve(&pool)), 7);
}

#[test]
fn a_task_connects_by_name() {
    let pool = Pool::new(2);
    let address = serve(&pool);
    let connected = join(pool.spawn(TcpStream::connect(("localhost", address.port()))));
    assert_eq!(connected.unwrap().unwrap().peer_addr().unwrap(), address);
}

#[test]
fn a_paused_clock_waits_for_a_name() {
    time::pause();
    let lookup = time::timeout(ms(1), coro_core::net::lookup_host("localhost:80"));
    assert!(coro_core::block_on(lookup).unwrap().unwrap().all(|found| found.ip().is_loopback()));
}

#[test]
fn the_shutdown_closes_connections() {
    let pool = Pool::new(2);
    let mut client = connect(serve(&pool));
    assert_echoes(&mut client, 7);
    drop(pool);
    assert_eq!(client.read(&mut [0]).unwrap(), 0);
}
