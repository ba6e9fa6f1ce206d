//! An argument suspends, and the receiver has a `Deref` that its method does not use.

use super::async_fn;
use crate::support::*;

struct Stack(Vec<u32>);

impl std::ops::Deref for Stack {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        note("deref", &self.0)
    }
}

impl Stack {
    fn put(&mut self, value: u32, times: usize) {
        self.0.extend(vec![value; times]);
    }

    fn has(&self, value: u32) -> bool {
        self.contains(&value)
    }
}

#[async_fn]
async fn fill(boxed: &mut Box<Stack>) -> bool {
    let mut stack = Stack(Vec::new());
    stack.put(later(1).await, 2);
    boxed.put(3, later(1).await);
    boxed.has(later(3).await) && stack.has(later(1).await)
}

pub fn main() {
    run(fill(&mut Box::new(Stack(Vec::new()))));
}
