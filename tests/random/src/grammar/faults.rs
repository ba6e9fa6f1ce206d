//! Statements that the borrow checker rejects, with a suspension where it might hide the fault.

use super::Rule;

pub const FAULTS: &[Rule] = &[
    // Use after a move, or before initialisation.
    (1, "let $var:loud = $loud; eat($0); $pause $stmts $0.peek();"),
    (1, "let $var:loud = $loud; if $bool ${ $0.finish(); $}\n$pause $0.peek();"),
    (1, "let $var:loud = $loud; await_task!($0.close()); $stmts drop($0);"),
    (1, "let $var:loud = $loud; while $repeat fuel() ${ $pause eat($0); $}"),
    (1, "let $var:loud = $loud; eat_both($0, await_task!(later($0)));"),
    (1, "let $var:pair = $pair; eat($0.left); $pause drop($0);"),
    (1, "let $var:loud; if $bool ${ $0 = $loud; $}\n$pause $0.peek();"),
    // Change without `mut`.
    (1, "let $var:loud = $loud; $pause $0 = $loud; $pause"),
    (1, "let $var:loud = $loud; await_task!(work(&mut $0, $num));"),
    (1, "let $var:num; while $repeat fuel() ${ $0 = $num; $pause $}"),
    // Conflicting borrows.
    (1, "let $mutvar:loud = $loud; let $var:ref = &$0; $pause $0.bump($num); $stmts $1.peek();"),
    (1, "let $mutvar:loud = $loud; let $var:mut = &mut $0; $pause $0.peek(); $pause $1.bump(1);"),
    (1, "let $mutvar:num = $num; let $var:counter = &mut $0; $pause note($0); $pause *$1 += 1;"),
    (1, "let $mutvar:loud = $loud; let $var:ref = &$0; $pause $0 = $loud; $pause $1.peek();"),
    (1, "let $var:loud = $loud; let $var:ref = &$0; $stmts $pause eat($0); $pause $1.peek();"),
    (1, "let $var:loud = $loud; let $var:guard = $0.guard(); $pause eat($0); $stmts"),
    (1, "let $var:loud = $loud; let $var:future = watch(&$0); $pause drop($0); await_task!($1);"),
    (1, "let $mutvar:loud = $loud; look(&$0, await_task!(work(&mut $0, $num)));"),
    (1, "let $var:loud = $loud; $0.peek_with(await_task!(digest($0)));"),
    (1, "let $mutvar:list = $list; for _ in &$0 $repeat ${ $pause $0.clear(); $}"),
    (1, "let $mutvar:num = $num; let $var:once = || $0; $pause $0 += 1; $pause $1();"),
    (
        1,
        "let $mutvar:option = $option; match $0 ${ Some(_) if await_task!(later($0.take())).is_some() => (),\n_ => (), $}",
    ),
    // Dangling references.
    (1, "let $var:ref; ${ let $var:loud = $loud; $0 = &$1; $pause $}\n$stmts $0.peek();"),
    (1, "let $var:ref = ${ let $var:loud = $loud; $pause &$1 $}; $pause $0.peek();"),
    (1, "let $var:ref = pass($loud).itself(); $pause $0.peek();"),
    (1, "let $var:ref = await_task!(later(&pass($loud))); $stmts $0.peek();"),
    (1, "let $var:guard; let $var:loud = $loud; $0 = $1.guard(); $pause $stmts"),
    (1, "let $var:future = watch(&pass($loud)); $pause await_task!($0);"),
    (
        1,
        "let $mutvar:ref = &*leaked(); while $repeat fuel() ${ $0.peek(); let $var:loud = $loud; $0 = &$1; $pause $}",
    ),
    (1, "let $var:loud = $loud; $pause let $var:ref: &'static Loud = &$0; $pause"),
];
