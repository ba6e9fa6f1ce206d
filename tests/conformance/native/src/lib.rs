//! The oracle of the conformance tests: turns a case back into native `async` and `.await`, or
//! into rustc's unstable generators.

mod coroutine;

use proc_macro::{Ident, TokenStream, TokenTree};
use quote::quote;

/// Inserts the `async` keyword, and does nothing else. With `yields`, it makes an `async gen` block.
#[proc_macro_attribute]
pub fn async_fn(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let options = syn::parse_macro_input!(arguments as coroutine::Options);
    if let Some(yields) = &options.yields {
        return coroutine::stream(yields, syn::parse_macro_input!(function)).into();
    }
    let mut tokens: Vec<TokenTree> = function.into_iter().collect();
    let at = tokens
        .iter()
        .position(|token| matches!(token.to_string().as_str(), "unsafe" | "extern" | "fn"))
        .expect("#[async_fn] goes on a function");
    tokens.insert(at, Ident::new("async", tokens[at].span()).into());
    tokens.into_iter().collect()
}

/// Makes a `gen` block where one can do the job, and otherwise a `static` coroutine.
#[proc_macro_attribute]
pub fn generator(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let options = syn::parse_macro_input!(arguments);
    coroutine::generator(options, syn::parse_macro_input!(function)).into()
}

/// `yield item`.
#[proc_macro]
pub fn yield_value(item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    quote!((yield #item)).into()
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
