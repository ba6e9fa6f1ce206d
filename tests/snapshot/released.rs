//! More functions that have fixtures, so their code must not change either.

#![allow(unreachable_code, unused_variables, clippy::never_loop)]

use std::collections::BTreeMap;

use coro_core::{async_fn, await_task, generator, yield_now, yield_value};
use serde::{Deserialize, Serialize};

use crate::machines::sum_to;

#[derive(Debug, Serialize, Deserialize)]
pub struct Cents(u32);

#[derive(Debug, Serialize, Deserialize)]
pub struct Gift;

#[derive(Debug, Serialize, Deserialize)]
pub struct Point(i8, i16);

#[derive(Debug, Serialize, Deserialize)]
pub enum Delivery {
    Pickup,
    Post(String),
    Locker(u16, char),
    Courier { to: Point },
}

/// With a value for each method of serde's `Serializer`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    price: Cents,
    coupons: [Option<Option<()>>; 3],
    gift: Gift,
    deliveries: Vec<Delivery>,
    weights: BTreeMap<(u8, bool), (f32, f64)>,
    numbers: (i32, i64, i128, u64, u128),
    label: std::ffi::CString,
}

pub fn order() -> Order {
    use Delivery::*;
    Order {
        price: Cents(500),
        coupons: [None, Some(None), Some(Some(()))],
        gift: Gift,
        deliveries: vec![Pickup, Post("Σ\n".into()), Locker(7, 'b'), Courier { to: Point(-1, 2) }],
        weights: [((1, true), (0.1, f64::NAN))].into(),
        numbers: (-3, i64::MIN, i128::MIN, u64::MAX, u128::MAX),
        label: c"a\xff".into(),
    }
}

#[async_fn(serde)]
pub fn describe(order: Order) -> String {
    let sum = await_task!(sum_to(2));
    format!("{sum} {order:?}")
}

/// It is `Copy`, which the macro cannot know.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Seat(pub u32);

/// Its dead code names a number, a borrow, a moved value, a copied one, and a local that is shadowed.
#[async_fn(serde)]
pub fn after_return(seat: Seat, text: String) -> u32 {
    let limit = 7;
    let name: &str = "name";
    let number = 1;
    let copy = seat;
    drop(text);
    {
        let number = 2;
        yield_now!();
        return copy.0 + number;
    }
    await_task!(sum_to(limit + number));
    seat.0.pow(2) + (text.len() + name.len()) as u32
}

/// Its dead code follows each kind of jump. That in a statement which does not suspend keeps `kept`.
#[generator(yields = u32, serde)]
pub fn after_jumps(count: u32) {
    let skipped = 3;
    let left = 4;
    let kept = 5;
    let unmatched = 6;
    let endless = 7;
    for number in 0..count {
        yield_value!(number);
        if number == 0 {
            continue;
            yield_value!(skipped);
        }
        yield_value!(10);
    }
    loop {
        yield_value!(20);
        break;
        yield_value!(left);
    }
    if count == 0 {
        return;
        assert_eq!(kept, 0);
    }
    if count == 1 {
        match count {
            0 => return,
            _ => {
                yield_value!(30);
                return;
            }
        }
        yield_value!(unmatched);
    }
    loop {
        yield_value!(40);
    }
    yield_value!(endless);
}
