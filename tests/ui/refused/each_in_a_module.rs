//! Each function of a module is refused by itself, and the others still compile.

#[coro_core::async_fn]
mod client {
    macro_rules! list {
        ($($item:expr),*) => { vec![$($item),*] };
    }

    pub async fn one() -> u8 {
        1
    }

    pub async fn in_a_macro() -> Vec<u8> {
        list![one().await]
    }

    pub async fn recursive(depth: u8) {
        recursive(depth - 1).await
    }

    pub async fn with_a_macro_that_waits() -> u8 {
        macro_rules! next {
            () => { one().await };
        }
        next!()
    }
}

fn main() {
    coro_core::block_on(client::one());
}
