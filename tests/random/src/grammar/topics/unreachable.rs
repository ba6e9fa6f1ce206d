//! Code that never runs, but still decides types and must still compile.

use super::{PLAIN, Rule, Topic};

pub const TOPIC: Topic =
    Topic { name: "unreachable", statements: STATEMENTS, faults: FAULTS, ..PLAIN };

/// Without the dead code each number would be an `i32`, and each float an `f64`.
const STATEMENTS: &[Rule] = &[
    (
        4,
        "let $name = 1; $pause note(std::mem::size_of_val(&$0) as u32); \
         if flip() ${ $jump; $stmts let _: $oneof[u8|i16|u64] = $0; $}",
    ),
    (
        4,
        "let $name = 1; note(std::mem::size_of_val(&$0) as u32); \
         if flip() ${ $pause $jump; let _typed: $oneof[u8|i16|u64] = $0; $stmts $}",
    ),
    (
        3,
        "let $name = 0.1; while $repeat fuel() $looping ${ println!(\"{}\", $0 + 0.2); $pause \
         $oneof[break|continue]; f32::abs($0); $stmts $}",
    ),
    (
        2,
        "let $name = 0; $named:unit ${ $stmts $pause break $here; $pause note($0); $}\n\
         println!(\"{}\", !$0);",
    ),
    (
        2,
        "let mut $name = Vec::new(); if flip() ${ $pause $jump; $0.push($loud); $}\n\
         note($0.capacity() as u32);",
    ),
    (
        2,
        "let $name = 0; println!(\"{}\", !$0); \
         if flip() ${ keep_first(${ $pause $jump $}, note($0)); $}",
    ),
];

const FAULTS: &[Rule] = &[
    (2, "if flip() ${ $pause $jump; *std::ptr::null_mut::<u32>() = 1; $}"),
    (1, "if flip() ${ $pause $jump; let _: bool = $loud; $}"),
];
