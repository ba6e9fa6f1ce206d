//! Two types with the same methods, which one borrows itself for and the other is consumed by.

#![allow(
    clippy::len_without_is_empty,
    clippy::should_implement_trait,
    clippy::wrong_self_convention,
    reason = "the names are meant to mislead"
)]

use crate::futures::watch;
use crate::values::Loud;

pub struct Lender(pub Loud);
pub struct Spender(pub Loud);

macro_rules! methods {
    ($($name:ident)*) => {
        methods!(Lender, &Self, $($name)*);
        methods!(Spender, Self, $($name)*);
    };
    ($owner:ty, $receiver:ty, $($name:ident)*) => {
        impl $owner {
            $(pub fn $name(self: $receiver) -> u32 {
                self.0.peek()
            })*

            pub fn settle_with(self: $receiver, n: u32) -> u32 {
                self.0.peek_with(n)
            }

            pub async fn send(self: $receiver) -> u32 {
                watch(&self.0).await
            }
        }
    };
}

methods!(settle len get iter clone as_ref insert unwrap into_inner into_iter);
