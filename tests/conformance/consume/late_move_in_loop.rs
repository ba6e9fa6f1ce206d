//! In each pass, a field leaves a local of the loop's body after that body's last suspension.

use super::{async_fn, await_task};
use crate::support::*;

struct Letter {
    envelope: Loud,
    page: Loud,
}

#[async_fn]
fn sort() -> Vec<Loud> {
    let mut kept = Vec::new();
    for subject in ["bill", "advert", "summons", "unread"] {
        let letter = Letter { envelope: Loud("envelope"), page: Loud(subject) };
        let _knife = Loud("knife");
        await_task!(later(&letter)).envelope.touch();
        let _glasses = Loud("glasses");
        if subject == "advert" {
            continue;
        }
        kept.push(letter.page);
        if subject == "summons" {
            break;
        }
        println!("filed");
    }
    kept
}

pub fn main() {
    run(sort());
}
