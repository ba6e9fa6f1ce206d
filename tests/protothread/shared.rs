//! `StaticProtothread`.

use std::future::{pending, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;

use coro_core::protothread::{Busy, StaticProtothread, Step};
use coro_core::{async_fn, generator, yield_now, yield_value};

#[async_fn]
fn pause(times: u32) {
    for _ in 0..times {
        yield_now!();
    }
}

#[test]
fn it_is_started_stepped_stopped_and_restarted() {
    static THREAD: StaticProtothread<64> = StaticProtothread::new();
    assert_eq!((THREAD.step(), THREAD.is_running()), (Ok(Step::Ended), false));
    THREAD.start(pause(9)).unwrap();
    assert_eq!((THREAD.step(), THREAD.is_running()), (Ok(Step::Waiting), true));
    assert_eq!((THREAD.stop(), THREAD.is_running()), (Ok(()), false));
    THREAD.start(pause(0)).unwrap();
    assert_eq!((THREAD.step(), THREAD.is_running()), (Ok(Step::Finished(())), false));
    assert_eq!(THREAD.step(), Ok(Step::Ended));
}

#[test]
fn a_call_from_inside_the_future_is_busy() {
    static THREAD: StaticProtothread<64, u8> = StaticProtothread::new();
    #[async_fn]
    fn reenter() -> u8 {
        assert_eq!((THREAD.step(), THREAD.stop()), (Err(Busy(())), Err(Busy(()))));
        assert!(THREAD.is_running());
        let Busy(refused) = THREAD.start(ready(7)).unwrap_err();
        refused.into_inner()
    }
    THREAD.start(reenter()).unwrap();
    assert_eq!(THREAD.step(), Ok(Step::Finished(7)));
}

#[test]
fn a_call_from_the_futures_destructor_is_busy() {
    static THREAD: StaticProtothread<64> = StaticProtothread::new();
    struct Reenter(mpsc::Sender<Result<(), Busy>>);
    impl Drop for Reenter {
        fn drop(&mut self) {
            self.0.send(THREAD.stop()).unwrap();
        }
    }
    let (sender, results) = mpsc::channel();
    let reenter = Reenter(sender);
    THREAD.start(async move { drop(reenter) }).unwrap();
    THREAD.start(pending()).unwrap();
    assert_eq!(results.try_recv(), Ok(Err(Busy(()))));
}

#[test]
fn a_panic_leaves_it_empty_and_not_busy() {
    static THREAD: StaticProtothread<64> = StaticProtothread::new();
    THREAD.start(async { panic!("in poll") }).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| THREAD.step())).is_err());
    assert!(!THREAD.is_running());
    assert_eq!(THREAD.step(), Ok(Step::Ended));
}

#[test]
fn threads_share_the_steps_and_none_is_lost_or_repeated() {
    const PAUSES: u32 = 20_000;
    static THREAD: StaticProtothread<64> = StaticProtothread::new();
    THREAD.start(pause(PAUSES)).unwrap();
    let steppers = [(); 4].map(|()| {
        thread::spawn(|| {
            let mut steps = 0;
            loop {
                match THREAD.step() {
                    Ok(Step::Ended) => return steps,
                    Ok(_) => steps += 1,
                    Err(Busy(())) => thread::yield_now(),
                }
            }
        })
    });
    assert_eq!(steppers.map(|stepper| stepper.join().unwrap()).iter().sum::<u32>(), PAUSES + 1);
}

#[test]
fn it_keeps_a_generator_as_a_local_of_its_future() {
    static THREAD: StaticProtothread<64, u32> = StaticProtothread::new();
    #[generator(yields = u32, unpin)]
    fn numbers() {
        yield_value!(3);
        yield_value!(4);
    }
    #[async_fn]
    fn add() -> u32 {
        let mut sum = 0;
        for number in numbers() {
            sum += number;
            yield_now!();
        }
        sum
    }
    THREAD.start(add()).unwrap();
    let steps = [(); 3].map(|()| THREAD.step().unwrap());
    assert_eq!(steps, [Step::Waiting, Step::Waiting, Step::Finished(7)]);
}
