//! A guard runs once for each alternative that matches, and the one that passes moves.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn winner(wanted: &'static str) -> Option<Vec<Loud>> {
    let finalists = (vec![Loud("north")], vec![Loud("south")]);
    await_task!(later(&finalists));
    match finalists {
        (team, _other) | (_other, team) if note(team[0].0, team[0].0 == wanted) => Some(team),
        _ => None,
    }
}

pub fn main() {
    for wanted in ["north", "south", "west"] {
        run(winner(wanted));
    }
}
