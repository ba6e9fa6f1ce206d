//! `let Struct { field, .. }` after the last suspension leaves the other fields to their owner,
//! which is bound in that last state.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Meal {
    soup: Loud,
    roast: Loud,
    cake: Loud,
}

impl Meal {
    fn new() -> Self {
        Meal { soup: Loud("soup"), roast: Loud("roast"), cake: Loud("cake") }
    }

    #[async_fn]
    fn dessert(self) -> Loud {
        let _spoon = Loud("spoon");
        yield_now!();
        let whole = self;
        let _bowl = Loud("bowl");
        let Self { cake, .. } = whole;
        let _plate = Loud("plate");
        cake
    }
}

#[async_fn]
fn dine() {
    let meal = Meal::new();
    let _napkin = Loud("napkin");
    await_task!(later(&meal)).soup.touch();
    let meal = meal;
    let _fork = Loud("fork");
    let Meal { roast, .. } = meal;
    roast.touch();
    meal.cake.touch();
}

pub fn main() {
    run(dine());
    run(Meal::new().dessert());
}
