//! A pattern on a field moves standard containers out before a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

enum Body {
    Text(String),
    Parts(u8, Vec<Loud>),
    Empty,
}
struct Message {
    body: Body,
    route: Result<String, ()>,
    tag: Option<Loud>,
    receipt: Loud,
}

#[async_fn]
fn deliver(message: Message) {
    let Ok(route) = message.route else { return };
    let tag = message.tag.or(None);
    match message.body {
        Body::Text(text) => drop(await_task!(later(text))),
        Body::Parts(count, parts) if count > 0 => drop(await_task!(later(parts))),
        Body::Parts(..) | Body::Empty => yield_now!(),
    }
    println!("{route} {tag:?} {}", message.receipt.name());
}

pub fn main() {
    for body in [
        Body::Text("hi".into()),
        Body::Parts(1, vec![Loud("part")]),
        Body::Parts(0, vec![Loud("left")]),
        Body::Empty,
    ] {
        run(deliver(Message {
            body,
            route: Ok("home".into()),
            tag: Some(Loud("tag")),
            receipt: Loud("receipt"),
        }));
    }
}
