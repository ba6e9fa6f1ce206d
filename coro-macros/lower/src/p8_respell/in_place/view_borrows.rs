//! A `view!` makes a `&` to its local where it starts, and the macro reads through that later. In between, the local must
//! not change, and no older `&mut` may be in use. Only the lowered twin can show that:
//!
//! ```text
//! written  list.pop() == last!(list)
//! step     view!(*list_ptr, list => (*list_ptr).pop() == last!(list))
//! twin     view!((&list,), _ => (**read_only(&list)).pop() == last!(list))    // E0596
//! ```
//!
//! So the step notes the uses that come between the two. A later one is harmless, as in `n = next!(n)`.

use std::ops::Range;

use proc_macro2::Span;
use syn::{Expr, Ident, parse_quote, parse_quote_spanned};

use super::{Binding, Speller};
use crate::ir::{self, Access, LocalId, Marked, Place, Walk};
use crate::syntax::source::ours_at;

/// A use of a slot that may change it.
pub enum Change {
    Certain(Span),
    /// A mention, such as a receiver, of which only rustc can tell.
    Possible(Ident),
}

/// The changes in an arm, in the order in which they happen.
#[derive(Default)]
pub struct Changes {
    /// The operands of expressions that have not been respelled to their end, as `list` is in the argument of `list.push(..)`.
    pending: Vec<(LocalId, Change)>,
    done: Vec<(LocalId, Change)>,
}

impl Changes {
    /// How many have happened.
    pub fn count(&self) -> usize {
        self.done.len()
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    pub fn begin(&mut self, local: LocalId, change: Change) {
        self.pending.push((local, change));
    }

    /// An expression or a statement has been evaluated. Before it, so many changes were pending.
    pub fn finish(&mut self, pending: usize) {
        self.done.extend(self.pending.drain(pending..));
    }

    fn of(&self, local: LocalId, range: Range<usize>) -> impl Iterator<Item = &Change> {
        self.done[range].iter().filter(move |(other, _)| *other == local).map(|(_, change)| change)
    }
}

impl Speller<'_> {
    /// Gives `None` unless `place` starts with a local.
    pub(super) fn note_use(&mut self, place: &Expr, access: Access) -> Option<()> {
        let place = Place::of(place);
        let (local, marker) = (self.cx.mentioned(place.root)?.local, place.root.marker()?);
        let change = match access {
            Access::Assign if place.is_whole() => Change::Certain(marker.span()),
            _ if !self.cx[local].is_mutable => return Some(()),
            Access::Base | Access::Borrow | Access::Value => return Some(()),
            Access::Assign | Access::BorrowMut => Change::Certain(marker.span()),
            Access::Parts | Access::Receiver => Change::Possible(marker.clone()),
        };
        self.changes.begin(local, change);
        Some(())
    }

    /// For numbers the right side runs first, so its changes come before a macro on the left.
    pub(super) fn compound_assignment(&mut self, expr: &mut Expr) {
        let Expr::Binary(syn::ExprBinary { left, right, .. }) = expr else { return };
        let outer = std::mem::take(&mut self.bindings);
        self.expr(left, Access::BorrowMut);
        let on_the_left = std::mem::replace(&mut self.bindings, outer);
        self.expr(right, Access::Value);
        for mut binding in on_the_left {
            binding.changes.end = self.changes.count();
            self.add_binding(binding);
        }
    }

    /// In the step, refuses the changes that come between the start of `view` and its last macro.
    pub(super) fn forbid_changes(&mut self, view: &Binding) {
        let Some(local) = view.local.filter(|_| !self.is_twin()) else { return };
        for change in self.changes.of(local, view.changes.clone()) {
            match change {
                Change::Possible(marker) => _ = self.cx.read_only_mentions.insert(marker.clone()),
                Change::Certain(at) => {
                    let message = format!(
                        "`{}` changes here, after the machine has borrowed it for a macro further on; bind \
                         that macro's value with a `let`, or end its statement with `;`",
                        self.cx[local].name
                    );
                    return self.cx.error(*at, message);
                }
            }
        }
    }

    /// What the twin borrows where the step's views start.
    pub(super) fn borrows_of<'b>(&self, views: impl IntoIterator<Item = &'b Binding>) -> Expr {
        ir::tuple(views.into_iter().filter_map(|view| self.borrow_of(view)))
    }

    fn borrow_of(&self, view: &Binding) -> Option<Expr> {
        let (local, at) = (view.local.filter(|it| self.cx[*it].is_mutable)?, view.name.span());
        let place = self.slot(local, at);
        Some(parse_quote_spanned!(at=> &#place))
    }

    /// A `view!` keeps some expected types from its value, so the twin has one where the step has.
    pub(super) fn borrow_around(&self, views: &[Binding], scope: Expr) -> Expr {
        let borrows = views
            .iter()
            .filter_map(|view| self.advise_on_view(view, &scope).or_else(|| self.borrow_of(view)));
        let at = views.first().map_or_else(Span::call_site, |view| ours_at(view.name.span()));
        let borrows = parse_quote_spanned!(at=> (#(#borrows,)*));
        // In a view that a plain `break` leaves, rustc would take each assignment for conditional.
        match ir::jumps_out(&scope) {
            true => ir::match_expr(borrows, [(parse_quote!(_), scope)]),
            false => self.view_of(borrows, parse_quote!(_), scope),
        }
    }
}
