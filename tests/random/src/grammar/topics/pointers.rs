//! Raw pointers to locals, and addresses that must not change at a suspension.
//!
//! A local stays out of the other templates' scope while a pointer to it is in use, so nothing can
//! move it or invalidate the pointer. After an assignment, addresses are only compared.

use super::{PLAIN, Rule, Topic};

pub const TOPIC: Topic = Topic {
    name: "pointers",
    statements: STATEMENTS,
    endings: ENDINGS,
    faults: FAULTS,
    compares_addresses: true,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // Reading and writing through a pointer.
    (
        4,
        "let $var:num: u32 = $num; let $name = &raw const $0; $pause $stmts note(unsafe ${ *$1 $});$in",
    ),
    (
        4,
        "let $mutvar:num: u32 = $num; let $name = &raw mut $0; $stmts $pause \
         unsafe ${ *$1 += $num; $}\nnote($0);$in",
    ),
    (3, "let $var:loud = $loud; let $name: *const Loud = &$0; $pause unsafe ${ (*$1).peek(); $}"),
    (
        3,
        "let $mutvar:loud = $loud; let $name = &mut $0 as *mut Loud; $pause \
         unsafe ${ *$1 = $loud; $}\n$pause $0.peek();$in",
    ),
    (
        3,
        "let $mutvar:pair = $pair; let $name = std::ptr::addr_of_mut!($0.count); $pause \
         note($0.count); unsafe ${ $1.write($num); $}\nnote($0.count);$in",
    ),
    (
        3,
        "let $mutvar:array: [u32;3] = $array; let $name = $0.as_mut_ptr(); $pause \
         unsafe ${ *$1.add(1) = $num; $}\n$pause note($0[1]);$in",
    ),
    (
        2,
        "let $mutvar:num: u32 = $num; let $name = &raw mut $0; \
         while $repeat fuel() ${ $stmts $pause unsafe ${ *$1 += 1; $} $}\nnote($0);",
    ),
    (
        2,
        "let $mutvar:pair = $pair; let $name = &raw mut $0; \
         note(unsafe ${ (*$1).count.wrapping_add(await_task!(overwrite(&raw mut (*$1).count))) $});",
    ),
    (
        2,
        "let $mutvar:num: u32 = $num; await_task!(unsafe ${ overwrite(&raw mut $0) $}); note($0);$in",
    ),
    (2, "let $name: *const Loud = &pass($loud) as &Loud; $pause unsafe ${ (*$0).peek(); $}"),
    // A call keeps the pointer, so no local shows that there is one.
    (
        4,
        "let $name = std::cell::Cell::new($num); submit(\"$0\", $0.as_ptr()); $pause $stmts \
         unsafe ${ complete(\"$0\"); $}\nnote($0.$oneof[get|into_inner]());",
    ),
    (
        3,
        "let $mutvar:num: u32 = $num; submit(\"$0\", $oneof[&mut|&raw mut] $0); $pause \
         unsafe ${ complete(\"$0\"); $}\n$stmts note($0);$in",
    ),
    // Addresses.
    (5, "let $var:T = $T; let $name = address(&$0); $pause $stmts same_address($1, &$0);$in"),
    (
        4,
        "let $mutvar:T = $T; let $name = &raw const $0; $0 = $T; $pause same_place($1, &raw const $0);$in",
    ),
    (3, "let $name = address(&$see:T); $pause same_address($0, &$1);"),
    (
        2,
        "let $var:loud = $loud; let $name = address(&$0); \
         if $bool ${ $pause $} else $block\nsame_address($1, &$0); eat($0);",
    ),
];

const ENDINGS: &[Rule] = &[
    (
        1,
        "let $mutvar:pair = $pair; submit(\"$0\", &raw mut $0.count); $pause note($0.count); \
         unsafe ${ complete(\"$0\"); $}\nnote($0.count);$in",
    ),
    (
        1,
        "let $var:tuple = $tuple; let $name = address(&$0); $pause same_address($1, &$0); eat($0.0);",
    ),
];

const FAULTS: &[Rule] = &[
    (1, "let $var:num: u32 = $num; let $name = &raw mut $0; $pause"),
    (1, "let $var:loud = $loud; eat($0); $pause let $name = &raw const $0;"),
];
