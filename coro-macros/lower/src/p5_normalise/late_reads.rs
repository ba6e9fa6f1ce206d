//! What a machine by value has to prove about a place that it reads late.
//!
//! Rust reads `n` in `n.max(await_task!(f(n.next())))` before the argument, and the machine reads it after.
//! In place, the source twin refuses a change in between. A machine by value has no twin. So it is refused
//! if the source shows a change, and otherwise the argument gets a place that it cannot change:
//!
//! ```text
//! f(n.next())  →  f((**read_only(&n)).next())
//! ```

use syn::{Expr, parse_quote};

use super::Normaliser;
use crate::guesses;
use crate::ir::{self, Access, LocalId, Operand, Origin, Place, Usage, Use, Walk};
use crate::syntax::tokens::first_span;

impl Normaliser<'_> {
    pub(super) fn guard_late_read(&mut self, operands: &mut [Operand<'_>]) {
        let [first, later @ ..] = operands else { return };
        if first.access == Access::Value || !later.iter().any(|it| self.cx.suspends(it.expr)) {
            return;
        }
        let uses =
            later.iter_mut().flat_map(|operand| self.overlapping_uses(first.expr, operand.expr));
        let uses = Vec::from_iter(uses);
        if let Some(change) = uses.iter().find(|used| used.shows_change()) {
            self.must_be_in_place.get_or_insert(change.marker.span());
        } else if self.cx.options.is_by_value() {
            later.iter_mut().for_each(|operand| ir::make_read_only(operand.expr, &uses, self.cx));
        }
    }

    /// The uses in `code` of the place, of a part of it, or of what it is a part of.
    pub(super) fn overlapping_uses(&self, place: &Expr, code: &mut Expr) -> Vec<Use> {
        let Some(root) = self.cx.mentioned(Place::of(place).root) else { return Vec::new() };
        let (path, mut uses) =
            (ir::path_of(place), ir::uses(self.cx, |finder| finder.expr(code, Access::Value)));
        // A `move` closure has a value of its own.
        uses.retain(|used| {
            used.mention.local == root.local
                && (path.starts_with(&used.path) || used.path.starts_with(&path))
                && !used.is_captured_by_move
        });
        uses
    }

    /// If `job.finish(await_task!(f()))` consumes `job`, Rust moves it before the suspension, and a cancellation
    /// drops it first. By value it stays a local. So if a newer local could tell, this proves that the call
    /// leaves its receiver:
    ///
    /// ```text
    /// (job.finish(output), &raw const job).0
    /// ```
    pub(super) fn prove_receiver_stays(&mut self, call: &mut Expr) {
        let Some((receiver, ..)) = ir::call_parts(call) else { return };
        let Some(owner) = guesses::movable_receiver(receiver, self.cx) else { return };
        let may_tell = |newer: LocalId| {
            self.cx[newer].origin != Origin::Operand && !self.cx[newer].hint.is_copy()
        };
        let in_scope = self.scopes.iter().flat_map(|scope| scope.all());
        if in_scope.skip_while(|local| *local != owner).skip(1).any(may_tell) {
            let owner = self.cx.mention_at(owner, Usage::Again, first_span(receiver));
            let (made, address) = (ir::take(call), ir::raw_const(owner));
            let both = ir::tuple([made, address]);
            *call = parse_quote!(#both.0);
        }
    }
}
