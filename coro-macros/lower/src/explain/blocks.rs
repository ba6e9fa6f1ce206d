//! An `async` block or closure, as the `async fn` that has the same machine.
//!
//! ```text
//! async move { tx.send(id).await }  →  async fn block(tx: _, id: _) -> _ { tx.send(id).await }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Ident, Pat, Stmt};

use super::{Prepared, prepared};
use crate::ir::{self, Access, Search, Walk};
use crate::prepare::Editions;
use crate::syntax::source::Source;
use crate::syntax::tokens::{first_span, for_each_token, is_punct};
use crate::{p1_desugar, p2_resolve};

pub struct AsyncBlock {
    /// Its head, such as `async move`.
    pub source: Source,
    /// In the order in which they drop, which is that of their first uses.
    pub captures: Vec<Capture>,
    start: Span,
    parameters: Vec<TokenStream>,
    body: TokenStream,
    has_result: bool,
}

pub struct Capture {
    pub name: Ident,
    pub is_borrowed: bool,
}

impl AsyncBlock {
    /// `outer` has the names of the locals that may be in scope around it.
    pub fn new(expr: &Expr, outer: &[Ident]) -> syn::Result<Self> {
        let (head, parameters, body) = match expr {
            Expr::Async(syn::ExprAsync { async_token, capture, block, .. }) => {
                (quote!(#async_token #capture), Vec::new(), block.to_token_stream())
            }
            Expr::Closure(syn::ExprClosure { asyncness, capture, inputs, body, .. }) => {
                let typed = |input: &Pat| match input {
                    Pat::Type(_) => quote!(#input),
                    _ => quote!(#input: _),
                };
                let body = match &**body {
                    Expr::Block(block) if block.label.is_none() => block.block.to_token_stream(),
                    other => quote!({ #other }),
                };
                (quote!(#asyncness #capture), inputs.iter().map(typed).collect(), body)
            }
            other => return Err(syn::Error::new_spanned(other, "this is not async")),
        };
        let start = first_span(&head);
        let mut own = Vec::new();
        if let Expr::Closure(closure) = expr {
            let mut note = |binding: &syn::PatIdent| own.push(binding.ident.clone());
            closure.inputs.iter().for_each(|input| ir::pattern::for_each_binding(input, &mut note));
        }
        let candidates = outer.iter().filter(|name| !own.contains(name));
        let captures = candidates.map(|name| Capture { name: name.clone(), is_borrowed: false });
        let (source, captures) = (Source::new(start, head), captures.collect());
        let has_result = has_result(&syn::parse2(body.clone())?);
        let mut block = Self { source, captures, start, parameters, body, has_result };
        block.captures = block.used_captures(ir::is_move_closure(expr))?;
        Ok(block)
    }

    pub fn as_function(&self) -> TokenStream {
        let Self { parameters, body, .. } = self;
        // A receiver has to come first.
        let (receiver, others): (Vec<_>, Vec<_>) =
            self.captures.iter().partition(|it| it.name == "self");
        let captures = receiver.into_iter().chain(others).map(|Capture { name, is_borrowed }| {
            if *is_borrowed { quote!(#name: &mut _) } else { quote!(#name: _) }
        });
        let head = quote_spanned!(self.start=> async fn async_block);
        let output = self.has_result.then(|| quote!(-> _));
        quote!(#head(#(#captures,)* #(#parameters),*) #output #body)
    }

    /// Asks the first two passes which of the candidates the body names.
    fn used_captures(&self, is_move: bool) -> syn::Result<Vec<Capture>> {
        let Prepared { signature, body, mut cx, .. } = prepared(self.as_function())?;
        let desugared = p1_desugar::desugar(body, &signature, &Editions::default(), &mut cx);
        let mut resolved =
            p2_resolve::resolve(&signature, desugared.block, &desugared.items, &mut cx);
        let uses = ir::uses(&cx, |finder| finder.block(&mut resolved.block));
        let candidates = &resolved.params[..self.captures.len()];
        let mut captures: Vec<Capture> = Vec::new();
        for used in uses.iter().filter(|used| candidates.contains(&used.mention.local)) {
            let name = &cx[used.mention.local].name;
            let is_taken = is_move || (used.access == Access::Value && used.is_whole);
            match captures.iter_mut().find(|capture| capture.name == *name) {
                Some(capture) => capture.is_borrowed &= !is_taken,
                None => captures.push(Capture { name: name.clone(), is_borrowed: !is_taken }),
            }
        }
        Ok(captures)
    }
}

/// Without a tail, a `?` or a `return` of a value, the result is `()`.
fn has_result(body: &syn::Block) -> bool {
    let has_tail = match body.stmts.last() {
        Some(Stmt::Expr(tail, None)) => !matches!(tail, Expr::ForLoop(_) | Expr::While(_)),
        Some(Stmt::Macro(call)) => call.semi_token.is_none(),
        _ => false,
    };
    let mut may_fail = false;
    for_each_token(body.to_token_stream(), &mut |token| may_fail |= is_punct(token, '?'));
    let returns_value = |expr: &Expr| match expr {
        Expr::Return(syn::ExprReturn { expr: Some(_), .. }) => Search::Found,
        _ => Search::Descend,
    };
    has_tail || may_fail || ir::search(|finder| finder.visit_block(body), returns_value)
}
