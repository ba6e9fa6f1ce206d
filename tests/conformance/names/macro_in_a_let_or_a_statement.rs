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

#[async_fn]
fn tail_names_the_newer_local(is_wanted: bool, waits: bool) {
    if is_wanted {
        let text = "first";
        println!("{text}");
        let text = &String::from("second");
        if waits {
            await_task!(later(()));
            return;
        }
        show!(text)
    }
}

struct Table([Option<u8>; 2]);

impl Table {
    /// The macro gets another name for `self`.
    #[async_fn]
    fn matches_a_place_in_self(&mut self) -> Option<u8> {
        let Some(ref mut entry) = same!(self.0[0]) else { return None };
        *entry += 10;
        self.0[0]
    }

    #[async_fn]
    fn drops_the_rest_before_temporaries(&mut self) -> Option<u8> {
        let (_first, _) = pair(Loud("temporary").name().trim_matches(|_| same!(self.0.is_empty())));
        self.0[0]
    }
}

#[async_fn]
fn else_returns_what_the_macro_changes(list: &mut Vec<u8>) -> &mut Vec<u8> {
    await_task!(later(()));
    let Some(last) = same!(list.pop()) else { return list };
    list.push(last + 1);
    list
}

#[async_fn]
fn statement_is_expected_to_be_unit() {
    let text = String::from("text");
    await_task!(later(&text));
    match same!(text.len()) {
        0 => Default::default(),
        _ => Default::default(),
    }
    println!("after");
}

pub fn main() {
    run(Table([Some(1), None]).drops_the_rest_before_temporaries());
    run(tail_names_the_newer_local(true, false));
    run(Table([Some(1), None]).matches_a_place_in_self());
    run(else_returns_what_the_macro_changes(&mut vec![1]));
    run(statement_is_expected_to_be_unit());
    run(matches_a_place(0));
    run(drops_values_before_temporaries());
    catch(|| run(else_names_the_inner_local(Some(1), None, true)));
    run(assigns_beside_a_jump());
    run(tail_sees_the_items_of_its_block(true));
}
