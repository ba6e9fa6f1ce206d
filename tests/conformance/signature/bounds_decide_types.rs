//! The bounds of an `impl Trait` result decide types in the body, with and without a closure in it.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn wide() -> impl Iterator<Item = u64> {
    let one = 1;
    await_task!(later(&one));
    println!("{}", size_of_val(&one));
    std::iter::once(one)
}

#[async_fn]
fn scaled<T: From<u8> + 'static>(count: u8) -> Result<impl Iterator<Item = (T, u16)>, ()> {
    let step = 2;
    await_task!(later(&step));
    println!("{}", size_of_val(&step));
    Ok((0..count).map(move |index| (T::from(index), step)))
}

#[async_fn]
fn trimmer(marks: Vec<char>) -> impl Fn(&str) -> usize {
    await_task!(later(&marks));
    move |text: &str| text.trim_matches(&marks[..]).len()
}

pub fn main() {
    run(async {
        let numbers = Vec::from_iter(wide().await);
        let pairs = Vec::from_iter(scaled::<u32>(2).await.unwrap());
        (numbers, pairs, trimmer(vec!['!']).await("!ok!"))
    });
}
