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

pub fn main() {
    run(after_a_change());
    run(User { name: "ada".into() }.describe(vec!["x", "y"]));
}
