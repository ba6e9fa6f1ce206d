//! `echo` on each driver, with one thread and with two, against std's blocking sockets.

use std::io::{ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use socket2::SockRef;

use crate::programs::{random_bytes, wait_until};
use crate::server::{Launch, Mode, Server, assert_echoes, assert_ended, assert_receives};

macro_rules! in_every_mode {
    ($($check:ident),* $(,)?) => {
        in_every_mode!(epoll: "epoll", 1, $($check)*);
        in_every_mode!(epoll_two_threads: "epoll", 2, $($check)*);
        #[cfg(feature = "uring")]
        in_every_mode!(uring: "uring", 1, $($check)*);
        #[cfg(feature = "uring")]
        in_every_mode!(uring_two_threads: "uring", 2, $($check)*);
    };
    ($module:ident: $driver:literal, $threads:literal, $($check:ident)*) => {
        mod $module {
            $(#[test]
            fn $check() {
                super::$check(super::Mode { driver: $driver, threads: $threads });
            })*
        }
    };
}

in_every_mode![
    five_thousand_connections_get_their_own_bytes,
    a_slow_reader_gets_64_mib_from_bounded_memory,
    a_thousand_resets_leave_nothing_behind,
    running_out_of_descriptors_only_delays_clients,
    ctrl_c_works_without_descriptors,
    ctrl_c_closes_connections_of_a_background_job,
    only_idle_and_stalled_connections_time_out,
    a_taken_port_is_an_error,
];

/// With the usual soft limit on descriptors, which the server has to raise.
fn five_thousand_connections_get_their_own_bytes(mode: Mode) {
    // This process has descriptors for only one such crowd.
    static CROWD: Mutex<()> = Mutex::new(());
    let _alone = CROWD.lock().unwrap_or_else(PoisonError::into_inner);
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    assert!(limit >= 8192, "this test needs a hard limit of 8192 descriptors, not {limit}");

    let Some(server) = Server::start(mode, "ulimit -Sn 1024", &[]) else { return };
    let before = server.descriptors();
    let clients: Vec<_> = (0..5000).map(|_| server.connect()).collect();
    for round in 0..2 {
        let message = |index: usize| random_bytes((2 * index + round) as u64, 16 + index % 1000);
        for (index, mut client) in clients.iter().enumerate() {
            client.write_all(&message(index)).unwrap();
        }
        for (index, client) in clients.iter().enumerate().rev() {
            assert_receives(client, &message(index));
        }
    }
    assert_eq!(server.descriptors(), before + clients.len());
    println!("peak memory: {} KiB", server.peak_memory_kib());
    drop(clients);
    wait_until("every connection is closed", || server.descriptors() == before);
    server.stop();
}

/// The client half-closes while the last bytes are still on their way back.
fn a_slow_reader_gets_64_mib_from_bounded_memory(mode: Mode) {
    // AddressSanitizer, if it is on, would otherwise keep old stack frames and freed blocks.
    let prelude = "export ASAN_OPTIONS=detect_stack_use_after_return=0:quarantine_size_mb=0";
    let Some(server) = Server::start(mode, prelude, &[]) else { return };
    let data = random_bytes(64, 64 << 20);
    let client = server.greet();
    let before = server.peak_memory_kib();
    thread::scope(|scope| {
        scope.spawn(|| {
            (&client).write_all(&data).unwrap();
            client.shutdown(Shutdown::Write).unwrap();
        });
        thread::sleep(Duration::from_millis(500));
        server.greet();
        for piece in data.chunks(256 << 10) {
            assert_receives(&client, piece);
            thread::sleep(Duration::from_millis(2));
        }
        assert_ended(&client);
    });
    let after = server.peak_memory_kib();
    println!("peak memory: {before} KiB before, {after} KiB after");
    assert!(after < before + (8 << 10), "it grew from {before} KiB to {after} KiB");
    server.stop();
}

/// Sends without reading, until the buffers in both directions are full.
fn stall(mut client: &TcpStream) {
    client.set_write_timeout(Some(Duration::from_millis(100))).unwrap();
    let error = (0..4096).find_map(|_| client.write(&[7; 64 << 10]).err());
    assert_eq!(error.expect("the server should stop reading").kind(), ErrorKind::WouldBlock);
}

fn a_thousand_resets_leave_nothing_behind(mode: Mode) {
    let Some(server) = Server::start(mode, "", &[]) else { return };
    let before = server.descriptors();
    for index in 0..1000 {
        let mut client = server.connect();
        // The reset meets an accept, a read, an answer, or a write that waits.
        match index % 3 {
            _ if index % 400 == 0 => stall(&client),
            0 => {}
            1 => assert_echoes(&client, b"ping"),
            _ => client.write_all(&[1; 20_000]).unwrap(),
        }
        SockRef::from(&client).set_linger(Some(Duration::ZERO)).unwrap();
    }
    let _idle = server.greet();
    wait_until("only the idle connection is open", || server.descriptors() == before + 1);
    // The count is rounded down, so the last of the work may tip it over.
    let ticks = server.cpu_ticks_in_half_a_second();
    println!("idle: {ticks} ticks");
    assert!(ticks <= 1, "it used {ticks} ticks while idle");
    server.stop();
}

const FEW_DESCRIPTORS: &str = "ulimit -n 48";

fn exhaust(server: &Server) -> Vec<TcpStream> {
    let clients = (0..100).map(|_| server.connect()).collect();
    wait_until("the server says why", || server.launch.log().contains("Too many open files"));
    clients
}

fn running_out_of_descriptors_only_delays_clients(mode: Mode) {
    let Some(server) = Server::start(mode, FEW_DESCRIPTORS, &[]) else { return };
    let early = server.greet();
    let clients = exhaust(&server);
    let ticks = server.cpu_ticks_in_half_a_second();
    assert!(ticks <= 3, "it used {ticks} ticks while it could accept nobody");
    assert_echoes(&early, b"still served");
    // Each client that leaves makes room for one that waits.
    for client in &clients {
        (&*client).write_all(b"my turn").unwrap();
        client.shutdown(Shutdown::Write).unwrap();
    }
    for client in &clients {
        assert_receives(client, b"my turn");
    }
    server.greet();
    let log = server.interrupt();
    assert!(log.lines().count() <= mode.threads, "{log}");
}

fn ctrl_c_works_without_descriptors(mode: Mode) {
    let Some(server) = Server::start(mode, FEW_DESCRIPTORS, &[]) else { return };
    let _clients = exhaust(&server);
    server.interrupt();
}

/// A shell starts a background job with the signal ignored.
fn ctrl_c_closes_connections_of_a_background_job(mode: Mode) {
    let Some(server) = Server::start(mode, "trap '' INT", &[]) else { return };
    let (idle, stalled) = (server.greet(), server.greet());
    stall(&stalled);
    assert!(server.threads() > mode.threads, "one more thread waits for the signal");
    let address = server.address.to_string();
    server.stop();
    assert_ended(&idle);
    Server::start(mode, "", &[&address]).expect("the port should be free at once").stop();
}

fn only_idle_and_stalled_connections_time_out(mode: Mode) {
    let Some(server) = Server::start(mode, "", &["--idle-timeout", "2"]) else { return };
    let before = server.descriptors();
    let stalled = server.greet();
    stall(&stalled);
    let start = Instant::now();
    let (idle, busy) = (server.connect(), server.connect());
    thread::scope(|scope| {
        let waiting = scope.spawn(|| {
            assert_ended(&idle);
            assert!(start.elapsed() >= Duration::from_secs(2), "closed too early");
        });
        wait_until("only the busy connection is open", || {
            assert_echoes(&busy, b"tick");
            waiting.is_finished() && server.descriptors() == before + 1
        });
    });
    thread::sleep(Duration::from_millis(100));
    assert_echoes(&busy, b"older than the timeout");
    server.stop();
}

#[track_caller]
fn assert_refuses(arguments: &[&str], reason: &str) {
    let mut launch = Launch::new("", arguments);
    assert_eq!(launch.first_line(), "");
    assert!(matches!(launch.exit_status().code(), Some(1 | 2)), "{}", launch.log());
    assert!(launch.log().contains(reason), "{}", launch.log());
}

fn a_taken_port_is_an_error(mode: Mode) {
    let Some(server) = Server::start(mode, "", &[]) else { return };
    let (threads, address) = (mode.threads.to_string(), server.address.to_string());
    let reason = format!("cannot listen on {address}: Address already in use");
    assert_refuses(&["--driver", mode.driver, "--threads", &threads, &address], &reason);
    server.stop();
}

#[test]
fn bad_arguments_are_named() {
    assert_refuses(&["--driver", "select"], "possible values: epoll, uring");
    assert_refuses(&["--threads", "0"], "--threads");
    assert_refuses(&["--threads", "100000"], "--threads");
    assert_refuses(&["--idle-timeout", "0"], "--idle-timeout");
    assert_refuses(&["127.0.0.1"], "cannot listen on 127.0.0.1");
    assert_refuses(&["127.0.0.1:65536"], "cannot listen on 127.0.0.1:65536");
}

#[test]
fn the_default_is_a_free_port_on_loopback() {
    let line = Launch::new("", &[]).first_line();
    let port = line.strip_prefix("listening on 127.0.0.1:").expect(&line);
    assert_ne!(port.trim_end().parse::<u16>().unwrap(), 0);
}
