//! A module of `macro_of_the_root.rs`.

#[coro_core::async_fn]
async fn reads() -> u8 {
    pause!();
    next!()
}

macro_rules! next {
    () => {
        1
    };
}

mod shadowed;
