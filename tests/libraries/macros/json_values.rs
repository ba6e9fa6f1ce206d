//! `json!` on kept locals, inside an awaited call, and with a suspension inside it.

use serde_json::{Value, json};

use super::{async_fn, await_task};
use crate::support::*;

struct User {
    name: String,
}

impl User {
    #[async_fn]
    fn describe(&mut self, tags: Vec<&str>) -> Vec<Value> {
        let count = await_task!(later(&tags)).len();
        let mut all = vec![json!({ "name": self.name, "tags": tags, "count": count })];
        all.push(await_task!(later(
            json!({ "loud": Loud("in object").name(), "inner": { "tags": [tags] } })
        )));
        all.push(await_task!(later(
            json!([Loud("in array").name(), null, -1, { "a": count }, []])
        )));
        all.push(await_task!(later(serde_json::json!(Loud("alone").name()))));
        all.push(await_task!(later(json!(tags))));
        all.push(json!({ "first": Loud("first").name(), self.name.clone(): await_task!(later(2)), "all": [await_task!(later(3))], }));
        all.push(json!([count, await_task!(later(4))]));
        all
    }
}

/// The statement changes the local before the macro reads it.
#[async_fn]
fn after_a_change() -> (Option<u8>, serde_json::Value) {
    let mut list = vec![1, 2];
    await_task!(later(&list));
    (list.pop(), json!({ "left": list }))
}

/// The macros name one field while another is borrowed, and a local whose borrow ends in their statement.
#[async_fn]
fn beside_a_borrow(limit: u8) -> anyhow::Result<Value> {
    let (mut pair, mut text) = ((vec![1, 2], "name"), String::from("text"));
    for number in &mut pair.0 {
        await_task!(later(()));
        anyhow::ensure!(*number < limit, "{} is too big", pair.1);
        anyhow::ensure!(!pair.1.is_empty(), "no name");
        println!("{}", json!([format!("<{}>", pair.1), *number]));
        *number += 1;
    }
    let first = await_task!(later(&mut text)).pop().ok_or(anyhow::anyhow!("{text} is empty"))?;
    anyhow::ensure!(pair.0.len() < usize::from(limit));
    Ok(json!({ "first": first, "numbers": pair.0 }))
}

/// A `move` closure in the arguments gets a copy of the field, and a macro there the tokens as they are written.
#[async_fn]
fn closure_in_the_arguments() -> Value {
    let (mut pair, mut kept) = ((1, 2), Vec::<Box<dyn Fn() -> u8>>::new());
    await_task!(later(&mut pair));
    println!("{}", json!({ "kept": Vec::push(&mut kept, Box::new(move || pair.0)) }));
    log::error!("{:?}", Vec::push(&mut kept, Box::new(move || pair.1)));
    pair = (3, 4);
    println!("{:?}", Vec::from_iter(kept.iter().map(|read| read())));
    json!({ stringify!(pair.0): pair.0 })
}

pub fn main() {
    run(closure_in_the_arguments());
    for limit in [2, 3] {
        run(async { beside_a_borrow(limit).await.map_err(|error| error.to_string()) });
    }
    run(after_a_change());
    run(User { name: "ada".into() }.describe(vec!["x", "y"]));
}
