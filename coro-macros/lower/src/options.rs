//! The arguments of the attribute, and what else a function is compiled for.

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Ident, Token};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Return an `impl Future` and no more, even from `main`.
    pub future: bool,
    /// Make the machine `Clone`.
    pub clone: bool,
    /// Take a snapshot at each suspension. It comes from a feature of `coro-core`.
    pub inspect: bool,
    /// The function is an `async fn` that is being explained, so `.await` suspends.
    pub native: bool,
    /// The body is that of an `async move` block, which takes only the parameters that it names.
    pub is_instrumented: bool,
}

impl Options {
    pub fn with_arguments(mut self, arguments: &TokenStream) -> syn::Result<Self> {
        let message = "expected `#[async_fn]`, `#[async_fn(clone)]` or `#[async_fn(future)]`";
        let words = Punctuated::<Ident, Token![,]>::parse_terminated.parse2(arguments.clone());
        for word in words.map_err(|_| syn::Error::new_spanned(arguments, message))? {
            match word.to_string().as_str() {
                "future" => self.future = true,
                "clone" => self.clone = true,
                _ => return Err(syn::Error::new(word.span(), message)),
            }
        }
        Ok(self)
    }
}

/// For the way through `lower_in_edition!`.
impl quote::ToTokens for Options {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { future, clone, inspect, .. } = self;
        tokens.extend(quote::quote!(#future #clone #inspect));
    }
}

impl syn::parse::Parse for Options {
    fn parse(input: syn::parse::ParseStream<'_>) -> syn::Result<Self> {
        let flag = || input.parse::<syn::LitBool>().map(|flag| flag.value);
        Ok(Self { future: flag()?, clone: flag()?, inspect: flag()?, ..Self::default() })
    }
}
