//! What nests too deeply is refused, and everything else fits the stack of a test's thread.

use std::collections::BTreeMap;

use coro_core::{async_fn, block_on, snapshot};
use serde::{Deserialize, Serialize};

use crate::round_trip::{assert_kept, assert_refused};

#[derive(Debug, Serialize, Deserialize)]
enum Tree {
    Leaf,
    Node(Box<Tree>),
}

#[derive(Debug, Serialize, Deserialize)]
struct Link {
    next: Option<Box<Link>>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Folder {
    Empty,
    Full { children: BTreeMap<u8, Folder> },
}

const TOO_DEEP: &str = "nests more than 512 levels deep";

#[test]
fn a_value_nests_up_to_the_limit() {
    let tree = |depth| (0..depth).fold(Tree::Leaf, |tree, _| Tree::Node(Box::new(tree)));
    assert_kept!(Tree, tree(255));
    assert_refused!(Tree, tree(256), TOO_DEEP);

    let link = |next| Link { next: Some(Box::new(next)) };
    let list = |depth| (0..depth).fold(Link { next: None }, |next, _| link(next));
    assert_kept!(Link, list(169));
    assert_refused!(Link, list(170), TOO_DEEP);

    let array = |inner| serde_json::Value::Array(vec![inner]);
    let arrays = |depth| (0..depth).fold(serde_json::Value::Null, |inner, _| array(inner));
    assert_kept!(serde_json::Value, arrays(511));
    assert_refused!(serde_json::Value, arrays(512), TOO_DEEP);

    let full = |child| Folder::Full { children: [(0, child)].into() };
    let folders = |depth| (0..depth).fold(Folder::Empty, |child, _| full(child));
    assert_kept!(Folder, folders(127));
    assert_refused!(Folder, folders(128), TOO_DEEP);
}

#[test]
fn a_very_deep_value_is_refused() {
    #[async_fn(serde)]
    fn leak(tree: Tree) {
        std::mem::forget(tree);
    }

    let machine = leak((0..100_000).fold(Tree::Leaf, |tree, _| Tree::Node(Box::new(tree))));
    assert!(snapshot::save(&machine).unwrap_err().to_string().contains(TOO_DEEP));
    // Dropping the tree would overflow the stack.
    block_on(machine);
}
