//! These macros have the names of log macros, but take expressions and no fields.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! trace {
    ($from:expr => $to:expr) => {
        println!("{} -> {}", $from, $to)
    };
}

macro_rules! debug {
    ($id:expr, $depth:expr, $($format:tt)*) => {
        println!("{:?}/{:?}: {}", $id, $depth, format_args!($($format)*))
    };
}

macro_rules! info {
    (node: $node:expr, $message:expr) => {
        println!("{}: {}", $node.id, $message)
    };
}

macro_rules! log {
    ($node:ident) => {
        println!("at {}", $node.id)
    };
    (from $id:expr) => {
        println!("from {}", $id)
    };
}

struct Node {
    id: u32,
    depth: u32,
    next: Option<Box<Node>>,
}

impl Node {
    #[async_fn]
    fn walk(mut self: &Self) {
        while let Some(next) = &self.next {
            await_task!(later(()));
            trace!(self.id => next.id);
            self = next;
            info!(node: self, "arrived");
            log!(self);
            log!(from self.id);
        }
    }

    #[async_fn]
    fn rename(&mut self, old: u32, new: u32) {
        await_task!(later((&old, &new)));
        self.id = new;
        trace!(old => new);
        debug!(self.id, self.depth, "was {old}");
    }
}

pub fn main() {
    let node = |id, next: Option<Node>| Node { id, depth: id + 1, next: next.map(Box::new) };
    let mut first = node(0, Some(node(1, Some(node(2, None)))));
    run(first.walk());
    run(first.rename(0, 7));
}
