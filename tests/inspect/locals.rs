//! Which locals a frame shows by value, and which only by type.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::future::pending;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use coro_core::{Scheduler, async_fn, await_task, yield_now};

use crate::support::turn;

/// Each local of the outermost frame, as `name = value` or as `name` alone.
fn locals(future: impl Future<Output: 'static> + 'static) -> Vec<String> {
    let scheduler = Scheduler::new();
    scheduler.spawn(future);
    turn(&scheduler);
    let dump = scheduler.dump();
    let show = |local: &coro_core::inspect::Local| match &local.value {
        Some(value) => format!("{} = {value}", local.name),
        None => local.name.to_owned(),
    };
    dump.tasks[0].frames[0].locals.iter().map(show).collect()
}

async fn hold<T>(_held: T) -> u8 {
    pending().await
}

async fn hold_both<T, U>(first: T, second: U) -> u8 {
    hold((first, second)).await
}

struct Opaque;

#[test]
fn a_type_without_debug_is_not_printed_even_if_it_is_inferred_late() {
    #[async_fn]
    fn late<T, U: fmt::Debug>(unbounded: T, bounded: U) {
        let text = String::from("lent");
        let (mut opaque, mut numbers) = (Vec::new(), Vec::new());
        await_task!(hold(&text));
        opaque.push(Opaque);
        numbers.push(1);
        drop((unbounded, bounded));
    }
    let expected = ["unbounded", "bounded = 2", "text = \"lent\"", "opaque", "numbers = []"];
    assert_eq!(locals(late(1, 2)), expected);
}

#[test]
fn a_local_that_may_be_mutably_borrowed_is_not_read() {
    #[async_fn]
    fn lends() {
        let (mut shared, mut exclusive, mut receiver) = (vec![1], vec![2], vec![3]);
        shared.clear();
        receiver.push(await_task!(hold_both(&shared, &mut exclusive)));
    }
    assert_eq!(locals(lends()), ["shared = []", "exclusive", "receiver"]);
}

#[test]
fn a_local_that_may_be_moved_or_dangling_is_not_read() {
    #[async_fn]
    fn moves(first: bool) {
        let (owner, maybe) = (String::from("gone"), String::from("maybe"));
        let view = owner.chars().peekable();
        await_task!(std::future::ready(&owner));
        println!("{view:?}");
        drop(owner);
        if first {
            drop(maybe);
        }
        await_task!(hold(()));
    }
    let shown = locals(moves(true));
    assert!(shown.contains(&"maybe".to_owned()) && shown.contains(&"view".to_owned()), "{shown:?}");
    assert!(shown.iter().all(|local| !local.contains('=')), "{shown:?}");
}

#[test]
fn a_cycle_or_a_panic_in_debug_does_no_harm() {
    #[derive(Debug)]
    struct Ring(RefCell<Option<Rc<Ring>>>);
    struct Bomb;

    impl fmt::Debug for Bomb {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("in Debug")
        }
    }

    #[async_fn]
    fn keeps(_ring: Rc<Ring>, _bomb: Bomb) {
        await_task!(hold(()));
    }
    let ring = Rc::new(Ring(RefCell::new(None)));
    ring.0.replace(Some(Rc::clone(&ring)));
    let shown = locals(keeps(Rc::clone(&ring), Bomb));
    ring.0.take();
    assert!(shown[0].ends_with('…') && shown[0].len() < 220, "{shown:?}");
    assert_eq!(shown[1], "_bomb = <its Debug panicked>");
}

#[test]
fn only_a_dump_runs_a_locals_debug() {
    struct Counted(Rc<Cell<u32>>);

    impl fmt::Debug for Counted {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.update(|calls| calls + 1);
            Ok(())
        }
    }

    #[async_fn]
    fn by_value(_counted: Counted) {
        yield_now!();
        await_task!(pending::<()>());
    }

    #[async_fn]
    fn in_place(counted: Counted) {
        yield_now!();
        await_task!(hold(&counted));
    }
    let (scheduler, calls) = (Scheduler::new(), Rc::default());
    scheduler.spawn(by_value(Counted(Rc::clone(&calls))));
    scheduler.spawn(in_place(Counted(Rc::clone(&calls))));
    (0..3).for_each(|_| turn(&scheduler));
    assert_eq!(calls.get(), 0);
    scheduler.dump();
    assert_eq!(calls.get(), 2);
}

#[test]
fn a_long_value_is_cut_short_without_an_error() {
    struct Unwraps(Arc<Mutex<Vec<u32>>>);

    impl fmt::Debug for Unwraps {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{:?}", self.0.lock().unwrap()).unwrap();
            Ok(())
        }
    }

    #[async_fn]
    fn keeps(_long: Unwraps) {
        await_task!(hold(()));
    }
    let numbers = Arc::new(Mutex::new(Vec::from_iter(0..1_000)));
    let shown = locals(keeps(Unwraps(Arc::clone(&numbers))));
    assert!(shown[0].starts_with("_long = [0, 1") && shown[0].ends_with('…'), "{shown:?}");
    assert!(!numbers.is_poisoned());
}

#[test]
fn what_compiles_without_the_feature_compiles_with_it() {
    type Buffer<'a> = &'a mut [u8];
    macro_rules! discard {
        ($($tokens:tt)*) => {
            ()
        };
    }

    #[async_fn]
    fn dead(name: String) -> u8 {
        let (mut number, mut seen) = (1_u8, Vec::new());
        let shared = RefCell::new(Vec::new());
        let alias = &shared;
        let logged = vec![&number];
        seen.push(&number);
        alias.borrow_mut().push(&number);
        assert_eq!(seen, logged);
        number = 2;
        await_task!(hold(&name));
        discard!(logged);
        number
    }
    let expected = ["name = \"kept\"", "number", "seen", "shared", "alias", "logged"];
    assert_eq!(locals(dead("kept".into()))[2..], expected[2..]);
    assert_eq!(locals(dead("kept".into()))[0], expected[0]);

    #[async_fn]
    #[allow(clippy::redundant_allocation)]
    fn lent(boxed: Box<&mut u32>, buffer: Buffer<'_>, counted: Rc<u8>) -> u32 {
        let mut own = 3;
        let local = Box::new(&mut own);
        await_task!(hold((&mut **boxed, &mut **local, buffer.iter_mut(), counted.as_ref())));
        **boxed + **local + u32::from(buffer[0])
    }
    let shown =
        locals(lent(Box::new(Box::leak(Box::new(1))), Box::leak(Box::new([2])), Rc::new(4)));
    assert_eq!(shown, ["boxed", "buffer", "counted = 4", "own", "local"]);
}

#[test]
fn a_late_type_or_a_lasting_borrow_breaks_no_build() {
    struct Parser<'a>(Option<&'a u8>, u8);

    impl<'a> Parser<'a> {
        fn parse(&'a mut self) {
            self.0 = Some(&self.1);
        }
    }

    #[async_fn]
    fn keeps<'a>(parser: &'a mut Parser<'a>, mut words: Vec<&str>) {
        let sum = std::num::Wrapping(1) + std::num::Wrapping(2);
        let word = String::from("own");
        parser.parse();
        words.push(&word);
        drop(word);
        await_task!(hold(()));
        println!("{sum}");
    }
    let shown = locals(keeps(Box::leak(Box::new(Parser(None, 0))), Vec::new()));
    assert_eq!(shown, ["parser", "words", "sum = 3"]);
}
