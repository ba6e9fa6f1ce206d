//! Only a macro names the local in a `move` closure, which may then capture only a part of it.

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

#[async_fn]
fn a_part(request: Request) -> usize {
    yield_now!();
    let length = move || path_of!(request);
    length()
}

fn main() {}
