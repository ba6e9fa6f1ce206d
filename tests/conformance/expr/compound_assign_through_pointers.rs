//! A custom `Deref` runs after the value of a built-in `+=`.

use super::{async_fn, await_task};
use crate::support::*;

struct Noisy(u32);

impl std::ops::Deref for Noisy {
    type Target = u32;

    fn deref(&self) -> &u32 {
        note("deref", &self.0)
    }
}

impl std::ops::DerefMut for Noisy {
    fn deref_mut(&mut self) -> &mut u32 {
        note("deref_mut", &mut self.0)
    }
}

#[async_fn]
fn add(mut count: Noisy, mut text: Box<String>) -> (u32, String) {
    *count += await_task!(later(note("value", 2)));
    *text += await_task!(later("b"));
    (count.0, *text)
}

pub fn main() {
    run(add(Noisy(1), Box::new("a".to_owned())));
}
