//! The oracle of the conformance tests: turns a case back into native `async` and `.await`.

use proc_macro::{Ident, TokenStream, TokenTree};
use quote::quote;

/// Inserts the `async` keyword, and does nothing else.
#[proc_macro_attribute]
pub fn async_fn(_arguments: TokenStream, function: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = function.into_iter().collect();
    let at = tokens
        .iter()
        .position(|token| matches!(token.to_string().as_str(), "unsafe" | "extern" | "fn"))
        .expect("#[async_fn] goes on a function");
    tokens.insert(at, Ident::new("async", tokens[at].span()).into());
    tokens.into_iter().collect()
}

/// `future.await`.
#[proc_macro]
pub fn await_task(future: TokenStream) -> TokenStream {
    let future = proc_macro2::TokenStream::from(future);
    quote!((#future).await).into()
}

/// Wakes the task and is pending once.
#[proc_macro]
pub fn yield_now(_nothing: TokenStream) -> TokenStream {
    quote!(crate::support::later(()).await).into()
}
