//! Last uses that look like a move and are none, so the checks that word an error have to let them pass.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[derive(Clone, Copy)]
struct Retry<F>(F);

impl<F: FnMut()> Retry<F> {
    fn again(&mut self) {
        (self.0)();
    }
}

struct Tail<T: ?Sized>(T);

struct Request<'a> {
    id: u32,
    text: String,
    out: &'a mut Vec<u8>,
    bytes: Box<Tail<[u8]>>,
    next: Box<dyn FnMut(u8) -> u8>,
}

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

macro_rules! maybe_wait {
    (now) => {
        1
    };
    (later) => {
        later(1).await
    };
}

#[cfg(any())]
macro_rules! column {
    () => {
        later(1).await
    };
}

/*
macro_rules! module_path {
    () => {
        later(1).await
    };
}
*/

macro_rules! store {
    ($pointer:expr) => {
        // SAFETY: the pointers here are those of live numbers.
        unsafe { *$pointer += 1 }
    };
}

#[async_fn]
fn holds_a_block() -> u8 {
    let mut holder = (Some(async { 1 }), 0);
    await_task!(later(&holder));
    let _ = (column!(), module_path!());
    await_task!(holder.0.take().unwrap())
}

#[async_fn]
fn writes_through_pointers(pointer: *mut u8, mut holder: (*mut u8, String)) {
    await_task!(later(&mut holder));
    store!(pointer);
    let () = store!(holder.0);
    let () = same!(store!(pointer));
}

#[async_fn]
fn calls_methods(mut request: Request<'_>) -> (u8, u64, Option<u8>, u8) {
    let small: u8 = request.id.try_into().unwrap();
    let number = request.text.parse().unwrap();
    request.out.reverse();
    let first = request.bytes.0.first().copied();
    let next = (request.next)(1);
    yield_now!();
    (small, number, first, next)
}

#[async_fn]
fn holds_a_closure(mut count: u8) -> u8 {
    let mut holder = (Retry(|| count += 1), 0);
    holder.0.again();
    yield_now!();
    count
}

#[async_fn]
fn holds_a_copy_closure(count: u8) -> u8 {
    let holder = (Some(move || count), 0);
    let doubled = holder.0.map_or(0, |read| read() * 2);
    yield_now!();
    doubled
}

struct Wrap<T>(T);

impl Clone for Wrap<u8> {
    fn clone(&self) -> Self {
        *self
    }
}

impl Copy for Wrap<u8> {}

impl<T> Wrap<T> {
    fn width(&self) -> usize {
        size_of::<T>()
    }
}

#[async_fn]
fn holds_a_number_with_no_type() -> usize {
    let holder = (Wrap(1), 0);
    let width = holder.0.width();
    yield_now!();
    width
}

#[async_fn]
fn reads_boxes(number: Box<u8>, pair: Box<(u8, Loud)>, out: Box<&mut Vec<u8>>) -> u8 {
    let (first, _) = *pair;
    Vec::push(*out, first);
    await_task!(later(*number))
}

#[async_fn]
fn lends_to_macros(pair: &mut (Vec<u8>, u8), row: String) -> usize {
    let first = &mut pair.0;
    yield_now!();
    let second = same!(pair.1);
    first.push(second);
    drop(row);
    same!(first.iter().filter(|row| **row > 0).count()) + maybe_wait!(now)
}

#[async_fn]
fn outlives_its_borrow(mut rows: Vec<u8>) -> usize {
    let row = rows.first();
    await_task!(later(row));
    rows.push(1);
    let count = same!([1].iter().filter(|row| **row > 0).count());
    count + rows.len()
}

#[async_fn]
fn changes_what_was_borrowed(mut rows: Vec<u8>, text: String) -> (Vec<u8>, (usize, String)) {
    let (first, word) = (rows.first(), text.trim());
    await_task!(later((&first, &word)));
    rows.push(same!(*first.unwrap()));
    (rows, (same!(word.len()), text))
}

#[async_fn]
fn follows_its_own_text(mut url: &str) -> usize {
    let mut next;
    while await_task!(later(&url)).len() < 3 {
        next = same!(format!("{url}/"));
        url = &next;
    }
    url.len()
}

pub fn main() {
    run(follows_its_own_text("a"));
    run(changes_what_was_borrowed(vec![1], " word".to_owned()));
    run(outlives_its_borrow(Vec::new()));
    let mut out = vec![1, 2];
    let (text, bytes, next) = ("7".to_owned(), Box::new(Tail([3])), Box::new(|n| n + 1));
    run(calls_methods(Request { id: 5, text, out: &mut out, bytes, next }));
    run(holds_a_closure(1));
    run(holds_a_copy_closure(2));
    run(holds_a_number_with_no_type());
    run(holds_a_block());
    let (mut first, mut second) = (0, 0);
    run(writes_through_pointers(&raw mut first, (&raw mut second, String::new())));
    println!("{first} {second}");
    run(reads_boxes(Box::new(1), Box::new((2, Loud("pair"))), Box::new(&mut out)));
    run(lends_to_macros(&mut (out, 4), String::new()));
}
