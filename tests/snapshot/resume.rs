//! A machine that is saved and restored at every suspension does what an uninterrupted one does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use coro_core::CoroutineState::{Complete, Yielded};
use coro_core::snapshot::{self, Error, Snapshot};
use coro_core::stream::Stream;
use coro_core::{Resumable, async_fn, await_task, block_on, generator, yield_now, yield_value};

use crate::machines::{poll, products, report, squares, sum_to};

/// Steps two machines to their end, and replaces one by its snapshot each time. Gives their results.
fn compare<M: Snapshot + Resumable, T: PartialEq + std::fmt::Debug>(
    start: impl Fn() -> M,
    step: impl Fn(Pin<&mut M>, u32) -> T,
) -> Vec<T> {
    let (mut plain, mut saved, mut results) = (Box::pin(start()), Box::pin(start()), Vec::new());
    for round in 0.. {
        saved.set(snapshot::restore(&start, &snapshot::save(&saved).unwrap()).unwrap());
        assert_eq!(saved.resume_point(), plain.resume_point());
        if plain.has_ended() {
            break;
        }
        let expected = step(plain.as_mut(), round);
        assert_eq!(step(saved.as_mut(), round), expected);
        results.push(expected);
    }
    results
}

#[test]
fn a_future_goes_on_inside_its_child() {
    let mut machine = Box::pin(report("sums:".into(), vec![2, 3]));
    assert!(poll(machine.as_mut()).is_pending());
    let text = snapshot::save(&machine).unwrap();

    let restored = snapshot::restore(report, &text).unwrap();
    assert_eq!(block_on(restored), "sums: 3 6");
}

#[test]
fn a_future_with_children() {
    let polls = compare(|| report("sums:".into(), vec![2, 0, 3]), |machine, _| poll(machine));
    assert_eq!(polls[5..], [Poll::Ready("sums: 3 0 6".to_owned())]);
}

#[test]
fn an_inclusive_range_runs_its_last_round_once() {
    let items = compare(|| squares(3), |mut machine, _| machine.next());
    assert_eq!(items, [Some(1), Some(4), Some(9), None]);
}

#[test]
fn generators_inside_a_generator() {
    let items = compare(|| products((2, 2)), |mut machine, _| machine.next());
    assert_eq!(Vec::from_iter(items.into_iter().flatten()), [102, 105, 108, 120, 100]);
}

#[test]
fn a_generator_with_inputs() {
    #[generator(yields = u32, resumes = u32, serde, clone, debug, unpin)]
    fn total(limit: u32, #[resume] mut sum: u32) -> String {
        while sum < limit {
            sum = sum * 2 + yield_value!(sum);
        }
        sum.to_string()
    }

    let states = compare(|| total(10), |machine, round| machine.get_mut().resume(round));
    assert_eq!(states, [Yielded(0), Yielded(1), Yielded(4), Complete("11".to_owned())]);
    let restored = snapshot::restore(total, &snapshot::save(&total(7)).unwrap()).unwrap();
    assert_eq!(format!("{:?}", restored.clone()), "Start { limit: 7 }");
}

#[test]
fn a_stream() {
    #[async_fn(yields = u32, serde)]
    fn sums(count: u32) {
        for last in 1..count {
            yield_value!(await_task!(sum_to(last)));
        }
    }

    let polls =
        compare(|| sums(3), |stream, _| stream.poll_next(&mut Context::from_waker(Waker::noop())));
    let [wait, one, three, end] =
        [Poll::Pending, Poll::Ready(Some(1)), Poll::Ready(Some(3)), Poll::Ready(None)];
    assert_eq!(polls, [wait, one, wait, wait, three, end]);
}

#[test]
fn a_method_with_a_question_mark() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Digits(String);

    impl Digits {
        #[async_fn(serde)]
        pub fn sum(self) -> Result<u32, std::num::ParseIntError> {
            yield_now!();
            Ok(await_task!(sum_to(self.0.parse()?)))
        }
    }

    let polls = compare(|| Digits("2".into()).sum(), |machine, _| poll(machine));
    assert_eq!(polls[3..], [Poll::Ready(Ok(3))]);
}

#[test]
fn a_machine_that_has_panicked_is_not_saved() {
    #[generator(serde)]
    fn fails(reason: String) {
        panic!("{reason}");
    }

    let mut machine = fails("on purpose".into());
    catch_unwind(AssertUnwindSafe(|| machine.next())).unwrap_err();
    assert_eq!(snapshot::save(&machine), Err(Error::Panicked { function: "fails".into() }));
}

#[test]
fn a_context_is_lent_again_and_is_not_saved() {
    #[async_fn(serde)]
    fn add(mut total: u32, #[context] more: u32) -> u32 {
        total += more;
        yield_now!();
        total + more
    }

    let steps = compare(|| add(1), |machine, round| coro_core::step_with(machine, 10 << round));
    assert_eq!(steps, [coro_core::Step::Waiting, coro_core::Step::Finished(31)]);
}
