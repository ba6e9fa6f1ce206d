//! A place that Rust reaches before a suspension, and the machine after it.
//!
//! ```text
//! rows[next()].push(await_task!(f()))  →  let operand = next(); _ = &rows[operand]; ..; rows[operand].push(output)
//! ```

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, parse_quote};

use super::Normaliser;
use crate::guesses;
use crate::ir::{self, Node, TypeHint, Usage};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

pub struct Called {
    pub method: syn::Ident,
    pub arguments: usize,
}

/// What is done with a place after a suspension, although Rust has reached it before.
pub enum Next<'a> {
    Deref,
    Index,
    Call(&'a Called),
}

impl Normaliser<'_> {
    /// Evaluates the temporary and the indices of a place. The place itself is reached later than
    /// in Rust, which nobody can tell unless a `Deref` or an `Index` of the user's is on the way.
    pub(super) fn evaluate_place(&mut self, place: &mut Expr, is_dereferenced: bool) {
        match place {
            Expr::Paren(paren) => return self.evaluate_place(&mut paren.expr, is_dereferenced),
            Expr::Field(field) => self.evaluate_place(&mut field.base, true),
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(star), expr, .. }) => {
                self.refuse_if_unsafe(star.span);
                self.evaluate_place(expr, true);
            }
            Expr::Index(index) => {
                self.evaluate_place(&mut index.expr, false);
                self.check_deref_chain(&index.expr, Next::Index);
                self.spill(&mut index.index);
                // Cloned, since the bounds are checked now and the element is found later.
                if let Some(stored) =
                    ir::operand_of(&index.index).and_then(|stored| self.cx.mentioned(stored))
                {
                    let borrowed =
                        ir::reference(self.cx.mention(stored.local, Usage::Again), false);
                    *index.index = ir::call(quote!(::core::clone::Clone::clone), [borrowed]);
                }
                self.run(parse_quote!(_ = &#place;));
            }
            Expr::Lit(_) | Expr::Verbatim(_) => return,
            _ => match self.cx.node(place) {
                Some(Node::Temporary(_)) => self.evaluate_temporary(place),
                Some(Node::Local(_)) => {}
                _ if matches!(place, Expr::Path(_)) => {}
                _ => self.spill(place),
            },
        }
        if is_dereferenced {
            self.check_deref_chain(place, Next::Deref);
        }
    }

    /// What a raw pointer or a `static mut` holds may change while the function is suspended.
    pub(super) fn refuse_if_unsafe(&mut self, span: Span) {
        if self.is_unsafe() {
            let message = "in an `unsafe` block, this place could change before the operands after \
                           it have been awaited; borrow it first, with `let target = &mut ..;` or `&`";
            self.cx.error(span, message);
        }
    }

    pub(super) fn check_deref_chain(&mut self, place: &Expr, next: Next<'_>) {
        if guesses::hint_of_value(place, self.cx) == TypeHint::Scalar {
            return;
        }
        self.cx.names.import_trait("NoPointer");
        let [chain, reached_freely] =
            ["DerefChain", "reached_freely"].map(|item| self.cx.runtime(item));
        let at = first_span(place);
        let it = self.cx.names.shared("it");
        let followed = quote!(#it.follow().follow().follow());
        let check = match next {
            Next::Deref => quote!(#reached_freely(#followed.end())),
            Next::Index => quote!(#followed.indexed()),
            Next::Call(Called { method, arguments }) => {
                let (is_own, holes) =
                    (self.cx.runtime("is_own_method"), vec![quote!(_); *arguments]);
                let place = ir::parenthesised(ir::deref(ir::path(it.clone()), at), at);
                quote!(match #followed { #it => #is_own!(#it, #place.#method(#(#holes),*)) })
            }
        };
        let check = locate(quote!(match #chain::to(&#place, 0) { #it => #check }), at);
        let syn::Stmt::Expr(check, _) = self.never_run(parse_quote!(#check)) else { return };
        let proof = self.cx.call(Node::Proof, Span::call_site(), [check]);
        self.run(ir::statement(proof));
    }
}
