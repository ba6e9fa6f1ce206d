//! A macro that names a kept local changes nothing about the statement that it is in.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

macro_rules! show {
    ($value:expr) => {
        println!("{:?}", $value)
    };
}

#[async_fn]
fn matches_a_place(index: usize) -> [Option<u8>; 2] {
    let (mut table, index) = ([Some(1), None], &index);
    await_task!(later(()));
    let Some(ref mut entry) = table[same!(*index)] else { return table };
    *entry += 10;
    table
}

fn pair(_: &str) -> (Loud, Loud) {
    (Loud("first"), Loud("second"))
}

#[async_fn]
fn drops_values_before_temporaries() {
    let name = &Loud("kept");
    await_task!(later(()));
    let (_first, _) = pair(Loud(same!(name.name())).name());
    pair(Loud(same!(name.name())).name());
    same!(pair(Loud(name.name()).name()));
}

#[async_fn]
fn else_names_the_inner_local(first: Option<u8>, second: Option<u8>, is_wanted: bool) {
    let text = String::from("outer");
    await_task!(later(&text));
    if is_wanted {
        let Some(_) = first else { panic!("{text}") };
        let text = text + " and inner";
        {
            let Some(_) = second else { panic!("{text}") };
            await_task!(later(&text));
        }
    }
}

#[async_fn]
fn assigns_beside_a_jump() -> usize {
    let (text, length);
    text = String::from("text");
    await_task!(later(&text));
    loop {
        length = match same!(text.len()) {
            0 => continue,
            other => other,
        };
        break;
    }
    length
}

fn label() -> &'static str {
    "outer"
}

#[async_fn]
fn tail_sees_the_items_of_its_block(is_wanted: bool) {
    let text = String::from("text");
    await_task!(later(&text));
    if is_wanted {
        println!("{}", label());
        let length = text.len();
        fn label() -> &'static str {
            "inner"
        }
        show!((&text, length))
    }
    println!("{}", label());
}

pub fn main() {
    run(matches_a_place(0));
    run(drops_values_before_temporaries());
    catch(|| run(else_names_the_inner_local(Some(1), None, true)));
    run(assigns_beside_a_jump());
    run(tail_sees_the_items_of_its_block(true));
}
