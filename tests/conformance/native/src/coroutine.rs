//! rustc's `gen` blocks, `async gen` blocks and coroutines, with parameters that drop as those of an
//! `async fn` do. The crate that uses them needs `RUSTC_BOOTSTRAP=1`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{FnArg, Ident, ItemFn, ReturnType, Token, Type, parse_quote};

#[derive(Default)]
pub struct Options {
    pub yields: Option<Type>,
    resumes: Option<Type>,
    unpin: bool,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            let word: Ident = input.parse()?;
            let ty = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
            match word.to_string().as_str() {
                "yields" => options.yields = ty,
                "resumes" => options.resumes = ty,
                "unpin" => options.unpin = true,
                _ => {}
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(options)
    }
}

pub fn stream(yields: &Type, mut function: ItemFn) -> TokenStream {
    let body = take_body(&mut function, yields);
    let returned = quote!(::core::async_iter::AsyncIterator<Item = #yields>);
    returning(function, returned, quote!(async gen move #body))
}

pub fn generator(options: Options, mut function: ItemFn) -> TokenStream {
    let yields = options.yields.unwrap_or(parse_quote!(()));
    let body = take_body(&mut function, &yields);
    let output = match &function.sig.output {
        ReturnType::Type(_, ty) => ty.to_token_stream(),
        // A `gen` block has no input and no result, and cannot borrow a local across a yield.
        ReturnType::Default if options.resumes.is_none() && options.unpin => {
            return returning(function, quote!(Iterator<Item = #yields>), quote!(gen move #body));
        }
        ReturnType::Default => quote!(()),
    };
    let input = options.resumes.unwrap_or(parse_quote!(()));
    let returned = quote!(::core::ops::Coroutine<#input, Yield = #yields, Return = #output>);
    returning(function, returned, quote!(#[coroutine] static move |__input: #input| #body))
}

/// Leaves plain names in the signature, and binds their patterns at the start of the body.
fn take_body(function: &mut ItemFn, yields: &Type) -> TokenStream {
    let (mut bindings, mut input) = (TokenStream::new(), TokenStream::new());
    for (index, mut param) in std::mem::take(&mut function.sig.inputs).into_iter().enumerate() {
        match &mut param {
            // `self` cannot be bound again. Captured whole, it drops last, as a first parameter does.
            FnArg::Receiver(receiver) => {
                let name = receiver.self_token;
                bindings.extend(quote!(let _ = &#name;));
            }
            FnArg::Typed(typed) if typed.attrs.iter().any(|a| a.path().is_ident("resume")) => {
                let pattern = &typed.pat;
                input = quote!(let mut __input = __input; let #pattern = __input;);
                continue;
            }
            FnArg::Typed(typed) => {
                let name = format_ident!("__argument{index}");
                let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#name));
                bindings.extend(quote!(let mut #name = #name; let #pattern = #name;));
            }
        }
        function.sig.inputs.push(param);
    }
    // rustc takes the type of the items from the first `yield`, and coerces the others to it.
    let typed = quote!(if false {
        yield ::core::option::Option::<#yields>::None.unwrap();
    });
    let block = &function.block;
    // This block is of edition 2024, so the temporaries of its tail drop before the parameters.
    quote!({ #typed #bindings #input #block })
}

fn returning(function: ItemFn, bound: TokenStream, value: TokenStream) -> TokenStream {
    let ItemFn { attrs, vis, mut sig, .. } = function;
    (sig.asyncness, sig.output) = (None, parse_quote!(-> impl #bound));
    quote!(#(#attrs)* #vis #sig { #value })
}
