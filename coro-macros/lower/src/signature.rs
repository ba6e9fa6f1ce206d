//! The function's signature: what the passes need to know of it, and what it becomes.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Ident, Pat, ReceiverKind, ReturnType, Type, parse_quote};

use crate::names::Names;
use crate::prepare::Function;
use crate::tree::{Context, Source};

pub struct Signature {
    pub name: Ident,
    pub params: Vec<Param>,
    /// The output, with `_` for each `impl Trait`, which a closure may not write.
    pub inferred_output: Type,
    pub returns_unit: bool,
    pub returns_result: bool,
    /// How many different lifetimes the parameters show.
    pub lifetimes: usize,
    /// The line and text of its head.
    pub source: Source,
    syntax: syn::Signature,
    output: Type,
    /// What the returned type is, besides a `Future`.
    bounds: TokenStream,
}

pub struct Param {
    pub name: Ident,
    pub ty: Type,
    pub mutable: bool,
    /// Set if the parameter is more than a name.
    pub pattern: Option<Pat>,
}

impl Signature {
    pub fn new(function: &Function, cx: &mut Context) -> Self {
        let mut syntax = function.signature.clone();
        let source = Source::new(syntax.ident.span(), syntax.to_token_stream());
        let resumable = (!cx.options.future && !function.may_be_overridden())
            .then(|| quote!(+ ::coro_core::Resumable));
        let clone = cx.options.clone.then(|| quote!(+ ::core::clone::Clone));
        let params: Vec<_> =
            syntax.inputs.iter_mut().map(|input| Param::take(input, &mut cx.names)).collect();
        let output = match &syntax.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => {
                parse_quote!(::coro_core::machine::Never)
            }
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        let mut inferred_output = output.clone();
        InferImplTrait.visit_type_mut(&mut inferred_output);
        let mut lifetimes = Lifetimes::default();
        params.iter().for_each(|param| lifetimes.visit_type(&param.ty));
        Self {
            name: syntax.ident.clone(),
            params,
            inferred_output,
            returns_unit: matches!(&output, Type::Tuple(tuple) if tuple.elems.is_empty()),
            returns_result: matches!(&output, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Result")),
            lifetimes: lifetimes.named.len() + lifetimes.elided,
            source,
            syntax,
            output,
            bounds: quote!(#resumable #clone),
        }
    }

    /// With its own return type, and a plain name for each parameter.
    pub fn as_plain_function(&self) -> TokenStream {
        self.syntax.to_token_stream()
    }

    /// `self` cannot be bound again, so the plain copy needs its `mut` to stay.
    pub fn returning_future(&self, keeps_mut_self: bool) -> TokenStream {
        let (mut syntax, output, bounds) = (self.syntax.clone(), &self.output, &self.bounds);
        if let Some(FnArg::Receiver(receiver)) = syntax.inputs.first_mut() {
            receiver.mutability.take_if(|_| !keeps_mut_self);
        }
        syntax.output = ReturnType::Type(
            Default::default(),
            Box::new(Type::Verbatim(quote!(impl ::core::future::Future<Output = #output> #bounds))),
        );
        syntax.into_token_stream()
    }
}

impl Param {
    /// Leaves a plain name in the signature.
    fn take(input: &mut FnArg, names: &mut Names) -> Self {
        let typed = match input {
            FnArg::Typed(typed) => typed,
            FnArg::Receiver(receiver) => {
                let ty = match &receiver.kind {
                    ReceiverKind::Reference(_, lifetime, mutability) => {
                        parse_quote!(&#lifetime #mutability Self)
                    }
                    ReceiverKind::Typed(_, ty) => (**ty).clone(),
                    _ => parse_quote!(Self),
                };
                let name = Ident::new("self", receiver.self_token.span);
                return Self { name, ty, mutable: receiver.mutability.is_some(), pattern: None };
            }
        };
        let ty = (*typed.ty).clone();
        if let Pat::Ident(plain) = &mut *typed.pat
            && plain.by_ref.is_none()
            && plain.subpat.is_none()
        {
            return Self {
                name: plain.ident.clone(),
                ty,
                mutable: plain.mutability.take().is_some(),
                pattern: None,
            };
        }
        let name = names.fresh("argument");
        let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#name));
        let mut borrows = false;
        crate::patterns::map_bindings(&pattern, &mut |binding| {
            borrows |= binding.by_ref.is_some();
            true
        });
        Self { name, ty, mutable: borrows, pattern: Some(pattern) }
    }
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

#[derive(Default)]
struct Lifetimes {
    named: BTreeSet<String>,
    elided: usize,
}

impl Visit<'_> for Lifetimes {
    fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
        match lifetime.ident.to_string().as_str() {
            "static" => {}
            "_" => self.elided += 1,
            name => drop(self.named.insert(name.to_owned())),
        }
    }

    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        self.elided += usize::from(reference.lifetime.is_none());
        visit::visit_type_reference(self, reference);
    }
}
