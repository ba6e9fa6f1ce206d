//! The types that differ between a future, a generator and a stream, with a context or without.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Type, parse_quote};

use crate::contexts::Contexts;
use crate::options::Options;

/// What a function that returns `output` gives its caller. `bounds` are the machine's other traits.
pub fn returned_type(
    options: &Options,
    contexts: Option<&Contexts>,
    output: &Type,
    bounds: &TokenStream,
) -> TokenStream {
    let input = options.resumes.iter();
    if let Some(context) = contexts.filter(|_| !options.is_stream()).map(Contexts::function_type) {
        let module = quote!(::coro_core::protothread);
        let yields =
            options.yields.as_ref().map(|item| quote!(#module::Yields<#item #(, #input)*>,));
        return quote! {
            #module::NeedsContext<
                impl #module::Contextual<#yields Context = #context, Output = #output> #bounds
            >
        };
    }
    match &options.yields {
        None => quote!(impl ::core::future::Future<Output = #output> #bounds),
        Some(item) if options.is_generator => quote! {
            ::coro_core::Generator<
                impl ::coro_core::Coroutine<#(#input,)* Yield = #item, Return = #output> #bounds
            >
        },
        Some(item) => quote!(impl ::coro_core::stream::FusedStream<Item = #item> #bounds),
    }
}

/// The machine's `Protocol`, unless it is that of a plain future. `runtime` names an item of
/// `coro_core::machine`.
pub fn written_protocol(
    options: &Options,
    contexts: Option<&Contexts>,
    runtime: impl Fn(&'static str) -> TokenStream,
) -> Option<TokenStream> {
    let inner = without_context(options, &runtime);
    let Some(context) = contexts.map(Contexts::function_type) else { return inner };
    let (lending, inner) = (runtime("Lending"), inner.into_iter());
    Some(quote!(#lending<#context #(, #inner)*>))
}

/// As [`written_protocol`], with `_` for each `impl Trait`.
pub fn protocol_type(
    options: &Options,
    contexts: Option<&Contexts>,
    runtime: impl Fn(&'static str) -> TokenStream,
) -> Option<TokenStream> {
    let [yields, resumes] = [&options.yields, &options.resumes].map(|ty| ty.clone().map(inferred));
    written_protocol(&Options { yields, resumes, ..options.clone() }, contexts, runtime)
}

/// The item of `coro_core::machine` that goes around the machine, if any does.
pub fn wrapper_type(options: &Options, contexts: Option<&Contexts>) -> Option<&'static str> {
    contexts.map(|_| "NeedsContext").or(options.yields.as_ref().map(|_| "Generator"))
}

fn without_context(
    options: &Options,
    runtime: impl Fn(&'static str) -> TokenStream,
) -> Option<TokenStream> {
    let Some(item) = &options.yields else {
        let polled = options.unpin.then(|| runtime("Polled"))?;
        return Some(quote!(#polled<()>));
    };
    let (protocol, second) = match options.is_generator {
        true => (runtime("Yields"), options.resumes.clone()),
        false => (runtime("Streams"), options.unpin.then(|| parse_quote!(()))),
    };
    let second = second.into_iter();
    Some(quote!(#protocol<#item #(, #second)*>))
}

/// With `_` for each `impl Trait`.
pub fn inferred(mut ty: Type) -> Type {
    InferImplTrait.visit_type_mut(&mut ty);
    ty
}

struct InferImplTrait;

impl VisitMut for InferImplTrait {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => *ty = parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
