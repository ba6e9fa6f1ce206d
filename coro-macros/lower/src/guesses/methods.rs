//! Whether a method borrows its receiver or consumes it.

use syn::{Expr, Ident, Pat};

use super::{is_among, may_own};
use crate::ir::{Context, LocalId, Node, Place, Pointee, TypeHint, Usage};

/// On a `movable` type, this method borrows the receiver and keeps nothing of it.
///
/// Check: rustc borrow-checks a machine by value as it stands.
pub fn is_brief_method(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "push push_str pop clear len is_empty contains starts_with ends_with clone to_string \
         to_owned to_uppercase to_lowercase to_ascii_uppercase to_ascii_lowercase",
    )
}

/// On a `&` to this, the method borrows what the reference points at, and not the reference.
///
/// Check: `movable` proves the type. The method is then its own, or that of a trait in the prelude, so
/// method lookup finds it before any of the user's.
pub fn borrows_pointee(name: &Ident, pointee: Pointee) -> bool {
    let own = match pointee {
        Pointee::Slice => "",
        Pointee::Str => {
            "bytes chars to_string to_uppercase to_lowercase to_ascii_uppercase to_ascii_lowercase"
        }
    };
    let name = name.to_string();
    is_among(&name, own) || is_among(&name, "len is_empty contains starts_with ends_with to_owned")
}

/// On a `&str`, this method gives a `movable` iterator.
pub fn iterates_text(name: &Ident) -> bool {
    name == "chars" || name == "bytes"
}

/// This method takes `&self` and is used by name so widely that asking rustc would only add lines.
///
/// Check: the receiver stays in its slot, from where rustc lets nothing move.
pub fn borrows_receiver(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "len is_empty clone to_string to_owned to_vec iter iter_mut as_ref as_mut as_str as_bytes \
         as_slice as_deref as_path is_some is_none is_ok is_err contains contains_key starts_with \
         ends_with trim lock borrow borrow_mut",
    )
}

/// On a value that is spelled like a `Vec` or a `String`, this method borrows. Check: as for [`borrows_receiver`].
pub fn borrows_container(name: &Ident, receiver: &Expr, cx: &Context) -> bool {
    is_among(&name.to_string(), "push push_str extend_from_slice")
        && super::is_like_standard(receiver, cx)
}

/// This method takes `self`.
///
/// Check: `consumed`, which lets nothing borrow the receiver.
pub fn consumes_receiver(name: &Ident) -> bool {
    name.to_string().starts_with("into") || unwraps(name)
}

/// A method with this name takes a field by value. Check: as for [`consumes_receiver`].
pub fn consumes_field(call: &syn::ExprMethodCall, cx: &Context) -> bool {
    receiver_use(Some(&call.method), call.args.iter(), false, cx) == ReceiverUse::Consumed
        || consumes_receiver(&call.method)
        || is_among(&call.method.to_string(), "or and xor flatten transpose")
}

/// rustc is asked whether this call consumes a field. Check: if it is not, nothing can move from there.
pub fn may_consume_field(call: &syn::ExprMethodCall, cx: &Context) -> bool {
    let place = Place::of(&call.receiver);
    let is_shared =
        cx.mentioned(place.root).is_some_and(|root| cx[root.local].hint == TypeHint::LikeSmall);
    let borrows = "get_mut fetch_add fetch_sub chars elapsed notify_one notify_waiters";
    !place.fields.is_empty()
        && !place.is_indirect
        && !is_shared
        && receiver_use(Some(&call.method), call.args.iter(), false, cx) == ReceiverUse::Unknown
        && !is_among(&call.method.to_string(), borrows)
}

/// If an `Option` or a `Result` has this method, it takes `self`.
pub fn unwraps(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "unwrap expect unwrap_or unwrap_or_default unwrap_or_else ok_or ok_or_else map_err and_then",
    )
}

/// If an `Iterator` has this method, it takes `self`.
pub fn adapts_iterator(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "map filter filter_map flat_map take_while skip_while map_while scan inspect fold for_each max_by_key \
         min_by_key max_by min_by partition reduce",
    )
}

/// A closure whose parameters have no types can be written only once, so rustc cannot be asked about
/// its call. Then a method in a chain consumes a temporary unless it is known to borrow. Any other
/// consumes only if it is known to.
///
/// Check: as for [`consumes_receiver`] and [`borrows_receiver`].
pub fn consumes_with_closure(name: &Ident, is_temporary: bool) -> bool {
    let (is_adapted, name) = (adapts_iterator(name), name.to_string());
    let consumes = "then or_else map_or map_or_else map_ok is_some_and is_none_or is_ok_and is_err_and inspect_err \
        with_context and_modify or_insert_with_key for_each_concurrent";
    let borrows = "any all find find_map position rposition try_for_each try_fold retain retain_mut sort_by \
                   sort_by_key sort_unstable_by sort_unstable_by_key dedup_by dedup_by_key binary_search_by \
                   binary_search_by_key partition_point with split trim_matches trim_start_matches \
                   trim_end_matches take_if next_if";
    is_adapted || is_among(&name, consumes) || (is_temporary && !is_among(&name, borrows))
}

/// An iterator's `try_for_each` borrows, and is never awaited. That of a stream takes `self`, except in the
/// crates of `smol`.
///
/// Check: as for [`consumes_receiver`].
fn consumes_stream(name: &Ident, cx: &Context) -> bool {
    is_among(&name.to_string(), "try_for_each try_for_each_concurrent try_fold")
        && cx.awaited_methods.contains(&name.span().start())
        && !["futures_lite", "smol", "async_std"].into_iter().any(cx.options.dependencies.0)
}

/// How a call treats a receiver that it may own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReceiverUse {
    Borrowed,
    Consumed,
    /// rustc has to be asked.
    Unknown,
}

/// `method` is `None` for a callee.
pub fn receiver_use<'a>(
    method: Option<&Ident>,
    mut args: impl Iterator<Item = &'a Expr>,
    is_temporary: bool,
    cx: &Context,
) -> ReceiverUse {
    let is_untyped = |arg: &Expr| matches!(arg, Expr::Closure(closure) if closure.inputs.iter().any(|input| !matches!(input, Pat::Type(_))));
    match (method, args.any(is_untyped)) {
        (Some(method), _) if borrows_receiver(method) => ReceiverUse::Borrowed,
        (Some(method), needs_types)
            if consumes_receiver(method) && (is_temporary || needs_types) =>
        {
            ReceiverUse::Consumed
        }
        (Some(method), true)
            if consumes_with_closure(method, is_temporary) || consumes_stream(method, cx) =>
        {
            ReceiverUse::Consumed
        }
        (_, true) => ReceiverUse::Borrowed,
        (_, false) => ReceiverUse::Unknown,
    }
}

/// The local that a receiver is, if nothing in the source says that the call leaves it.
pub fn movable_receiver(receiver: &Expr, cx: &Context) -> Option<LocalId> {
    let place = Place::of(receiver);
    if !place.is_whole() || !may_own(&place, cx) {
        return None;
    }
    match cx.node(place.root)? {
        Node::Local(mention) => (mention.usage != Usage::Again).then_some(mention.local),
        Node::Temporary(temporary) => temporary.local,
        _ => None,
    }
}

/// The local that holds a receiver which is taken to be consumed.
///
/// Check: `consumed`, and the source twin binds the receiver so that it cannot change. That makes the call a
/// temporary scope, so its arguments must have no temporaries.
pub fn consumes_place(call: &syn::ExprMethodCall, cx: &Context) -> Option<LocalId> {
    let place = Place::of(&call.receiver);
    let mention = cx
        .mentioned(place.root)
        .filter(|mention| mention.usage != Usage::Again && may_own(&place, cx))?;
    let is_consumed = match place.is_whole() {
        true => {
            receiver_use(Some(&call.method), call.args.iter(), false, cx) == ReceiverUse::Consumed
        }
        false => consumes_field(call, cx),
    };
    let has_temporaries = call.args.iter().any(|arg| {
        cx.contains(arg, |node| matches!(node, Node::Temporary(_) | Node::Wait(_)))
            && !is_scoped(arg, cx)
    });
    (is_consumed && !has_temporaries).then_some(mention.local)
}

fn is_scoped(arg: &Expr, cx: &Context) -> bool {
    matches!(cx.node(arg), Some(Node::Standard(standard)) if standard.is_temporary_scope)
        && !cx.suspends(arg)
}
