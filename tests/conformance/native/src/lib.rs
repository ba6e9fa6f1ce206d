//! The oracle of the conformance tests: turns a case back into native `async` and `.await`, or
//! into rustc's unstable generators.

mod coroutine;

use proc_macro::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;

/// Inserts the `async` keyword, and does nothing else. With `yields`, it makes an `async gen` block.
#[proc_macro_attribute]
pub fn async_fn(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let options = syn::parse_macro_input!(arguments as coroutine::Options);
    if let Some(yields) = &options.yields {
        return coroutine::stream(yields, syn::parse_macro_input!(function)).into();
    }
    with_async_keyword(function)
}

/// Gives the real attribute the function in the other spelling: an `async fn` with `.await`.
#[proc_macro_attribute]
pub fn respelled_async_fn(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let arguments = proc_macro2::TokenStream::from(arguments);
    let function = with_postfix_awaits(function.clone()).unwrap_or(function);
    TokenStream::from_iter([
        quote!(#[::coro_core::async_fn(#arguments)]).into(),
        with_async_keyword(function),
    ])
}

fn with_async_keyword(function: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = function.into_iter().collect();
    let at = tokens
        .iter()
        .position(|token| {
            matches!(token.to_string().as_str(), "async" | "unsafe" | "extern" | "fn")
        })
        .expect("#[async_fn] goes on a function");
    if tokens[at].to_string() != "async" {
        tokens.insert(at, Ident::new("async", tokens[at].span()).into());
    }
    tokens.into_iter().collect()
}

/// `None` if there is no `await_task!`, since a fragment of `macro_rules!` may not survive being rebuilt.
fn with_postfix_awaits(tokens: TokenStream) -> Option<TokenStream> {
    let (mut respelled, mut is_changed) = (Vec::<TokenTree>::new(), false);
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            respelled.push(token);
            continue;
        };
        let inner = with_postfix_awaits(group.stream());
        is_changed |= inner.is_some();
        let is_awaited = matches!(&respelled[..], [.., name, bang] if name.to_string() == "await_task" && bang.to_string() == "!");
        // rustc ignores the invisible group around a `$e` once it is rebuilt.
        let delimiter = match group.delimiter() {
            Delimiter::None => Delimiter::Parenthesis,
            visible => visible,
        };
        let mut rebuilt = inner.map_or(group.clone(), |inner| Group::new(delimiter, inner));
        rebuilt.set_span(group.span());
        if !is_awaited {
            respelled.push(rebuilt.into());
            continue;
        }
        let name = respelled.split_off(respelled.len() - 2).remove(0);
        let mut future = Group::new(Delimiter::Parenthesis, rebuilt.stream());
        future.set_span(group.span());
        respelled.extend([
            future.into(),
            Punct::new('.', Spacing::Alone).into(),
            Ident::new("await", name.span()).into(),
        ]);
        is_changed = true;
    }
    is_changed.then(|| respelled.into_iter().collect())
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
