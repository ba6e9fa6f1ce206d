//! Dead code after a branch that suspends decides types only after that branch has.

use super::{async_fn, yield_now};
use crate::support::*;

fn missing<T>() -> T {
    panic!("this branch is not taken")
}

fn name_of<T>(_: &Option<T>) -> &'static str {
    std::any::type_name::<T>()
}

#[async_fn]
#[allow(unreachable_code)]
fn view_of(is_taken: bool, text: String) {
    let mut view = None;
    println!("{}", name_of(&view));
    if is_taken {
        yield_now!();
        let _: &str = *view.insert(missing());
        return;
    }
    return;
    view = Some(&text);
}

pub fn main() {
    run(view_of(false, String::new()));
}
