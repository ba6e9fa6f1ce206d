//! A field may be spelled raw or not, and a variant may be imported under another name.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Counter {
    r#gen: Loud,
    r#type: Loud,
}

enum Edge {
    Between(String, String),
}

use Edge::Between as Reversed;

#[async_fn]
fn refill(mut counter: Counter) {
    await_task!(later(&counter));
    drop(counter.r#gen);
    counter.r#gen = Loud("new");
}

#[async_fn]
fn neighbour(edge: Edge) {
    yield_now!();
    match edge {
        Edge::Between(end, _) | Reversed(_, end) if end == "b" => {
            yield_now!();
            println!("{end}");
        }
        _ => println!("none"),
    }
}

pub fn main() {
    run(refill(Counter { r#gen: Loud("gen"), r#type: Loud("type") }));
    run(neighbour(Edge::Between("a".to_owned(), "b".to_owned())));
}
