//! User names that a generator might also pick do not clash with generated ones.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct State(u32);

struct Poll(u32);

struct Pin(u32);

#[async_fn]
fn poll(cx: u32, state: State, __state: u32, this: Poll) -> u32 {
    let (future, __future, __cx, _0, __arg0, r#loop) = (1, 2, 3, 4, 5, Pin(6));
    'resume: loop {
        yield_now!();
        break 'resume;
    }
    let result = await_task!(later(future + __future + __cx + _0 + __arg0));
    cx + state.0 + __state + this.0 + r#loop.0 + result
}

pub fn main() {
    run(poll(100, State(200), 300, Poll(400)));
}
