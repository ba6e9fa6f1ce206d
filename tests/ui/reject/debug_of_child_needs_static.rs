use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use coro_core::{async_fn, await_task};

struct Child<'a>(&'a str);

impl Future for Child<'_> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}

// It could keep the reference for ever.
impl fmt::Debug for Child<'static> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[async_fn(debug)]
fn parent(text: String) {
    await_task!(Child(&text));
}

fn main() {}
