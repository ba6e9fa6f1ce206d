//! A local comes back as it was, or is not saved.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use coro_core::snapshot::{self, Error};
use coro_core::{async_fn, block_on};
use serde::{Deserialize, Serialize};

/// Saves a machine that holds the value, and gives what the restored one holds. A function may not
/// be generic.
macro_rules! round_trip {
    ($type:ty, $value:expr) => {{
        #[async_fn(serde)]
        fn hold(value: $type) -> $type {
            value
        }
        snapshot::save(&hold($value)).map(|text| block_on(snapshot::restore(hold, &text).unwrap()))
    }};
}

macro_rules! assert_kept {
    ($type:ty, $value:expr) => {{
        let value: $type = $value;
        assert_eq!(format!("{:?}", round_trip!($type, $value).unwrap()), format!("{value:?}"));
    }};
}

#[derive(Debug, Serialize, Deserialize)]
enum Tree {
    Leaf,
    Node(Box<Tree>),
}

#[test]
fn values_that_json_would_lose_come_back() {
    assert_kept!([Option<Option<()>>; 3], [None, Some(None), Some(Some(()))]);
    assert_kept!([f64; 5], [f64::NAN, -0.0, f64::NEG_INFINITY, 5e-324, 0.1 + 0.2]);
    assert_kept!([f32; 2], [f32::MAX, 7.038531e-26]);
    assert_kept!((u128, i128), (u128::MAX, i128::MIN));
    assert_kept!(BTreeMap<(u8, bool), Result<(), u8>>, [((1, true), Err(2))].into());
    assert_kept!(RangeInclusive<f64>, 0.5..=1.5);
}

#[test]
fn text_comes_back() {
    assert_kept!(Vec<char>, ('\0'..='\u{a0}').chain(['\u{feff}', char::MAX]).collect());
    assert_kept!(String, ('\0'..='\u{a0}').chain("\r\n/*\u{feff}".chars()).collect());
    assert_kept!((char, char), ('\n', ')'));
}

#[test]
fn what_serde_would_change_is_not_saved() {
    for (error, reason) in [
        (round_trip!(Rc<u8>, Rc::new(1)).err(), "`Rc`"),
        (round_trip!(Vec<Arc<u8>>, vec![Arc::new(1)]).err(), "`Arc`"),
        (round_trip!(std::rc::Weak<u8>, std::rc::Weak::new()).err(), "`Rc`"),
        (round_trip!(Option<RangeInclusive<u8>>, Some(1..=1)).err(), "`RangeInclusive`"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains("`value` of `hold`") && message.contains(reason), "{message}");
    }
}

#[test]
fn what_is_too_deep_to_read_is_not_saved() {
    let tree = |depth| (0..depth).fold(Tree::Leaf, |tree, _| Tree::Node(Box::new(tree)));
    assert_kept!(Tree, tree(30));
    // Whatever is saved is restored, or else `round_trip!` panics.
    let errors = Vec::from_iter((30..300).filter_map(|depth| round_trip!(Tree, tree(depth)).err()));
    assert!(matches!(errors.last(), Some(Error::Local { .. })));
}
