//! A macro's definition is found in an inline module, and in the files around the function's module.

#[macro_use]
mod macros {
    macro_rules! pause {
        () => {
            std::future::ready(()).await
        };
    }
}

macro_rules! next {
    () => {
        std::future::ready(1).await
    };
}

#[cfg(any())]
macro_rules! println {
    () => {};
}

mod below_the_root;

// The module has the name of this file, which must not be taken for its own module.
#[macro_use]
#[path = "below_the_root/renamed.rs"]
mod macro_of_the_root;

#[coro_core::async_fn]
async fn pauses() {
    pause!();
}

fn main() {}
