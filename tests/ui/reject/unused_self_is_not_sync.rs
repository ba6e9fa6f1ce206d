//! A future holds `&self` even if it never uses it.
//! Native error: future cannot be sent

use coro_core::{async_fn, await_task};

struct Counter(std::cell::Cell<u32>);

impl Counter {
    #[async_fn]
    fn wait(&self) {
        await_task!(async {});
    }
}

fn main() {
    let _: &dyn Send = &Counter(0.into()).wait();
}
