//! Sockets, tasks, timers and other threads share one thread and one sleep.

use std::cell::Cell;
use std::io::Write;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use coro_core::spawn;
use coro_core::task::{Builder, Priority};
use coro_core::time::{self, Instant, sleep, timeout};

use crate::support::{count_polls, ms, yield_now};
use crate::{cancel_a_read, pair, read_byte, run};

#[test]
fn busy_tasks_do_not_starve_a_socket() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        spawn(async {
            loop {
                yield_now().await;
            }
        });
        cancel_a_read(&mut stream).await;
        peer.write_all(b"!").unwrap();
        assert_eq!(read_byte(&mut stream).await, b'!');
    });
}

#[test]
fn tasks_below_the_top_priority_look_at_sockets_once_a_batch() {
    const ROUNDS: u32 = 20;
    run(async || {
        let (mut stream, mut peer) = pair().await;
        peer.set_nodelay(true).unwrap();
        let received = Rc::new(Cell::new(0));
        let count = received.clone();
        Builder::new().priority(Priority::High).spawn(async move {
            loop {
                read_byte(&mut stream).await;
                count.update(|count| count + 1);
            }
        });
        let mut polls = 0;
        for round in 0..ROUNDS {
            peer.write_all(b"!").unwrap();
            while received.get() == round {
                yield_now().await;
                polls += 1;
            }
        }
        // A system call before each poll would find every byte at once.
        assert!(polls > 16 * ROUNDS, "{polls}");
    });
}

#[test]
fn a_socket_that_is_always_ready_does_not_starve_tasks() {
    run(async || {
        let (mut stream, peer) = pair().await;
        drop(peer);
        assert_eq!(stream.read(&mut [0]).await.unwrap(), 0);
        let has_run = Rc::new(Cell::new(false));
        let flag = has_run.clone();
        spawn(async move { flag.set(true) });
        for _ in 0..200 {
            assert_eq!(stream.read(&mut [0]).await.unwrap(), 0);
        }
        assert!(has_run.get());
    });
}

#[test]
fn a_timer_ends_the_sleep_and_a_waiting_read_is_not_polled_meanwhile() {
    run(async || {
        let (mut stream, _peer) = pair().await;
        let read = async { assert!(timeout(ms(30), stream.read(&mut [0])).await.is_err()) };
        assert_eq!(count_polls(read).await, 2);
    });
}

#[test]
fn a_socket_ends_the_sleep_for_a_distant_timer() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        spawn(sleep(Duration::from_secs(3_600)));
        thread::spawn(move || {
            thread::sleep(ms(20));
            peer.write_all(b"!").unwrap();
        });
        assert_eq!(read_byte(&mut stream).await, b'!');
    });
}

#[test]
fn no_wake_from_another_thread_is_lost_before_or_after_the_first_socket() {
    run(async || {
        let (ask, questions) = async_channel::bounded(1);
        let (answer, answers) = async_channel::bounded(1);
        thread::spawn(move || {
            while let Ok(number) = questions.recv_blocking() {
                answer.send_blocking(number).unwrap();
            }
        });
        let mut sockets = Vec::new();
        for number in 0..2_000 {
            ask.send(number).await.unwrap();
            if number == 100 {
                sockets.push(pair().await);
                cancel_a_read(&mut sockets[0].0).await;
            }
            assert_eq!(answers.recv().await, Ok(number));
        }
    });
}

#[test]
fn a_paused_clock_takes_in_what_has_arrived_before_it_jumps() {
    run(async || {
        let (mut stream, mut peer) = pair().await;
        time::pause();
        let (start, hour) = (Instant::now(), Duration::from_secs(3_600));
        cancel_a_read(&mut stream).await;
        peer.write_all(b"!").unwrap();
        assert_eq!(timeout(hour, read_byte(&mut stream)).await.unwrap(), b'!');
        assert_eq!(Instant::now(), start);
        assert!(timeout(hour, read_byte(&mut stream)).await.is_err());
        assert_eq!(Instant::now(), start + hour);
    });
}
