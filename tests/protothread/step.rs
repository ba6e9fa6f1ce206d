//! `step`, and machines that a struct keeps with no holder.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};

use coro_core::CoroutineState::Yielded;
use coro_core::{Coroutine, Step, async_fn, await_task, generator, step, time};
use coro_core::{yield_now, yield_value};

#[async_fn]
fn divide(dividend: u32, divisor: u32) -> u32 {
    yield_now!();
    dividend / divisor
}

#[test]
fn steps_after_the_end_do_nothing() {
    let mut machine = pin!(divide(6, 2));
    let steps = [(); 4].map(|()| step(machine.as_mut()));
    assert_eq!(steps, [Step::Waiting, Step::Finished(3), Step::Ended, Step::Ended]);
}

#[test]
fn steps_after_a_panic_do_nothing() {
    let mut machine = pin!(divide(6, 0));
    assert_eq!(step(machine.as_mut()), Step::Waiting);
    assert!(catch_unwind(AssertUnwindSafe(|| step(machine.as_mut()))).is_err());
    assert_eq!(step(machine), Step::Ended);
}

#[test]
#[should_panic(expected = "cheduler")]
fn a_sleep_says_that_it_needs_a_scheduler() {
    #[async_fn]
    fn nap() {
        await_task!(time::sleep(time::Duration::from_secs(1)));
    }
    step(pin!(nap()));
}

#[test]
fn a_generator_is_kept_in_a_generic_field_and_restarted() {
    #[generator(yields = u32, unpin)]
    fn count_from(mut next: u32) {
        loop {
            yield_value!(next);
            next += 1;
        }
    }
    struct Counter<G> {
        numbers: G,
    }

    let mut counter = Counter { numbers: count_from(1) };
    assert_eq!([counter.numbers.next(), counter.numbers.next()], [Some(1), Some(2)]);
    counter.numbers = count_from(7);
    let erased: Pin<&mut dyn Coroutine<Yield = u32, Return = ()>> = pin!(counter.numbers);
    assert_eq!(erased.resume(()), Yielded(7));
}
