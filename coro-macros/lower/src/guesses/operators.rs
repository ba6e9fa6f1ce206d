//! Whether the two sides of an operator get in each other's way.

use crate::ir::{self, Access, Borrower, Context, Place, TypeHint, Use, Walk};

/// Whether it is a comparison such as `self.position < self.advance().await`.
///
/// Check: after any other, the source twin keeps the left side borrowed.
pub fn right_may_change_left(compared: &syn::ExprBinary, cx: &Context) -> bool {
    let place = Place::of(&compared.left);
    let is_place = !place.is_whole() || cx.mentioned(place.root).is_some();
    if !ir::is_comparison(&compared.op)
        || !is_place
        || cx.suspends(&compared.left)
        || !cx.suspends(&compared.right)
    {
        return false;
    }
    let [left, right] = [&compared.left, &compared.right]
        .map(|side| ir::uses(cx, |finder| finder.expr(&mut side.clone(), Access::Value)));
    let may_change = |used: &Use| {
        let local = &cx[used.mention.local];
        let is_copy = local.hint.is_copy() || local.hint == TypeHint::LikeScalar;
        match used.access {
            _ if is_copy && !local.is_mutable => false,
            Access::Borrow => used.lent_to == Some(Borrower::UnknownMacro),
            Access::Value => !is_copy,
            Access::Receiver => !used
                .method
                .as_ref()
                .is_some_and(|it| super::borrows_receiver(it) && !it.to_string().ends_with("_mut")),
            _ => true,
        }
    };
    let overlap = |one: &Use, other: &Use| {
        one.mention.local == other.mention.local
            && one.field.as_ref().zip(other.field.as_ref()).is_none_or(|(one, other)| one == other)
    };
    right.iter().any(|used| may_change(used) && left.iter().any(|read| overlap(read, used)))
}
