//! `#[instrument]` makes, enters and closes its span, and drops the arguments, as on native async.

use tracing::{info, instrument};

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
#[instrument(skip(_unused, second), fields(length = peer.len()))]
fn serve(peer: String, _unused: Loud, first: Loud, second: Loud, _: Loud) -> usize {
    second.touch();
    await_task!(later(&peer));
    info!(name = first.name(), "greeted");
    Loud("tail").name().len()
}

#[derive(Debug)]
struct Store(u32);

impl Store {
    #[async_fn]
    #[tracing::instrument(level = "debug", err, ret)]
    fn add(&mut self, (text, mut extra): (&str, u32)) -> Result<u32, std::num::ParseIntError> {
        extra += await_task!(later(text)).parse::<u32>()?;
        self.0 += extra;
        Ok(self.0)
    }

    #[async_fn]
    #[instrument(name = "peek", skip_all, ret)]
    fn get(&self) -> &u32 {
        yield_now!();
        &self.0
    }

    #[async_fn]
    #[instrument(level = "trace")]
    fn disabled<T: std::fmt::Debug>(self, value: T, panics: bool) -> T {
        yield_now!();
        assert!(!panics, "{self:?} panics");
        value
    }
}

#[async_fn]
#[instrument]
fn countdown(mut left: u32) {
    while left > 0 {
        yield_now!();
        left -= 1;
    }
}

pub fn main() {
    crate::printers::print_spans();
    run(serve("a".into(), Loud("unused"), Loud("first"), Loud("second"), Loud("unnamed")));
    let mut store = Store(1);
    run(store.add(("2", 3)));
    run(store.add(("two", 3)));
    run(store.get());
    run(countdown(2));
    run(Store(2).disabled(Loud("value"), false));
    catch(|| run(Store(3).disabled(Loud("value"), true)));
}
