//! `join!`, `try_join!` and `select!`, which suspend by themselves.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::{Macro, parse_quote};

use super::macros::name_of;
use super::{Resolver, first_span};
use crate::compose::{Composition, probe};
use crate::tree::*;

/// Stands for the suspension in what such a macro was rewritten to.
pub const WAIT: &str = "__coro_wait";

/// What the user wrote, for the state's name and comment.
pub struct Composed {
    name: String,
    source: Source,
    span: Span,
}

impl Resolver<'_> {
    /// `None` unless the macro is taken for one of ours. An explanation takes tokio's for ours too.
    pub(super) fn composition(&mut self, call: &Macro) -> Option<Expr> {
        let (name, span, path) = (name_of(call), first_span(&call.path), &call.path);
        let composition = Composition::named(&name).filter(|_| self.inside.is_none())?;
        let is_ours = match path.get_ident() {
            Some(_) => !self.local_macros.iter().any(|local| local.name == name),
            None => path.segments[0].ident == "coro_core" || self.cx.options.native,
        };
        if !is_ours {
            return None;
        }
        let wait = syn::Ident::new(WAIT, span);
        let rewritten = composition
            .rewrite(call.tokens.clone(), &mut self.cx.names, &|future| quote!(#wait!(#future)))
            .and_then(syn::parse2);
        let rewritten = match rewritten {
            Ok(rewritten) => rewritten,
            Err(error) => return Some(self.refuse(error.span(), &error.to_string())),
        };
        let probe = probe();
        let proof = parse_quote!(const _: ::coro_core::future::parts::Ours = #path!(#probe););
        self.cx.items.extend((!self.cx.options.native).then_some(proof));
        self.composed.push(Composed {
            name,
            source: Source::new(span, call.to_token_stream()),
            span,
        });
        Some(self.expr(rewritten))
    }

    /// `None` unless the macro is the [`WAIT`] of a composition.
    pub(super) fn composed_wait(&mut self, call: &Macro) -> Option<Expr> {
        let future = call.path.is_ident(WAIT).then(|| call.parse_body().ok())??;
        let Composed { name, source, span } = self.composed.pop()?;
        let mut wait = self.wait(Some(&future), source.clone(), span);
        if let Kind::Suspend(suspension) = &mut wait.kind {
            (suspension.subject, suspension.awaited) = (name, source.text);
        }
        Some(wait)
    }
}
