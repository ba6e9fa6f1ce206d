//! Moves that the spelling does not show: of fields, by patterns, and by methods.

use super::{PLAIN, Rule, Topic};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "moves",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM)],
    endings: ENDINGS,
    faults: FAULTS,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // A part of one of std's types moves, and the rest waits.
    (6, "let $name = ($loud, $loud, $loud); $pause eat($0.1); $pause $0.2.peek(); $stmts"),
    (4, "let $name = ($loud, $loud); if $bool ${ eat($0.0); $}\n$pause $0.1.peek();"),
    (3, "let mut $name = ($loud, $loud); eat($0.0); $pause $0.0 = $loud; $pause drop($0);"),
    (3, "let $name = ($list, $loud); for $var:loud in $0.0 $repeat ${ $pause $}\n$0.1.peek();"),
    (3, "let $name = $boxed; await_task!(watch(&$0)); eat(*$0); $pause"),
    (3, "let $name = [$loud, $loud, $loud]; let [_, $var:loud, _] = $0; $pause$in"),
    // A field of a struct moves, and the rest is dropped before the next suspension.
    (6, "${ let $name = $pair; await_task!(watch(&$0.right)); $quiet eat($0.left); $stmts $}"),
    (4, "${ let $name = $pair; $pause $quiet if $bool ${ eat($0.right); $}\n$0.left.peek(); $}"),
    // To drop the rest later needs the struct's list of fields.
    (12, "$rare let $name = $pair; let $var:loud = $0.left; $pause $0.right.peek();$in"),
    (12, "$rare let mut $name = $pair; eat($0.right); $pause $0.right = $loud; drop($0);"),
    // One arm borrows across a suspension, and another moves.
    (
        6,
        "match $shape ${ Shape::One(ref $name) => ${ await_task!(watch($0)); $stmts $}\n\
         Shape::Two { second: $name, first: _first } => ${ eat($1); $}\nShape::Empty => $block $}",
    ),
    (
        5,
        "let $name = attempt($loud); match $0 ${ Ok(ref $name) => ${ $pause $1.peek(); $}\n\
         Err($name) => ${ $stmts eat($2); $} $}\n$pause",
    ),
    (
        4,
        "let mut $name = $option; match $0 ${ Some(ref mut $name) if flip() => \
         ${ await_task!(work($1, $num)); $}\nSome($name) => ${ $pause eat($2); $}\nNone => $block $}",
    ),
    (3, "let $name = ($loud, $loud); let (ref $name, $var:loud) = $0; $pause $1.peek();$in"),
    (
        3,
        "let $name = Some(($loud, $loud)); await_task!(later(&$0)); \
         match $0 ${ Some(($name, _) | (_, $1)) if $1.peek() % 2 == 0 => ${ eat($1); $}\n_ => (), $}\n$pause",
    ),
    // `Lender`'s methods borrow, and `Spender`'s of the same names consume.
    (
        10,
        "let $name = $oneof[Lender|Spender]($loud); $pause \
         $0.$oneof[settle|len|get|iter|clone|as_ref|insert|unwrap|into_inner|into_iter](); $stmts $pause",
    ),
    (
        6,
        "let $name = $oneof[Lender|Spender]($loud); await_task!(later(&$0)); \
         if $bool ${ $0.$oneof[settle|len|clone|unwrap|into_inner](); $}\n$pause",
    ),
    (5, "let $name = $oneof[Lender|Spender]($loud); await_task!($0.send()); $stmts"),
    (
        4,
        "let $name = $oneof[Lender|Spender]($loud); $0.settle_with(await_task!(later($num))); $pause",
    ),
    (2, "let $name = Lender($loud); await_task!(async ${ $0.settle() $}); $pause"),
    (8, "$rare let $name = Spender($loud); await_task!(async ${ $0.settle() $}); $pause"),
    (3, "$rare let $name = ($oneof[Lender|Spender]($loud), $loud); $pause $0.0.settle(); $pause"),
    (
        4,
        "let $name = Lender($loud); let $name = Spender($loud); $pause \
         $0.$oneof[settle|len|unwrap|into_inner](); $1.$2(); $pause $0.$2();",
    ),
];

const NUM: &[Rule] = &[
    (2, "$oneof[Lender|Spender]($loud).settle_with($num)"),
    (1, "await_task!($oneof[Lender|Spender]($loud).send())"),
];

const ENDINGS: &[Rule] = &[
    (
        3,
        "let $name = $pair; let $var:num = await_task!(watch(&$0.left)); let $var:loud = $0.left;$in",
    ),
    (2, "let $name = $pair; $pause let Pair { right: $var:loud, .. } = $0; $0.left.peek();$in"),
    (
        2,
        "let $name = $shape; await_task!(later(&$0)); if let Shape::Two { first, .. } = $0 ${ eat(first); $}",
    ),
    (3, "$pause eat($part:loud);"),
];

const FAULTS: &[Rule] = &[
    (
        1,
        "let $name = Spender($loud); await_task!(later(&$0)); $0.$oneof[len|clone|get](); $pause $0.$1();",
    ),
    (1, "let $name = ($loud, $loud); await_task!(watch(&$0.0)); eat($0.0); $pause $0.0.peek();"),
    (1, "let $name = $pair; let $name = &$0.left; $pause eat($0.left); $1.peek();"),
    (1, "let $name = $option; if let Some($name) = $0 ${ $pause $}\ndrop($0);"),
];
