//! Three stages joined by bounded channels pass records along with back-pressure.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::pin::Pin;

#[derive(Default)]
struct Channel<T> {
    queue: RefCell<VecDeque<T>>,
    closed: Cell<bool>,
}

impl<T> Channel<T> {
    #[async_fn]
    fn send(&self, item: T) {
        while self.queue.borrow().len() >= 2 {
            yield_now!();
        }
        self.queue.borrow_mut().push_back(item);
    }

    #[async_fn]
    fn recv(&self) -> Option<T> {
        loop {
            if let Some(item) = self.queue.borrow_mut().pop_front() {
                return Some(item);
            }
            if self.closed.get() {
                return None;
            }
            yield_now!();
        }
    }
}

#[async_fn]
fn read(input: &str, out: &Channel<String>) {
    for field in input.split(',') {
        await_task!(out.send(field.trim().to_owned()));
    }
    out.closed.set(true);
}

#[async_fn]
fn parse(input: &Channel<String>, out: &Channel<u32>) {
    while let Some(field) = await_task!(input.recv()) {
        match field.parse() {
            Ok(n) => await_task!(out.send(n)),
            Err(_) => println!("bad field {field:?}"),
        }
    }
    out.closed.set(true);
}

#[async_fn]
fn batch(input: &Channel<u32>) {
    let mut pending = Vec::new();
    while let Some(n) = await_task!(input.recv()) {
        pending.push(n);
        if pending.len() == 2 {
            println!("wrote {:?}", await_task!(later(std::mem::take(&mut pending))));
        }
    }
    println!("left over {pending:?}");
}

pub fn main() {
    let (fields, numbers) = (Channel::default(), Channel::default());
    let mut stages: Vec<Pin<Box<dyn Future<Output = ()>>>> = vec![
        Box::pin(read("1, 2, x, 3, 4, 5", &fields)),
        Box::pin(parse(&fields, &numbers)),
        Box::pin(batch(&numbers)),
    ];
    while !stages.is_empty() {
        stages.retain_mut(|stage| poll_once(stage.as_mut()).is_pending());
    }
}
