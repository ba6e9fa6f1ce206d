//! If a destructor panics while a block's value is on its way out, rustc leaks the value.

use super::{async_fn, yield_now};
use crate::support::*;

struct Trap;

impl Drop for Trap {
    fn drop(&mut self) {
        panic!("trap")
    }
}

fn both(_first: Trap, _second: u32) {}

#[async_fn]
fn past_a_ref_binding() {
    let _value = {
        yield_now!();
        let ref _trap = std::convert::identity(Trap);
        Loud("value")
    };
}

#[allow(unreachable_code)]
#[async_fn]
fn past_an_operand(leaves: bool) {
    let _value = 'block: {
        yield_now!();
        if leaves {
            both(std::convert::identity(Trap), break 'block Loud("value"));
        }
        Loud("other")
    };
}

pub fn main() {
    catch(|| run(past_a_ref_binding()));
    catch(|| run(past_an_operand(true)));
}
