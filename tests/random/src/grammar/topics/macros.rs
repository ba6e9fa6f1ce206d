//! Macros of the user's own, which bind, move, borrow, jump or are places.
//!
//! `#[async_fn]` may have to refuse a suspension in the arguments, a hidden jump out of a loop that
//! suspends, and a hidden `let` before a suspension.

use super::{Item, PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "macros",
    statements: STATEMENTS,
    expressions: &[
        (Ty::Num, NUM),
        (Ty::Loud, LOUD),
        (Ty::Bool, &[(1, "fits!($arg:option, Some(ref $var:ref) $in if $quiet $test)")]),
        (Ty::List, &[(1, "list![$arg:loud, $arg:loud]"), (1, "list![$take:loud]")]),
        (Ty::Ref, &[(1, "&place!($see:loud)"), (1, "lend!($see:loud)")]),
        (Ty::View, &[(1, "&place!(pass($arg:loud))"), (1, "lend!(pass($arg:loud))")]),
        (Ty::Mut, &[(1, "&mut place!($edit:loud)")]),
        (Ty::Counter, &[(1, "&mut place!($edit:num)"), (1, "&mut count_of!($edit:pair)")]),
    ],
    faults: FAULTS,
    items: ITEMS,
    ..PLAIN
};

const STATEMENTS: &[Rule] = &[
    // Moving and borrowing.
    (8, "show!($see:T);"),
    (6, "discard!($take:T);"),
    (4, "let $var:loud = $loud; $pause $oneof[show|discard|discard_if_heads]!($0); $stmts $pause"),
    (3, "let $var:loud = $loud; await_task!(watch(&$0)); let $var:list = list![$0]; $pause"),
    (3, "let $var:T = $T; $pause say!(\"{$0:?}\");$in"),
    (3, "increase!($edit:num, $arg:num);"),
    (2, "let $var:loud; assign!($0, $arg:loud); $pause $0.peek();$in"),
    // Binding.
    (4, "each!($let:loud in $arg:list => $in $quiet $block);"),
    (4, "${ declare!($var:T = $arg:T); $in $quiet $stmts $}"),
    (3, "${ hold!($arg:loud); $quiet $stmts $}"),
    (12, "$rare declare!($var:loud = $arg:loud); $pause $0.peek();$in"),
    (12, "$rare hold!($arg:loud); $pause"),
    // A name that is bound inside the macro hides a local that is borrowed across a suspension.
    (3, "let $var:num = $num; await_task!(later(&$0)); note(with!($0 = $arg:num => $0 + 1));$in"),
    (3, "let $var:num = $num; await_task!(later(&$0)); show!([3u32, 4].map(|$0| $0 + 1));$in"),
    (2, "let $var:loud = $loud; await_task!(watch(&$0)); with!($0 = loud($id) => eat($0));$in"),
    (2, "let $var:num = $num; await_task!(later(&$0)); note(is_name!($0));$in"),
    // Jumping.
    (6, "$returns:R bail_if!($arg:bool, $leaving $arg:R);"),
    (3, "$returns:loud let $var:loud = $loud; $pause bail_if!(flip(), $0); $stmts"),
    (3, "$returns:R let Some($let:loud) = $option else ${ $stmts bail!($arg:R); $};$in"),
    (4, "loop $repeat $quiet ${ let $var:loud = or_break!(supply($id)); $in $stmts $}"),
    (3, "while $repeat $quiet fuel() ${ let $var:loud = or_continue!($option); $in $stmts $}"),
    (
        3,
        "let $name = $loud; let $name = &$0; $pause \
         loop ${ eat(or_break!(supply($id))); $}\n$pause $1.peek();",
    ),
    (2, "$named:unit $quiet ${ $stmts leave_if!(flip(), $here); $stmts $}"),
    (
        12,
        "$rare while $repeat fuel() ${ eat($oneof[or_break|or_continue]!(maybe(loud($id)))); $pause $}",
    ),
    // Places.
    (3, "place!($set:T) = $T;"),
    (3, "place!($set:num) += $num;"),
    (
        3,
        "let $mutvar:pair = $pair; let $name = &mut count_of!($0); $pause *$1 += 1; note($0.count);",
    ),
    (3, "let $var:loud = $loud; let $name = &place!($0); $pause $1.peek();$in"),
    (2, "let $var:loud = $loud; let ref $name = place!($0); $pause $1.peek();$in"),
    (2, "let $var:loud = $loud; let _ = place!($0); $pause"),
    (2, "let $var:ref = lend!(pass($arg:loud)); $pause $0.peek();$in"),
];

const NUM: &[Rule] = &[
    (12, "peek_at!($see:loud)"),
    (8, "discard!($arg:loud)"),
    (8, "with!($let:loud = $arg:loud => $in $arg:num)"),
    (6, "with!($let:num = $arg:num => $in $arg:num)"),
    (4, "twice!($repeat $arg:num)"),
    (4, "backwards!(eat(loud($id)), $arg:num)"),
    (6, "place!($see:loud).peek_with($num)"),
    (4, "place!($edit:loud).bump($num)"),
    (4, "look(&place!($see:loud), $num)"),
    (12, "$rare guarded!($see:loud).peek_with($num)"),
    (12, "$rare place!(await_task!(later($num)))"),
];

const LOUD: &[Rule] = &[
    (3, "place!($take:loud)"),
    (2, "with!($let:num = $arg:num => $in $arg:loud)"),
    (4, "$returns:option or_return!($arg:option, None)"),
    (4, "$returns:num or_return!($arg:option, note($id))"),
    (4, "$returns:result propagate!(attempt($arg:loud))"),
];

const FAULTS: &[Rule] = &[
    (1, "let $var:loud = $loud; await_task!(watch(&$0)); discard!($0); $pause $0.peek();"),
    (1, "let $var:loud = $loud; discard_if_heads!($0); $pause show!($0);"),
    (1, "let $mutvar:pair = $pair; let $name = &count_of!($0); $pause $0.count += 1; note(*$1);"),
    (1, "let $name = ${ let $var:num = $num; &place!($1) $}; $pause note(*$0);"),
    (1, "let $var:num = $num; await_task!(later(&$0)); increase!($0, 1);"),
];

/// They name std's items by path, since a body may also have lookalikes.
const ITEMS: &[Item] = &[
    item("show", "macro_rules! show { ($x:expr) => { std::println!(\"{:?}\", $x) }; }"),
    item("say", "macro_rules! say { ($($t:tt)*) => { std::println!($($t)*) }; }"),
    item("peek_at", "macro_rules! peek_at { ($x:expr) => { $x.peek() }; }"),
    item("lend", "macro_rules! lend { ($x:expr) => { &$x }; }"),
    item("guarded", "macro_rules! guarded { ($x:expr) => { *$x.guard() }; }"),
    item("increase", "macro_rules! increase { ($x:expr, $n:expr) => { $x += $n }; }"),
    item("assign", "macro_rules! assign { ($x:expr, $value:expr) => { $x = $value }; }"),
    item("discard", "macro_rules! discard { ($x:expr) => {{ let _gone = $x; note(0) }}; }"),
    item(
        "discard_if_heads",
        "macro_rules! discard_if_heads { ($x:expr) => { if flip() { eat($x); } }; }",
    ),
    item("list", "macro_rules! list { ($($x:expr),*) => { Vec::from([$($x),*]) }; }"),
    item("twice", "macro_rules! twice { ($n:expr) => { $n + $n }; }"),
    item("backwards", "macro_rules! backwards { ($a:expr, $b:expr) => { $b + $a }; }"),
    item("is_name", "macro_rules! is_name { ($x:ident) => { 1 }; ($x:expr) => { 0 }; }"),
    item(
        "with",
        "macro_rules! with { ($p:pat = $x:expr => $then:expr) => { match $x { $p => $then } }; }",
    ),
    item(
        "each",
        "macro_rules! each { ($p:pat in $all:expr => $do:block) => { for $p in $all $do }; }",
    ),
    item(
        "fits",
        "macro_rules! fits { ($x:expr, $p:pat if $test:expr) => { std::matches!($x, $p if $test) }; }",
    ),
    item("declare", "macro_rules! declare { ($name:ident = $x:expr) => { let $name = $x; }; }"),
    item("hold", "macro_rules! hold { ($x:expr) => { let _held = $x; }; }"),
    item("bail", "macro_rules! bail { ($x:expr) => { return $x }; }"),
    item("bail_if", "macro_rules! bail_if { ($c:expr, $x:expr) => { if $c { return $x; } }; }"),
    item(
        "leave_if",
        "macro_rules! leave_if { ($c:expr, $l:lifetime) => { if $c { break $l; } }; }",
    ),
    item("propagate", "macro_rules! propagate { ($x:expr) => { $x? }; }"),
    item(
        "or_return",
        "macro_rules! or_return { ($x:expr, $r:expr) => { match $x { Option::Some(x) => x, None => return $r } }; }",
    ),
    item(
        "or_break",
        "macro_rules! or_break { ($x:expr) => { match $x { Option::Some(x) => x, None => break } }; }",
    ),
    item(
        "or_continue",
        "macro_rules! or_continue { ($x:expr) => { match $x { Option::Some(x) => x, None => continue } }; }",
    ),
    item("place", "macro_rules! place { ($x:expr) => { $x }; }"),
    item("count_of", "macro_rules! count_of { ($pair:expr) => { $pair.count }; }"),
];
