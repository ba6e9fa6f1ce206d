//! What a use does to a local, as far as the source says.

use syn::{Expr, Ident, Pat};

use super::Instruction;
use super::build::Draft;
use crate::guesses::{self, ReceiverUse};
use crate::ir::{self, Access, Context, LocalId, Node, Place, Usage, Use, Walk, pattern};
use crate::syntax::tokens::last_name;

/// The source spells it as a number or a reference. To move one leaves nothing to tell.
pub fn is_plain(local: LocalId, cx: &Context) -> bool {
    let hint = cx[local].hint;
    hint.is_reference() || matches!(hint, ir::TypeHint::Scalar | ir::TypeHint::LikeScalar)
}

/// The local that a place lies in, and whether the place is needed afterwards. A temporary never is.
fn owner(place: &Place<'_>, cx: &Context) -> Option<(LocalId, Usage)> {
    match cx.node(place.root)? {
        Node::Local(mention) => Some((mention.local, mention.usage)),
        Node::Temporary(temporary) => Some((temporary.local?, Usage::Last)),
        _ => None,
    }
}

pub fn of_place(place: &Expr, access: Access, cx: &Context) -> Option<Draft> {
    let place = Place::of(place);
    let (local, usage) = owner(&place, cx)?;
    match access {
        Access::Assign if place.is_whole() => Some(Instruction::Start(local)),
        _ if place.is_indirect => None,
        Access::Borrow | Access::BorrowMut if place.is_whole() || !is_plain(local, cx) => {
            Some(Instruction::Borrow(local))
        }
        _ if usage == Usage::Again || is_plain(local, cx) => None,
        Access::Value if place.is_whole() && usage == Usage::Last => Some(Instruction::Move(local)),
        Access::Value | Access::Receiver => Some(Instruction::MayMove(local)),
        _ => None,
    }
}

/// To call a closure borrows it, unless it can be called only once.
pub fn of_callee(place: &Expr, access: Access, cx: &Context) -> Option<Draft> {
    let local = cx.mentioned(place)?.local;
    (access == Access::Receiver && !is_plain(local, cx)).then_some(Instruction::Borrow(local))
}

/// For `drop(local)`.
pub fn of_drop(call: &syn::ExprCall, cx: &Context) -> Option<Draft> {
    let is_drop = matches!(&*call.func, Expr::Path(it) if last_name(&it.path) == "drop");
    let dropped = call.args.first().filter(|it| is_drop && cx.mentioned(*it).is_some())?;
    match of_place(dropped, Access::Value, cx)? {
        Instruction::Move(local) => Some(Instruction::Drop(local)),
        _ => None,
    }
}

/// Methods of `Iterator` and of futures that take `self`, besides those that `guesses` knows.
fn consumes_by_convention(method: &Ident) -> bool {
    let names = "rev enumerate zip chain skip step_by peekable cloned copied flatten fuse collect \
                 sum count boxed";
    names.split_whitespace().any(|name| method == name)
}

pub fn of_receiver(call: &syn::ExprMethodCall, cx: &Context) -> Vec<Draft> {
    let (method, place) = (&call.method, Place::of(&call.receiver));
    let is_temporary = matches!(cx.node(place.root), Some(Node::Temporary(_)));
    let used = guesses::receiver_use(Some(method), call.args.iter(), is_temporary, cx);
    let is_last = owner(&place, cx).is_some_and(|(_, usage)| usage != Usage::Again);
    // Other types have a `scan` or a `filter` too, but an iterator's is given a function.
    let takes_function = matches!(call.args.last(), Some(Expr::Closure(_) | Expr::Path(_)));
    let consumes = used == ReceiverUse::Consumed
        || guesses::consumes_receiver(method)
        || (guesses::adapts_iterator(method) && takes_function)
        || consumes_by_convention(method);
    let borrows = used == ReceiverUse::Borrowed
        || guesses::borrows_receiver(method)
        || guesses::borrows_container(method, &call.receiver, cx);
    let accesses: &[Access] = match () {
        () if is_last && consumes => &[Access::Value],
        () if owner(&place, cx).is_some_and(|(local, _)| is_plain(local, cx)) => &[],
        () if borrows => &[Access::Borrow],
        () => &[Access::Borrow, Access::Receiver],
    };
    accesses.iter().filter_map(|&access| of_place(&call.receiver, access, cx)).collect()
}

/// What a pattern that has matched takes from its scrutinee.
pub fn of_pattern(pat: &Pat, scrutinee: &Expr, cx: &Context) -> Option<Draft> {
    let (pat, _) = pattern::split_guard(pat.clone());
    let is_whole = pattern::plain_binding(&pat).is_some() || guesses::leaves_nothing(&pat);
    let access = match () {
        () if pattern::borrows(&pat) => Access::Borrow,
        () if !pattern::may_move(&pat) => return None,
        () if is_whole => Access::Value,
        () => Access::Receiver,
    };
    of_place(scrutinee, access, cx)
}

/// For a closure or an `async` block.
pub fn of_captures(closure: &mut Expr, cx: &Context) -> Vec<Draft> {
    let is_move = ir::is_move_closure(closure);
    let captures = ir::captures(closure, cx).into_iter();
    let effects = captures.filter_map(|(local, uses)| {
        let is_last = uses.iter().any(|used| used.mention.usage != Usage::Again);
        let takes_all = |used: &Use| used.is_whole && (is_move || used.access == Access::Value);
        match () {
            () if is_plain(local, cx) => (!is_move).then_some(Instruction::Borrow(local)),
            () if is_last && uses.iter().any(takes_all) => Some(Instruction::Move(local)),
            () if is_move => is_last.then_some(Instruction::MayMove(local)),
            () => Some(Instruction::Borrow(local)),
        }
    });
    effects.collect()
}

/// For a macro that we do not know, whose arguments may move what they name for the last time.
pub fn of_unknown_macro(call: &mut Expr, cx: &Context) -> Vec<Draft> {
    let is_log =
        matches!(cx.node(call), Some(Node::Unknown(it)) if guesses::is_log_macro(&it.call));
    let uses = ir::uses(cx, |finder| finder.expr(call, Access::Value));
    let effects = uses.into_iter().map(|Use { mention, .. }| {
        match is_log || mention.usage == Usage::Again || is_plain(mention.local, cx) {
            true => Instruction::Borrow(mention.local),
            false => Instruction::MayMove(mention.local),
        }
    });
    effects.collect()
}
