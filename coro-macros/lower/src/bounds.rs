//! Repeats the bounds of an `impl Trait` result, since they may decide types in the body.
//!
//! A twin's closures are not the machine's, so its result may have another type, and cannot simply be
//! the machine's. Bounds can be written only on an item, and an inner item cannot name the generics around
//! it. So types that may be those become its parameters:
//!
//! ```text
//! -> impl Iterator<Item = T>  →  async fn bounds<T0>(_: impl Iterator<Item = T0>) {}  bounds::<T>(result)
//! ```

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Type, TypeParamBound, parse_quote};

use crate::signature::Signature;
use crate::syntax::names::Names;
use crate::syntax::tokens::{count_word, for_each_token, last_name};

/// A value that is never made, and whose type is any that has the bounds.
pub fn bounded_output(signature: &Signature) -> TokenStream {
    let mut output = signature.output.clone();
    let mut abstracter = Abstracter::new(signature);
    abstracter.visit_type_mut(&mut output);
    let Abstracter { parameters, arguments, .. } = abstracter;
    let machine = quote!(::coro_core::machine);
    let result = Ident::new("__result", Span::mixed_site());
    // With `mut`, the binding cannot be a constant of the user's.
    // The function is `async` so that a lifetime in a bound may be left out.
    quote!(#machine::Bounds::of(|| {
        async fn __bounds<#(#parameters),*>(_: #output) {}
        #[allow(unused_mut)]
        let mut #result = #machine::any();
        #[allow(unreachable_code)]
        if true { #machine::never(); _ = __bounds::<#(#arguments),*>(#result); }
        #result
    }))
}

/// For the result `impl Fn(&str)`, a function that gives a closure those parameters, and the path to call it by.
pub fn closure_bound(signature: &Signature, names: &mut Names) -> Option<(syn::Item, TokenStream)> {
    let Type::ImplTrait(output) = &signature.output else { return None };
    let mut bound = output.bounds.iter().find_map(|bound| match bound {
        TypeParamBound::Trait(it) if ["Fn", "FnMut", "FnOnce"].contains(&&*last_name(&it.path)) => {
            Some(it.clone())
        }
        _ => None,
    })?;
    (count_word(bound.to_token_stream(), "impl") == 0).then_some(())?;
    let mut abstracter = Abstracter::new(signature);
    abstracter.visit_trait_bound_mut(&mut bound);
    let (Abstracter { parameters, arguments, .. }, name) =
        (abstracter, names.fresh("returned_closure"));
    let function =
        parse_quote!(fn #name<#(#parameters,)* __F: #bound>(closure: __F) -> __F { closure });
    Some((function, quote!(#name::<#(#arguments,)* _>)))
}

struct Abstracter {
    /// The names of the function's generic parameters.
    generics: Vec<Ident>,
    /// The lifetimes that a `for<..>` has declared.
    bound: Vec<Ident>,
    parameters: Vec<TokenStream>,
    /// The type that each of the parameters stands for.
    arguments: Vec<Type>,
    /// No trait requires anything of the type in this position, so any parameter can stand there.
    is_unconstrained: bool,
    is_unsized: bool,
    is_in_fn: bool,
}

impl Abstracter {
    fn new(signature: &Signature) -> Self {
        Self {
            generics: signature.generic_names(),
            bound: Vec::new(),
            parameters: Vec::new(),
            arguments: Vec::new(),
            is_unconstrained: false,
            is_unsized: false,
            is_in_fn: false,
        }
    }

    /// A short name is taken for a parameter of the `impl`. Check: an inner item cannot name one.
    fn may_be_generic(&self, ty: &Type) -> bool {
        let mut is_found = false;
        for_each_token(ty.to_token_stream(), &mut |token| {
            let TokenTree::Ident(name) = token else { return };
            let text = name.to_string();
            let is_short = text.len() <= 2 && text.starts_with(char::is_uppercase);
            is_found |= is_short || text == "Self" || self.generics.contains(name);
        });
        is_found
    }

    fn within(&mut self, is_unconstrained: bool, is_unsized: bool, walk: impl FnOnce(&mut Self)) {
        let outer = (self.is_unconstrained, self.is_unsized);
        (self.is_unconstrained, self.is_unsized) = (is_unconstrained, is_unsized);
        walk(self);
        (self.is_unconstrained, self.is_unsized) = outer;
    }
}

impl VisitMut for Abstracter {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let tokens = ty.to_token_stream();
        // In `Fn(&T)` or under `for<'a>`, a lifetime belongs to the bound and has to stay there.
        let text = tokens.to_string().replace(' ', "");
        let has_elided = text.replace("&'", "").contains('&') || text.contains("'_");
        let has_own_lifetime = (self.is_in_fn && has_elided)
            || self.bound.iter().any(|name| count_word(tokens.clone(), &name.to_string()) > 0);
        let must_stay = has_own_lifetime || count_word(tokens, "impl") > 0;
        if must_stay || !(self.is_unconstrained || self.may_be_generic(ty)) {
            let is_unsized = matches!(ty, Type::Reference(_));
            let is_unconstrained = self.is_unconstrained && !matches!(ty, Type::Path(_));
            return self
                .within(is_unconstrained, is_unsized, |this| visit_mut::visit_type_mut(this, ty));
        }
        let name = format_ident!("__T{}", self.parameters.len());
        self.parameters.push(if self.is_unsized { quote!(#name: ?Sized) } else { quote!(#name) });
        self.arguments.push(std::mem::replace(ty, parse_quote!(#name)));
    }

    fn visit_assoc_type_mut(&mut self, binding: &mut syn::AssocType) {
        self.within(true, true, |this| this.visit_type_mut(&mut binding.ty));
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        arguments: &mut syn::ParenthesizedGenericArguments,
    ) {
        let outer = std::mem::replace(&mut self.is_in_fn, true);
        self.within(true, false, |this| {
            visit_mut::visit_parenthesized_generic_arguments_mut(this, arguments)
        });
        self.is_in_fn = outer;
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
        let bounds = std::mem::take(&mut ty.bounds).into_iter();
        ty.bounds = bounds.filter(|bound| matches!(bound, TypeParamBound::Trait(_))).collect();
        self.within(false, false, |this| visit_mut::visit_type_impl_trait_mut(this, ty));
    }

    /// A lifetime decides no type, and the function's own cannot be named.
    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        if lifetime.ident != "_" && !self.bound.contains(&lifetime.ident) {
            *lifetime = parse_quote!('static);
        }
    }

    fn visit_lifetime_param_mut(&mut self, bound: &mut syn::LifetimeParam) {
        self.bound.push(bound.lifetime.ident.clone());
    }
}
