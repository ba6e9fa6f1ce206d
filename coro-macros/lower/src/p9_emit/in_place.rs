//! A machine in place: the enum and the `match`, and then what is only there for rustc.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Block, Expr, Pat, Stmt};

use super::twins::Checked;
use super::{Body, Emitter, STOP, Twins};
use crate::contexts::one_or_tuple;
use crate::ir::{LocalId, Node, Origin, WaitKind};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Arm;
use crate::p7_storage::SlotTree;
use crate::p8_respell::{
    GeneratedNames, Plan, Step, Wrapper, locate_for_debugger, spell_layout, unused_lints,
};
use crate::syntax::names::respanned;
use crate::syntax::source::{locate, ours_at};
use crate::syntax::tokens::find_word;

impl Emitter<'_> {
    pub(super) fn in_place(
        &mut self,
        params: &[LocalId],
        layout: &SlotTree,
        Step { arms, advice }: Step,
        twins: Twins,
        proofs: TokenStream,
    ) -> Body {
        let Plan { storage, generated, .. } = self.plan;
        let (GeneratedNames { state_type, variants, state, .. }, cx) =
            (generated, self.cx_parameter());
        let [machine, frame, args, layout_type] =
            ["machine", "frame", "args", "layout"].map(|hint| self.cx.names.shared(hint));
        let (captured, params): (Vec<_>, Vec<_>) =
            params.iter().partition(|&&param| self.cx[param].origin == Origin::Captured);
        let captures = (!captured.is_empty()).then(|| syn::Token![move](self.plan.generated.head));
        let params = SlotTree::flat(&params);
        let arguments = spell_layout(&params, &|param| self.cx[param].name.clone(), self.cx);

        let docs = (0..variants.len())
            .map(|index| self.variant_doc(index).map(|doc| quote!(#[doc = #doc])));
        let states = quote!(enum #state_type { #(#docs #variants,)* Finished, Panicked });
        let (open, step) = (self.open(&params, layout), self.step(arms));
        let step = locate_for_debugger(step, generated.head);
        let contexts = self.open_contexts();
        let hidden = self.hide_written_names(captures.is_some());
        let slots = spell_layout(layout, &|local| storage.slot_name(local, self.cx), self.cx);
        let phantom = self.cx.runtime("PhantomData");
        let has_layout = quote!(#frame.has_layout(#slots, #phantom { ..#layout_type }););

        let (poll_fn, transpose) = match &generated.wrapper {
            None => ("poll_fn", None),
            Some(Wrapper { local, .. }) => ("try_poll_fn", Some(quote!(, #local))),
        };
        let (poll_fn, head) = (self.cx.runtime(poll_fn), self.plan.generated.head);
        let poll_fn = locate(poll_fn, head);
        let closure = quote_spanned! {head=>
            #captures |#frame, #args, #state, #cx #transpose| unsafe {
                #open
                #contexts
                #hidden
                #step
                #[doc = #STOP]
                #has_layout
                #advice
                #proofs
            }
        };
        let never = self.cx.runtime("never");
        // These closures run, so their layout has to stand in code that cannot be reached too.
        let reader = |(last, cases): (syn::Ident, TokenStream)| quote!(|#frame, #args, #state, #last| unsafe { #open #cases return; #has_layout });
        let shown = self.cx.options.debug.then(|| reader(self.shown_in_place())).into_iter();
        let described = self.cx.options.inspect.then(|| reader(self.description())).into_iter();

        let (builder, allow, unused) =
            (self.builder(), self.allowed_lints(), unused_lints(self.signature));
        let allow =
            quote!(#[allow(warnings, #unused, dangerous_implicit_autorefs, clippy::all)] #allow);
        let flag_bytes = Literal::usize_unsuffixed((params.count() + layout.count()).div_ceil(8));
        let states_impl = self.states_impl(&TokenStream::new(), 0..variants.len());
        let in_place_states = self.cx.runtime("InPlaceStates");
        let first_return = ours_at(find_word(step, "return").unwrap_or(head));
        let signature = self.signature;
        let opaque_result = signature.returns_impl_trait.then(|| self.opaque(&signature.output));
        let opaque_protocol = self.opaque_protocol().into_iter();
        let checked =
            Checked { machine: &machine, params: &params, opaque_result: opaque_result.as_ref() };
        let Body { statements: twins, result } = self.twins(&checked, twins, first_return);
        let opaque_result = opaque_result.map(|path| self.use_of(&path)).into_iter();
        let same_types = quote!(unsafe { ::coro_core::machine::SameTypes::promised() });
        let statements = quote! {
            #states
            let #layout_type;
            #allow
            let #machine = #poll_fn(#closure, #builder::new(#arguments, [0; #flag_bytes], || #never()));
            #(let #machine = #machine.yielding(#opaque_protocol, #same_types);)*
            #(let #machine = #machine.returning(#opaque_result, #same_types);)*
            #(#allow let #machine = #machine.shown_by(#shown);)*
            #(#allow let #machine = #machine.described_by(#captures #described);)*
            #layout_type = #machine.layout();
            #states_impl
            unsafe impl #in_place_states for #state_type {
                const START: Self = Self::Start;
            }
            #twins
        };
        Body { statements, result }
    }

    /// The statements that name each slot, and each pointer to a local of the user's.
    fn open(&mut self, params: &SlotTree, layout: &SlotTree) -> TokenStream {
        let [frame, args] = ["frame", "args"].map(|hint| self.cx.names.shared(hint));
        let storage = self.plan.storage;
        let names = |local| (storage.name(local, self.cx), storage.slot_name(local, self.cx));
        let arguments = params.paths().into_iter().map(|(param, path)| {
            let ((pointer, slot), path) = (names(param), path.into_iter().map(syn::Index::from));
            quote!(let (#pointer, #slot) = #args #(.#path)*;)
        });
        let locals = layout.paths().into_iter().enumerate().map(|(index, (local, _))| {
            let ((pointer, slot), index) = (names(local), Literal::usize_unsuffixed(index));
            match self.cx[local].origin.is_written() {
                true => quote!(let (#pointer, #slot) = #frame.local(#index);),
                false => quote!(let #slot = #frame.slot(#index);),
            }
        });
        let open = quote!(let #frame = &#frame.open(); #(#arguments)* #(#locals)*);
        locate(open, self.plan.generated.head)
    }

    /// The statement that names a pointer and a slot for each context.
    fn open_contexts(&self) -> Option<TokenStream> {
        let Plan { storage, generated, contexts, .. } = self.plan;
        let (lent, contexts) = generated.lent.as_ref().zip(*contexts)?;
        let places = one_or_tuple(self.cx.contexts().map(|local| {
            let (pointer, slot) = (storage.name(local, self.cx), storage.slot_name(local, self.cx));
            quote!((#pointer, #slot))
        }));
        let method = if contexts.params().len() == 1 { quote!(whole) } else { quote!(fields) };
        let (head, value) =
            (locate(quote!(let #places = #lent.#method), generated.head), contexts.value_type());
        Some(quote_spanned!(generated.head=> #head::<#value>();))
    }

    /// The `loop` around the `match`.
    fn step(&mut self, arms: Vec<Block>) -> TokenStream {
        let GeneratedNames { state_type, variants, state, wrapper, head, .. } = self.plan.generated;
        let shared = Vec::from_iter((0..arms.len()).map(|index| self.shares_arm_with(index)));
        let own_arms = arms.into_iter().enumerate().filter(|(index, _)| shared[*index].is_none());
        let cases = own_arms.map(|(index, Block { mut stmts, .. })| {
            let (variant, poll) = (&variants[index], self.poll_child(index, &mut stmts));
            let sharing = variants.iter().zip(&shared).filter(|(_, with)| **with == Some(index));
            let sharing = sharing.map(|(variant, _)| variant);
            // Otherwise LLVM may take the start for the hot arm, and copy the locals for each item.
            let cold = (index == 0 && self.cx.options.is_generator)
                .then(|| self.cx.runtime("cold_path"))
                .into_iter();
            let start = locate(quote!(#state_type::#variant #(| #state_type::#sharing)*), *head);
            quote_spanned!(*head=> #start => { #(#cold();)* #poll #(#stmts)* })
        });
        let ended = self.cx.runtime("polled_after_end");
        let (state, ended) =
            (locate(quote!(*#state), *head), locate(quote!(#ended(#state)), *head));
        // With `_` for these two, LLVM would check the range of the state before each jump.
        let ends = locate(quote!(#state_type::Finished | #state_type::Panicked), *head);
        let dispatch = quote_spanned!(*head=> match #state { #(#cases)* #ends => #ended });
        let step = self.dispatch_loop(TokenStream::new(), dispatch);
        match wrapper {
            Some(Wrapper { local, .. }) => {
                let transpose = locate(quote!(#local), *head);
                quote_spanned!(*head=> return #transpose(#step);)
            }
            None => step,
        }
    }

    /// The state of a `wait_until!` only jumps to the test of its condition, so it shares that arm, as
    /// `case __LINE__:` does in C.
    fn shares_arm_with(&self, index: usize) -> Option<usize> {
        let cut = self.plan.cut;
        let Arm { kind: PointKind::Yield { wait, .. }, ends, stmts, .. } = &cut.arms[index] else {
            return None;
        };
        let [Stmt::Expr(only, _)] = &stmts[..] else { return None };
        let Some(Node::Goto { target, ends: left }) = self.cx.node(only) else { return None };
        let test = cut.index_of(*target);
        let is_bare = ends.is_empty() && left.is_empty() && cut.arms[test].kind.is_label();
        (wait.kind == WaitKind::Spin && is_bare).then_some(test)
    }

    /// A macro may use a name that is not plainly among its arguments, as `pipe!(text.trim)` does. The
    /// twins would find the kept local, and the step a function or an argument of that name. So the step
    /// declares the name without a value, and fails to compile.
    fn hide_written_names(&self, is_move: bool) -> Option<TokenStream> {
        let has_unknown_macro = self.cx.names.has_unknown_macro;
        let names = Vec::from_iter(self.plan.storage.unbound_names.iter().filter_map(|&local| {
            let local = &self.cx[local];
            // A `move` step would copy the argument for a format string that names it.
            (has_unknown_macro || (is_move && local.origin == Origin::Parameter))
                .then_some(&local.name)
        }));
        let kept_local = (!names.is_empty()).then(|| self.cx.runtime("KeptLocal"))?;
        let count = Literal::usize_unsuffixed(names.len());
        Some(quote!(let [#(#names),*]: [#kept_local; #count];))
    }

    /// A variant has no fields to say which locals are alive, so its comment does.
    fn variant_doc(&self, index: usize) -> Option<String> {
        let Plan { cut, storage, .. } = self.plan;
        let description = self.describe(index)?;
        let held = storage.entries[index]
            .held
            .iter()
            .filter(|local| self.cx[**local].origin != Origin::Child);
        let names = Vec::from_iter(held.map(|local| {
            let name = match self.cx[*local].origin.is_written() {
                true => self.cx[*local].name.clone(),
                false => storage.name(*local, self.cx),
            };
            name.unraw().to_string()
        }));
        let is_listed = !names.is_empty() && !cut.arms[index].kind.is_label();
        Some(if is_listed {
            format!("{description}, holding {}", names.join(", "))
        } else {
            description
        })
    }

    /// The start of an arm that awaits. `stmts` are the rest of it.
    fn poll_child(&self, index: usize, stmts: &mut Vec<Stmt>) -> TokenStream {
        let Plan { cut, storage, generated, .. } = self.plan;
        let PointKind::Await { wait, child, output } = &cut.arms[index].kind else {
            return self.take_input(index).unwrap_or_default();
        };
        let (child, cx) = (storage.name(*child, self.cx), &generated.cx);
        let output = output.map_or(quote!(_), |output| {
            let name = storage.name(output, self.cx);
            let name = respanned(&name, name.span().located_at(wait.span));
            take_binding_of(&name, stmts).map_or_else(|| quote!(#name), Pat::into_token_stream)
        });
        // With the user's span, a backtrace names their line.
        let [child, cx] = [&child, cx].map(|name| locate(quote!(#name), wait.span));
        let polled = match generated.lent.as_ref().map(|it| locate(quote!(#it), wait.span)) {
            Some(lent) => quote_spanned!(wait.span=> #child.poll_with(#cx, #lent)),
            None => quote_spanned!(wait.span=> #child.poll(#cx)),
        };
        let (ready, next_child) = (self.cx.runtime("Ready"), self.next_child(wait));
        let leave = if generated.wrapper.is_some() { quote!(break) } else { quote!(return) };
        let pending = self.cx.runtime("Pending");
        let [ready, leave] = [ready, quote!(#leave #pending)].map(|it| locate(it, wait.span));
        quote_spanned!(ours_at(wait.span)=> #next_child let #ready(#output) = #polled else { #leave };)
    }
}

/// Takes out a first statement `let count = output;`, so that the poll can bind `count` itself.
fn take_binding_of(output: &syn::Ident, stmts: &mut Vec<Stmt>) -> Option<Pat> {
    let Stmt::Local(syn::Local { attrs, pat, init: Some(init), .. }) = stmts.first()? else {
        return None;
    };
    let is_output = matches!(&*init.expr, Expr::Path(value) if value.path.segments.len() == 1 && value.path.segments[0].ident == *output);
    let is_name = matches!(pat, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none());
    let pat = (is_output && is_name && attrs.is_empty() && init.diverge.is_none())
        .then(|| pat.clone())?;
    stmts.remove(0);
    Some(pat)
}
