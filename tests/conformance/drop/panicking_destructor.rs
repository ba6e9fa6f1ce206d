//! When a destructor panics, the same values drop, in the same order.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Bomb;

impl Bomb {
    fn make(&self, name: &'static str) -> Loud {
        Loud(name)
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("boom");
    }
}

struct Armed(Bomb);

impl Future for Armed {
    type Output = Loud;

    fn poll(
        self: std::pin::Pin<&mut Self>,
        _: &mut std::task::Context<'_>,
    ) -> std::task::Poll<Loud> {
        Loud("output").into()
    }
}

#[async_fn]
fn in_block() {
    let _value = {
        let _bomb = Bomb;
        yield_now!();
        Loud("block value")
    };
}

#[async_fn]
fn in_let() {
    let _bound = Bomb::make(&await_task!(later((Loud("earlier").name(), Bomb))).1, "bound");
}

#[async_fn]
fn in_child() {
    await_task!(Armed(Bomb));
}

pub fn main() {
    catch(|| run(in_block()));
    catch(|| run(in_let()));
    catch(|| run(in_child()));
}
