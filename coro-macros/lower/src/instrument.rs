//! `#[tracing::instrument]`. It knows only native async, so it gets the function as an `async fn`.
//! We then put our machine in the place of the `async` block around the user's body, and plain
//! futures in that of the rest:
//!
//! ```text
//! let span = span!(..);                     deferred(move || {
//! let future = async move { body };             let span = span!(..);
//! if !span.is_disabled() {             →        let future = { machine };
//!     instrument(future, span).await            if !span.is_disabled() { traced(instrument(future, span), ..) }
//! } else { future.await }                       else { untraced(future, ..) }
//!                                           })
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use crate::guesses;
use crate::ir::{self, pattern};
use crate::options::Options;
use crate::prepare::Function;
use crate::signature::{Param, Signature};
use crate::syntax::tokens::{count_word, first_span, last_name};

const PLACEHOLDER: &str = "__coro_machine";

/// If the attribute is still to be applied, gives the function to it, and then to us again.
pub fn hand_over(function: &Function, arguments: &TokenStream) -> Option<TokenStream> {
    let is_instrument = |attr: &syn::Attribute| last_name(attr.path()) == "instrument";
    let position =
        function.attrs.iter().position(is_instrument).filter(|_| function.body.is_some())?;
    Some(function.below_attribute(position, arguments))
}

/// Whether the attribute has been applied, to an `async fn`.
pub fn is_applied(function: &Function) -> bool {
    count_word(function.body.to_token_stream(), "__tracing_instrument_future") > 0
}

/// On a plain function the attribute enters its span once, and would not leave it at a suspension.
pub fn misplaced(function: &Function, options: &Options) -> Option<syn::Error> {
    let attribute = function.attrs.iter().find(|attr| last_name(attr.path()) == "instrument");
    let is_used = attribute.is_some()
        || count_word(function.body.to_token_stream(), "__tracing_attr_guard") > 0;
    if !is_used {
        return None;
    }
    if function.is_of_async_trait() {
        let message = "`#[instrument]` cannot go with `#[async_trait]` here; move the body to an `#[async_fn]` \
                       function of its own, and await that";
        return Some(syn::Error::new(function.signature.ident.span(), message));
    }
    if options.yields.is_some() || options.unpin || options.serde {
        let message = "`#[instrument]` cannot go with `yields`, `unpin` or `serde`; enter a span where this is resumed";
        return Some(syn::Error::new(function.signature.ident.span(), message));
    }
    let message = "swap the two attributes: `#[instrument]` has to be below `#[async_fn]`";
    let is_first = |body: &Block| {
        body.stmts.iter().any(|stmt| {
            !matches!(stmt, Stmt::Item(_))
                && count_word(stmt.to_token_stream(), "__tracing_attr_guard") > 0
        })
    };
    function
        .body
        .as_ref()
        .filter(|body| is_first(body))
        .map(|_| syn::Error::new(Span::call_site(), message))
}

/// What the attribute wrote around the user's body.
pub struct Instrumented {
    around: Block,
    /// Takes the arguments, and takes apart those that are patterns.
    first: TokenStream,
}

impl Instrumented {
    /// Leaves the user's body in `body`, and a plain name for each parameter in `signature`.
    pub fn split(body: &mut Block, signature: &mut Signature) -> syn::Result<Self> {
        let mut splitter = Splitter { body: None, is_understood: true };
        let mut around = body.clone();
        splitter.visit_block_mut(&mut around);
        let message = "`#[async_fn]` does not understand this version of `#[instrument]`";
        *body = splitter
            .body
            .filter(|_| splitter.is_understood)
            .ok_or_else(|| syn::Error::new(Span::call_site(), message))?;

        let names = signature.params.iter().map(|param| &param.name);
        let mut first = quote!(_ = (#(&#names,)*););
        for param in std::mem::take(&mut signature.params) {
            let Some(pat) = param.pattern.clone().filter(|pat| !matches!(pat, syn::Pat::Wild(_)))
            else {
                // If a field of the span panics, these drop newest first.
                let name = Some(&param.name).filter(|name| *name != "self").into_iter();
                let mutability = param
                    .is_mutable
                    .then(|| quote!(#[allow(unused_mut)] let mut))
                    .unwrap_or(quote!(let));
                first.extend(quote!(#(#mutability #name = #name;)*));
                signature.params.push(Param { pattern: None, ..param });
                continue;
            };
            if !pattern::takes_all(&pat) {
                let message = "under `#[instrument]`, give each part of this parameter a name";
                return Err(syn::Error::new(first_span(&pat), message));
            }
            let plain = pattern::map(&pat, &mut |part| {
                if let syn::Pat::Ident(binding) = part
                    && guesses::is_binding(binding)
                {
                    let (name, is_mutable) =
                        (binding.ident.clone(), binding.mutability.take().is_some());
                    signature.params.push(Param {
                        allowed: Vec::new(),
                        name,
                        ty: parse_quote!(_),
                        is_mutable,
                        is_shared_self: false,
                        pattern: None,
                    });
                }
            });
            let name = &param.name;
            first.extend(quote!(#[allow(non_shorthand_field_patterns)] let #plain = #name;));
        }
        Ok(Self { around, first })
    }

    /// `unused` are the parameters that the body does not name. They outlive the span.
    pub fn around(mut self, machine: TokenStream, unused: &[Ident]) -> TokenStream {
        let span = self.around.stmts.iter().find_map(|stmt| match stmt {
            Stmt::Local(local) => Some(local.pat.to_token_stream()),
            _ => None,
        });
        let unused = unused.iter().rev();
        Joiner { machine, span, unused: quote!((#(#unused,)*)), awaits: 0 }
            .visit_block_mut(&mut self.around);
        let Self { around, first } = self;
        quote!(::coro_core::machine::deferred(move || { #first #around }))
    }
}

/// Takes out the user's body, and turns each `async` block around it into a `map`.
struct Splitter {
    body: Option<Block>,
    is_understood: bool,
}

impl VisitMut for Splitter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Expr::Async(syn::ExprAsync { block, .. }) = expr else {
            return visit_mut::visit_expr_mut(self, expr);
        };
        if let [Stmt::Expr(Expr::If(hint), _), Stmt::Expr(Expr::Block(body), None)] =
            &block.stmts[..]
            && count_word(hint.to_token_stream(), "__tracing_attr_fake_return") > 0
        {
            self.is_understood &= self.body.replace(body.block.clone()).is_none();
            return *expr = ir::path(Ident::new(PLACEHOLDER, Span::call_site()));
        }
        self.visit_block_mut(block);
        let mut awaited =
            Awaited { output: Ident::new("output", Span::mixed_site()), futures: Vec::new() };
        awaited.visit_block_mut(block);
        let (Awaited { output, futures }, block) = (awaited, block.clone());
        self.is_understood &= futures.len() == 1;
        *expr =
            parse_quote!(::coro_core::future::FutureExt::map(#(#futures,)* move |#output| #block));
    }
}

/// Puts `output` in the place of each await.
struct Awaited {
    output: Ident,
    futures: Vec<Expr>,
}

impl VisitMut for Awaited {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Expr::Await(awaited) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        self.futures.push(ir::take(&mut awaited.base));
        *expr = ir::path(self.output.clone());
    }
}

/// Puts the machine in, and gives back the future of each branch where that would await it.
struct Joiner {
    machine: TokenStream,
    span: Option<TokenStream>,
    unused: TokenStream,
    awaits: usize,
}

impl VisitMut for Joiner {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Self { machine, span, unused, awaits } = self;
        *expr = Expr::Verbatim(match expr {
            Expr::Path(path) if path.path.is_ident(PLACEHOLDER) => quote!({ #machine }),
            Expr::Await(syn::ExprAwait { base, .. }) => {
                *awaits += 1;
                match awaits {
                    1 => {
                        quote!(::coro_core::machine::Stage::Traced { future: #base, rest: #unused })
                    }
                    _ => {
                        quote!(::coro_core::machine::Stage::Untraced { future: #base, span: #span, rest: #unused })
                    }
                }
            }
            _ => return visit_mut::visit_expr_mut(self, expr),
        });
    }
}
