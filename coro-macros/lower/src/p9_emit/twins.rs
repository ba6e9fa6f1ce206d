//! The two twins of a machine in place: closures that rustc checks, and that are never called.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Ident, Pat, parse_quote, parse_quote_spanned};

use super::{Body, Emitter, Twins};
use crate::guesses;
use crate::ir::{self, LocalId};
use crate::p7_storage::SlotTree;
use crate::p8_respell::unused_lints;
use crate::protocol::protocol_type;
use crate::syntax::source::locate;

impl Emitter<'_> {
    /// The statements that end the function. `machine` is the builder that has the step.
    pub(super) fn twins(
        &mut self,
        machine: &Ident,
        params: &SlotTree,
        twins: Twins,
        first_return: Span,
        opaque_result: Option<&TokenStream>,
    ) -> Body {
        let (Twins { mut source, mut lowered }, signature) = (twins, self.signature);
        let [any, never] = ["any", "never"].map(|item| self.cx.runtime(item));
        // Only its first `return` tells an async closure what to coerce the others to.
        let (output, cx) = (&signature.inferred_output, &self.plan.generated.cx);
        // An error names the first `return`. If that is the step's too, rustc prints the error only once.
        let any = locate(any, first_return);
        let typed: syn::Stmt =
            parse_quote_spanned!(first_return=> let true = true else { return #any::<#output>() };);
        if !signature.returns_unit && guesses::may_coerce(signature.returns_result, &source) {
            source.stmts.insert(0, typed.clone());
        }
        let (source_twin, lowered_twin) = match opaque_result {
            Some(_) => (quote!(loosely_written_as), quote!(loosely_checked_by)),
            None => (quote!(written_as), quote!(checked_by)),
        };
        let port = self
            .cx
            .options
            .yields
            .as_ref()
            .map(|_| quote!(#[allow(unused_variables)] let #cx = #machine.port();));
        // Only the twins of a generator await.
        let holds = self.cx.options.is_generator.then(
            || quote!(#[allow(clippy::await_holding_lock, clippy::await_holding_refcell_ref)]),
        );
        let allowed = signature.params.iter().flat_map(|param| &param.allowed);
        let source_params = self.parameters(params, &|param| self.source_parameter(param));
        let lowered_params = self.parameters(params, &|param| {
            let name = self.twin_name(param);
            ir::pattern::binding(name.clone(), Some(syn::Token![mut](name.span())))
        });
        // The parameters drop at the closing brace of the user's function.
        lowered.brace_token = source.brace_token;
        lowered.stmts.insert(0, typed);
        lowered.stmts.push(parse_quote!(#never();));
        let (allow, unused) = (self.allowed_lints(), unused_lints(signature));
        // Planted mistakes have to be harmless without the source twin.
        let mut source = (!cfg!(coro_planted)).then(|| {
            let bounds = opaque_result.map(|path| self.use_of(path)).into_iter();
            quote!(#machine.#source_twin(#(#bounds,)* async move |#(#allowed)* #source_params| #source))
        });
        let (mut context_type, mut lasting) = (None, None);
        if let Some((contexts, context)) =
            self.plan.contexts.zip(self.plan.generated.context_type.as_ref())
        {
            context_type = Some(quote!(let #context = #machine.context_type();));
            // A function may only pass its context on to a child, which does not name it.
            let (parameter, value) = (contexts.as_parameter(), contexts.value_type());
            source =
                source.map(|twin| quote!(let _ = |#[allow(unused_variables)] #parameter| #twin));
            let (at, mut copy) = (contexts.params()[0].name.span(), lowered.clone());
            let (lender, [per_step, lasting_as]) = (
                contexts.lender(at, &mut self.cx.names),
                ["per_step", "lasting"].map(|item| self.cx.runtime(item)),
            );
            let lend = |made: TokenStream| parse_quote_spanned!(at=> let mut #lender = #made;);
            lowered.stmts.insert(1, lend(quote!(#per_step::<fn(&mut ()) -> #value, _>(#context))));
            copy.stmts.insert(1, lend(quote!(#lasting_as(#context, &#lender))));
            let bounds = opaque_result.map(|path| self.use_of(path)).into_iter();
            lasting = Some(quote! {
                #[allow(warnings, #unused, clippy::all)]
                #allow
                let _ = |#lender: #value| #machine.#source_twin(#(#bounds,)* async move |#lowered_params| #copy);
            });
        }
        let bounds = opaque_result.map(|path| self.use_of(path)).into_iter();
        let checked =
            quote!(#machine.#lowered_twin(#(#bounds,)* async move |#lowered_params| #lowered));
        let source = source.map(|twin| quote!(#holds #twin;));
        let (own_port, same_port) = self.own_port().unzip();
        let statements = quote! {
            #port
            #context_type
            #source
            #lasting
            #own_port
            #[allow(warnings, #unused, clippy::all)]
            #allow
            let #machine = #checked;
            #same_port
        };
        Body { statements, result: self.returned(quote!(#machine)) }
    }

    /// The statements before and after the lowered twin of `yields = impl Trait`. The step has inferred the
    /// item's type by then. A twin that knew it from its first line could pick other methods than the step.
    fn own_port(&mut self) -> Option<(TokenStream, TokenStream)> {
        self.signature.yields_impl_trait.then_some(())?;
        let protocol = protocol_type(&self.cx.options, None, |item| self.cx.runtime(item));
        let (cx, yielding) = (&self.plan.generated.cx, self.cx.runtime("Yielding"));
        let inferred = self.cx.names.fresh("inferred_port");
        let before = quote!(let (#inferred, #cx) = (#cx, <#protocol as #yielding>::PORT););
        Some((before, quote!(_ = [#inferred, #cx];)))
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
