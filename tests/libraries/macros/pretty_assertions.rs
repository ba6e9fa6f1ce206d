//! An imported `assert_eq!` takes the place of the standard one.

use ::pretty_assertions::assert_eq;

use super::async_fn;
use crate::support::*;

#[async_fn]
async fn compare(mut items: Vec<u8>) {
    later(&items).await;
    assert_eq!(items.pop(), Some(2));
    later(()).await;
    assert_eq!(items, [7], "after {} item", items.len());
}

pub fn main() {
    catch(|| run(compare(vec![1, 2])));
}
