//! The work-stealing pools, with two workers. The root is a task too, so all starts on one worker.

use coro_bench::{Clock, Sample, support};

const WORKERS: usize = 2;

fn joined<T>(result: Result<T, impl std::fmt::Debug>) -> T {
    result.unwrap()
}

mod coro {
    use super::joined;
    use coro_core::{async_fn, await_task, threads::spawn, yield_now};

    include!("../bodies/switch.rs");
    include!("../bodies/spawn.rs");
    include!("../bodies/compute.rs");
}

mod on_tokio {
    use super::joined;
    use coro_native::{async_fn, await_task, yield_now};
    use tokio::spawn;

    include!("../bodies/switch.rs");
    include!("../bodies/spawn.rs");
    include!("../bodies/compute.rs");
}

fn main() {
    let sample = Sample::from_arguments();
    macro_rules! measure {
        ($module:ident, $pool:expr) => {{
            let pool = $pool;
            sample.time(Clock::Wall, |size| {
                joined(pool.block_on(match sample.work.as_str() {
                    "switch" => pool.spawn($module::switch(size)),
                    "spawn" => pool.spawn($module::spawn_and_join(size)),
                    "compute" => pool.spawn($module::compute(size)),
                    _ => sample.unknown(),
                }))
            })
        }};
    }
    match sample.contender.as_str() {
        "coro" => measure!(coro, coro_core::threads::Pool::new(WORKERS)),
        "tokio" => {
            let mut builder = tokio::runtime::Builder::new_multi_thread();
            measure!(on_tokio, builder.worker_threads(WORKERS).build().unwrap());
        }
        _ => sample.unknown(),
    }
}
