//! The parameters marked `#[context]`, which the caller lends anew at each step. See `machine/context.rs`
//! in `coro-core`.
//!
//! ```text
//! fn f(n: u8, #[context] link: &mut Link) -> T  →  fn f(n: u8) -> NeedsContext<impl Contextual<
//!                                                      Context = fn(&mut Link), Output = T>>
//! ```
//!
//! | Who checks | That |
//! | --- | --- |
//! | The lowered twin | Nothing borrows a context across a suspension. It takes each from a lender, again at every `.await`. |
//! | A copy of that twin | No context is given a borrow that may end before it does. Its lender has them from the parameter of a closure. |
//! | The twin and its copy | The context has the type that the signature gives it, which they take from the machine. |
//! | The source twin | No context is assigned. |
//! | By value, the step | All that, since it has them as such a parameter, and its state outlives them. |

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Ident, Pat, Type};

use crate::guesses;
use crate::ir::TypeHint;
use crate::ir::pattern::for_each_binding;
use crate::options::Options;
use crate::signature::Param;
use crate::syntax::names::{Names, respanned};
use crate::syntax::tokens::{find_word, first_span};

/// The longest tuple that `coro-core` has impls for.
const MOST_CONTEXTS: usize = 12;

/// One or more.
#[derive(Clone)]
pub struct Contexts(Vec<Param>);

impl Contexts {
    pub fn new(params: Vec<Param>) -> Option<Self> {
        (!params.is_empty()).then_some(Self(params))
    }

    pub fn params(&self) -> &[Param] {
        &self.0
    }

    /// What the lowered twin takes them from. An error prints the name as advice, but would not if it had
    /// our hygiene.
    pub fn lender(&self, at: Span, names: &mut Names) -> Ident {
        let name = names.shared("a_context_is_lent_for_one_step");
        respanned(&name, self.0[0].name.span().located_at(at))
    }

    /// What a step is lent.
    pub fn value_type(&self) -> TokenStream {
        one_or_tuple(self.0.iter().map(|param| param.ty.to_token_stream()))
    }

    /// How the machine's type names that, for every lifetime.
    pub fn function_type(&self) -> TokenStream {
        let value = self.value_type();
        quote!(fn(#value))
    }

    /// A closure's parameter that binds them under their written names.
    pub fn as_parameter(&self) -> TokenStream {
        let names = one_or_tuple(self.0.iter().map(|param| param.name.to_token_stream()));
        let (value, allowed) = (self.value_type(), self.0.iter().flat_map(|param| &param.allowed));
        quote!(#(#allowed)* #names: #value)
    }

    /// The value that [`as_parameter`](Self::as_parameter) took apart, without moving it.
    pub fn reborrowed(&self) -> TokenStream {
        one_or_tuple(self.0.iter().map(|Param { name, ty, .. }| match guesses::hint_of_type(ty) {
            TypeHint::MutRef => quote!(&mut *#name),
            _ => quote!({ #name }),
        }))
    }

    /// The types that have to be proved `Copy`.
    pub fn copied_types(&self) -> impl Iterator<Item = &Type> {
        let types = self.0.iter().map(|param| &param.ty);
        types.filter(|ty| !guesses::hint_of_type(ty).is_reference())
    }

    /// `others` are the function's other parameters.
    pub fn mistake(&self, others: &[&Param], options: &Options) -> Option<syn::Error> {
        // rustc would not see this, since the contexts leave the signature.
        let mut names = Vec::from_iter(others.iter().map(|other| other.name.clone()));
        for pattern in others.iter().filter_map(|other| other.pattern.as_ref()) {
            for_each_binding(pattern, &mut |binding| names.push(binding.ident.clone()));
        }
        let is_taken = |it: &&Param| names.iter().any(|name| guesses::is_same_name(name, &it.name));
        if let Some(Param { name, .. }) = self.0.iter().find(is_taken) {
            return Some(syn::Error::new(
                name.span(),
                format!("two parameters are named `{name}`"),
            ));
        }
        let message = match () {
            () if options.is_stream() => {
                "a stream is polled by a task, which has no context to lend; write a `#[generator]`"
            }
            () if options
                .yields
                .as_ref()
                .is_some_and(|ty| find_word(ty.to_token_stream(), "impl").is_some()) =>
            {
                "a generator with a context has to name the type that it yields"
            }
            () if options.is_instrumented => {
                "`#[instrument]` needs a future, and a function with a context is none"
            }
            () if self.0.len() > MOST_CONTEXTS => {
                "there are too many contexts; put some in a struct"
            }
            () => return self.0.iter().find_map(mistake_in),
        };
        Some(syn::Error::new(self.0[0].name.span(), message))
    }
}

fn mistake_in(param: &Param) -> Option<syn::Error> {
    let (span, message) = if param.is_mutable {
        let message = "a context is lent anew at each step, so it cannot be `mut`; \
                       copy it with `let`, or lend a `&mut`";
        (param.name.span(), message)
    } else if let Some(pattern) = param.pattern.as_ref().filter(|it| !matches!(it, Pat::Wild(_))) {
        (first_span(pattern), "a context needs a plain name; take it apart with `let`")
    } else if let Some(span) = find_word(param.ty.to_token_stream(), "impl") {
        (span, "a context cannot have an `impl Trait`; give the function a type parameter")
    } else {
        // A child could keep the reference for that long, while its parent takes it again.
        let message = "a `&mut` context lasts for one step; leave this lifetime out";
        (named_mut_lifetime(&param.ty)?.span(), message)
    };
    Some(syn::Error::new(span, message))
}

fn named_mut_lifetime(ty: &Type) -> Option<&syn::Lifetime> {
    match ty {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => {
            named_mut_lifetime(elem)
        }
        Type::Reference(syn::TypeReference { mutability: Some(_), lifetime, .. }) => {
            lifetime.as_ref().filter(|lifetime| lifetime.ident != "_")
        }
        _ => None,
    }
}

/// One context stands alone, and several are a tuple.
pub fn one_or_tuple(parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    match &Vec::from_iter(parts)[..] {
        [only] => only.clone(),
        all => quote!((#(#all),*)),
    }
}
