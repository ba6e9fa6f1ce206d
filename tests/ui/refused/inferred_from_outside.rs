//! Some of these functions free what they have borrowed, but only for the type that the machine infers. A twin
//! that inferred another would accept them.

use coro_core::{async_fn, generator, yield_now, yield_value};

trait Pick {
    type Picked<'a>: std::fmt::Debug;

    fn pick(self, text: &str) -> Self::Picked<'_>;

    /// For a known type of number, the inherent method comes first.
    fn count_ones(&self) -> &Self {
        self
    }
}

impl Pick for u8 {
    type Picked<'a> = &'a str;

    fn pick(self, text: &str) -> &str {
        text
    }
}

impl Pick for i32 {
    type Picked<'a> = ();

    fn pick(self, _: &str) {}
}

#[generator(yields = impl Copy)]
fn by_a_later_item() {
    let number = 7;
    yield_value!(number);
    let list = vec![number];
    let kept = list[0].count_ones();
    drop(list);
    yield_value!(0u8);
    println!("{}", kept.to_string());
}

#[async_fn]
async fn by_a_recursive_call(again: bool) -> impl Copy {
    if again {
        let _: u8 = Box::pin(by_a_recursive_call(false)).await;
    }
    let (number, text) = (7, String::new());
    let kept = Pick::pick(number, &text);
    drop(text);
    yield_now!();
    (|| println!("{kept:?}"))();
    number
}

struct Node(Box<Node>);

impl Node {
    #[async_fn]
    #[allow(unreachable_code)]
    async fn by_a_call_in_dead_code(&self) -> impl Copy {
        let _borrowed = &String::new();
        yield_now!();
        return 7u8;
        let _: u8 = self.0.by_a_call_in_dead_code().await;
    }
}

fn yields_a_byte(_: impl coro_core::stream::Stream<Item = u8>) {}

#[async_fn(yields = impl Copy)]
async fn by_a_stream() {
    let text = String::new();
    let borrowed = &text;
    yield_value!(borrowed.len() as u8);
    yields_a_byte(by_a_stream());
}

#[async_fn]
async fn by_a_later_result(is_early: bool) -> impl Copy {
    let number = 7;
    if is_early {
        return number;
    }
    let list = vec![number];
    let kept = list[0].count_ones();
    drop(list);
    yield_now!();
    println!("{}", kept.to_string());
    0u8
}

fn returns_a_byte<F: Future<Output = u8>>(_: impl Fn() -> F) {}

macro_rules! below {
    () => {
        by_a_macro::<B, A>
    };
}

/// With its generics swapped, the call still says what the function returns.
#[async_fn]
async fn by_a_macro<A, B>() -> impl Copy {
    let number = 7;
    _ = || [coro_core::block_on(below!()()), number];
    let list = vec![number];
    let kept = list[0].count_ones();
    drop(list);
    yield_now!();
    println!("{}", kept.to_string());
    returns_a_byte(below!());
    number
}

use by_an_alias as alias;

#[async_fn]
async fn by_an_alias(again: bool) -> impl Copy {
    let number = 7;
    if again {
        let mut _below = Box::pin(alias(false)).await;
        _below = number;
    }
    let list = vec![number];
    let kept = list[0].count_ones();
    drop(list);
    yield_now!();
    println!("{}", kept.to_string());
    returns_a_byte(|| alias(false));
    number
}

trait Ones: Sized {
    fn leading_ones(self) -> bool {
        true
    }
}

impl Ones for u8 {}
impl Ones for i32 {}

trait Lend<'a, 'b> {
    fn lend(self, text: &'a str) -> &'b str;
}

impl<'a, 'b> Lend<'a, 'b> for bool {
    fn lend(self, _: &'a str) -> &'b str {
        ""
    }
}

impl<'a> Lend<'a, 'a> for u32 {
    fn lend(self, text: &'a str) -> &'a str {
        text
    }
}

struct Chooser;

impl Chooser {
    fn choose<'a>(&self, text: &'a str, _: u8) -> &'a str {
        text
    }
}

/// The call is written both ways, and the second way knows that `number` is a `u8`.
#[async_fn]
async fn by_a_repeated_argument() {
    let (chooser, number, text) = (Chooser, 7, String::new());
    let kept = chooser.choose(Lend::lend(number.leading_ones(), &text), number);
    drop(text);
    yield_now!();
    println!("{kept}");
}

#[async_fn]
async fn by_a_repeated_argument_of_a_field() {
    let (pair, number, text) = ((Chooser, String::new()), 7, String::new());
    yield_now!();
    let kept = pair.0.choose(Lend::lend(number.leading_ones(), &text), number);
    drop(text);
    println!("{kept}");
}

struct Guard<T>(T);

impl<T> std::ops::Deref for Guard<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Guard<i32> {
    fn keep(&self, _: ()) {}
}

trait Sign: Sized {
    fn is_positive(self) -> u32 {
        0
    }
}

impl Sign for u8 {}
impl Sign for i32 {}

/// The proof that `keep` is the guard's own method says that `number` is an `i32`.
#[async_fn]
async fn by_a_proof() {
    let (number, text) = (7, String::new());
    let (guard, kept);
    guard = Guard(number);
    guard.keep(std::future::ready(kept = Lend::lend(number.is_positive(), &text)).await);
    drop(text);
    yield_now!();
    println!("{kept} {}", guard.0);
}

trait View<'a, V> {
    fn view(text: &'a String) -> V;
}

impl<'a, S> View<'a, &'static str> for S {
    fn view(_: &'a String) -> &'static str {
        ""
    }
}

fn view<'a, S: View<'a, V>, V>(_: &Option<S>, text: &'a String) -> V {
    S::view(text)
}

impl Chooser {
    fn tie<'a, T>(&self, text: &'a str, _: &T, _: &T) -> &'a str {
        text
    }
}

/// The second way knows that `S` is `X`, and takes the bound over the impl.
#[async_fn]
async fn by_a_bound<X: for<'a> View<'a, &'a String>>(known: Option<X>) {
    let (chooser, unknown, text) = (Chooser, None, String::new());
    let kept = chooser.tie(view(&unknown, &text), &unknown, &known);
    drop(text);
    yield_now!();
    println!("{kept}");
}

/// The stack copy of `parts` names the later pattern early.
#[async_fn]
async fn by_a_later_pattern<X: for<'a> View<'a, &'a String>>() {
    let (parts, text) = ((None, Box::new(1), 0), String::new());
    let _borrowed = &text;
    yield_now!();
    let _first = parts.1;
    let kept: &str = view(&parts.0, &text);
    drop(text);
    println!("{kept}");
    if let Some::<X>(part) = parts.0 {
        drop(part);
    }
}

macro_rules! length {
    ($text:expr) => {
        $text.len() as u8
    };
}

fn send(_: &[u8]) {}

/// The step has the array in a `view!`, where its elements are not expected to be bytes.
#[async_fn]
async fn by_an_unsized_parameter() {
    let (number, text, kept);
    (number, text) = (7, String::new());
    yield_now!();
    send(&{
        [
            number,
            {
                kept = Lend::lend(Counted(number.leading_ones()), &text);
                0
            },
            length!(text),
        ]
    });
    drop(text);
    yield_now!();
    println!("{kept}");
}

struct Counted<T>(T);

impl<'a> Lend<'a, 'a> for Counted<bool> {
    fn lend(self, text: &'a str) -> &'a str {
        text
    }
}

impl<'a, 'b> Lend<'a, 'b> for Counted<u32> {
    fn lend(self, _: &'a str) -> &'b str {
        ""
    }
}

/// The step has the first part of each arm ahead of what follows any suspension.
#[async_fn]
async fn by_a_nested_match(is_outer: bool, is_inner: bool) {
    let number = 7;
    match is_outer {
        true => match is_inner {
            true => {
                yield_now!();
                let _: u8 = number;
            }
            false => yield_now!(),
        },
        false => {
            let text = String::new();
            let kept = Lend::lend(Counted(number.leading_ones()), &text);
            drop(text);
            yield_now!();
            println!("{kept}");
        }
    }
}

fn call<R>(closure: impl FnOnce() -> R, _: u8) -> R {
    closure()
}

/// The step has the closure in a block, which rustc checks ahead of the next argument.
#[async_fn]
async fn by_a_later_argument() {
    let (number, text) = (7, String::new());
    let kept = call(|| Lend::lend(Counted(number.leading_ones()), &text), number);
    drop(text);
    yield_now!();
    println!("{kept}");
}

trait Teach<N> {}

impl Teach<u8> for bool {}
impl<N> Teach<N> for u32 {}

fn teach<A: Teach<N>, N>(_: A, _: N) {}

impl Chooser {
    fn pass<T>(self, value: T, _: ()) -> T {
        value
    }
}

/// In the step's probe, the arguments do not know that `first` is a `u8`.
#[async_fn]
async fn by_the_probe_of_a_field(pair: (Chooser, String)) {
    let (first, number, text) = (7, 7, String::new());
    std::future::ready(&text).await;
    let _byte: u8 = pair.0.pass(first, teach(first.leading_ones(), number));
    let kept = Pick::pick(number, &text);
    drop(text);
    println!("{kept:?}");
}

trait Add {
    fn unchecked_add(&self, _: u8) -> u8 {
        0
    }
}

impl Add for u8 {}

/// The second way calls the method of `u8`, which is `unsafe`.
#[async_fn]
async fn by_a_repeated_method() -> u8 {
    let number = std::convert::identity(255);
    let _borrowed = &number;
    number.unchecked_add(std::future::ready(1).await)
}

fn main() {}
