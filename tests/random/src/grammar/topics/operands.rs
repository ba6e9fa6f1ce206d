//! Operands that must be read before a later operand changes or frees what they were read from.

use super::{PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "operands",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM), (Ty::Bool, BOOL)],
    faults: FAULTS,
    items: &[
        item(
            "refill",
            "async fn refill(numbers: &mut Vec<u32>) -> u32 {\n    \
                 pause().await;\n    \
                 let first = numbers[0];\n    \
                 *numbers = std::vec![first + 1; 40];\n    \
                 first\n\
             }",
        ),
        item(
            "advance",
            "async fn advance(n: &mut u32) -> u32 { let old = *n; raise(n).await; old }",
        ),
    ],
    ..PLAIN
};

/// Only the types say whether a comparison or a method copies its left operand or borrows it. So the
/// macro may have to refuse one whose later operand suspends and changes that place.
const STATEMENTS: &[Rule] = &[
    // A later operand frees the memory.
    (
        16,
        "$rare let mut $name: Vec<u32> = Vec::from([$num, $num]); \
         note(u32::from(*$0.$oneof[first()|get(0)|iter().next()].unwrap() \
         $oneof[==|!=|<=|>] await_task!(refill(&mut $0))));",
    ),
    (
        8,
        "$rare let mut $name: Vec<u32> = Vec::from([$num, $num]); \
         note((*$0.first().unwrap()).$oneof[wrapping_add|max|abs_diff](await_task!(refill(&mut $0))));",
    ),
    (
        4,
        "$rare let mut $name: Vec<u32> = Vec::from([$num, $num]); \
         note(u32::from($0[0] $oneof[==|<=] await_task!(refill(&mut $0))));",
    ),
    (
        3,
        "let mut $name: Vec<u32> = Vec::from([$num, $num]); \
         note(*$0.$oneof[first|last]().unwrap() $oneof[+|^] await_task!(refill(&mut $0)));",
    ),
    // A later operand changes the place, by its name or through a reference.
    (
        4,
        "let $mutvar:num: u32 = $num; $pause let $name = note($id); \
         note($0.$oneof[wrapping_add|max|abs_diff](${ $0 $oneof[=|+=] 100; $1 $}));",
    ),
    (
        4,
        "$rare let $mutvar:num: u32 = $num; \
         note($0.$oneof[wrapping_add|max|abs_diff](${ $0 += 100; $pause $num $}));",
    ),
    (
        4,
        "$rare let $mutvar:pair = $pair; \
         note($0.count.$oneof[wrapping_add|max|abs_diff](await_task!(advance(&mut $0.count))));$in",
    ),
    (
        2,
        "let $mutvar:num: u32 = $num; let $name = &mut $0; \
         note(*$1 $oneof[+|^] await_task!(advance($1)));",
    ),
    (
        2,
        "let $name = std::cell::Cell::new($num); let mut $name: [u32;3] = $array; \
         note($1[$0.get() as usize % 3] + ${ $0.set(1); $1 = $array; $pause $num $});",
    ),
    (
        2,
        "let $mutvar:num: u32 = $num; \
         println!(\"{:?}\", ($0, [$0, await_task!(advance(&mut $0))], $0));$in",
    ),
    // A later operand points the receiver or the callee elsewhere.
    (
        2,
        "let $name = ($loud, $loud); let mut $name = &$0.0; $pause \
         $1.peek_with(${ $1 = &$0.1; $arg:num $}); $1.peek();",
    ),
    (
        4,
        "$rare let mut $name: fn(Loud) -> u32 = eat; \
         $0(${ $0 = Loud::finish; $pause $loud $}); $0($loud);",
    ),
];

/// `$set` names a place without borrowing it, as a `Copy` operand does.
const NUM: &[Rule] = &[
    (2, "$set:num $oneof[+|^] await_task!(advance(&mut $0))"),
    (2, "$set:num + ${ $0 += 50; $pause $num $}"),
    (1, "keep_first($set:num, await_task!(advance(&mut $0)))"),
];

const BOOL: &[Rule] = &[(1, "$rare $set:num $oneof[==|<=|>] await_task!(advance(&mut $0))")];

/// An overloaded comparison borrows its left operand, as a method that takes `&self` does.
const FAULTS: &[Rule] = &[
    (1, "let mut $name = $loud; let _ = $0 == ${ await_task!(work(&mut $0, 1)); $loud $};"),
    (1, "let mut $name = $list; $0.first().unwrap().peek_with(${ $pause $0.clear(); 1 $});"),
];
