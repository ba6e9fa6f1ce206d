//! Type, const and `impl Trait` parameters, and items that are coerced to the yielded type.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = Vec<T>)]
fn chunks<T, const N: usize>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut chunk = Vec::new();
    for item in items {
        chunk.push(item);
        if chunk.len() == N {
            yield_value!(std::mem::take(&mut chunk));
        }
    }
    chunk
}

#[generator(yields = Box<dyn std::fmt::Debug + 'a>)]
fn erased<'a, T>(value: &'a T)
where
    T: std::fmt::Debug,
{
    yield_value!(Box::new(value));
    yield_value!(Box::new(Loud("boxed")));
}

pub fn main() {
    resume_all(require_send(chunks::<_, 2>(["a", "b", "c"].map(Loud))));
    resume_all(erased(&Loud("lent")));
}
