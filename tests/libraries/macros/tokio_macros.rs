//! tokio's macros, called by their path, poll and drop as tokio's own do.

use std::future::pending;

use super::async_fn;
use crate::support::*;

async fn hold<T>(_held: Loud, polls: u8, value: T) -> T {
    for _ in 0..polls {
        later(()).await;
    }
    value
}

#[async_fn]
async fn select(is_open: bool) -> u8 {
    let mut kept = std::pin::pin!(hold(Loud("kept"), 3, 3));
    loop {
        tokio::select! {
            biased;
            () = hold(Loud(Loud("temporary").name()), 9, ()), if note("condition", is_open) => {}
            Some(number) = hold(note("second", Loud("no match")), 0, None) => return number,
            number = &mut kept => break number,
            _ = hold(Loud("winner"), 1, Loud("output")) => note("handler", ()),
        }
    }
}

#[async_fn]
async fn all_disabled(has_else: bool) -> u8 {
    if has_else {
        return tokio::select! { _ = pending::<()>(), if false => 1, else => 2 };
    }
    ::tokio::select! { true = later(false) => 3 }
}

#[async_fn]
async fn join() -> (u8, char, Result<(u8, u8), &'static str>) {
    let (number, letter) = tokio::join!(
        hold(Loud(Loud("temporary").name()), 2, 1),
        hold(note("second", Loud("letter")), 2, 'a'),
    );
    let both = tokio::try_join!(hold(Loud("slow"), 3, Ok(1)), hold(Loud("fails"), 1, Err("no")));
    (number, letter, both)
}

struct Request(&'static str);

impl IntoFuture for Request {
    type Output = ();
    type IntoFuture = std::future::Ready<()>;

    fn into_future(self) -> Self::IntoFuture {
        std::future::ready(note(self.0, ()))
    }
}

#[async_fn]
async fn converts_after_all_operands() {
    tokio::select! {
        biased;
        () = note("first made", Request("first converted")) => {}
        () = note("second made", Request("second converted")) => {}
    }
}

pub fn main() {
    run(converts_after_all_operands());
    sweep(|| select(true));
    sweep(|| select(false));
    run(all_disabled(true));
    catch(|| run(all_disabled(false)));
    sweep(join);
}
