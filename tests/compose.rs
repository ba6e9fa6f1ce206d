//! What `join!`, `try_join!`, `select!` and `race` do. The conformance cases show that they do the
//! same in an `#[async_fn]` as in native async.

use std::cell::RefCell;
use std::future::{pending, poll_fn, ready};
use std::rc::Rc;
use std::task::Poll;

use coro_core::future::{FutureExt, join_all, race, try_join_all};
use coro_core::sync::Mutex;
use coro_core::time::{self, Duration, sleep};
use coro_core::{
    Scheduler, async_fn, await_task, block_on, join, select, spawn, try_join, yield_now,
};

type Log = RefCell<String>;

#[async_fn]
fn steps(log: &Log, name: char, count: u32) -> char {
    for _ in 0..count {
        log.borrow_mut().push(name);
        yield_now!();
    }
    name
}

#[test]
fn joined_futures_take_turns_at_going_first() {
    let log = Log::default();
    let outputs =
        block_on(async { join!(steps(&log, 'a', 3), steps(&log, 'b', 3), steps(&log, 'c', 4)) });
    assert_eq!(outputs, ('a', 'b', 'c'));
    assert_eq!(log.into_inner(), "abcbcacabc");
}

#[test]
fn the_first_error_drops_the_other_futures_and_outputs() {
    let (log, held) = (Log::default(), Rc::new(()));
    let waiting = Rc::clone(&held);
    block_on(async {
        let result = try_join!(
            ready(Ok(Rc::clone(&held))),
            async move { pending::<Result<(), char>>().await.inspect(|()| drop(waiting)) },
            steps(&log, 'e', 2).map(Err::<(), char>),
        );
        assert_eq!(result, Err('e'));
        assert_eq!(Rc::strong_count(&held), 1);
    });
}

#[async_fn]
fn pick(is_biased: bool) -> usize {
    if is_biased {
        return select! { biased; () = ready(()) => 0, () = ready(()) => 1, () = ready(()) => 2 };
    }
    select! { () = ready(()) => 0, () = ready(()) => 1, () = ready(()) => 2 }
}

#[test]
fn a_select_is_fair_unless_it_is_biased() {
    let wins = |is_biased| {
        let mut wins = [0; 3];
        (0..600).for_each(|_| wins[block_on(pick(is_biased))] += 1);
        wins
    };
    assert_eq!(wins(true), [600, 0, 0]);
    assert!(wins(false).iter().all(|&count| count > 150));
}

#[test]
fn the_losers_are_dropped_before_the_handler_runs() {
    let held = Rc::new(());
    let loser = Rc::clone(&held);
    let count = block_on(async {
        select! {
            () = pending().map(move |()| drop(loser)) => 0,
            () = ready(()) => Rc::strong_count(&held),
        }
    });
    assert_eq!(count, 1);
}

#[test]
fn a_disabled_branch_is_never_polled_again() {
    let log = Log::default();
    let chosen = block_on(async {
        select! {
            () = poll_fn(|_| -> Poll<()> { panic!("polled") }), if false => 'x',
            Some(name) = ready(None) => name,
            'z' = steps(&log, 'a', 2) => 'z',
            else => '-',
        }
    });
    assert_eq!((chosen, &*log.into_inner()), ('-', "aa"));
}

#[test]
#[should_panic(expected = "all branches are disabled")]
fn a_select_with_nothing_to_wait_for_panics() {
    block_on(async {
        select! { Some(()) = ready(None) => {} }
    });
}

#[test]
fn the_first_to_finish_wins_a_race_and_a_tie() {
    let log = Log::default();
    assert_eq!(block_on(race(steps(&log, 'a', 2), steps(&log, 'b', 1))), 'b');
    assert_eq!(block_on(race(steps(&log, 'a', 1), steps(&log, 'b', 1))), 'a');
}

#[async_fn]
fn square(number: u32) -> u32 {
    yield_now!();
    number * number
}

#[async_fn]
fn sum_of_fourth_powers(count: u32) -> u32 {
    let tasks = (1..=count).map(|number| spawn(square(number).then(square)));
    let powers = await_task!(try_join_all(tasks)).expect("no task panics");
    powers.iter().sum()
}

#[test]
fn a_collection_keeps_its_order() {
    assert_eq!(block_on(sum_of_fourth_powers(3)), 98);
    assert_eq!(block_on(join_all((0..100).map(square))), Vec::from_iter((0..100).map(|n| n * n)));
}

#[test]
fn they_are_send_when_their_futures_are() {
    #[async_fn]
    fn both() -> u32 {
        let (left, right) = join!(square(1), square(2));
        select! { sum = square(left + right) => sum }
    }
    assert_eq!(
        std::thread::spawn({
            let future = both();
            || block_on(future)
        })
        .join()
        .unwrap(),
        25
    );
}

#[async_fn]
fn count_until(flag: &Mutex<bool>) {
    while !*await_task!(flag.lock()) {}
}

#[async_fn]
fn raise(flag: &Mutex<bool>) {
    await_task!(sleep(Duration::from_millis(1)));
    *await_task!(flag.lock()) = true;
}

#[test]
fn a_future_that_spends_the_whole_budget_shuts_out_no_sibling() {
    let (joined, never) = (Mutex::new(false), Mutex::new(false));
    block_on(async {
        join!(count_until(&joined), raise(&joined));
        select! { () = count_until(&never) => unreachable!(), () = raise(&joined) => {} }
        select! { biased; () = count_until(&never) => unreachable!(), () = raise(&joined) => {} }
        race(count_until(&never), sleep(Duration::from_millis(1))).await;
    });
}

#[test]
fn on_the_virtual_clock_each_run_picks_the_same_branches() {
    let run = || {
        Scheduler::new().block_on(async {
            time::pause();
            join_all((0..20).map(|_| pick(false))).await
        })
    };
    assert_eq!(run(), run());
}
