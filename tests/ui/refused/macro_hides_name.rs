//! A macro uses or declares the name of a kept local out of our sight. The step and the twins would then
//! mean different things by it.

use coro_core::{async_fn, yield_now};

macro_rules! pipe {
    ($value:ident.$function:ident) => {
        $function(&$value)
    };
}

macro_rules! declare_label {
    () => {
        fn label(_: &String) -> &'static str {
            "an item"
        }
    };
}

macro_rules! some {
    ($name:ident) => {
        Some($name)
    };
}

fn label(text: &String) -> &str {
    text
}

#[async_fn]
fn uses(text: String) -> &'static str {
    let label: fn(&String) -> &'static str = |_| "a local";
    yield_now!();
    pipe!(text.label)
}

#[async_fn]
fn declares(text: String) -> &'static str {
    let label = String::as_str;
    yield_now!();
    {
        declare_label!();
        label(&text)
    }
}

#[async_fn]
fn binds() -> &'static str {
    let _text = String::new();
    yield_now!();
    match Some("inner") {
        some!(_text) => &*_text,
        None => "",
    }
}

#[async_fn]
fn declares_a_static() {
    let count = Box::new(1);
    yield_now!();
    {
        thread_local!(static count: u8 = 1);
        println!("{count:?}");
    }
}

mod labels {
    pub fn label(text: &String) -> &str {
        text
    }
}

#[async_fn]
fn uses_beside_a_glob(text: String) -> &'static str {
    let result;
    {
        use labels::*;
        let label: fn(&String) -> &'static str = |_| "a local";
        yield_now!();
        result = pipe!(text.label);
    }
    result
}

#[async_fn]
#[allow(non_snake_case)]
fn binds_a_capital() -> &'static str {
    let mut Text = String::new();
    yield_now!();
    if let some!(Text) = Some("inner") { &*Text } else { "" }
}

fn main() {}
