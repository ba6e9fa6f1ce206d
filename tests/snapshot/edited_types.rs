//! Which edits of a local's type keep its snapshots.

#![allow(dead_code)]

use std::collections::{BTreeMap, HashMap, HashSet};

use coro_core::{async_fn, block_on, snapshot};
use serde::{Deserialize, Serialize};

/// One build of a program: the types, and a function that keeps a `Kept`.
macro_rules! build {
    ({ $($type:item)* }) => {
        $(#[derive(Debug, Serialize, Deserialize)] $type)*

        #[async_fn(serde)]
        fn hold(value: Kept) -> Kept {
            value
        }
    };
}

/// Saves the value with the old types, and restores it with the new ones. Gives its `Debug` or the error.
macro_rules! reopened {
    ($old:tt, $value:expr, $new:tt) => {{
        let text = {
            build!($old);
            snapshot::save(&hold($value)).unwrap()
        };
        build!($new);
        match snapshot::restore(hold, &text) {
            Ok(machine) => format!("{:?}", block_on(machine)),
            Err(error) => error.to_string(),
        }
    }};
}

#[track_caller]
fn assert_refused(outcome: String, reason: &str) {
    assert!(outcome.contains("`value` of `hold`") && outcome.contains(reason), "{outcome}");
}

#[test]
fn a_renamed_or_removed_field_is_refused() {
    let renamed = reopened!(
        {
            struct Kept {
                coupon: Option<u8>,
            }
        },
        Kept { coupon: Some(20) },
        {
            struct Kept {
                voucher: Option<u8>,
            }
        }
    );
    assert_refused(renamed, "`coupon` of `Struct(\"Kept\")` would be lost");

    let with_default = reopened!(
        {
            #[serde(tag = "type")]
            enum Kept {
                Cart { count: u8 },
            }
        },
        Kept::Cart { count: 2 },
        {
            #[serde(tag = "type")]
            enum Kept {
                Cart {
                    #[serde(default)]
                    total: u8,
                },
            }
        }
    );
    assert_refused(with_default, "`count`");

    let flattened = reopened!(
        {
            struct Kept {
                #[serde(flatten)]
                inner: Inner,
            }
            struct Inner {
                a: u8,
                b: u8,
            }
        },
        Kept { inner: Inner { a: 1, b: 2 } },
        {
            struct Kept {
                #[serde(flatten)]
                inner: Inner,
            }
            struct Inner {
                a: u8,
            }
        }
    );
    assert_refused(flattened, "`b`");
}

#[test]
fn another_type_is_refused() {
    let renamed = reopened!(
        {
            struct Kept(Vec<Cents>);
            struct Cents(u32);
        },
        Kept(vec![Cents(500)]),
        {
            struct Kept(Vec<Euros>);
            struct Euros(u32);
        }
    );
    assert_refused(
        renamed,
        "`NewtypeStruct(\"Cents\")` would come back as `NewtypeStruct(\"Euros\")`",
    );

    let buffered = reopened!(
        {
            #[serde(untagged)]
            enum Kept {
                Price(Cents),
            }
            struct Cents(u32);
        },
        Kept::Price(Cents(500)),
        {
            #[serde(untagged)]
            enum Kept {
                Price(Euros),
            }
            struct Euros(f64);
        }
    );
    assert_refused(buffered, "Euros");

    let float = reopened!(
        {
            struct Kept(u32);
        },
        Kept(500),
        {
            struct Kept(f64);
        }
    );
    assert_refused(float, "`U32(500)` would come back as `F64(500.0)`");
}

#[test]
fn another_variant_is_refused() {
    let fallback = reopened!(
        {
            enum Kept {
                Paid,
            }
        },
        Kept::Paid,
        {
            enum Kept {
                Settled,
                #[serde(other)]
                Unknown,
            }
        }
    );
    assert_refused(fallback, "unknown variant `Paid`");

    let emptied = reopened!(
        {
            enum Kept {
                Paid(u8),
            }
        },
        Kept::Paid(1),
        {
            enum Kept {
                Paid,
            }
        }
    );
    assert_refused(emptied, "would come back as `UnitVariant(\"Paid\")`");
}

#[test]
fn an_edit_that_loses_nothing_is_accepted() {
    let fields = reopened!(
        {
            struct Kept {
                a: u8,
                b: u8,
                c: u8,
            }
        },
        Kept { a: 1, b: 2, c: 3 },
        {
            struct Kept {
                #[serde(default)]
                new: u8,
                c: u8,
                #[serde(alias = "a")]
                z: u8,
                b: u8,
            }
        }
    );
    assert_eq!(fields, "Kept { new: 0, c: 3, z: 1, b: 2 }");

    let variants = reopened!(
        {
            struct Kept(Vec<Old>);
            enum Old {
                A,
                B(u8),
            }
        },
        Kept(vec![Old::B(1), Old::A]),
        {
            struct Kept(Vec<New>);
            #[serde(rename = "Old")]
            enum New {
                Added,
                #[serde(alias = "B")]
                Renamed(u8),
                A,
            }
        }
    );
    assert_eq!(variants, "Kept([Renamed(1), A])");

    let tagged = reopened!(
        {
            #[serde(tag = "type")]
            enum Kept {
                Cart { count: u8 },
            }
        },
        Kept::Cart { count: 2 },
        {
            #[serde(tag = "type")]
            enum Kept {
                Cart {
                    #[serde(alias = "count")]
                    total: u8,
                },
            }
        }
    );
    assert_eq!(tagged, "Cart { total: 2 }");
}

#[test]
fn an_added_field_is_accepted_inside_a_collection_in_another_order() {
    let outcome = reopened!(
        {
            struct Kept(HashMap<u8, Item>);
            struct Item {
                tags: HashSet<u8>,
            }
        },
        Kept((0..20).map(|key| (key, Item { tags: (0..key).collect() })).collect()),
        {
            struct Kept(BTreeMap<u8, Item>);
            struct Item {
                note: Option<u8>,
                tags: HashSet<u8>,
            }
        }
    );
    assert!(outcome.starts_with("Kept({0: Item { note: None, tags: {} }, 1: "), "{outcome}");
}
