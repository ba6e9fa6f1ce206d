//! Statics, which are places; constants, which are new values; promoted borrows; and `..base`.
//!
//! No reference to a `static mut` is held while generated code runs, which might use it too.

use super::{Item, PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "constants",
    statements: STATEMENTS,
    expressions: &[
        (Ty::Num, NUM),
        (Ty::Loud, &[(1, "$oneof[TOKEN|token|Token]")]),
        (Ty::View, &[(1, "&$oneof[TOKEN|token|Token]")]),
        (Ty::Option, &[(1, "NOTHING")]),
        (
            Ty::Pair,
            &[(2, "$rare Pair { count: $num, left: $loud, right: $loud, ..$pair }"), (1, "BOTH")],
        ),
    ],
    faults: FAULTS,
    items: ITEMS,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // Statics.
    (4, "unsafe ${ $oneof[CELLS|C|Cells|cells][$num as usize % 3] = $num; note($0[1]); $}"),
    (
        4,
        "unsafe ${ $oneof[CELLS|C|Cells|cells][await_task!(later(1))] = $id; \
         note($0[1]); $0[1] = 0; $}",
    ),
    (
        4,
        "unsafe ${ $oneof[CELLS|C|Cells|cells].fill(await_task!(later($id))); \
         note($0[2]); $0[2] = 0; $}",
    ),
    (3, "unsafe ${ $oneof[TOTAL|Total|total] = 1; note($0 + ${ $0 = 2; $pause $0 $}); $}"),
    (2, "unsafe ${ $oneof[TOTAL|Total|total] = 1; $0 += ${ $pause $0 = 5; $num $}; note($0); $}"),
    (3, "let $name = &$oneof[SHARED|Shared|shared]; $pause same_place($0, &$1); remember($0);"),
    (3, "same_address(address(&$oneof[SHARED|Shared|shared]), await_task!(later(&$0)));"),
    // Constants with destructors.
    (5, "let $var:ref = &$oneof[TOKEN|token|Token]; $pause$in"),
    (2, "let $var:mut = &mut $oneof[TOKEN|token|Token]; $pause $0.bump($num);$in"),
    (2, "let $var:ref = &BOTH.left; $pause$in"),
    (2, "let $name = &($oneof[TOKEN|token|Token], $id); $pause $stmts"),
    (2, "let $name = &const ${ fixed($id) $}; $pause $stmts"),
    (2, "let $name = &Marker; $pause $stmts"),
    (1, "let _ = $oneof[TOKEN|token|Token]; $pause"),
    // Constants as patterns, which bind nothing and so move nothing.
    (4, "match $num % 6 ${ $oneof[LIMIT|limit] => ${ $pause note($0); $}\n_ => $block $}"),
    (2, "if let Some($oneof[LIMIT|limit]) = Some($num % 6) ${ $pause note($0); $} else $block"),
    (2, "let $oneof[LIMIT|limit] = $num % 2 + 4 else ${ $jump; $}; $pause note($0);"),
    (
        4,
        "let $name = Code($num % 2); $pause \
         match $0 ${ $oneof[NO_CODE|no_code] => ${ $pause $}\n_ => $block $}\n$pause",
    ),
    (2, "let $name = Marker; $pause ${ let $oneof[Marker|marker] = $0; $pause $}\n$stmts"),
    // Promoted borrows, which `remember` reads once the future is gone.
    (
        6,
        "let $name = &$oneof[7|(LIMIT + 1)|limit|NOTHING|Some(LIMIT)|(1, \"a\")|u32::MAX]; \
         $pause remember($0);",
    ),
    (3, "let $name = &[LIMIT, 2]; $pause remember($0);"),
    (4, "let $name = &Step { size: $id, next: |n| n + 1 }; $pause remember(&$0.size);"),
    (2, "let $name: &'static Option<Loud> = &None; $pause remember($0);"),
    (3, "remember(await_task!(later(&$oneof[7|(LIMIT + 1)|limit|NOTHING|Some(LIMIT)])));"),
    (3, "remember((&[limit, $id], await_task!(later($num))).0);"),
    // The temporaries of a base are not extended, and what it does not give stays in it.
    (5, "let $name = Span { start: $num, ..*pass($loud).span() }; $pause note($0.end);"),
    (3, "let $name = Span { end: $num, ..*$see:loud.span() }; $pause note($0.start);"),
    (2, "let $name = &Span { start: $num, ..*await_task!(later(pass($loud).span())) }; $stmts"),
    (
        12,
        "$rare let $var:pair = $pair; let $var:pair = Pair { left: $loud, right: $loud, ..$0 }; $pause$in",
    ),
    (2, "${ let $name = $pair; $pause $quiet drop(Pair { left: $loud, ..$0 }); $0.left.peek(); $}"),
    (1, "let $var:pair = Pair { left: $loud, ..BOTH }; $pause$in"),
];

const NUM: &[Rule] = &[
    (2, "$oneof[LIMIT|limit]"),
    (3, "$oneof[TOKEN|token|Token].$oneof[peek_with|bump]($num)"),
    (2, "await_task!(watch(&$oneof[TOKEN|token|Token]))"),
    (3, "$oneof[SHARED|Shared|shared].swap($num % 8, std::sync::atomic::Ordering::Relaxed)"),
    (2, "Span { start: $num, ..*$view.span() }.end"),
];

const FAULTS: &[Rule] = &[
    (1, "let $name = &$oneof[TOKEN|token|Token]; $pause remember($0);"),
    (1, "let $name = &[LIMIT, note($id)]; $pause remember($0);"),
    (1, "let $var:num = $id; let $name = &[$0]; $pause remember($1);"),
    (1, "remember(await_task!(later(&Marker)));"),
    (1, "let $name = $pair; let $name = Pair { count: 1, ..$0 }; $pause $0.left.peek();"),
];

const ITEMS: &[Item] = &[
    item("CELLS", "static mut CELLS: [u32; 3] = [0; 3];"),
    item("C", "static mut C: [u32; 3] = [0; 3];"),
    item("Cells", "static mut Cells: [u32; 3] = [0; 3];"),
    item("cells", "static mut cells: [u32; 3] = [0; 3];"),
    item("TOTAL", "static mut TOTAL: u32 = 0;"),
    item("Total", "static mut Total: u32 = 0;"),
    item("total", "static mut total: u32 = 0;"),
    item("SHARED", "static SHARED: AtomicU32 = AtomicU32::new(0);"),
    item("Shared", "static Shared: AtomicU32 = AtomicU32::new(0);"),
    item("shared", "static shared: AtomicU32 = AtomicU32::new(0);"),
    item("TOKEN", "const TOKEN: Loud = fixed(301);"),
    item("Token", "const Token: Loud = fixed(302);"),
    item("token", "const token: Loud = fixed(303);"),
    item("BOTH", "const BOTH: Pair = Pair { left: fixed(304), right: fixed(305), count: 6 };"),
    item("NOTHING", "const NOTHING: Option<Loud> = None;"),
    item("LIMIT", "const LIMIT: u32 = 4;"),
    item("limit", "const limit: u32 = 5;"),
    item("NO_CODE", "const NO_CODE: Code = Code(0);"),
    item("no_code", "const no_code: Code = Code(0);"),
    item("marker", "use prelude::Marker as marker;"),
    item("Step", "struct Step { size: u32, next: fn(u32) -> u32 }"),
];
