//! Our own macros, each of which becomes a suspension.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Ident, Macro};

use super::sugar::{Written, arguments};
use super::{Desugarer, Enclosure, items};
use crate::compose::{Composition, Library, Rewritten};
use crate::guesses;
use crate::ir::{Node, Wait, WaitKind};
use crate::signature::Signature;
use crate::syntax::fragments::ungroup;
use crate::syntax::source::Source;
use crate::syntax::tokens::{count_word, first_span, replace_words};

impl Desugarer<'_> {
    pub(super) fn suspension(&mut self, call: &Macro, name: &str) -> Expr {
        let (span, path) = (first_span(&call.path), &call.path);
        self.prove_ours(path, quote!(#path!(@imported)));
        if let Some(message) = self.misplaced(name) {
            return self.refuse(span, message);
        }
        let operands = match arguments(call) {
            Ok(written) if written.iter().all(|operand| operand.name.is_none()) => {
                Vec::from_iter(written.into_iter().map(|Written { value, .. }| value))
            }
            Ok(_) => return self.refuse(span, format!("`{name}!` takes no named arguments")),
            Err(error) => return self.refuse(error.span(), error),
        };
        let (kind, operand) = match (name, &operands[..]) {
            ("await_task", [future]) => (WaitKind::Await, Some(future.clone())),
            ("await_task", _) => return self.refuse(span, "`await_task!` takes one future"),
            ("yield_now", []) => (WaitKind::Turn, None),
            ("yield_now", _) => {
                return self.refuse(
                    span,
                    "`yield_now!()` takes no arguments; to yield a value, use `yield_value!`",
                );
            }
            ("yield_value", []) => (WaitKind::Value, Some(syn::parse_quote_spanned!(span=> ()))),
            ("yield_value", [value]) => (WaitKind::Value, Some(value.clone())),
            ("yield_value", _) => return self.refuse(span, "`yield_value!` takes one value"),
            (_, [condition]) => return self.wait_until(call, condition, None),
            (_, [condition, notify]) => return self.wait_until(call, condition, Some(notify)),
            _ => {
                return self
                    .refuse(span, "`wait_until!` takes a condition, and may take a `Notify`");
            }
        };
        self.suspend(Wait { kind, ..wait(span, call.to_token_stream(), operand.as_ref()) }, operand)
    }

    /// `future.await` is `await_task!(future)`.
    pub(super) fn native_await(&mut self, native: &syn::ExprAwait) -> Expr {
        let span = native.await_token.span;
        if self.cx.options.is_generator {
            return self.refuse(span, "a generator cannot await; `#[async_fn(yields = T)]` can");
        }
        let written = Expr::Await(syn::ExprAwait { attrs: Vec::new(), ..native.clone() });
        let mut future = ungroup((*native.base).clone());
        if let Expr::Paren(paren) = future {
            future = *paren.expr;
        }
        let wait = wait(span, written.to_token_stream(), Some(&future));
        self.suspend(Wait { start: first_span(&written), is_postfix: true, ..wait }, Some(future))
    }

    fn suspend(&mut self, wait: Wait, operand: Option<Expr>) -> Expr {
        if let (WaitKind::Await, Some(future)) = (wait.kind, &operand) {
            self.refuse_recursion(future, wait.is_postfix);
            if let Expr::MethodCall(call) = future {
                self.cx.awaited_methods.insert(call.method.span().start());
            }
        }
        self.awaits += 1;
        let operand = operand.map(|operand| self.desugared(operand));
        self.awaits -= 1;
        let span = wait.span;
        self.cx.call(Node::Wait(wait), span, operand)
    }

    /// Why the macro of this name cannot suspend here.
    fn misplaced(&self, name: &str) -> Option<String> {
        let (options, yields) = (&self.cx.options, name == "yield_value");
        Some(match self.enclosure {
            Some(Enclosure::Closure) if yields => "cannot yield inside a closure; use a loop".into(),
            Some(Enclosure::Closure) => {
                "cannot suspend inside a closure; await the value first and pass it in, or use a loop".into()
            }
            Some(Enclosure::AsyncBlock) if yields => "cannot yield inside an `async` block".into(),
            Some(Enclosure::AsyncBlock) => {
                "an `async` block is native async; write `.await` inside it".into()
            }
            None if yields && options.yields.is_none() => {
                "to yield values, write `#[async_fn(yields = T)]`, or `#[generator(yields = T)]` if nothing is awaited".into()
            }
            None if !yields && options.is_generator => format!(
                "a generator cannot use `{name}!`, since no task polls it; `#[async_fn(yields = T)]` can both wait and yield"
            ),
            None => return None,
        })
    }

    fn refuse_recursion(&mut self, future: &Expr, is_postfix: bool) {
        let Signature { name, is_free, has_visibility, .. } = self.signature;
        if guesses::is_recursive(future, name, *is_free, *has_visibility) && !self.may_hide(name) {
            let boxed = if is_postfix { "Box::pin(..).await" } else { "await_task!(Box::pin(..))" };
            let message =
                format!("recursion in an async function requires boxing; write `{boxed}`");
            self.cx.error(first_span(future), message);
        }
    }

    /// `while !condition { suspend }`
    fn wait_until(&mut self, call: &Macro, condition: &Expr, notify: Option<&Expr>) -> Expr {
        let span = first_span(&call.path);
        let ours = Span::call_site().located_at(span);
        let notified: Option<Expr> = notify.map(
            |notify| syn::parse_quote_spanned!(ours=> ::coro_core::sync::Notify::notified(&(#notify))),
        );
        let kind = if notify.is_some() { WaitKind::Await } else { WaitKind::Spin };
        let wait = Wait { kind, ..wait(span, call.to_token_stream(), notified.as_ref()) };
        let (source, marker) = (wait.source.clone(), self.cx.marker(Node::Wait(wait), span));
        let looping = quote_spanned!(ours=> while !(#condition) { #marker(#notified); });
        let looping = self.desugared(syn::parse_quote!(#looping));
        self.cx.loop_heads.insert(span.start(), source);
        looping
    }

    /// `join!`, `try_join!` and `select!`: ours, or tokio's by their path. An explanation takes any for ours.
    pub(super) fn composition(&mut self, call: &Macro, name: &str) -> Option<Expr> {
        let composition = Composition::named(name).filter(|_| self.enclosure.is_none())?;
        let (span, is_native) = (first_span(&call.path), self.cx.options.native);
        let library = match call.path.segments[0].ident.to_string().as_str() {
            "tokio" if call.path.segments.len() == 2 => Library::Tokio,
            root if root == "coro_core" || call.path.get_ident().is_some() || is_native => {
                Library::Coro
            }
            _ => return None,
        };
        if let Some(message) = self.misplaced(name) {
            return Some(self.refuse(span, message));
        }
        let source = Source::new(span, call.to_token_stream());
        let wait = Wait {
            awaited: source.text,
            subject: name.to_owned(),
            ..wait(span, call.to_token_stream(), None)
        };
        let marker = self.cx.marker(Node::Wait(wait), span);
        // A macro that we do not know could name an item of the user's that is called `Selected`.
        let hint =
            if items::unknown_calls(self.body.clone()) > 0 { "__Selected" } else { "Selected" };
        let wait = |future| quote!(#marker(#future));
        let rewritten =
            composition.rewrite(call.tokens.clone(), library, &mut self.cx.names, hint, &wait);
        let rewritten = rewritten.map(|Rewritten { winners, expr }| {
            self.items.extend(winners.map(syn::Item::Verbatim));
            expr
        });
        match library {
            Library::Tokio if call.path.leading_colon.is_some() => {}
            Library::Tokio => self.prove_tokio(&call.path),
            Library::Coro if is_native => {}
            Library::Coro => self.prove_ours(&call.path, composition.proof(&call.path)),
        }
        Some(match rewritten.and_then(syn::parse2) {
            Ok(rewritten) => self.desugared(rewritten),
            Err(error) => self.refuse(error.span(), error),
        })
    }

    /// Whether the name stands anywhere but in a call, so that a local or an item may have it.
    fn may_hide(&self, name: &Ident) -> bool {
        let mut is_found = self.signature.params.iter().any(|param| param.name == *name);
        replace_words(self.body.clone(), &mut |word| {
            let is_call = matches!(word.after, [TokenTree::Group(_), ..])
                && word.before.last().is_none_or(|last| last.to_string() != "fn");
            is_found |= word.ident == name && !is_call;
            None
        });
        is_found || count_word(self.body.clone(), "use") > 0
    }

    /// Beside a glob import of the crate, its name is ambiguous if it means a module of the user's.
    fn prove_tokio(&mut self, path: &syn::Path) {
        let name = &path.segments[0].ident;
        replace_words(self.body.clone(), &mut |word| {
            if word.ident == name {
                self.cx.error(
                    name.span(),
                    "`tokio` has another meaning in this function; write `::tokio`",
                );
            }
            None
        });
        self.prove_ours(
            path,
            quote!({ mod extern_crate { pub use ::tokio; } use extern_crate::*; use #name as _; }),
        );
    }

    fn prove_ours(&mut self, path: &syn::Path, proof: TokenStream) {
        let is_certain = ["$crate", "coro_core"].iter().any(|root| path.segments[0].ident == root);
        let is_new = self.proofs.iter().all(|other| other.to_string() != proof.to_string());
        self.proofs.extend((!is_certain && is_new).then_some(proof));
    }
}

pub fn wait(span: Span, written: TokenStream, operand: Option<&Expr>) -> Wait {
    Wait {
        kind: WaitKind::Await,
        end: written.clone().into_iter().last().map_or(span, |last| last.span()),
        source: Source::new(span, written),
        awaited: Source::new(span, operand.to_token_stream()).text,
        subject: operand.map(guesses::subject).unwrap_or_default(),
        span,
        start: span,
        is_postfix: false,
        resume: None,
        call: operand.and_then(guesses::combinator_call),
    }
}
