//! The two twins of a machine in place: closures that rustc checks, and that are never called.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Block, Ident, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::{Body, Emitter, Twins};
use crate::contexts::Contexts;
use crate::guesses;
use crate::ir::{self, LocalId};
use crate::p7_storage::SlotTree;
use crate::p8_respell::{GeneratedNames, unused_lints};
use crate::protocol::protocol_type;
use crate::signature::Signature;
use crate::syntax::source::locate;

/// What the twins are given to.
pub struct Checked<'a> {
    /// The builder that has the step.
    pub machine: &'a Ident,
    pub params: &'a SlotTree,
    /// The `Opaque` that has the bounds of an `impl Trait` result.
    pub opaque_result: Option<&'a TokenStream>,
}

impl Emitter<'_> {
    /// The statements that end the function.
    pub(super) fn twins(
        &mut self,
        checked: &Checked<'_>,
        twins: Twins,
        first_return: Span,
    ) -> Body {
        let (Twins { mut source, mut lowered }, machine) = (twins, checked.machine);
        let (typed, never) = (self.typed_return(first_return), self.cx.runtime("never"));
        let Signature { returns_unit, returns_never, returns_result, .. } = *self.signature;
        // Nothing coerces to `!`, and rustc would warn that the `return` of one is unreachable.
        if !returns_unit && !returns_never && guesses::may_coerce(returns_result, &source) {
            source.stmts.insert(0, typed.clone());
        }
        // The parameters drop at the closing brace of the user's function.
        lowered.brace_token = source.brace_token;
        lowered.stmts.insert(0, typed);
        lowered.stmts.push(parse_quote!(#never();));

        let GeneratedNames { cx, context_type, .. } = self.plan.generated;
        let port = (self.cx.options.yields.is_some())
            .then(|| quote!(#[allow(unused_variables)] let #cx = #machine.port();));
        let context_type = context_type.iter();
        // Planted mistakes have to be harmless without the source twin.
        let source = (!cfg!(coro_planted)).then(|| self.source_twin(checked, &source));
        let lasting = self.lend_contexts(checked, &mut lowered);
        let lowered =
            self.lowered_twin(checked, "checked_by", &lowered, |it| quote!(let #machine = #it;));
        let statements = quote!(#port #(let #context_type = #machine.context_type();)* #source #lasting #lowered);
        Body { statements, result: self.returned(quote!(#machine)) }
    }

    /// Only its first `return` tells an async closure what to coerce the others to. An error names that `return`,
    /// and rustc prints the error only once if it has the span of the step's first.
    fn typed_return(&self, at: Span) -> Stmt {
        let (any, output) = (locate(self.cx.runtime("any"), at), &self.signature.inferred_output);
        parse_quote_spanned!(at=> let true = true else { return #any::<#output>() };)
    }

    /// The call of a method of the builder on a twin.
    fn give(&mut self, checked: &Checked<'_>, method: &str, twin: TokenStream) -> TokenStream {
        let machine = checked.machine;
        let Some(opaque) = checked.opaque_result else {
            let method = format_ident!("{method}");
            return quote!(#machine.#method(#twin));
        };
        let (method, opaque) = (format_ident!("loosely_{method}"), self.use_of(opaque));
        quote!(#machine.#method(#opaque, #twin))
    }

    fn source_twin(&mut self, checked: &Checked<'_>, body: &Block) -> TokenStream {
        let allowed = self.signature.params.iter().flat_map(|param| &param.allowed);
        let params = self.parameters(checked.params, &|param| self.source_parameter(param));
        let twin =
            self.give(checked, "written_as", quote!(async move |#(#allowed)* #params| #body));
        // A function may only pass its context on to a child, which does not name it.
        let context = self.plan.contexts.map(Contexts::as_parameter).into_iter();
        // Only the twins of a generator await.
        let holds = self.cx.options.is_generator.then(
            || quote!(#[allow(clippy::await_holding_lock, clippy::await_holding_refcell_ref)]),
        );
        quote!(#holds #(let _ = |#[allow(unused_variables)] #context|)* #twin;)
    }

    /// `statement` is given the call of `method` on the twin.
    fn lowered_twin(
        &mut self,
        checked: &Checked<'_>,
        method: &str,
        body: &Block,
        statement: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let params = self.parameters(checked.params, &|param| {
            let name = self.twin_name(param);
            ir::pattern::binding(name.clone(), Some(syn::Token![mut](name.span())))
        });
        let statement = statement(self.give(checked, method, quote!(async move |#params| #body)));
        let (allow, unused) = (self.allowed_lints(), unused_lints(self.signature));
        self.with_own_port(quote!(#[allow(warnings, #unused, clippy::all)] #allow #statement))
    }

    /// Declares the lender of the contexts in the lowered twin, where it lends for one step. Gives a second copy of
    /// that twin, whose lender lasts.
    fn lend_contexts(&mut self, checked: &Checked<'_>, lowered: &mut Block) -> Option<TokenStream> {
        let (contexts, context) =
            self.plan.contexts.zip(self.plan.generated.context_type.as_ref())?;
        let (at, value) = (contexts.params()[0].name.span(), contexts.value_type());
        let (lender, mut copy) = (contexts.lender(at, &mut self.cx.names), lowered.clone());
        let [per_step, lasting] = ["per_step", "lasting"].map(|item| self.cx.runtime(item));
        let lend = |made: TokenStream| parse_quote_spanned!(at=> let mut #lender = #made;);
        lowered.stmts.insert(1, lend(quote!(#per_step::<fn(&mut ()) -> #value, _>(#context))));
        copy.stmts.insert(1, lend(quote!(#lasting(#context, &#lender))));
        Some(self.lowered_twin(
            checked,
            "written_as",
            &copy,
            |it| quote!(let _ = |#lender: #value| #it;),
        ))
    }

    /// Under `yields = impl Trait`, the step has inferred the item's type before a lowered twin begins. A twin that
    /// knew it from its first line could pick other methods than the step, so it learns that only after its end.
    fn with_own_port(&mut self, twin: TokenStream) -> TokenStream {
        if !self.signature.yields_impl_trait {
            return twin;
        }
        let protocol = protocol_type(&self.cx.options, None, |item| self.cx.runtime(item));
        let (cx, yielding) = (&self.plan.generated.cx, self.cx.runtime("Yielding"));
        let inferred = self.cx.names.shared("inferred_port");
        quote!(let (#inferred, #cx) = (#cx, <#protocol as #yielding>::PORT); #twin _ = [#inferred, #cx];)
    }

    fn twin_name(&self, local: LocalId) -> &Ident {
        self.plan.storage.twin_names.get(&local).unwrap_or(&self.cx[local].name)
    }

    fn parameters(&self, params: &SlotTree, pattern: &dyn Fn(LocalId) -> Pat) -> TokenStream {
        match params {
            SlotTree::Tuple(params) => {
                let patterns = params.iter().map(|&param| pattern(param));
                quote!((#(#patterns,)*))
            }
            SlotTree::And(first, second) | SlotTree::Or(first, second) => {
                let (first, second) =
                    (self.parameters(first, pattern), self.parameters(second, pattern));
                let and = self.cx.runtime("And");
                quote!(#and(#first, #second))
            }
        }
    }

    /// With the user's `mut`. rustc does not warn of an unused `self`.
    fn source_parameter(&self, param: LocalId) -> Pat {
        let (local, uses) = (&self.cx[param], &self.plan.storage.uses);
        let name = match local.name == "self" {
            true if uses.iter().all(|used| used.mention.local != param) => return parse_quote!(_),
            true => self.twin_name(param),
            false => &local.name,
        };
        ir::pattern::binding(
            name.clone(),
            local.is_mutable.then(|| syn::Token![mut](local.name.span())),
        )
    }
}
