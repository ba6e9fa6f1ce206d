//! The bindings and temporaries of an `if let` guard live through the arm, and drop at once if it fails.

use super::async_fn;
use crate::support::*;

fn find(name: &'static str, is_found: bool) -> Option<Loud> {
    is_found.then(|| Loud(name))
}

#[async_fn]
async fn pick(key: Option<Loud>, first: bool, second: bool) -> u8 {
    match key {
        Some(key)
            if let Some(found) = later(find(key.name(), first)).await
                && second =>
        {
            found.touch();
            1
        }
        Some(key) if let Some(found) = find("temporary", second).as_ref() => {
            later(()).await;
            found.touch();
            2
        }
        Some(key)
            if let Some(_) = find("left over", first)
                && let Some(last) = find("last", true) =>
        {
            later(3).await
        }
        _ => note("no arm", 0),
    }
}

pub fn main() {
    for (first, second) in [(true, true), (true, false), (false, true), (false, false)] {
        sweep(|| pick(Some(Loud("key")), first, second));
    }
}
