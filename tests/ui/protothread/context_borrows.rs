//! Nothing that borrows from a context outlives the step.

use coro_core::{async_fn, await_task, generator, yield_now, yield_value};

struct Link {
    name: String,
}

#[async_fn]
fn keeps_a_field(#[context] link: &mut Link) {
    let name = &link.name;
    yield_now!();
    println!("{name}");
}

#[async_fn]
fn keeps_a_slice(#[context] bytes: &[u8]) {
    for byte in bytes {
        yield_now!();
        println!("{byte}");
    }
}

#[async_fn]
fn keeps_a_value_by_reference(#[context] event: u8) {
    let first = &event;
    yield_now!();
    println!("{first}");
}

#[async_fn]
fn lends_it_to_a_future(#[context] link: &mut Link) {
    async fn greet(_: &str) {}
    await_task!(greet(&link.name));
}

#[async_fn(unpin)]
fn keeps_a_slice_by_value(#[context] bytes: &[u8]) {
    let rest = &bytes[1..];
    yield_now!();
    println!("{rest:?}");
}

#[generator(yields = &'static [u8])]
fn yields_a_slice(#[context] bytes: &[u8]) {
    yield_value!(bytes);
}

#[async_fn]
fn stores_a_local(#[context] rest: &mut &[u8]) {
    let local = [1];
    *rest = &local;
    yield_now!();
}

enum Mode {
    Idle(u8),
}

/// Natively this is a constant. The machine keeps it in its frame.
#[async_fn]
fn stores_a_constant(#[context] mode: &mut &Mode) {
    let idle = &Mode::Idle(3);
    *mode = idle;
    yield_now!();
}

#[async_fn]
fn remember<'a>(text: &'a str, #[context] log: &mut Vec<Box<dyn std::fmt::Display + 'a>>) {
    log.push(Box::new(text));
}

/// In a signature, the box is `'static`.
#[async_fn]
fn lets_a_child_store_a_local(#[context] log: &mut Vec<Box<dyn std::fmt::Display>>) {
    let text = String::new();
    await_task!(remember(&text));
}

type Line<'a> = &'a str;

mod constants {
    pub type Line<'a> = &'static str;
}

#[async_fn]
fn gives_its_type_another_meaning(#[context] line: Line<'_>) {
    {
        use constants::Line;
        yield_now!();
        let kept = line;
        yield_now!();
        let _: Line<'_> = "";
        println!("{}", kept.to_owned());
    }
}

#[async_fn(unpin)]
fn appends_to_it_by_value(#[context] text: &mut String) {
    *text += await_task!(std::future::ready("x"));
}

fn main() {}
