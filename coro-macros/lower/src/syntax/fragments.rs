//! What `macro_rules!` has put in the place of a `$e`, when it wrote the function.
//!
//! rustc passes such a fragment in an invisible group. It ignores that group once a procedural macro has
//! rebuilt the tokens around it, so there the fragment needs real parentheses:
//!
//! ```text
//! $e * 2, where $e is 1 + 1  →  (1 + 1) * 2
//! ```
//!
//! A macro's arguments are best not rebuilt at all, since the macro may also tell a fragment from its tokens.

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::Expr;
use syn::visit_mut::{self, VisitMut};

/// Replaces each invisible group around an expression, also in types and items.
pub struct KeepPrecedence;

impl VisitMut for KeepPrecedence {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr {
            *expr = ungroup(std::mem::replace(&mut group.expr, Expr::PLACEHOLDER));
        }
    }
}

/// The contents of an invisible group, in parentheses if they may need them.
pub fn ungroup(inner: Expr) -> Expr {
    match inner {
        Expr::Group(group) => ungroup(*group.expr),
        _ if !needs_parentheses(&inner) => inner,
        _ => syn::parse_quote!((#inner)),
    }
}

fn needs_parentheses(inner: &Expr) -> bool {
    !matches!(
        inner,
        Expr::Path(_)
            | Expr::Lit(_)
            | Expr::Call(_)
            | Expr::MethodCall(_)
            | Expr::Macro(_)
            | Expr::Block(_)
            | Expr::Paren(_)
    )
}

/// The same for a token among a macro's arguments, where those have to be rebuilt.
pub fn keep_precedence(token: TokenTree) -> TokenTree {
    let TokenTree::Group(group) = &token else { return token };
    let inner = (group.delimiter() == Delimiter::None).then(|| syn::parse2::<Expr>(group.stream()));
    match inner {
        // A negative number has to stay a `literal`.
        Some(Ok(mut inner))
            if syn::parse2::<syn::Lit>(group.stream()).is_err() && needs_parentheses(&inner) =>
        {
            KeepPrecedence.visit_expr_mut(&mut inner);
            proc_macro2::Group::new(Delimiter::Parenthesis, inner.into_token_stream()).into()
        }
        _ => token,
    }
}
