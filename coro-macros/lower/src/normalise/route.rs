//! A place that we reach later than Rust would must not run the user's `Deref` or `Index` on the
//! way. See `machine/pointers.rs`.

use proc_macro2::TokenStream;
use quote::quote;

use super::Normaliser;
use crate::source::locate;
use crate::tree::*;

/// `Route::to(&place)`, taken through as many standard pointers as real code stacks up.
fn route(place: &TokenStream, cx: &Context) -> TokenStream {
    cx.names.import_trait("Plain");
    let route = cx.names.runtime("Route");
    quote!(#route::to(&#place).follow().follow().follow())
}

/// Compiles only if a method call on `place` runs no `Deref` but the standard ones.
pub fn reached_freely(place: &TokenStream, cx: &Context) -> TokenStream {
    let (reached_freely, route) = (cx.names.runtime("reached_freely"), route(place, cx));
    quote!(#reached_freely(#route.end()))
}

/// Compiles only if coercing `argument` runs no `Deref` but the standard ones.
fn coerced_freely(argument: &TokenStream, cx: &Context) -> TokenStream {
    cx.names.import_trait("Plain");
    let (reached_freely, route) = (cx.names.runtime("reached_freely"), cx.names.runtime("Route"));
    quote!(#reached_freely(#route::to(&#argument).referent().follow().follow().end()))
}

impl Normaliser<'_> {
    /// A spilled argument is coerced only when the call is made.
    pub(super) fn check_coercion(&mut self, spilled: &Expr) {
        let hole = hole(0);
        self.check(spilled, coerced_freely(&quote!(#hole), self.cx), None);
    }

    /// Checks each base inside `place`, and `place` itself if a method is called on it. With an
    /// `order`, the check applies only if that says that the place comes first.
    pub(super) fn check_route(&mut self, place: &Expr, is_receiver: bool, order: Option<&Expr>) {
        let (hole, second) = (hole(0), hole(1));
        if is_receiver && place.shape(&self.cx.locals).may_deref() {
            self.check(place, reached_freely(&quote!(#hole), self.cx), None);
        }
        let Some(form) = place.as_form().filter(|form| form.role.projects()) else { return };
        let base = &form.operands[0].expr;
        self.check_route(base, false, order);
        let shape = base.shape(&self.cx.locals);
        let check = match (&form.role, order) {
            (Role::Paren, _) => return,
            (Role::Index, _) if shape != Shape::Copy => {
                let route = route(&quote!(#hole), self.cx);
                quote!(#route.indexed())
            }
            _ if !shape.may_deref() => return,
            (_, None) => reached_freely(&quote!(#hole), self.cx),
            (_, Some(_)) => {
                let route = route(&quote!(#hole), self.cx);
                return self.check(base, quote!(#second.allows(#route.end())), order);
            }
        };
        self.check(base, check, None);
    }

    fn check(&mut self, place: &Expr, check: TokenStream, order: Option<&Expr>) {
        let mut operands = vec![Operand::new(Access::Look, self.cx.repeat(place))];
        operands.extend(order.map(|order| Operand::value(self.cx.repeat(order))));
        self.run(Stmt::semi(Expr::form(
            Role::Comparison,
            locate(quote!(if false { #check }), place.span),
            operands,
        )));
    }
}
