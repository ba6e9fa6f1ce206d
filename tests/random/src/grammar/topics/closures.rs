//! What a closure's captures decide: how long it may live, which traits it has, and what it drops.
//!
//! From edition 2021 on, a closure that uses `*r` borrows what `r` points at and not `r` itself, so
//! it may outlive both that local and its value.

use super::{PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "closures",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM)],
    faults: FAULTS,
    items: &[
        item("call_first", "fn call_first(job: impl FnOnce() -> u32, n: u32) -> u32 { job() + n }"),
        item("call_shared", "fn call_shared(job: impl Fn() -> u32) -> u32 { job() + job() }"),
        // The fields are not in alphabetical order, and each can be left empty when it is taken.
        item(
            "Link",
            "struct Link { upper: Option<Loud>, lower: Option<Loud>, middle: Vec<Loud>, count: u32 }\n\
             impl Link {\n    \
                 fn new(upper: Option<Loud>, lower: Loud) -> Link {\n        \
                     Link { upper, lower: lower.into(), middle: [loud(231)].into(), count: 1 }\n    \
                 }\n\
             }",
        ),
        item("ignore", "macro_rules! ignore { ($($t:tt)*) => { () }; }"),
    ],
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // The closure outlives the local that holds the reference.
    (
        4,
        "$since2021 let $name = [$loud, $loud]; let mut $name = Vec::new(); \
         for $name in &$0 $repeat ${ $1.push(|| $2.peek()); $pause $stmts $}\n\
         for job in $1 ${ note(job()); $}",
    ),
    (
        3,
        "$since2021 let mut $name = [$loud, $loud]; let mut $name = Vec::new(); \
         for $name in &mut $0 $repeat ${ $pause $1.push(async ${ pause().await; $2.bump(1) $}); $}\n\
         for job in $1 ${ note(await_task!(job)); $}",
    ),
    (
        3,
        "$since2021 let $name = $pair; let $name = ${ let $name = &$0; $pause $stmts \
         || $2.$oneof[left|right].peek() $}; ${ let $name = $array; await_task!(later(&$4)); $}\n\
         note($1());",
    ),
    (
        2,
        "$since2021 let $name = maybe($loud); let $name = match &$0 ${ Some($name) => \
         ${ $pause Some(async ${ pause().await; $2.peek() $}) $}\nNone => None, $}; \
         await_task!(digest($loud)); if let Some(job) = $1 ${ note(await_task!(job)); $}",
    ),
    // The closure outlives the reference's value.
    (
        4,
        "$since2021 let $name = ($loud, $loud); let mut $name = &$0.0; $pause \
         let $name = || $1.peek(); $1 = &$0.1; $stmts $pause note($2()); $1.peek();",
    ),
    (
        3,
        "$since2021 let mut $name = ($loud, $loud); let mut $name = &mut $0.0; $pause \
         let $name = async ${ $1.bump(1) $}; $1 = &mut $0.1; $stmts note(await_task!($2)); $1.bump(2);",
    ),
    (
        2,
        "$since2021 let $name = ($loud, $loud); let mut $name = Holder { held: &$0.0 }; $pause \
         let $name = || $1.held.peek(); $1.held = &$0.1; $pause note($2()); $1.held.peek();",
    ),
    // A closure that changes or consumes a capture is not `Copy`, so another closure takes it.
    (
        4,
        "let $mutvar:num: u32 = $num; let $name = ${ let $name = |n: u32| ${ $0 += n; note($0) $}; \
         $pause || apply($2, 2) $}; ${ let $name = [$num;16]; await_task!(later(&$3)); $}\n\
         note($1()); note($0);",
    ),
    (
        3,
        "let $name = ${ let $name = $loud; let $name = || eat($1); $pause \
         $oneof[|move] || call_first($2, 1) $}; await_task!(digest($loud)); if $bool ${ note($0()); $}",
    ),
    (
        10,
        "$rare let $name = ${ let $name = $loud; let $name = || $oneof[eat|Loud::finish]($1); $pause \
         || $2() + 1 $}; await_task!(digest($loud)); if $bool ${ note($0()); $}",
    ),
    (
        2,
        "let mut $name = $loud; let mut $name = |n: u32| $0.bump(n); $pause \
         let mut $name = || $1(1); $stmts $pause note($2()); note($1(2));",
    ),
    // A closure that only reads is `Copy`.
    (2, "let $name = $loud; let $name = || $0.peek(); $pause let $name = $1; $pause $1(); $2();"),
    // The order in which a closure drops what it took.
    (
        4,
        "let $name = Link::new($option, $loud); let $name = move || $0.$oneof[upper|lower].is_some() \
         && $0.$oneof[upper.is_some|lower.is_some|middle.is_empty](); $pause if $bool ${ $1(); $}",
    ),
    (
        8,
        "$rare let $name = ($loud, $loud, $loud); $pause let $name = move || $0.$oneof[1|2].peek() + \
         $0.$oneof[0|1].peek(); $stmts $pause note($1());",
    ),
    (
        2,
        "let $name = $loud; let $name = $loud; $pause \
         let $name = $oneof[|move] || eat($1) + eat($0); $pause if $bool ${ note($2()); $}",
    ),
    // A closure has taken its captures before a later operand suspends.
    (
        3,
        "let $name = $loud; let $name = $loud; \
         call_first($oneof[|move] || eat($0), await_task!(later($num)));",
    ),
    (
        10,
        "$rare let $name = $loud; let $name = $loud; \
         call_first(|| $0.finish(), await_task!(later($num)));",
    ),
    // A `move` closure leaves a field that it names and does not use.
    (
        3,
        "$since2021 let $name = Link::new($option, $loud); let $name = move || ${ \
         $oneof[let _|_] = $0.lower; $0.count $}; $pause note($1()); println!(\"{:?}\", $0.lower);",
    ),
    (
        4,
        "$since2021 let $name = Link::new($option, $loud); let $name = move || ${ \
         ignore!(\"{:?}\", $0.$oneof[lower|middle]); $0.count $}; $pause note($1()); \
         println!(\"{:?}\", $0.$2);",
    ),
    // Each thread has a log of its own, which nobody reads, so the body's log has a fixed order.
    (
        2,
        "let $mutvar:loud = $loud; let $mutvar:text = $text; $pause std::thread::scope(|scope| ${ \
         scope.spawn(|| $0 = loud($id)); scope.spawn(|| $1 = String::from(\"t$id\")); $}); \
         $pause $0.peek(); measure(&$1, 0);",
    ),
];

const NUM: &[Rule] = &[
    (2, "call_first($once, $num)"),
    (2, "call_first($once, await_task!(later($num)))"),
    (1, "call_shared(|| $enclose $see:loud.peek())"),
];

const FAULTS: &[Rule] = &[
    (1, "let $name = $loud; $pause call_shared(|| eat($0));"),
    (1, "let mut $name = $loud; $pause call_shared(|| $0.bump(1));"),
    (1, "let $name = $loud; let $name = || eat($0); $pause $1(); $pause $1();"),
    (
        1,
        "let mut $name = $loud; let $name = |n: u32| $0.bump(n); $pause apply($1, 1); apply($1, 2);",
    ),
    (1, "let mut $name = $ref; let $name = || address(&$0); $0 = leaked(); $pause $1();"),
];
