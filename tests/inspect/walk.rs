//! Which machines a dump can reach from their task, and so may read.

use std::cell::Cell;
use std::fmt;
use std::future::pending;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use coro_core::future::{join_all, race, try_join_all};
use coro_core::time::timeout;
use coro_core::{
    Scheduler, async_fn, await_task, block_on, inspect, join, select, spawn, step, task_local,
    try_join, yield_now,
};

use crate::support::*;

const LONG: Duration = Duration::from_secs(1000);

#[async_fn]
fn stuck(name: &str, number: u32) -> Result<(), ()> {
    await_task!(pending::<()>());
    _ = (name, number);
    Ok(())
}

fn dump_of(future: impl Future<Output: 'static> + 'static) -> String {
    let scheduler = Scheduler::new();
    scheduler.spawn(future);
    turn(&scheduler);
    scheduler.dump().to_string()
}

#[test]
fn it_goes_through_our_combinators_and_through_pointers() {
    task_local!(static USER: u8);

    #[async_fn]
    fn boxed(name: &str) {
        _ = await_task!(Box::pin(stuck(name, 0)));
    }

    #[async_fn]
    fn tries() {
        _ = try_join!(stuck("try_join", 0), try_join_all([stuck("try_join_all", 0)]));
    }

    #[async_fn]
    fn all() {
        let (mut pinned, mut heap) = (pin!(stuck("pinned", 0)), Box::pin(stuck("heap", 0)));
        let many = join_all((0..40).map(|number| stuck("many", number)));
        select! {
            _ = &mut pinned => {}
            _ = &mut heap => {}
            _ = timeout(LONG, race(stuck("first", 0), stuck("second", 0))) => {}
            _ = many => {}
            _ = USER.scope(1, boxed("boxed")) => {}
            _ = tries() => {}
        }
    }
    let dump = dump_of(all());
    let names = ["pinned", "heap", "first", "second", "boxed", "try_join", "try_join_all"];
    for name in names {
        assert!(dump.contains(&format!("name = {name:?}\n")), "{name} is not in\n{dump}");
    }
    assert_eq!(dump.matches("name = \"many\"").count(), 40, "{dump}");
    assert!(!dump.contains("name: "), "{dump}");
}

#[test]
fn behind_a_foreign_future_only_copies_are_shown() {
    let dump = dump_of(async { join!(stuck("hidden", 7)) });
    assert!(dump.contains("stuck in AwaitingPending"), "{dump}");
    assert!(dump.contains("name: &str\n") && dump.contains("number = 7\n"), "{dump}");
}

/// Counts how often it is formatted.
struct Witness(Rc<Cell<u32>>);

impl fmt::Debug for Witness {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.update(|count| count + 1);
        Ok(())
    }
}

#[test]
fn a_machine_that_was_only_polled_here_is_not_read() {
    #[async_fn]
    fn keep(witness: Witness) {
        await_task!(pending::<()>());
        drop(witness);
    }

    #[async_fn]
    fn leak(_own: Witness, formatted: Rc<Cell<u32>>) {
        await_task!(std::future::poll_fn(move |_| {
            let mut machine = Box::pin(keep(Witness(Rc::clone(&formatted))));
            step(machine.as_mut());
            std::mem::forget(machine);
            std::task::Poll::<()>::Pending
        }));
    }
    let formatted = Rc::default();
    let dump = dump_of(leak(Witness(Rc::clone(&formatted)), Rc::clone(&formatted)));
    assert!(
        dump.contains("keep in AwaitingPending") && dump.contains("witness: Witness"),
        "{dump}"
    );
    assert_eq!(formatted.get(), 1, "only the parent's own is read");
}

#[test]
fn a_debug_cannot_run_the_scheduler_or_recurse() {
    struct Runs;
    struct Dumps;

    impl fmt::Debug for Runs {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{:?}", block_on(spawn(async {})))
        }
    }

    impl fmt::Debug for Dumps {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{:?}", inspect::dump().tasks[0].frames[0].locals[1].value)
        }
    }

    #[async_fn]
    fn busy(_runs: Runs, _dumps: Dumps) {
        loop {
            yield_now!();
        }
    }
    let dump = dump_of(busy(Runs, Dumps));
    assert!(dump.contains("_runs = <its Debug panicked>\n"), "{dump}");
    assert!(dump.contains("_dumps = None\n"), "{dump}");
}

#[test]
fn recording_a_growing_local_formats_a_linear_number_of_items() {
    struct Item(Witness);

    impl fmt::Debug for Item {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a long name for an item{:?}", self.0)
        }
    }

    #[async_fn]
    fn look(items: &[Item]) -> usize {
        yield_now!();
        items.len()
    }

    #[async_fn]
    fn gather(count: u32, formatted: Rc<Cell<u32>>) {
        let mut items = Vec::new();
        for _ in 0..count {
            items.push(Item(Witness(Rc::clone(&formatted))));
            await_task!(look(&items));
        }
    }
    let cost = |count| {
        let (scheduler, formatted) = (Scheduler::new(), Rc::new(Cell::new(0)));
        let _recorder = scheduler.record();
        scheduler.block_on(gather(count, Rc::clone(&formatted)));
        formatted.get()
    };
    let (small, large) = (cost(300), cost(3000));
    assert!(0 < small && large < 15 * small, "{small} and {large}");
}

#[test]
fn a_machine_that_two_tasks_poll_is_listed_once() {
    let (scheduler, shared) =
        (Scheduler::new(), Rc::new(std::cell::RefCell::new(Box::pin(count_to(99)))));
    for shared in [Rc::clone(&shared), shared] {
        scheduler.spawn(std::future::poll_fn(move |cx| shared.borrow_mut().as_mut().poll(cx)));
    }
    (0..9).for_each(|_| turn(&scheduler));
    assert_eq!(scheduler.dump().to_string().matches("count_to in").count(), 1);
}

#[test]
fn a_deep_tree_is_printed_only_so_far() {
    #[async_fn]
    fn descend(levels: u32) {
        match levels {
            0 => await_task!(pending()),
            _ => await_task!(Box::pin(descend(levels - 1))),
        }
    }
    let dump = dump_of(descend(150));
    assert_eq!((dump.matches("descend in").count(), dump.matches("└─ …").count()), (100, 1));
}

#[test]
fn a_machine_that_a_task_lends_a_context_shows_where_it_waits() {
    #[async_fn]
    fn listen(#[context] heard: &mut u32) {
        *heard += 1;
        _ = await_task!(stuck("child", 0));
    }

    let (mut machine, mut heard) = (Box::pin(listen()), 0);
    let dump = dump_of(std::future::poll_fn(move |cx| machine.as_mut().poll_with(cx, &mut heard)));
    assert!(dump.contains("listen") && dump.contains("AwaitingStuck"), "{dump}");
    assert!(!dump.contains("heard"), "{dump}");
}
