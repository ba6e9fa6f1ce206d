//! What a function becomes when we refuse it. Callers still find it, and its body still uses its
//! imports, so that one mistake gives one message.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::options::Options;
use crate::p9_emit::Body;
use crate::prepare::Function;
use crate::protocol::{inferred, protocol_type};
use crate::signature::Signature;
use crate::syntax::tokens::regroup;

pub fn stub(function: &Function, signature: &Signature, options: &Options) -> Body {
    let stmts = function.body.iter().flat_map(|body| &body.stmts);
    let input = options.resumes.clone().map_or(syn::parse_quote!(()), inferred);
    let body = without_suspensions(quote!(#(#stmts)*), &input);
    let inputs = signature.inputs.iter().map(|input| {
        let (name, ty) = (&input.name, inferred(input.ty.clone()));
        quote!(let #name: #ty = ::coro_core::machine::any();)
    });
    let runtime = |item: &str| {
        let item = quote::format_ident!("{item}");
        quote!(::coro_core::machine::#item)
    };
    let protocol = protocol_type(options, runtime).into_iter();
    let mut machine =
        quote!(::coro_core::machine::Refused::<_ #(, #protocol)*>(::core::marker::PhantomData));
    if options.yields.is_some() {
        machine = quote!(::coro_core::Generator::new(#machine));
    }
    let params =
        signature.params.iter().chain(&signature.inputs).filter(|param| param.name != "self").map(
            |param| {
                let (name, mutability) = (&param.name, param.is_mutable.then(|| quote!(mut)));
                let pattern = param.pattern.iter();
                quote!(let #mutability #name = #name; #(let #pattern = #name;)*)
            },
        );
    let output = &signature.inferred_output;
    let statements = quote! {
        #[allow(warnings, unused)]
        if false {
            use ::coro_core::machine::Awaited as _;
            let _ = async move {
                let true = true else { return ::coro_core::machine::any::<#output>() };
                #(#inputs)*
                #(#params)*
                #body
            };
        }
    };
    Body { statements, result: machine }
}

/// Turns our macros and `.await` into plain calls.
fn without_suspensions(tokens: TokenStream, input: &syn::Type) -> TokenStream {
    let mut plain = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            let is_await = matches!(&token, TokenTree::Ident(word) if word == "await");
            plain.extend(if is_await { quote!(awaited()) } else { token.into() });
            continue;
        };
        let inner = without_suspensions(group.stream(), input);
        let call = match plain.as_slice() {
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "await_task" => {
                quote!(awaited(#inner))
            }
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "yield_now" => {
                quote!(yielded().awaited())
            }
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "yield_value" => {
                quote!(resumed::<#input>((#inner)))
            }
            _ => {
                plain.push(regroup(group, inner));
                continue;
            }
        };
        plain.pop();
        let mut start = plain.len() - 1;
        while start >= 2 && plain[start - 2..start].iter().all(|token| token.to_string() == ":") {
            start -= 2 + usize::from(start > 2 && matches!(plain[start - 3], TokenTree::Ident(_)));
        }
        let path = plain.split_off(start);
        plain.extend(quote!((#(#path)*!(@imported), ::coro_core::machine::#call).1));
    }
    plain.into_iter().collect()
}
