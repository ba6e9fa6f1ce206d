//! rustc decides whether a method consumes a field or a local, whatever the method's name.

use super::async_fn;
use crate::support::*;

#[derive(Debug)]
struct Reply(Loud);

impl Reply {
    fn send<T: std::fmt::Debug>(self, value: T) {
        println!("sent {value:?}");
    }

    fn peek<T: std::fmt::Debug>(&self, value: T) {
        println!("peeked {value:?}");
    }

    fn push(self, _: u8) -> Self {
        self
    }

    fn flush(self) -> u8 {
        1
    }
}

struct Request {
    id: u32,
    body: String,
    token: Loud,
    reply: Reply,
    rest: Loud,
}

fn request() -> Request {
    let (token, reply, rest) = (Loud("token"), Reply(Loud("reply")), Loud("rest"));
    Request { id: 1, body: "7".into(), token, reply, rest }
}

#[async_fn]
async fn serve(request: Request, way: u8) -> Result<u32, std::num::ParseIntError> {
    later(()).await;
    match way {
        0 => {
            request.reply.send(request.id);
            Ok(note("after", 0))
        }
        _ => {
            let number: u32 = request.body.parse()?;
            Ok(number)
        }
    }
}

#[async_fn]
async fn consumes_both(request: Request) {
    later(()).await;
    request.reply.send(request.token);
    note("after", ());
}

#[async_fn]
async fn borrows_one(request: Request) {
    later(()).await;
    request.reply.peek(request.token);
    note("after", ());
}

#[async_fn]
async fn with_common_names(request: Request, reply: Reply) -> u8 {
    later(&reply).await;
    note("pushed", reply.push(later(1).await));
    request.reply.flush()
}

struct Items(Loud);

impl Items {
    async fn try_for_each(self, visit: impl Fn(u8) -> Result<(), u8>) -> Result<(), u8> {
        visit(later(1).await)
    }
}

#[async_fn]
async fn of_a_stream(items: Items) -> Result<(), u8> {
    later(&items).await;
    items.try_for_each(|item| Err(item.pow(2))).await
}

#[async_fn]
async fn of_a_boxed_iterator(ids: fn() -> Box<dyn Iterator<Item = u8>>) {
    for id in ids().map(|id| id * 2) {
        note("id", later(id).await);
    }
}

pub fn main() {
    sweep(|| serve(request(), 0));
    sweep(|| serve(request(), 1));
    sweep(|| consumes_both(request()));
    sweep(|| borrows_one(request()));
    sweep(|| with_common_names(request(), Reply(Loud("other"))));
    sweep(|| of_a_stream(Items(Loud("items"))));
    run(of_a_boxed_iterator(|| Box::new(1..3)));
}
