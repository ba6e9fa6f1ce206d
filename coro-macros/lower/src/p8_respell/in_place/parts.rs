//! A field that moves out of a slot, and the `..base` of a struct. See `machine/in_place/part.rs` in `coro-core`.

use quote::quote;
use syn::{Expr, parse_quote};

use super::{Program, Speller};
use crate::guesses;
use crate::ir::{self, Access, Mention, Node, Place, Usage, Walk};
use crate::p8_respell::prove_rest_drops_silently;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    /// Whether `expr` is a field that may be moved out of a slot.
    pub(super) fn is_movable_field(&self, expr: &Expr) -> bool {
        let place = Place::of(expr);
        !place.fields.is_empty()
            && self.closure_depth == 0
            && guesses::may_own(&place, self.cx)
            && match self.cx.node(place.root) {
                Some(Node::Local(mention)) => {
                    self.is_slot(mention.local) && self.may_move(*mention)
                }
                Some(Node::Temporary(temporary)) => temporary.local.is_some(),
                _ => false,
            }
    }

    pub(super) fn take_part(&mut self, field: &mut Expr) {
        let (at, stored) = (first_span(field), self.store_root(field));
        self.expr(field, Access::Borrow);
        *field = match self.program {
            Program::Machine => {
                let (take_part, choice) =
                    (locate(self.cx.runtime("take_part"), at), locate(quote!(0), at));
                ir::call(take_part, [ir::raw_const(ir::take(field)), parse_quote!(#choice)])
            }
            Program::Twin(_) => {
                let proof = self.prove_deref_chain(field, field);
                let value = self.after(Some(proof), self.moved_or_reborrowed(ir::take(field), at));
                self.after(stored, value)
            }
        };
    }

    /// Dead code that rejects a `&mut` in `part` if a custom `Deref` lies on the way to `place`.
    pub(super) fn prove_deref_chain(&self, part: &Expr, place: &Expr) -> Expr {
        self.cx.names.import_trait("NoPointer");
        let [reached_alike, chain] =
            ["reached_alike", "DerefChain"].map(|item| self.cx.runtime(item));
        let reached_alike = locate(reached_alike, first_span(place));
        let bases = std::iter::successors(ir::base_of(place), |base| ir::base_of(base));
        let bases = bases.filter(|base| !matches!(base, Expr::Paren(_) | Expr::MethodCall(_)));
        let never = self.cx.runtime("never");
        parse_quote!(if false {
            #never();
            #(#reached_alike(&raw const #part, #chain::at(&raw const #bases, 0).follow().follow().follow().end());)*
        })
    }

    pub(super) fn struct_base(&mut self, literal: &mut syn::ExprStruct) {
        literal.fields.iter_mut().for_each(|field| self.expr(&mut field.expr, Access::Value));
        if self.stack_copy_base(literal).is_some() {
            return;
        }
        let is_dropped = literal.rest.as_ref().is_some_and(|base| self.is_dropped_base(base));
        if !is_dropped {
            self.advise_on_base(literal);
        }
        let Some(base) = &mut literal.rest else { return };
        if !is_dropped {
            return self.expr(base, Access::Parts);
        }
        self.expr(base, Access::Value);
        prove_rest_drops_silently(literal, self.cx);
    }

    /// Whether the machine drops what is left of a `..base` at once.
    fn is_dropped_base(&self, base: &Expr) -> bool {
        self.closure_depth == 0
            && match self.cx.node(base) {
                Some(Node::Temporary(temporary)) => temporary.is_kept_base,
                Some(&Node::Local(Mention { local, usage })) => {
                    usage != Usage::Again
                        && self.plan.storage.is_slot(local)
                        && !self.has_stack_copy(local)
                }
                _ => false,
            }
    }
}
