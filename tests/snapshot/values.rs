//! A local comes back as it was, or is not saved.

use std::borrow::Cow;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr};
use std::ops::{Range, RangeInclusive};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use coro_core::snapshot::{self, Error};
use coro_core::{async_fn, await_task, generator, yield_now, yield_value};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::machines::poll;
use crate::released::{Order, order};
use crate::round_trip::{assert_kept, assert_refused, round_trip};

#[derive(Debug, Serialize, Deserialize)]
struct Id(u32);

#[derive(Debug, Serialize, Deserialize)]
struct Holder<T> {
    field: T,
}

#[derive(Debug, Serialize, Deserialize)]
struct Flattened<T> {
    name: char,
    #[serde(flatten)]
    rest: T,
}

fn flattened<T>(rest: T) -> Flattened<T> {
    Flattened { name: 'a', rest }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged<T> {
    Empty,
    Full { content: T },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<A, B> {
    First(A),
    Second(B),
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
fn standard_types_come_back() {
    assert_kept!(Order, order());
    assert_kept!((IpAddr, Duration), (Ipv4Addr::LOCALHOST.into(), Duration::MAX));
    assert_kept!(Cow<'static, str>, Cow::Borrowed("text"));
    assert_kept!(BinaryHeap<u8>, [1, 5, 2, 4].into());
    assert_kept!(serde_json::Value, json!({"a": [1, -2, 0.5, null, {}], "b": "c"}));
}

#[test]
fn a_nan_keeps_its_bits() {
    let (single, double) = (0xffc0_1234, 0x7ff0_0000_0000_0001);
    let content = (f32::from_bits(single), f64::from_bits(double));
    let Ok(Tagged::Full { content }) = round_trip!(Tagged<(f32, f64)>, Tagged::Full { content })
    else {
        panic!("it did not come back");
    };
    assert_eq!((content.0.to_bits(), content.1.to_bits()), (single, double));
}

#[test]
fn hashed_collections_come_back_in_any_order() {
    type Groups = Vec<HashMap<String, HashMap<(u8, u8), HashSet<u8>>>>;
    let sets = || (0..9).map(|key| ((key, 0), (0..key).collect())).collect();
    let groups: Groups = vec![(0..9).map(|key| (key.to_string(), sets())).collect(), [].into()];
    assert_eq!(round_trip!(Groups, groups.clone()), Ok(groups));

    let rest = HashMap::from_iter((0..20).map(|key| (key.to_string(), key)));
    let restored = round_trip!(Flattened<HashMap<String, u8>>, flattened(rest.clone()));
    assert_eq!(restored.unwrap().rest, rest);
}

#[test]
fn what_serde_buffers_comes_back() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "type", content = "content")]
    enum Adjacent {
        Empty,
        Pair(Id, u128),
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "type")]
    struct Labelled {
        id: Id,
    }

    type Mixed = (Id, Option<Option<()>>, Result<Id, ()>, Vec<crate::released::Delivery>);
    let mixed = || {
        use crate::released::Delivery::{Locker, Pickup};
        (Id(7), Some(None), Ok(Id(1)), vec![Pickup, Locker(1, 'a')])
    };
    assert_kept!([Tagged<Mixed>; 2], [Tagged::Empty, Tagged::Full { content: mixed() }]);
    assert_kept!(Flattened<Option<Holder<Mixed>>>, flattened(Some(Holder { field: mixed() })));
    assert_kept!(Flattened<Option<Holder<u8>>>, flattened(None));
    assert_kept!(Vec<Untagged<u32, Id>>, vec![Untagged::Second(Id(1)), Untagged::First(1)]);
    assert_kept!([Adjacent; 2], [Adjacent::Empty, Adjacent::Pair(Id(1), u128::MAX)]);
    assert_kept!(Labelled, Labelled { id: Id(1) });
}

#[test]
fn what_cannot_be_restored_is_not_saved() {
    assert_refused!(Tagged<u128>, Tagged::Full { content: 1 }, "it could not be restored");
    assert_refused!(
        Flattened<Holder<i128>>,
        flattened(Holder { field: 1 }),
        "could not be restored"
    );
}

#[test]
fn what_would_come_back_changed_is_not_saved() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Payment {
        Plain { cents: u32 },
        Discounted { cents: u32, off: u32 },
    }

    #[derive(Serialize, Deserialize)]
    struct Retries {
        #[serde(skip_serializing_if = "Option::is_none", default = "three")]
        most: Option<u8>,
    }

    #[derive(Serialize, Deserialize)]
    struct Post {
        id: u8,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tags: Vec<u8>,
    }

    fn three() -> Option<u8> {
        Some(3)
    }

    let discounted = || Payment::Discounted { cents: 9, off: 1 };
    assert_refused!(Payment, discounted(), "`off` of `Struct(\"Payment\")` would be lost");
    assert_refused!(HashMap<u8, Payment>, (0..9).map(|key| (key, discounted())).collect(), "`off`");
    assert_refused!(Untagged<u8, u64>, Untagged::Second(5), "`U64(5)` would come back as `U8(5)`");
    assert_refused!(
        Retries,
        Retries { most: None },
        "`most` of `Struct(\"Retries\")` would be added"
    );
    assert_refused!(Flattened<Option<Holder<Option<u8>>>>, flattened(None), "would be added");
    let post = Post { id: 1, tags: Vec::new() };
    assert_refused!(Flattened<Option<Post>>, flattened(Some(post)), "`id` of `Map` would be lost");
}

#[test]
fn variants_that_are_written_alike_are_told_apart() {
    type Twins = Untagged<u8, u8>;
    use Untagged::{First, Second};

    assert_kept!(Holder<Vec<Twins>>, Holder { field: vec![First(1), First(2)] });
    assert_refused!(Twins, Second(1), "another variant");
    assert_refused!(Holder<Twins>, Holder { field: Second(1) }, "another variant");
    assert_refused!(Vec<Twins>, vec![First(1), Second(1)], "another variant");
    assert_refused!(HashMap<u8, Twins>, [(1, Second(1))].into(), "another variant");
    assert_refused!(Untagged<Vec<u8>, Vec<String>>, Second(Vec::new()), "another variant");
}

#[test]
fn a_range_is_not_saved_if_it_may_have_ended() {
    let mut ended = 1..=2;
    ended.nth(1);
    assert_kept!(RangeInclusive<u8>, ended.clone());
    assert_kept!(Holder<RangeInclusive<u8>>, Holder { field: 1..=2 });
    assert_kept!(Option<RangeInclusive<f64>>, Some(1.0..=1.0));
    assert_kept!(Flattened<Range<u8>>, flattened(1..1));
    assert_kept!(BTreeMap<String, u8>, [("start".into(), 1), ("end".into(), 1)].into());

    let reason = "`RangeInclusive`";
    assert_refused!(Holder<RangeInclusive<u8>>, Holder { field: ended.clone() }, reason);
    assert_refused!(Flattened<RangeInclusive<u8>>, flattened(ended), reason);
    assert_refused!(Option<RangeInclusive<char>>, Some('a'..='a'), reason);
}

#[test]
fn what_is_shared_is_not_saved() {
    #[derive(Serialize, Deserialize)]
    struct Account {
        balance: Rc<std::cell::Cell<u8>>,
    }

    #[derive(Debug, Serialize, Deserialize)]
    struct Copied {
        #[serde(serialize_with = "Rc::serialize")]
        limit: Rc<u8>,
    }

    assert_kept!(Copied, Copied { limit: Rc::new(1) });
    assert_refused!(Rc<u8>, Rc::new(1), "`Rc`");
    assert_refused!(Vec<Arc<u8>>, vec![Arc::new(1)], "`Arc`");
    assert_refused!(Weak<u8>, Weak::new(), "`Rc`");
    assert_refused!(Vec<Account>, vec![Account { balance: Rc::default() }], "`Rc`");
    assert_kept!(Holder<Arc<str>>, Holder { field: "text".into() });
}

#[test]
fn a_refusal_names_the_local_of_a_child_or_the_iterator() {
    #[async_fn(serde)]
    fn child(number: Untagged<u8, u64>) -> Untagged<u8, u64> {
        yield_now!();
        number
    }

    #[async_fn(serde)]
    fn parent() {
        await_task!(child(Untagged::Second(5)));
    }

    #[generator(yields = Untagged<u8, u64>, serde)]
    fn items() {
        for item in Vec::from([Untagged::First(1), Untagged::Second(5)]) {
            yield_value!(item);
        }
    }

    let culprit = |saved| match saved {
        Err(Error::Local { function, local, .. }) => format!("{local} of {function}"),
        other => panic!("{other:?}"),
    };
    let (mut future, mut generator) = (Box::pin(parent()), items());
    assert!(poll(future.as_mut()).is_pending() && generator.next().is_some());
    assert_eq!(culprit(snapshot::save(&future)), "number of child");
    assert_eq!(culprit(snapshot::save(&generator)), "(iterator) of items");
}
