//! The bindings and temporaries of `if let` guards, and the temporaries of `let .. else`.

use super::{PLAIN, Rule, Topic};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "guards",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM)],
    faults: FAULTS,
    ..PLAIN
};

/// A guard may not move or change what is outside it, so these make their own values.
const STATEMENTS: &[Rule] = &[
    // What a guard binds or makes lives to the end of its arm, whether or not the arm names it.
    (
        4,
        "match $bool ${ true if let Some($name) = maybe(loud($id)) => ${ $stmts $pause $}\n\
         _ => $block $}",
    ),
    (
        3,
        "match $num % 2 $fork ${ 0 if let Ok($let:loud) = attempt(loud($id)) $in => \
         ${ $pause $stmts $}\n$or _ => $block $}",
    ),
    (
        3,
        "match $num $fork ${ 1.. if let 0..=40 = pass(loud($id)).guard().peek() \
         => ${ $pause $stmts $}\n$or _ => $block $}",
    ),
    (
        2,
        "match $bool $fork ${ _ if let Some($var:ref) = maybe(loud($id)).as_ref() $in && $test => \
         ${ $stmts $pause $}\n$or _ => $block $}",
    ),
    (
        2,
        "let $name = $loud; match $bool ${ false if flip() && let Some($name) = Some($0.guard()) \
         && let Some(_) = maybe(loud($id)) => ${ $pause $stmts $}\n_ => $block $}",
    ),
    (
        8,
        "$rare match $option ${ Some($name) if let Some($name) = await_task!(later(maybe(loud($id)))) => \
         ${ $pause eat_both($0, $1); $}\n_ => $block $}",
    ),
    // If the pattern fails, even an extended temporary drops before the `else` block.
    (
        4,
        "let (true, $var:ref) = &($bool, pass($loud)) else ${ note($id); $stmts $jump; $}; $pause$in",
    ),
    (3, "let Some($var:ref) = &maybe($loud) else ${ $pause $jump; $};$in"),
    (2, "let Ok(ref $var:ref) = attempt($loud) else ${ note($id); $jump; $}; $pause$in"),
    (
        2,
        "let (Some($var:mut), _) = (&mut maybe($loud), &pass(await_task!(later($loud)))) \
         else ${ note($id); $stmts $jump; $};$in",
    ),
];

const NUM: &[Rule] = &[(
    1,
    "match $bool ${ true if let Some($name) = maybe(loud($id)) => await_task!(later($num)),\n\
     _ => $num, $}",
)];

const FAULTS: &[Rule] = &[
    (
        1,
        "let $name = $loud; match flip() ${ true if let Some(_held) = Some($0.guard()) => \
         ${ $pause eat($0); $}\n_ => (), $}",
    ),
    (1, "let Some($name) = maybe($loud).as_ref() else ${ $jump; $}; $pause $0.peek();"),
];
