//! Whether a function can be by value. In doubt it is not.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Status};
use crate::guesses;
use crate::ir::{
    self, Access, Borrower, Context, Local, LocalId, Node, Origin, Pointee, TypeHint, Usage, Use,
};
use crate::p5_normalise::{Normalised, PointKind};
use crate::p6_cut::Cut;
use crate::signature::Signature;

/// `State` has a type parameter for each child, and rustc's time grows with the square of those.
const MOST_ARMS: usize = 16;

/// Why the function has to be in place. Under `clone`, `unpin` or `serde` it never is, and rustc judges the rest.
pub fn obstacle(
    cut: &Cut,
    entries: &[Entry],
    uses: &[Use],
    normalised: &Normalised,
    signature: &Signature,
    cx: &mut Context,
) -> Option<String> {
    if let Some(word) = cx.options.by_value_for() {
        if let Some(span) = normalised.must_be_in_place {
            cx.error(
                span,
                format!("a function that suspends here keeps its locals in place, so it cannot have `{word}`"),
            );
        }
        return None;
    }
    if signature.contexts.is_some() {
        return Some("it has a context".to_owned());
    }
    let mut has_markers = false;
    cx.for_each_node(
        |finder| {
            cut.arms.iter().flat_map(|arm| &arm.stmts).for_each(|stmt| finder.visit_stmt(stmt))
        },
        &mut |node| {
            has_markers |= matches!(
                node,
                Node::Temporary(ir::Temporary { is_kept_base: true, .. })
                    | Node::Receiver
                    | Node::EndWithBlock(_)
            );
        },
    );
    let suspends = cut.arms.len() > 1;
    let has_child = cut.arms.iter().any(|arm| matches!(arm.kind, PointKind::Await { .. }));
    let holds_locals = entries
        .iter()
        .skip(1)
        .flat_map(|entry| &entry.held)
        .any(|local| cx[*local].origin != Origin::Child);
    let mut by_local = BTreeMap::<LocalId, Vec<&Use>>::new();
    uses.iter().for_each(|used| by_local.entry(used.mention.local).or_default().push(used));
    // A reference is the least telling reason.
    let mut locals = Vec::from_iter(cx.local_ids());
    locals.sort_by_key(|local| cx[*local].hint.is_reference());
    let of_locals = locals.into_iter().find_map(|local| {
        let uses = by_local.get(&local).map_or(&[][..], Vec::as_slice);
        let name = &cx[local].name;
        let problem = hides_warning(local, uses, cx).or_else(|| {
            cut.kept.contains(&local).then(|| of_kept(local, uses, cut, entries, cx))?
        })?;
        Some(format!("`{name}` {problem}"))
    });
    of_locals.or_else(|| {
        let reason = match () {
            () if normalised.must_be_in_place.is_some() || has_markers => {
                "a suspension is in the middle of an expression"
            }
            () if entries.iter().any(|entry| !entry.is_reachable) => {
                "it has a suspension that cannot be reached"
            }
            () if cut.arms.iter().filter(|arm| !arm.kind.is_label()).count() > MOST_ARMS => {
                "it has many resume points"
            }
            () if suspends && cx.names.has_unknown_macro => {
                "it calls a macro whose meaning is not known"
            }
            () if suspends && !cx.allowed_lints.is_empty() => "it has lint attributes of its own",
            () if suspends && signature.lifetimes > 1 => "its parameters have several lifetimes",
            // With no local to show in a variant, this form is the shorter.
            () if has_child && !holds_locals => "it only waits for its children",
            () => return None,
        };
        Some(reason.to_owned())
    })
}

/// Each arm binds its locals again, so a machine by value has to allow what rustc would warn of.
fn hides_warning(local: LocalId, uses: &[&Use], cx: &Context) -> Option<&'static str> {
    let local = &cx[local];
    if !local.origin.is_written() || local.name == "self" || local.name.to_string().starts_with('_')
    {
        return None;
    }
    let changes =
        |used: &&Use| matches!(used.access, Access::Assign | Access::BorrowMut | Access::Receiver);
    if uses.iter().all(|used| used.access == Access::Assign && used.is_whole) {
        Some("is never read")
    } else {
        (local.is_mutable && !uses.iter().any(changes)).then_some("need not be `mut`")
    }
}

fn of_kept(
    local: LocalId,
    uses: &[&Use],
    cut: &Cut,
    entries: &[Entry],
    cx: &Context,
) -> Option<&'static str> {
    let (origin, hint) = (cx[local].origin, cx[local].hint);
    match origin {
        Origin::Child | Origin::Output | Origin::Captured => return None,
        Origin::Temporary => return Some("is a temporary that outlives a suspension"),
        _ => {}
    }
    if origin != Origin::Iterator && uses.iter().any(|used| is_lent(used, &cx[local])) {
        return Some("is borrowed");
    }
    // A generator by value needs no pinning, so there rustc is left to judge such a borrow.
    if !cx.options.is_generator && uses.iter().any(|used| is_lent_without_a_sign(used, cx)) {
        return Some("is borrowed");
    }
    let is_scalar = hint.is_copy() || hint == TypeHint::LikeScalar;
    // If that is a mistake, rustc explains it better in the source twin.
    let is_copied = |used: &&Use| {
        used.access == Access::Value && used.is_whole && used.mention.usage == Usage::Again
    };
    if !is_scalar && !cx.options.is_generator && uses.iter().any(is_copied) {
        return Some("is used again after it is passed on");
    }
    if cut.written.contains(&local) && !is_scalar {
        return Some("gets its value from a block that suspends");
    }
    for (arm, entry) in
        cut.arms.iter().zip(entries).skip(1).filter(|(arm, _)| arm.in_scope.contains(&local))
    {
        let status = entry.status.get(&local).copied();
        if !entry.held.contains(&local) {
            if status.is_none() && !cut.written.contains(&local) {
                return Some("is given its value later");
            }
        } else if status
            .is_some_and(|status| status.is_unset || (status != Status::VALUE && !is_scalar))
        {
            return Some("may have been moved");
        } else if !arm.kind.is_label() && matches!(hint, TypeHint::Unknown | TypeHint::MutRef)
            // A generator by value needs no pinning, which is worth more than the cost of a move.
            && !cx.options.is_generator
        {
            return Some("may be large, or borrowed from");
        }
    }
    None
}

/// Whether something may learn the local's address.
fn is_lent(used: &Use, &Local { hint, pointee, .. }: &Local) -> bool {
    let is_standard = matches!(
        hint,
        TypeHint::SharedRef | TypeHint::Scalar | TypeHint::LikeScalar | TypeHint::LikeContainer
    );
    match used.access {
        Access::Value | Access::Assign if used.is_whole => false,
        _ if hint == TypeHint::SharedRef && !used.is_whole => false,
        Access::Receiver => !used.method.as_ref().is_some_and(|method| match hint {
            TypeHint::SharedRef => {
                pointee.is_some_and(|pointee| guesses::borrows_pointee(method, pointee))
            }
            _ => is_standard && guesses::is_brief_method(method),
        }),
        Access::Parts => !hint.is_copy() && hint != TypeHint::LikeScalar,
        _ => !is_standard || !used.is_whole || used.lent_to != Some(Borrower::Brief),
    }
}

/// `|| id + 1` and `let ref seen = id` borrow a number that they seem to copy.
fn is_lent_without_a_sign(used: &Use, cx: &Context) -> bool {
    (used.is_captured && !used.is_captured_by_move)
        || (used.access == Access::Parts && cx.names.has_word("ref"))
}

/// The kept locals that are borrowed between suspensions, and are only spelled like standard types.
pub fn needing_proof(cut: &Cut, uses: &[Use], cx: &Context) -> BTreeSet<LocalId> {
    let is_guessed = |used: &&Use| match cx[used.mention.local] {
        Local { pointee: Some(Pointee::Str), .. } => used.access == Access::Receiver,
        Local { hint: TypeHint::LikeScalar | TypeHint::LikeContainer, .. } => {
            !matches!(used.access, Access::Value | Access::Assign)
        }
        _ => false,
    };
    let borrowed = uses.iter().filter(is_guessed).map(|used| used.mention.local);
    borrowed.filter(|local| !cx.options.is_by_value() && cut.kept.contains(local)).collect()
}
