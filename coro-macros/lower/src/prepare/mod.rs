//! What happens before the passes: limits, parsing, `#[cfg]`, the edition, other attributes, and
//! functions that must block.

mod cfg;
mod container;
mod depth;
mod edition;
mod entry;
mod wrapped;

pub use cfg::{assume_cfg, split_on_cfg};
pub use container::mark_each_function;
pub use depth::{DEEPEST, check_depth, check_depth_outside_macros};
pub use edition::{Edition, Editions};
pub use entry::as_entry_point;
pub use wrapped::{Wrapped, hand_over_to_runtime};

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{AttrStyle, Attribute, Token};

use crate::options::Options;

/// A function, a method, or a method that a trait only declares.
#[derive(Clone)]
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub visibility: syn::Visibility,
    pub signature: syn::Signature,
    pub body: Option<syn::Block>,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attrs = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let is_function =
            [input.peek(Token![fn]), input.peek2(Token![fn]), input.peek3(Token![fn])];
        if !is_function.contains(&true) && !input.peek(Token![unsafe]) && !input.peek(Token![async])
        {
            let message = "this attribute goes on a function; `#[async_fn]` also on an `impl`, a trait or a module";
            return Err(input.error(message));
        }
        let signature = input.parse()?;
        if input.parse::<Option<Token![;]>>()?.is_some() {
            return Ok(Self { attrs, visibility, signature, body: None });
        }
        // `ExprBlock` sees through the invisible group around a macro's `$body`.
        let syn::ExprBlock { attrs: inner, block, .. } = input.parse()?;
        attrs.extend(inner.into_iter().map(|attr| Attribute { style: AttrStyle::Outer, ..attr }));
        Ok(Self { attrs, visibility, signature, body: Some(block) })
    }
}

impl Function {
    /// The function, with another signature and body.
    pub fn with(&self, signature: impl ToTokens, statements: TokenStream) -> TokenStream {
        let Self { attrs, visibility, .. } = self;
        let mut tokens = quote::quote!(#(#attrs)* #visibility #signature);
        match &self.body {
            Some(body) => {
                body.brace_token.surround(&mut tokens, |inside| inside.extend(statements))
            }
            None => <Token![;]>::default().to_tokens(&mut tokens),
        }
        tokens
    }

    /// Whether it looks like a trait's method, whose implementations may return any future.
    pub fn may_be_overridden(&self) -> bool {
        let is_private = matches!(self.visibility, syn::Visibility::Inherited);
        self.body.is_none() || (is_private && self.signature.receiver().is_some())
    }

    pub fn is_of_async_trait(&self) -> bool {
        wrapped::has_async_trait_lifetime(&Vec::from_iter(
            self.signature.generics.to_token_stream(),
        ))
    }

    /// The function as an `async fn`, with our attribute below the one at `position`.
    pub fn below_attribute(&self, position: usize, arguments: &TokenStream) -> TokenStream {
        let mut native = self.clone();
        native.signature.asyncness.get_or_insert_default();
        native.attrs.insert(position + 1, syn::parse_quote!(#[::coro_core::async_fn(#arguments)]));
        native.into_token_stream()
    }

    /// Takes out the qualifiers that cannot go with the attribute, and says so.
    pub fn remove_conflicts(&mut self, options: &Options) -> Option<syn::Error> {
        let asyncness = self.signature.asyncness.take_if(|_| options.is_generator);
        let constness = self.signature.constness.take();
        let message = "remove `async`: a generator cannot await; `#[async_fn(yields = T)]` can";
        let asyncness = asyncness.map(|word| syn::Error::new(word.span, message));
        asyncness.or(constness.map(|word| {
            syn::Error::new(word.span, "remove `const`: an async function cannot be `const`")
        }))
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let statements = self.body.iter().flat_map(|body| &body.stmts);
        tokens.extend(self.with(&self.signature, quote::quote!(#(#statements)*)));
    }
}
