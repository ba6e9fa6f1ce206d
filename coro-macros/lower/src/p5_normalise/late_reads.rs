//! Keeps a place unchanged until a machine by value reads it.
//!
//! Rust reads `n` in `n.max(await_task!(f(n.next())))` before the argument, and the machine reads it after.
//! In place, the source twin refuses a change in between. A machine by value has no twin. So it is refused
//! if the source shows a change, and otherwise the argument gets a place that it cannot change:
//!
//! ```text
//! f(n.next())  →  f((*&n).next())
//! ```

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident};

use super::Normaliser;
use crate::ir::{self, Access, Borrower, Marked, Operand, Place, Use, Walk};

impl Normaliser<'_> {
    pub(super) fn guard_late_read(&mut self, operands: &mut [Operand<'_>]) {
        let [first, later @ ..] = operands else { return };
        let place = Place::of(first.expr);
        let is_late =
            first.access != Access::Value && later.iter().any(|it| self.cx.suspends(it.expr));
        let Some(root) = self.cx.mentioned(place.root).filter(|_| is_late) else { return };
        let mut uses = ir::uses(self.cx, |finder| {
            later.iter_mut().for_each(|operand| finder.expr(operand.expr, operand.access))
        });
        // A `move` closure has a value of its own.
        uses.retain(|used| {
            let fields = used.field.as_ref().zip(place.fields.first());
            used.mention.local == root.local
                && fields.is_none_or(|(one, other)| one == *other)
                && !used.is_captured_by_move
        });
        let changes = |used: &&Use| {
            matches!(used.access, Access::Assign | Access::BorrowMut)
                || used.lent_to == Some(Borrower::UnknownMacro)
        };
        if let Some(change) = uses.iter().find(changes) {
            self.must_be_in_place.get_or_insert(change.marker.span());
        } else if self.cx.options.is_by_value() {
            let unsure = uses.into_iter().filter(|used| used.access != Access::Borrow);
            let mut sharer = Sharer { markers: unsure.map(|used| used.marker).collect() };
            later.iter_mut().for_each(|operand| sharer.visit_expr_mut(operand.expr));
        }
    }
}

/// Turns each of these mentions into `(*&mention)`.
struct Sharer {
    markers: Vec<Ident>,
}

impl VisitMut for Sharer {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Some(marker) = expr.marker().filter(|marker| self.markers.contains(marker)) else {
            return visit_mut::visit_expr_mut(self, expr);
        };
        let at = marker.span();
        *expr = ir::parenthesised(ir::deref(ir::reference(ir::take(expr), false), at), at);
    }
}
