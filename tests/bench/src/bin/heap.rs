//! The heap that a parked task takes. It is a program of its own so that no timed row runs on the
//! counting allocator. It counts the bytes asked for, without the allocator's own overhead.

use std::alloc::System;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cap::Cap;
use coro_bench::Sample;
use futures_lite::future::{block_on, yield_now};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

static PARKED: AtomicU64 = AtomicU64::new(0);

mod coro {
    use coro_core::{async_fn, await_task};
    include!("../bodies/park.rs");
}

mod native {
    use coro_native::{async_fn, await_task};
    include!("../bodies/park.rs");
}

/// Keeps every handle, in a vector that is not counted. `give_way` lets the tasks run.
async fn measure<Handle, Turn: Future>(
    tasks: u64,
    spawn: impl Fn() -> Handle,
    give_way: impl Fn() -> Turn,
) {
    let mut handles = Vec::with_capacity(tasks as usize);
    let before = HEAP.allocated();
    handles.extend((0..tasks).map(|_| spawn()));
    while PARKED.load(Relaxed) < tasks {
        give_way().await;
    }
    println!("{}", (HEAP.allocated() - before) as f64 / tasks as f64);
}

fn main() {
    let sample = Sample::from_arguments();
    let tasks = sample.size;
    match sample.contender.as_str() {
        "coro" => coro_core::block_on(measure(tasks, || coro_core::spawn(coro::park()), yield_now)),
        "tokio" => {
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            runtime.block_on(measure(tasks, || tokio::spawn(native::park()), yield_now));
        }
        "async-executor" => {
            let executor = async_executor::Executor::new();
            block_on(executor.run(measure(tasks, || executor.spawn(native::park()), yield_now)));
        }
        "monoio" => {
            let builder = monoio::RuntimeBuilder::<monoio::FusionDriver>::new();
            // monoio would poll a future that yields again at once, and for ever.
            let give_way = || monoio::spawn(async {});
            let spawn = || monoio::spawn(native::park());
            builder.build().unwrap().block_on(measure(tasks, spawn, give_way));
        }
        _ => sample.unknown(),
    }
}
