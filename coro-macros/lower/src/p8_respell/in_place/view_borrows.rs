//! What a `view!` borrows in the step, the lowered twin borrows too.
//!
//! A view makes a `&` to its local where it starts, and the macro reads through that later. In between, the local must
//! not change:
//!
//! ```text
//! written  (n += 1, show!(n))
//! step     view!(*n_ptr, n => (*n_ptr += 1, show!(n)))
//! twin     match viewed(&n) { held => (n += 1, show!(n)) }    // E0506
//! ```
//!
//! A change after the macro is harmless, as in `n = next!(n)`. So unless one comes first, the twin's borrow ends at once.

use syn::{Expr, Ident, Stmt, parse_quote, parse_quote_spanned};

use super::tails::ViewStart;
use super::{Binding, Leaf, Speller};
use crate::ir::{self, Access, LocalId};
use crate::syntax::names::respanned;
use crate::syntax::source::locate;

/// The error prints this name as advice.
const ADVICE: &str = "bind_the_value_of_this_macro_with_a_let";

/// The uses of slots that may change them, in the order of evaluation.
#[derive(Default)]
pub struct Changes {
    /// The operands of expressions that have not been respelled to their end, as `list` is in the argument of `list.push(..)`.
    pending: Vec<LocalId>,
    done: Vec<LocalId>,
}

/// A moment in [`Changes`].
#[derive(Clone, Copy)]
pub struct Mark {
    pending: usize,
    done: usize,
}

impl Changes {
    pub fn mark(&self) -> Mark {
        Mark { pending: self.pending.len(), done: self.done.len() }
    }

    /// The expression or statement that began at `start` has been evaluated.
    pub fn finish(&mut self, start: Mark) {
        self.done.extend(self.pending.drain(start.pending..));
    }

    /// Whether the view's local may have changed between `start` and the macro.
    pub fn precede(&self, view: &Binding, start: Mark) -> bool {
        view.local.is_some_and(|local| self.done[start.done..view.mark.done].contains(&local))
    }
}

impl Speller<'_> {
    pub(super) fn note_change(&mut self, local: LocalId, leaf: &Leaf<'_>) {
        let may_change = match leaf {
            Leaf::Assign { .. } | Leaf::Init(..) | Leaf::Write(_) => true,
            Leaf::Place(Access::Borrow | Access::Value) => false,
            Leaf::Lent | Leaf::Place(_) => self.cx[local].is_mutable,
            _ => false,
        };
        self.changes.pending.extend(may_change.then_some(local));
    }

    /// The twin's borrow for a view, unless nothing can conflict with it.
    fn borrow_for(&self, view: &Binding) -> Option<Expr> {
        let (local, at) = (view.local?, view.name.span());
        let place = self.slot(local, at);
        if !view.follows_change {
            return self.cx[local].is_mutable.then(|| parse_quote_spanned!(at=> &#place));
        }
        let viewed = locate(self.cx.runtime("viewed"), at);
        Some(parse_quote_spanned!(at=> #viewed(&#place)))
    }

    /// A `view!` keeps some expected types from its value, so the twin has one where the step has.
    pub(super) fn borrow_around(&self, views: &[Binding], scope: Expr) -> Expr {
        let borrows = Vec::from_iter(views.iter().filter_map(|view| self.borrow_for(view)));
        // In a view that a plain `break` leaves, rustc would take each assignment for conditional.
        let scope = match ir::jumps_out(&scope) {
            true => scope,
            false => self.view_of(ir::unit(), parse_quote!(_), scope),
        };
        if borrows.is_empty() {
            return scope;
        }
        let advice = ir::pattern::binding(Ident::new(ADVICE, views[0].name.span()), None);
        ir::match_expr(ir::tuple(borrows), [(advice, scope)])
    }

    /// The twin's view around a block may start ahead of a suspension, where the step's cannot. So its borrow is
    /// taken out of `view`, and lasts from `start` to the tail.
    pub(super) fn borrow_until_tail(
        &mut self,
        view: &mut Binding,
        stmts: &mut Vec<Stmt>,
        start: ViewStart,
    ) {
        let is_initialised_here = view.local.is_some_and(|local| !self.cx[local].is_mutable)
            && self.changes.precede(view, start.mark);
        view.follows_change |= is_initialised_here;
        if let Some(borrow) = self.borrow_for(view) {
            let at = view.name.span();
            let held = respanned(&self.cx.names.fresh(ADVICE), at);
            stmts.insert(start.index, parse_quote!(let #held = #borrow;));
            stmts.insert(stmts.len() - 1, parse_quote_spanned!(at=> _ = &#held;));
        }
        view.local = None;
    }
}
