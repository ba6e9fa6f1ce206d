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

mod below_the_root;

#[coro_core::async_fn]
async fn pauses() {
    pause!();
}

fn main() {}
