//! The body uses `Self`, the impl's generics and `self` inside a macro call.

use super::{async_fn, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Stack<T>(Vec<T>);

impl<T: Clone + std::fmt::Debug> Stack<T> {
    const COPIES: usize = 2;
    #[async_fn]
    fn filled(item: T) -> Self {
        let items: Vec<T> = vec![item; Self::COPIES];
        yield_now!();
        Self(items)
    }

    #[async_fn]
    fn show(&self) {
        yield_now!();
        println!("{:?} {self:?}", self.0);
    }
}

pub fn main() {
    run(Stack::filled('x'));
    run(Stack(vec![1]).show());
}
