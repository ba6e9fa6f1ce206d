//! A method implements a trait method declared as returning `impl Future + Send`.

use super::{async_fn, yield_now};
use crate::support::*;

trait Service<Request> {
    type Reply;

    fn call(&self, request: Request) -> impl Future<Output = Self::Reply> + Send;
}

struct Repeat(usize);

impl Service<char> for Repeat {
    type Reply = String;

    #[async_fn]
    fn call(&self, request: char) -> Self::Reply {
        yield_now!();
        request.to_string().repeat(self.0)
    }
}

pub fn main() {
    run(require_send(Repeat(3).call('a')));
}
