//! A user's `Deref` and `DerefMut`, which must run as often as in native async, and as early.

use super::{PLAIN, Rule, Topic};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "derefs",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM), (Ty::View, &[(1, "&*proxy($loud)")])],
    faults: FAULTS,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // A borrow through the pointer crosses a suspension.
    (4, "let $name = proxy($pair); let $name = &$0.left; $pause $stmts $1.peek();"),
    (3, "let mut $name = proxy($loud); let $name: &mut Loud = &mut $0; $pause $1.bump($num);"),
    (3, "let $name = proxy(proxy($loud)); await_task!(watch(&$0)); $stmts $0.peek();"),
    (2, "let $var:ref = &proxy($pair).right; $pause $0.peek();$in"),
    (2, "let $name = proxy($list); for $var:ref in $0.iter() $repeat $in $looping $block"),
    // A place that is only named is still dereferenced.
    (2, "let $name = proxy($pair); $pause let _ = $oneof[*|&*]$0; let _ = $0.count; $pause"),
    (
        3,
        "let $name = proxy($option); \
         match *$0 ${ Some(ref $name) if $test => ${ $pause $1.peek(); $}\n_ => $block $}",
    ),
    // An assignment evaluates its right side first.
    (
        4,
        "let mut $name = proxy($pair); $0.count $oneof[=|+=] await_task!(later($num)); note($0.count);",
    ),
    (3, "let mut $name = proxy($loud); *$0 = await_task!(later($loud)); $pause"),
    // A closure captures the pointer, and dereferences it at each call.
    (
        3,
        "let $name = proxy($pair); let $name = $oneof[|move] || $0.count; $pause note($1() + $1());",
    ),
    // An operand is dereferenced before a later one suspends.
    (3, "let $name = proxy($pair); note($0.count + await_task!(later($num)));"),
    (3, "let $name = proxy($loud); look(&*$0, await_task!(later($num)));"),
    (3, "let $name = proxy($loud); look(relay(&$0), await_task!(later($num)));"),
    (12, "$rare let $name = proxy($loud); relay(&$0).peek_with(await_task!(later($num)));"),
    (12, "$rare let $name = proxy($loud); look(&$0, await_task!(later($num)));"),
    (12, "$rare let mut $name = proxy($list); $0.push(await_task!(later($loud)));"),
    (12, "$rare let mut $name = proxy($loud); *$0 += await_task!(later($num));"),
    (12, "$rare let $name = proxy($array); note($0[await_task!(later(1))]);"),
];

const NUM: &[Rule] = &[
    (2, "proxy($loud).peek()"),
    (2, "proxy($pair).count"),
    (2, "*proxy($num)"),
    (1, "await_task!(watch(&proxy($loud)))"),
    (4, "$rare proxy($loud).bump($num)"),
];

const FAULTS: &[Rule] = &[
    (1, "let $name = proxy($pair); $pause eat($0.left);"),
    (1, "let mut $name = proxy($pair); let $name = &$0.left; $pause $0.count = 1; $1.peek();"),
    (1, "let $name = proxy($pair); let $name = move || $0.count; $pause $0.left.peek();"),
];
