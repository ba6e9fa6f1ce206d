//! The schedulers on one thread. Each module gives the shared bodies its own `spawn` and so on.

mod embassy;

use coro_bench::{Clock, Sample, support};

mod coro {
    use coro_core::sync::mpsc::{Receiver, Sender, channel};
    use coro_core::time::sleep;
    use coro_core::{async_fn, await_task, spawn, yield_now};

    fn joined<T>(result: Result<T, coro_core::JoinError>) -> T {
        result.unwrap()
    }

    include!("../../bodies/switch.rs");
    include!("../../bodies/spawn.rs");
    include!("../../bodies/channel.rs");
    include!("../../bodies/timer.rs");
}

mod on_tokio {
    use coro_native::{async_fn, await_task, yield_now};
    use tokio::sync::mpsc::{Receiver, Sender, channel};
    use tokio::{spawn, time::sleep};

    fn joined<T>(result: Result<T, tokio::task::JoinError>) -> T {
        result.unwrap()
    }

    include!("../../bodies/switch.rs");
    include!("../../bodies/spawn.rs");
    include!("../../bodies/channel.rs");
    include!("../../bodies/timer.rs");
}

mod on_async_executor {
    use std::convert::identity as joined;

    use async_channel::{Receiver, Sender, bounded as channel};
    use async_executor::{Executor, Task};
    use coro_native::{async_fn, await_task, yield_now};

    pub static EXECUTOR: Executor = Executor::new();

    fn spawn<F: Future<Output: Send> + Send + 'static>(future: F) -> Task<F::Output> {
        EXECUTOR.spawn(future)
    }

    fn sleep(duration: std::time::Duration) -> async_io::Timer {
        async_io::Timer::after(duration)
    }

    include!("../../bodies/switch.rs");
    include!("../../bodies/spawn.rs");
    include!("../../bodies/channel.rs");
    include!("../../bodies/timer.rs");
}

/// It has no task switch: monoio puts a task that wakes itself at the front of the queue.
mod on_monoio {
    use std::convert::identity as joined;

    use coro_native::{async_fn, await_task};
    use local_sync::mpsc::bounded::{Rx as Receiver, Tx as Sender, channel};
    use monoio::{spawn, time::sleep};

    include!("../../bodies/spawn.rs");
    include!("../../bodies/channel.rs");
    include!("../../bodies/timer.rs");
}

fn main() {
    let sample = Sample::from_arguments();
    macro_rules! measure {
        ($module:ident, $block_on:expr, $($work:literal => $body:ident),*) => {
            match sample.work.as_str() {
                $($work => sample.time(Clock::Cpu, |size| $block_on($module::$body(size))),)*
                _ => sample.unknown(),
            }
        };
        ($module:ident, $block_on:expr) => {
            measure!($module, $block_on, "switch" => switch, "spawn" => spawn_and_join,
                "channel" => round_trips, "timer" => timers)
        };
    }
    match sample.contender.as_str() {
        "coro" => measure!(coro, coro_core::block_on),
        "tokio" => {
            let mut builder = tokio::runtime::Builder::new_current_thread();
            // A driver that the work does not need would only slow tokio down.
            if sample.work == "timer" {
                builder.enable_time();
            }
            let runtime = builder.build().unwrap();
            measure!(on_tokio, |body| runtime.block_on(body));
        }
        "async-executor" => {
            let executor = &on_async_executor::EXECUTOR;
            if sample.work == "timer" {
                measure!(on_async_executor, |body| async_io::block_on(executor.run(body)));
            } else {
                measure!(on_async_executor, |body| futures_lite::future::block_on(
                    executor.run(body)
                ));
            }
        }
        "monoio" => {
            let builder = monoio::RuntimeBuilder::<monoio::FusionDriver>::new();
            if sample.work == "timer" {
                let mut runtime = builder.enable_timer().build().unwrap();
                measure!(on_monoio, |body| runtime.block_on(body), "timer" => timers);
            } else {
                let mut runtime = builder.build().unwrap();
                measure!(on_monoio, |body| runtime.block_on(body),
                    "spawn" => spawn_and_join, "channel" => round_trips);
            }
        }
        "embassy" => {
            measure!(embassy, std::convert::identity, "switch" => switch, "channel" => round_trips);
        }
        _ => sample.unknown(),
    }
}
