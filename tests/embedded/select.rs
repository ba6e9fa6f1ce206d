//! A channel or a sleep that yields although it is ready must not lose a `select!` by that.

use std::future::{pending, ready};

use coro_core::embedded::{Channel, Tick};
use coro_core::future::race;
use coro_core::select;

use crate::support::Probe;
use crate::timers::timers;

fn finish<F: Future>(future: F) -> F::Output {
    let mut probe = Probe::new(future);
    for _ in 0..1000 {
        if let std::task::Poll::Ready(output) = probe.poll() {
            return output;
        }
        assert!(probe.is_woken());
    }
    panic!("starved");
}

#[test]
fn a_biased_select_takes_the_first_channel_that_is_ready() {
    let [idle, urgent, bulk] = [const { Channel::<(), 1>::new() }; 3];
    bulk.try_send(()).unwrap();
    finish(async {
        for _ in 0..200 {
            select! { biased; _ = urgent.send(()) => {} _ = bulk.recv() => panic!("overtaken") }
            select! {
                biased;
                _ = idle.recv() => unreachable!(),
                _ = urgent.recv() => {}
                _ = bulk.recv() => panic!("overtaken"),
            }
        }
    });
}

#[test]
fn an_expired_deadline_wins_when_it_comes_first() {
    let timers = timers::<1>();
    let expired = || async { timers.sleep_until(Tick::new(0)).await.is_ok() };
    assert!(finish(async {
        select! { biased; won = expired() => won, () = ready(()) => false }
    }));
    assert!(finish(race(expired(), ready(false))));
    assert!(finish(race(race(expired(), pending()), ready(false))));
}

#[test]
fn an_expired_deadline_has_its_chance_in_a_fair_select() {
    let timers = timers::<1>();
    let wins = (0..200).filter(|_| {
        finish(async {
            select! { _ = timers.sleep_until(Tick::new(0)) => true, () = ready(()) => false }
        })
    });
    assert!(wins.count() > 20);
}

#[test]
fn a_branch_that_keeps_yielding_starves_no_later_one() {
    let timers = timers::<1>();
    let busy = || async {
        loop {
            timers.sleep_until(Tick::new(0)).await.unwrap();
        }
    };
    finish(async {
        select! { biased; _ = busy() => {} _ = busy() => {} _ = timers.sleep_until(Tick::new(0)) => {} }
    });
}
