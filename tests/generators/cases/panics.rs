//! A panic drops the locals at once, and a later resume panics too.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = u32)]
fn in_place(_parameter: Loud) {
    let local = Loud("local");
    let borrowed = &local;
    yield_value!(1);
    panic!("with {}", borrowed.name());
}

#[generator(yields = u32, unpin)]
fn by_value(_parameter: Loud) {
    let _local = Loud("local");
    yield_value!(1);
    yield_value!(None.expect("no operand"));
}

pub fn main() {
    let mut generator = Box::pin(in_place(Loud("parameter")));
    println!("{:?}", generator.as_mut().step(()));
    catch(|| generator.as_mut().step(()));
    println!("panics again: {}", panics(|| generator.as_mut().step(())));

    let mut items = by_value(Loud("parameter"));
    println!("{:?}", items.next());
    catch(|| items.next());
    println!("panics again: {}", panics(|| items.next()));
}
