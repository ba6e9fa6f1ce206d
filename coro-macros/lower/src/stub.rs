//! What a function becomes when we refuse it. Callers still find it, and its body still uses its
//! imports, so that one mistake gives one message.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::editor::operand;
use crate::options::Options;
use crate::p9_emit::Body;
use crate::prepare::Function;
use crate::protocol::{inferred, protocol_type, wrapper_type};
use crate::signature::Signature;
use crate::syntax::tokens::regroup;

pub fn stub(function: &Function, signature: &Signature, options: &Options) -> Body {
    let stmts = function.body.iter().flat_map(|body| &body.stmts);
    let body = without_suspensions(quote!(#(#stmts)*), options, Reader::Rustc);
    let inputs = signature.inputs.iter().chain(signature.context_params()).map(|input| {
        let (name, ty) = (&input.name, inferred(input.ty.clone()));
        quote!(let #name: #ty = ::coro_core::machine::any();)
    });
    let params = signature
        .params
        .iter()
        .chain(&signature.inputs)
        .chain(signature.context_params())
        .filter(|param| param.name != "self")
        .map(|param| {
            let (name, mutability) = (&param.name, param.is_mutable.then(|| quote!(mut)));
            let pattern = param.pattern.iter();
            quote!(let #mutability #name = #name; #(let #pattern = #name;)*)
        });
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
    Body { statements, result: refused_machine(signature, options) }
}

/// A value of the type that the function's signature promises.
pub fn refused_machine(signature: &Signature, options: &Options) -> TokenStream {
    let runtime = |item: &str| {
        let item = quote::format_ident!("{item}");
        quote!(::coro_core::machine::#item)
    };
    let contexts = signature.contexts.as_ref().filter(|_| !options.is_stream());
    let protocol = protocol_type(options, contexts, runtime).into_iter();
    let machine =
        quote!(::coro_core::machine::Refused::<_ #(, #protocol)*>(::core::marker::PhantomData));
    let wrapper = wrapper_type(options, contexts).map(runtime);
    wrapper.map_or(machine.clone(), |wrapper| quote!(#wrapper::new(#machine)))
}

/// Who reads a body that has no machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// It has been told of one mistake, and must find no others that follow from it.
    Rustc,
    /// It needs the type of everything, also in code that is half typed.
    Editor,
}

/// Turns our macros into plain calls, and for rustc `.await` too.
pub fn without_suspensions(tokens: TokenStream, options: &Options, reader: Reader) -> TokenStream {
    let mut plain = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            let is_await = reader == Reader::Rustc
                && matches!(&token, TokenTree::Ident(word) if word == "await");
            plain.extend(if is_await { quote!(awaited()) } else { token.into() });
            continue;
        };
        let inner = without_suspensions(group.stream(), options, reader);
        let call = match plain.as_slice() {
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "await_task" => {
                quote!(awaited(#inner))
            }
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "yield_now" => {
                quote!(awaited(::coro_core::machine::yielded()))
            }
            [.., TokenTree::Ident(name), TokenTree::Punct(_)] if name == "yield_value" => {
                let input = options.resumes.clone().map_or(syn::parse_quote!(()), inferred);
                match options.yields.clone().filter(|_| reader == Reader::Editor).map(inferred) {
                    Some(item) => {
                        let value = operand(&mut &Vec::from_iter(inner)[..]);
                        quote!(resumed::<#input>(::coro_core::machine::temporary::<#item>((#value))))
                    }
                    None => quote!(resumed::<#input>((#inner))),
                }
            }
            [.., TokenTree::Ident(name), TokenTree::Punct(_)]
                if name == "wait_until" && reader == Reader::Editor =>
            {
                let arguments = Vec::from_iter(inner);
                let mut rest = &arguments[..];
                let (condition, notify) = (operand(&mut rest), operand(&mut rest));
                quote!(waited(#condition, &(#notify)))
            }
            _ => {
                plain.push(regroup(group, inner));
                continue;
            }
        };
        if reader == Reader::Editor {
            // In parentheses, the call would become the arguments of a `conn.` on the line above.
            plain.push(regroup(group, quote!(@stand_in ::coro_core::machine::#call)));
            continue;
        }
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
