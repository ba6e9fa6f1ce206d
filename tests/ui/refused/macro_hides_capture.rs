//! Only a macro names the local in a `move` closure, which may then capture a part of it, or none.

use coro_core::{async_fn, yield_now};

struct Request {
    path: String,
    _body: Vec<u8>,
}

macro_rules! path_of {
    ($request:expr) => {
        $request.path.len()
    };
}

macro_rules! debug {
    ($($ignored:tt)*) => {};
}

#[async_fn]
fn a_part(request: Request) -> usize {
    yield_now!();
    let length = move || path_of!(request);
    length()
}

#[async_fn]
fn none(request: Request) {
    yield_now!();
    let log = move || {
        debug!("{}", request);
    };
    log();
}

fn main() {}
