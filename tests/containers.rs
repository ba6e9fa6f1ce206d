//! The attribute on an `impl`, a trait or a module makes a machine of each `async fn` inside.

#![forbid(unused_macro_rules, unused_macros, unused_must_use, unused_results)]
#![deny(unused)]

use std::future::ready;

use coro_core::{Resumable, async_fn, block_on};

/// A native future would be called `..::{{closure}}`.
fn is_machine<F: Future>(_: &F) -> bool {
    std::any::type_name::<F>().starts_with("coro_core::machine")
}

#[async_fn]
mod shop {
    //! An inner attribute stays the module's.

    use std::future::ready;

    pub struct Till(pub u32);

    pub const fn tax() -> u32 {
        2
    }

    pub async fn total(prices: &[u32]) -> u32 {
        let mut sum = tax();
        for price in prices {
            sum += ready(*price).await;
        }
        sum
    }

    /// It is not the program's, so it stays a future.
    pub async fn main() -> u8 {
        ready(1).await
    }

    pub fn with_a_function_inside() -> impl Future<Output = u8> {
        async fn inner() -> u8 {
            ready(2).await
        }
        inner()
    }

    #[expect(clippy::manual_async_fn, reason = "the attribute must leave it alone")]
    pub fn with_a_block() -> impl Future<Output = u8> {
        async { 3 }
    }

    impl Till {
        pub async fn ring(&mut self, prices: &[u32]) {
            self.0 += total(prices).await;
        }
    }

    pub mod own_arguments {
        #[coro_core::async_fn(clone)]
        pub async fn forked() {}
    }
}

#[async_fn]
trait Source {
    async fn open() -> u8 {
        ready(1).await
    }

    async fn next(&mut self) -> u8;
}

struct Ours;
struct Native;

#[async_fn]
impl Source for Ours {
    async fn next(&mut self) -> u8 {
        Self::open().await + 1
    }
}

impl Source for Native {
    async fn open() -> u8 {
        5
    }

    async fn next(&mut self) -> u8 {
        Self::open().await
    }
}

#[async_fn(debug)]
impl Ours {
    pub async fn count(&self, limit: u8) -> u8 {
        ready(limit).await
    }
}

macro_rules! doubling {
    ($visibility:vis, $factor:expr, $item:item) => {
        #[async_fn]
        mod doubling {
            pub const TWICE: u8 = $factor * 2;
            $item
            $visibility async fn twice() -> u8 {
                first().await + $factor * 2
            }
        }
    };
}
doubling!(pub(crate), 1 + 1, async fn first() -> u8 { 0 });

#[test]
fn each_async_fn_of_a_module_is_a_machine() {
    let (mut till, total) = (shop::Till(0), shop::total(&[1, 2]));
    assert_eq!(total.resume_point().function, "total");
    assert!(is_machine(&till.ring(&[])) && is_machine(&shop::main()));
    assert!(is_machine(&shop::with_a_function_inside()));
    block_on(till.ring(&[1, 2]));
    assert_eq!((block_on(total), till.0, block_on(shop::main())), (5, 5, 1));
}

#[test]
fn the_rest_is_left_alone() {
    assert!(!is_machine(&shop::with_a_block()));
    block_on(shop::own_arguments::forked().clone());
}

#[test]
fn a_trait_may_still_be_implemented_natively() {
    assert!(is_machine(&Ours.next()) && is_machine(&Ours::open()) && !is_machine(&Native.next()));
    assert_eq!((block_on(Ours.next()), block_on(Native.next())), (2, 5));
}

#[test]
fn the_arguments_reach_each_function() {
    assert_eq!(format!("{:?}", Ours.count(3)), "Start { limit: 3 }");
}

#[test]
fn fragments_keep_their_meaning() {
    assert!(is_machine(&doubling::twice()));
    assert_eq!((doubling::TWICE, block_on(doubling::twice())), (4, 4));
}

#[async_fn]
#[test]
async fn a_test_may_be_an_async_fn() {
    assert_eq!(ready(1).await, 1);
}

#[test]
fn a_macro_may_name_self_where_unused_macros_are_forbidden() {
    macro_rules! twice {
        ($value:expr) => {
            $value * 2
        };
    }

    struct Meter(u32);

    #[async_fn]
    impl Meter {
        async fn double(&mut self) {
            let _ = ready(&self.0).await;
            self.0 += 1;
            let doubled = twice!(self.0);
            self.0 = doubled;
        }
    }

    let mut meter = Meter(2);
    block_on(meter.double());
    assert_eq!(meter.0, 6);
}
