//! `#[context]` parameters, which are different at each step. `print.rs` declares `link` and `event`.

use super::{PLAIN, Rule, Topic, item};
use crate::ty::Ty;

pub const TOPIC: Topic = Topic {
    name: "contexts",
    statements: STATEMENTS,
    expressions: &[(Ty::Num, NUM), (Ty::Bool, BOOL)],
    items: &[item("relay", RELAY)],
    ..PLAIN
};

/// A child with the same context.
const RELAY: &str = "#[async_fn(unpin)]
fn relay(#[context] link: &mut Link, #[context] event: Event<'_>, n: u32) -> u32 {
    let before = link.send(n);
    yield_now!();
    before + link.send(event.code)
}";

const STATEMENTS: &[Rule] = &[
    (4, "$lent link.send(event.code); $pause link.send(event.code);"),
    (3, "$lent let $name = $num; link.total += $0 % 100; $stmts"),
    (3, "$lent let $let:num = event.code; $pause$in note(event.code);"),
    (3, "$lent $awaits wait_until!(event.code % 3 == 0 || !fuel()); link.send($id);"),
    (3, "$lent $awaits let $let:num = await_task!(relay($num));$in"),
    (2, "$lent $awaits while fuel() ${ link.send($id); await_task!(relay(event.code)); $}"),
    (2, "$lent if event.code % 2 == 0 $fork ${ $pause $stmts $} $or else ${ link.send($id); $}"),
    (
        2,
        "$lent match link.total % 3 ${ 0 if event.code > 1 => ${ $pause $}\n$name => ${ $pause note($0); $} $}",
    ),
    (2, "$lent for $name in 0..event.bytes.len() ${ $pause link.send($0 as u32); $}"),
    (2, "$lent ${ let $name = &mut link.item; $0.bump($id); $} $pause link.item.peek();"),
    (
        2,
        "$lent let $name = event.bytes.iter().map(|byte| link.send(u32::from(*byte))).count(); $pause note($0 as u32);",
    ),
    (
        1,
        "$lent let $name = link.item.itself(); $0.peek(); $pause let $0 = link.item.itself(); $0.peek();",
    ),
    // Each of these keeps a borrow of one step into the next. Native accepts it, and the macro must not.
    (1, "$rare $lent let $name = &link.item; $pause $0.peek();"),
    (1, "$rare $lent let $name = event.bytes; $pause note(u32::from($0[0]));"),
    (1, "$rare $lent let _held = link.item.guard(); $pause"),
    (1, "$rare $lent for $name in event.bytes ${ $pause note(u32::from(*$0)); $}"),
];

const NUM: &[Rule] = &[
    (3, "$lent event.code"),
    (2, "$lent link.total"),
    (2, "$lent link.send($id)"),
    (2, "$lent u32::from(event.bytes[0])"),
    (2, "$lent event.code + await_task!(later($num)) % 100 + event.code"),
    (3, "$lent $awaits await_task!(relay($num))"),
    (1, "$rare $lent link.send($num)"),
];

const BOOL: &[Rule] = &[(1, "$lent event.code % 2 == 0")];
