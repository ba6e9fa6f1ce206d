//! Operators whose order of evaluation depends on whether they are built in. See `machine/sugar.rs` in
//! `coro-core`.

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, parse_quote};

use super::Normaliser;
use crate::ir::{self, Access, Context, Node, Origin, Place, Usage};
use crate::syntax::tokens::first_span;

impl Normaliser<'_> {
    /// A built-in comparison copies its left side first, and any other borrows it. rustc is asked which.
    pub(super) fn comparison(&mut self, compared: &mut syn::ExprBinary) {
        let at = first_span(&compared.left);
        self.retarget(&mut compared.left);
        self.keep_temporaries(&mut compared.left);
        self.cx.names.import_trait("BorrowsSide");
        let side = ir::call(
            self.cx.runtime("LeftSide"),
            [ir::reference(ir::take(&mut compared.left), false)],
        );
        let left = self.store_operand("left", ir::method_call(side, "copied_or_borrowed", at, []));
        *compared.left = ir::deref(self.cx.mention(left, Usage::Again), at);
        *compared.right = self.value(ir::take(&mut compared.right));
    }

    /// `+=` evaluates its value first if it is built in, and otherwise its place.
    pub(super) fn compound(&mut self, compound: &mut syn::ExprBinary) {
        let syn::ExprBinary { left: place, right: value, .. } = compound;
        let span = Span::call_site();
        if self.cx.suspends(place) {
            // A later step has another context.
            let is_unchanged = |local| {
                self.cx[local].origin != Origin::Context
                    && !self.cx.locals_in(place).contains(&local)
            };
            let is_unaffected = matches!(**value, Expr::Lit(_))
                || self.cx.mentioned(&**value).is_some_and(|mention| is_unchanged(mention.local));
            if is_unaffected {
                **place = self.value(ir::take(place));
                return;
            }
            return self.scalar_compound(place, value);
        }
        if self.cx.mentioned(&**place).is_some() {
            **value = self.value(ir::take(value));
            return;
        }
        if self.cx.options.is_by_value() {
            // Such a machine cannot keep the place borrowed, as an overloaded operator needs.
            let root = self.cx.mentioned(Place::of(place).root);
            let may_change = root.is_some_and(|it| self.cx[it.local].origin == Origin::Context)
                || self.overlapping_uses(place, value).iter().any(|it| it.access != Access::Borrow);
            if may_change || is_computed(place, self.cx) {
                return self.scalar_compound(place, value);
            }
            self.evaluate_place(place, false);
            **value = self.value(ir::take(value));
            return;
        }
        self.retarget(place);
        self.keep_temporaries(place);
        self.cx.names.import_trait("Overloaded");
        let order_type = self.cx.runtime("Order");
        let typed = self.cx.call(Node::NeverRun, span, [parse_quote!(&raw const #place)]);
        let order = self.store_operand("order", ir::call(quote!(#order_type::of), [typed]));
        let order = self.cx.mention(order, Usage::Again);
        let (order, [some, none]) = (
            self.cx.call(Node::Value, span, [order]),
            [quote!(::core::option::Option::Some), quote!(::core::option::Option::None)],
        );
        // The place is borrowed either before the value or after it. rustc skips the other borrow.
        let early = parse_quote!(if #order.is_place_first() { #order.place_first(); #some(&mut #place) } else { #none });
        let early = self.store_operand("place", early);
        self.spill(value);
        **value = ir::method_call(order.clone(), "value", span, [ir::take(value)]);
        let (early, it) = (self.cx.moved(early, span), self.cx.names.shared("it"));
        let borrowed = parse_quote!(match #early {
            #some(#it) => #it,
            #none => { #order.place_second(); &mut #place }
        });
        **place = ir::deref(ir::parenthesised(borrowed, span), first_span(place));
    }

    /// Evaluates the value first, and proves that the operator is built in.
    fn scalar_compound(&mut self, place: &mut Expr, value: &mut Expr) {
        self.spill(value);
        *value = ir::call(self.cx.runtime("scalar"), [ir::take(value)]);
        let borrowed = ir::reference(self.value(ir::take(place)), true);
        let proved = ir::call(self.cx.runtime("scalar_place"), [borrowed]);
        *place = ir::deref(proved, Span::call_site());
    }
}

/// Whether the place has an index or starts with a temporary, so that it matters when it is evaluated.
fn is_computed(place: &Expr, cx: &Context) -> bool {
    match ir::base_of(place) {
        Some(base) => matches!(place, Expr::Index(_)) || is_computed(base, cx),
        None => cx.mentioned(place).is_none(),
    }
}
