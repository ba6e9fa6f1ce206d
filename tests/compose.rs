//! What `join!`, `try_join!`, `select!` and `race` do. The conformance cases show that they do the
//! same in an `#[async_fn]` as in native async.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn, ready};
use std::rc::Rc;
use std::task::Poll;

use coro_core::future::{FutureExt, join_all, race, try_join_all};
use coro_core::sync::Mutex;
use coro_core::time::{self, Duration, sleep};
use coro_core::{
    Scheduler, async_fn, await_task, block_on, join, select, spawn, try_join, yield_now,
};
use futures_channel::oneshot;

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
fn a_joined_future_is_dropped_as_soon_as_it_finishes() {
    let held = Rc::new(());
    let holder = Rc::clone(&held);
    let finishes = poll_fn(move |_| Poll::Ready(Rc::strong_count(&holder)));
    let counts = block_on(async { join!(finishes, async { Rc::strong_count(&held) }) });
    assert_eq!(counts, (2, 1));
}

#[test]
fn a_join_takes_any_number_of_futures_and_any_outputs() {
    #[async_fn]
    fn edges() -> Result<(), ()> {
        let () = join!();
        let () = try_join!()?;
        let text = String::from("lent");
        let (first, .., last) = join!(
            ready(&text),
            ready(2),
            ready(3),
            ready(4),
            ready(5),
            ready(6),
            ready(7),
            ready(8),
            ready(9),
            ready(10),
            ready(11),
            ready(12),
            ready(13),
        );
        assert_eq!((&**first, last), ("lent", 13));
        Ok(())
    }
    assert_eq!(block_on(edges()), Ok(()));
    assert_eq!(block_on(async { try_join!(biased;) }), Ok::<(), ()>(()));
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

#[test]
fn a_biased_join_starts_at_the_top_in_every_poll() {
    #[async_fn]
    fn both_kinds(log: &Log) -> Result<(char, char), ()> {
        join!(biased; steps(log, 'a', 2), steps(log, 'b', 2));
        try_join!(biased; steps(log, 'c', 2).map(Ok), steps(log, 'd', 2).map(Ok))
    }
    let log = Log::default();
    assert_eq!(block_on(both_kinds(&log)), Ok(('c', 'd')));
    assert_eq!(log.into_inner(), "ababcdcd");
}

#[test]
fn the_temporaries_of_an_operand_are_dropped_before_the_wait() {
    let cell = RefCell::new(1);
    let is_free = |_: u32| poll_fn(|_| Poll::Ready(cell.try_borrow_mut().is_ok()));
    block_on(async {
        assert!(select! { is_free = is_free(*cell.borrow()) => is_free });
        assert_eq!(join!(is_free(*cell.borrow())), (true,));
        assert_eq!(try_join!(is_free(*cell.borrow()).map(Ok::<_, ()>)), Ok((true,)));
    });
}

#[test]
fn a_spent_budget_does_not_hand_a_biased_select_to_a_later_branch() {
    let free = Mutex::new(());
    block_on(async {
        for _ in 0..1000 {
            select! { biased; _ = free.lock() => {} () = ready(()) => panic!("overtaken") }
        }
    });
}

#[test]
fn several_busy_branches_do_not_starve_a_later_one() {
    let (never, flag) = (Mutex::new(false), Mutex::new(false));
    block_on(async {
        select! {
            biased;
            () = count_until(&never) => unreachable!(),
            () = count_until(&never) => unreachable!(),
            () = raise(&flag) => {}
        }
    });
}

#[test]
fn a_busy_future_starves_no_other_in_a_collection_of_any_size() {
    for (count, busy) in [(2, 1), (3, 2), (32, 1), (32, 31), (100, 50)] {
        let flag = &Mutex::new(false);
        let child = |index| async move {
            if index < busy { count_until(flag).await } else { raise(flag).await }
        };
        block_on(join_all((0..count).map(child)));
        *block_on(flag.lock()) = false;
        block_on(try_join_all((0..count).map(|index| child(index).map(Ok::<_, ()>)))).unwrap();
    }
}

#[test]
fn the_first_error_ends_a_collection_of_any_size_and_drops_the_rest() {
    for count in [2, 100] {
        let held = Rc::new(());
        let mut all = try_join_all((1..=count).map(|number| {
            let held = Rc::clone(&held);
            poll_fn(move |_| match (&held, number == count) {
                (_, true) => Poll::Ready(Err::<(), _>(number)),
                _ => Poll::Pending,
            })
        }));
        assert_eq!(block_on(&mut all), Err(count));
        assert_eq!(Rc::strong_count(&held), 1);
    }
}

/// How often the children of a `join_all` are polled, if they finish one at a time.
fn polls_to_join(count: usize) -> usize {
    let polls = Cell::new(0);
    let (senders, receivers): (Vec<_>, Vec<_>) = (0..count).map(|_| oneshot::channel()).unzip();
    let mut all = join_all(receivers.into_iter().map(|mut receiver| {
        let polls = &polls;
        poll_fn(move |cx| {
            polls.update(|polls| polls + 1);
            receiver.poll_unpin(cx)
        })
    }));
    for sender in senders.into_iter().rev() {
        assert!((&mut all).now_or_never().is_none());
        sender.send(()).unwrap();
    }
    assert_eq!(all.now_or_never().unwrap().len(), count);
    polls.get()
}

#[test]
fn joining_many_futures_takes_a_linear_number_of_polls() {
    assert!(polls_to_join(10_000) < 40 * 10_000);
}

#[test]
fn a_loop_over_collections_gives_up_the_thread() {
    for (count, locking) in [(2, 1), (40, 5), (40, 35)] {
        let (scheduler, counter) = (Scheduler::new(), Mutex::new(0));
        let other = scheduler.spawn(async {});
        scheduler.block_on(async {
            while !other.is_finished() {
                let look_up = async |key| {
                    if key == locking {
                        *counter.lock().await += 1;
                    }
                };
                join_all((0..count).map(look_up)).await;
                assert!(*counter.try_lock().unwrap() < 200, "{count} children keep the thread");
            }
        });
    }
}

#[test]
fn busy_children_do_not_defeat_a_timeout() {
    for count in [1, 31, 100] {
        let flag = Mutex::new(false);
        let busy = join_all((0..count).map(|_| count_until(&flag)));
        assert!(block_on(time::timeout(Duration::from_millis(5), busy)).is_err());
    }
}

#[test]
fn try_join_is_send_with_an_error_that_has_a_lifetime() {
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn one() -> Result<u8, Error> {
        Ok(1)
    }

    #[async_fn]
    fn two() -> Result<u8, Error> {
        let (first, second) = try_join!(one(), one())?;
        Ok(first + second)
    }

    let sent: Box<dyn Future<Output = _> + Send> = Box::new(two());
    assert_eq!(block_on(Box::into_pin(sent)).unwrap(), 2);
}

#[test]
fn a_fragment_of_another_macro_keeps_its_precedence_in_native_async() {
    macro_rules! doubled {
        ($sum:expr) => {
            async { (join!(async { $sum * 2 }), select! { () = async {} => $sum * 2 }) }
        };
    }
    assert_eq!(block_on(doubled!(1 + 1)), ((4,), 4));
}
