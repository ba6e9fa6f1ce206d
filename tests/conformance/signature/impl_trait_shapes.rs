//! An `impl Trait` keeps its lifetimes, generics and auto traits wherever it stands in the result.

use std::fmt::{Debug, Display};
use std::iter::Peekable;

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn words<'a>(text: &'a str, skipped: &usize) -> impl Iterator<Item = &'a str> + use<'a> {
    let count = &skipped.to_string();
    yield_now!();
    text.split(' ').skip(count.parse().unwrap())
}

#[async_fn]
fn elided(text: &str) -> Result<impl Display + '_, &str> {
    let own = &text.to_owned();
    yield_now!();
    text.get(..own.len() - 1).ok_or(text)
}

#[async_fn]
fn behind_a_reference<T: Debug>(items: &[T]) -> (&impl Debug, &T) {
    let last = &items.len();
    yield_now!();
    (&items[0], &items[*last - 1])
}

#[async_fn]
fn nested(count: u8) -> Peekable<impl Iterator<Item = impl Debug + Copy>> {
    let end = &count;
    yield_now!();
    (0..*end).peekable()
}

#[async_fn]
fn outlives_its_argument(text: &str) -> impl Debug + use<> {
    let own = &text.to_owned();
    yield_now!();
    own.clone()
}

#[async_fn]
fn for_any_lifetime() -> (impl Fn(&str) -> &str, fn(&str) -> &str) {
    let _borrowed = &String::new();
    yield_now!();
    (str::trim, str::trim_end)
}

#[async_fn]
fn two_lifetimes<'a>(text: &'a str, error: &str) -> Result<impl Debug + 'a, impl Debug + use<>> {
    let own = &error.to_owned();
    yield_now!();
    text.strip_prefix('a').ok_or(own.clone())
}

#[async_fn]
fn repeated<T: Clone + Debug, const N: usize>(item: T) -> [impl AsRef<[T]> + Debug; N] {
    let item = &item;
    yield_now!();
    std::array::from_fn(|count| vec![item.clone(); count])
}

#[async_fn]
fn counted<const N: usize>() -> std::array::IntoIter<impl Debug, { N }> {
    let _borrowed = &String::new();
    yield_now!();
    [1; N].into_iter()
}

#[async_fn]
fn formatter() -> impl Fn(&mut std::fmt::Formatter) -> std::fmt::Result {
    let _borrowed = &String::new();
    yield_now!();
    |out| out.write_str("formatted")
}

#[async_fn]
fn unwritten() -> impl Sized {
    let _borrowed = &String::new();
    yield_now!();
    todo!()
}

struct Table<'a, Key>(&'a [Key]);

impl<'a, Key: Clone> Table<'a, Key> {
    #[async_fn]
    fn keys(&self) -> Option<impl Iterator<Item = Key> + use<'a, Key>> {
        let keys = &self.0;
        yield_now!();
        Some(keys.iter().cloned())
    }
}

/// The call says nothing about the type.
#[async_fn]
fn depth(left: u8) -> impl Display {
    let mut text = String::from("(");
    if left > 0 {
        let below: String = await_task!(Box::pin(depth(left - 1))).to_string();
        text += &below;
    }
    text + ")"
}

pub fn main() {
    run(async {
        println!("{:?}", Vec::from_iter(words("a b c", &1).await));
        println!("{}", elided("text").await.unwrap());
        println!("{:?}", behind_a_reference(&[1, 2]).await);
        println!("{:?}", require_send(nested(2).await.peek().copied()));
        let owned = outlives_its_argument(&String::from("short")).await;
        println!("{:?}", require_send(owned));
        let (both, end) = for_any_lifetime().await;
        println!("{:?} {:?}", both(" a "), end(" a "));
        println!("{:?}", Table(&['k']).keys().await.unwrap().next());
        println!("{:?}", two_lifetimes("ab", "error").await);
        println!("{:?}", repeated::<_, 3>('r').await);
        println!("{}", std::fmt::from_fn(formatter().await));
        println!("{:?}", counted::<2>().await);
        drop(unwritten());
        println!("{}", depth(2).await);
    });
}
