//! Names and attributes that belong to a block, and must stay with it when a suspension cuts it.

use super::{PLAIN, Rule, Topic, item};

pub const TOPIC: Topic = Topic {
    name: "scopes",
    statements: STATEMENTS,
    faults: FAULTS,
    items: &[
        item("origin", "fn origin() -> u32 { note(211) }"),
        item("inland", "mod inland { pub fn origin() -> u32 { prelude::note(212) } }"),
        item("overseas", "mod overseas { pub fn origin() -> u32 { prelude::note(213) } }"),
    ],
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // An inner local hides the outer one only until its block ends.
    (8, "let $name = $id; ${ let $0 = $id; if flip() ${ $pause $jump; $}\nnote($0); $}\nnote($0);"),
    (
        3,
        "let $var:T = $T; ${ let $0 = $T; if $bool ${ $pause $jump; $}\n$stmts $}\n\
         println!(\"{:?}\", $0);",
    ),
    (
        2,
        "let $var:num: u32 = $num; ${ $pause let $0: u32 = $id + 50; $stmts note($0); $}\nnote($0);",
    ),
    (
        2,
        "let $name = $id; note(${ let $0 = $id; \
         if flip() ${ $pause $jump; $}\n$0 $} + $0);",
    ),
    (2, "${ let origin = || note($id); if flip() ${ $pause $jump; $}\norigin(); $}\norigin();"),
    // A `use` or an item reaches all of its block, and nothing else.
    (
        4,
        "origin(); ${ use $oneof[inland|overseas]::origin; \
         $stmts $pause origin(); $}\norigin();",
    ),
    (
        2,
        "if $bool ${ origin(); $pause use inland::origin; $} else ${ $stmts origin(); $}\norigin();",
    ),
    (
        3,
        "origin(); ${ use overseas::origin; fn $name() -> u32 ${ origin() $}\n$stmts $pause $0(); $}",
    ),
    (8, "$rare ${ origin(); $pause fn origin() -> u32 ${ note($id) $}\n$stmts $}\norigin();"),
    (1, "${ use inland::*; $pause origin(); $}\norigin();"),
    // An inner attribute removes the whole block.
    (3, "${ #![cfg($oneof[any()|all()])]\nnote($id); $pause $stmts $}\nnote($id);"),
    (1, "${ #![cfg($oneof[any()|all()])]\nlet $name = loud($id); $stmts $}\nnote($id);"),
];

const FAULTS: &[Rule] = &[
    (1, "${ let $name = note($id); if flip() ${ $pause $jump; $} $}\nnote($0);"),
    (1, "${ use inland::origin as $name; $pause $0(); $}\n$0();"),
];
