//! Above the attribute, `#[instrument]` would stay in its span while other tasks run.

use coro::{async_fn, yield_now};

#[tracing::instrument]
#[async_fn]
fn serve(peer: String) {
    yield_now!();
}

fn main() {}
