//! Closures and `async` blocks, with and without `move`, inside each other and inside macros.

use super::{PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "captures",
    statements: STATEMENTS,
    expressions: &[(Ty::Closure, CLOSURE), (Ty::Once, ONCE), (Ty::Future, FUTURE), (Ty::Num, NUM)],
    faults: FAULTS,
    items: &[
        item("through", "macro_rules! through { ($value:expr) => { $value }; }"),
        item("heaped", "macro_rules! heaped { ($job:expr) => { std::boxed::Box::pin($job) }; }"),
        item("deferred", "macro_rules! deferred { ($value:expr) => { move || $value }; }"),
    ],
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    (8, "let $mutvar:closure = $closure; $pause $0($num);$in"),
    (6, "let $var:once = $once; $pause note($0());"),
    (8, "let $var:future = $future; $pause note(await_task!($0));"),
    // A borrowed local is copied and then changed, so a capture by reference would show.
    (
        3,
        "let $mutvar:num: u32 = $num; await_task!(later(&$0)); \
         let $name = $oneof[|through!](move || note($0)); $0 += 7; $pause $1();$in",
    ),
    (
        3,
        "let $mutvar:num: u32 = $num; await_task!(later(&$0)); \
         let $name = (|| move || note($0))(); $0 += 7; $pause $1();$in",
    ),
    (
        3,
        "let $mutvar:num: u32 = $num; await_task!(later(&$0)); \
         let $name = Some($num).map(|n: u32| async move ${ pause().await; $0 + n $}); \
         $0 += 7; note(await_task!($1.unwrap()));$in",
    ),
    (
        2,
        "let $mutvar:array: [u32;3] = $array; await_task!(later(&$0)); \
         let $name = $oneof[|heaped!](async move ${ $0[1] += 1; pause().await; $0[1] $}); \
         $0[1] += 7; note(await_task!($1) + $0[1]);$in",
    ),
    (
        1,
        "let $mutvar:num: u32 = $num; await_task!(later(&$0)); \
         let $name = deferred!(note($0)); $0 += 7; $pause $1();$in",
    ),
    (
        2,
        "let $mutvar:num: u32 = $num; await_task!(raise(&mut $0)); \
         apply(move |n| ${ $0 += n; note($0) $}, 2); $pause note($0);$in",
    ),
    // Edition 2018 captures the whole local, and later ones only the field.
    (3, "let $name = $pair; $pause ${ let $name = move || $0.count; $stmts note($1()); $}\n$pause"),
    (2, "let $name = $tuple; let $name = move || $0.0.peek(); $pause $1(); $stmts"),
    (2, "let $name = $tuple; $pause ${ let $name = || eat($0.0); $stmts $}\n$pause"),
    (
        12,
        "$rare let $name = $pair; $pause await_task!(async move ${ pause().await; $0.left.peek() $});",
    ),
    (
        3,
        "$since2021 let $name = $pair; let $name = &$0.left; $pause \
         ${ let $name = $oneof[|through!](move || $0.count); note($2()); $}\n$pause $1.peek();",
    ),
    (
        2,
        "$since2021 let $name = ($loud, $array); let $name = $0.0.guard(); $pause \
         note(await_task!(async move ${ $0.1[2] $})); $1.peek();",
    ),
    (
        2,
        "$since2021 let mut $name = $pair; let mut $name = || $0.left.bump(1); $pause \
         $0.right.bump($num); $pause $1();",
    ),
    (
        2,
        "$since2021 let $name = ($loud, $loud); let $name = move || $0.1.peek(); $pause \
         $0.0.peek(); $1();",
    ),
];

const CLOSURE: &[Rule] = &[
    (6, "$move |$let:num: u32| $enclose $in $num"),
    (4, "$move |$let:num: u32| $enclose $in $block:num"),
    (3, "$move |n: u32| $enclose $see:loud.peek_with(n) + $see:num"),
    (3, "$move |n: u32| $enclose ${ $edit:num += n; note($0) $}"),
    (3, "$move |n: u32| $enclose apply($closure, n)"),
    (2, "$move |n: u32| $enclose Some(n).map_or(0, |m| $see:loud.peek_with(m))"),
    (3, "through!($arg:closure)"),
];

const ONCE: &[Rule] = &[
    (5, "$move || $consume $num"),
    (3, "$move || $consume $block:num"),
    (3, "$move || $consume ($once)()"),
    (2, "$move || $consume $take:loud.finish()"),
    (2, "through!($arg:once)"),
];

const FUTURE: &[Rule] = &[
    (6, "async $move $consume ${ $stmts pause().await; $num $}"),
    (3, "async $move $consume ${ $future.await + $num $}"),
    (3, "async $move $consume ${ pause().await; $see:loud.peek_with($see:num) $}"),
    (2, "async $move $consume ${ later($take:loud).await.finish() $}"),
    (2, "async $move $consume ${ pause().await; apply($closure, 1) $}"),
    (3, "(|n: u32| async move ${ pause().await; $take:num + n $})(1)"),
    (2, "(|| async move ${ pause().await; $take:loud.peek() $})()"),
    (1, "($move || $consume ready($num))()"),
    (3, "heaped!($arg:future)"),
];

const NUM: &[Rule] = &[
    (4, "apply($closure, $num)"),
    (4, "($once)()"),
    (4, "await_task!($future)"),
    (2, "format!(\"{}\", ($once)()).len() as u32"),
    (1, "vec![$once].into_iter().map(|job| job()).sum::<u32>()"),
    (1, "await_task!(vec![$future].pop().unwrap())"),
];

const FAULTS: &[Rule] = &[
    (1, "let $var:loud = $loud; let $name = through!(move || $0.peek()); $pause $0.peek();"),
    (1, "let $var:loud = $loud; let $name = || async move ${ $0.peek() $}; $pause $0.peek();"),
    (1, "let $mutvar:num = $num; let $name = heaped!(async ${ $0 $}); $0 += 1; await_task!($1);"),
    (1, "let $name = ${ let $var:num = $num; $pause through!(|| note($1)) $}; $pause $0();"),
    (1, "let $var:pair = $pair; let $name = move || $0.left.peek(); $pause $0.left.peek();"),
];
