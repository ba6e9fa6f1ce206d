//! A number is used for the last time between two suspensions of one branch.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
async fn save(is_dirty: bool, size: u32) {
    if is_dirty {
        later(()).await;
        later(size).await;
        later(()).await;
    }
    println!("saved");
}

#[async_fn(clone)]
fn count(rounds: u8, size: usize) -> u8 {
    match rounds {
        0 => {}
        _ => {
            note("size", size);
            yield_now!();
        }
    }
    yield_now!();
    rounds
}

#[async_fn]
#[allow(unreachable_code)]
async fn unfinished() -> u32 {
    unimplemented!();
    later(()).await;
}

#[async_fn]
async fn with_attributes(words: Vec<Loud>) {
    later(&words).await;
    #[cfg_attr(all(), cfg(any()))]
    later(no_such_function()).await;
    #[allow(unused_must_use)]
    words.into_iter();
    later(()).await;
}

pub fn main() {
    for is_dirty in [false, true] {
        run(save(is_dirty, 1));
        run(count(u8::from(is_dirty), 2));
    }
    catch(|| run(unfinished()));
    run(with_attributes(vec![Loud("word")]));
}
