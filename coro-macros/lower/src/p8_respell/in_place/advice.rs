//! Gives the moves that the machine cannot make an error that says what to write. See `machine/proofs/advice.rs` in
//! `coro-core`.
//!
//! A use that is spelled through a slot's pointer is repeated after the step's `loop`, on a value `it` of the local's type.
//! The step has inferred its types by then, and the twin's stay as they are.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::visit::Visit;
use syn::{Expr, Pat, parse_quote, parse_quote_spanned};

use super::{Binding, Speller};
use crate::guesses;
use crate::ir::{
    self, Access, Context, LocalId, Node, Origin, Place, Search, UnknownMacro, Usage, Use, pattern,
};
use crate::p8_respell::{Plan, restore};
use crate::syntax::source::locate;
use crate::syntax::tokens::{count_word, first_span, for_each_token};

pub struct Advice {
    pub checks: TokenStream,
    /// A block has items, so a path may mean something else after the `loop`.
    has_inner_items: bool,
    has_unsafe: bool,
}

impl Advice {
    pub fn new(plan: &Plan<'_>, cx: &Context) -> Self {
        struct ItemFinder(bool);
        impl Visit<'_> for ItemFinder {
            fn visit_item(&mut self, _: &syn::Item) {
                self.0 = true;
            }
        }
        let mut finder = ItemFinder(false);
        plan.cut.statements().for_each(|stmt| finder.visit_stmt(stmt));
        let has_unsafe = cx.names.is_written(|word| word == "unsafe");
        Self { checks: TokenStream::new(), has_inner_items: finder.0, has_unsafe }
    }
}

impl Speller<'_> {
    /// `*boxed`
    pub(super) fn advise_on_value(&mut self, place: &Expr) -> Option<()> {
        (Place::of(place).is_indirect && !matches!(place, Expr::Paren(_))).then_some(())?;
        let (local, on_it) = self.stand_in_at_last_use(place)?;
        let value = self.moved_or_reborrowed(on_it.clone(), Span::call_site());
        self.refuse_move(local, &on_it, quote!(_ = #value), first_span(place))
    }

    /// `Job { id, ..job }`
    pub(super) fn advise_on_base(&mut self, literal: &syn::ExprStruct) -> Option<()> {
        let base = literal.rest.as_deref().filter(|_| !self.advice.has_inner_items)?;
        // Only the fields that the literal does not name may move, so the others can be used again.
        let uses = &self.plan.storage.uses;
        let (local, on_it) = self.stand_in(base)?;
        let mut wholes = uses.iter().filter(|used| used.mention.local == local && used.is_whole);
        let is_only_whole = Place::of(base).is_whole() && wholes.nth(1).is_none();
        (is_only_whole || self.stand_in_at_last_use(base).is_some()).then_some(())?;
        let (path, any) = (&literal.path, self.cx.runtime("any"));
        let members = literal.fields.iter().map(|field| &field.member);
        literal.qself.is_none().then_some(())?;
        let updated = quote!(_ = #path { #(#members: #any(),)* ..#on_it });
        self.refuse_move(local, &on_it, updated, first_span(base))
    }

    /// `match *boxed { Some(job) => .. }`
    pub(super) fn advise_on_patterns(&mut self, scrutinee: &Expr, patterns: &[&Pat]) -> Option<()> {
        let (local, on_it) = self.stand_in_at_last_use(scrutinee)?;
        let has_macro = |pat: &&Pat| pattern::any_part(pat, &|part| matches!(part, Pat::Macro(_)));
        (!self.advice.has_inner_items && !patterns.iter().any(has_macro)).then_some(())?;
        let patterns = Vec::from_iter(patterns.iter().map(|&pat| {
            let mut pat = match pattern::split_guard(pat.clone()).0 {
                Pat::Type(typed) => *typed.pat,
                pat => pat,
            };
            restore::restore_pat(&mut pat, self.names, self.cx);
            pat
        }));
        let matched = quote!(match #on_it { #(#patterns => {})* _ => {} });
        self.refuse_move(local, &on_it, matched, first_span(scrutinee))
    }

    /// `job.socket.close()` or `(job.on_done)(result)`
    pub(super) fn advise_on_call(&mut self, call: &mut Expr) -> Option<()> {
        let (receiver, method, args) = ir::call_parts(call)?;
        let (local, on_it) = self.stand_in_at_last_use(receiver)?;
        let Some(method) = method else {
            // Nothing would give a type to the last arguments of a variadic function.
            (!self.advice.has_unsafe).then_some(())?;
            let args = args.iter().map(|_| ir::call(self.cx.runtime("any"), []));
            let called = quote!(_ = (#on_it)(#(#args),*));
            return self.refuse_move(local, &on_it, called, first_span(receiver));
        };
        let borrows = guesses::borrows_receiver(method)
            || guesses::borrows_container(method, receiver, self.cx);
        (!borrows).then_some(())?;
        let advice = match Place::of(receiver).is_whole() {
            true => quote!(ThisMethodConsumesItsReceiverSoCallItAsAFunction: BorrowsLocal),
            false => quote!(ThisMethodConsumesAFieldSoBindAllFieldsWithLetFirst: BorrowsField),
        };
        let address = self.unless_behind_pointer(&on_it, ir::raw_const(on_it.clone()));
        let (borrows_receiver, holes) =
            (self.cx.runtime("borrows_receiver"), args.iter().map(|_| quote!(_)));
        let args = locate(quote!(#address, #advice, #method(#(#holes),*)), method.span());
        let check = quote!(#borrows_receiver!(#args));
        self.add_advice(local, check, method.span())
    }

    /// `move || { let Job { name, .. } = job; }`, which gets a copy of all of `job`.
    pub(super) fn advise_on_capture(&mut self, local: LocalId, at: Span) -> Option<()> {
        (self.is_slot(local) && !self.is_twin()).then_some(())?;
        let (copied_field, it) = (self.cx.runtime("copied_field"), &self.it);
        self.add_advice(local, quote!(#copied_field(#it, 0)), at)
    }

    /// `list![name]`, which the step refuses with the words "in pattern guard". This gives the lowered twin a borrow to hold
    /// for all of `scope`, if that hinders only a macro that moves or changes the local.
    pub(super) fn advise_on_view(&self, view: &Binding, scope: &Expr) -> Option<Expr> {
        let (local, at) = (view.local?, view.name.span());
        let place = self.slot(local, at);
        let count = |code: &Expr| count_word(quote!(#code), &quote!(#place).to_string());
        let mut in_macros = 0;
        // `unsafe` code may write through a raw pointer in the local, which the borrow would forbid. In `|row| row.id` the
        // word is not the local, whose own borrows may have ended. A statement gets its advice from `only_reads`.
        let is_in_doubt = |unknown: &UnknownMacro| {
            let has_closure = unknown.call.tokens.to_string().contains('|');
            unknown.is_enclosed || has_closure || guesses::may_hide_unsafe(&unknown.call)
        };
        let has_doubt = ir::search(
            |finder| finder.visit_expr(scope),
            |expr| {
                if let (Some(Node::Unknown(unknown)), Expr::Call(call)) = (self.cx.node(expr), expr)
                {
                    if is_in_doubt(unknown) {
                        return Search::Found;
                    }
                    let names = call.args.iter().take(unknown.names.len());
                    in_macros += names.map(count).sum::<usize>();
                }
                Search::Descend
            },
        );
        // The macro may name only a field, or mean something else by that word. So the borrow must not fail by itself.
        let leaves_it_free = |used: &Use| match used.access {
            Access::Value if used.is_whole => used.mention.usage != Usage::Again,
            _ if used.is_captured_by_move => false,
            Access::Receiver => used.is_whole && self.cx[local].is_owned,
            access => access == Access::Borrow,
        };
        let mut uses = self.plan.storage.uses.iter().filter(|used| used.mention.local == local);
        // The twin borrows a `mut` local there in any case.
        let is_free = self.cx[local].is_mutable || uses.all(leaves_it_free);
        (is_free && !has_doubt && !self.advice.has_unsafe && count(scope) == in_macros)
            .then_some(())?;
        // The borrow keeps alive what the local borrows, as `first` does in `list.push(copy!(first))`. A parameter
        // that is not `mut` borrows no other local.
        let is_as_given = self.cx[local].origin == Origin::Parameter && !self.cx[local].is_mutable;
        (is_as_given || !self.names_another(local, scope)).then_some(())?;
        let read_by_macro = locate(self.cx.runtime("read_by_macro"), at);
        Some(ir::call(read_by_macro, [parse_quote_spanned!(at=> &#place), parse_quote!(0)]))
    }

    /// `code` has the marker or the name of a local other than this one.
    fn names_another(&self, local: LocalId, code: &Expr) -> bool {
        let mut words = BTreeSet::new();
        for_each_token(quote!(#code), &mut |token| _ = words.insert(token.to_string()));
        let is_named = |other: LocalId| {
            words.contains(&self.names.get(&other).unwrap_or(&self.cx[other].name).to_string())
        };
        let marked = self.cx.locals_in(code);
        self.cx
            .local_ids()
            .any(|other| other != local && (marked.contains(&other) || is_named(other)))
    }

    /// As [`Self::stand_in`], if this may be the last use of the place.
    fn stand_in_at_last_use(&self, place: &Expr) -> Option<(LocalId, Expr)> {
        let root = self.cx.mentioned(Place::of(place).root);
        self.stand_in(place).filter(|_| root.is_none_or(|mention| self.may_move(mention)))
    }

    /// The slot that `place` is in, and that place in `it`. `None` unless Rust could move out of there.
    fn stand_in(&self, place: &Expr) -> Option<(LocalId, Expr)> {
        (!self.is_twin() && self.closure_depth == 0 && !guesses::is_indexed(place)).then_some(())?;
        let root = Place::of(place).root;
        let local = match self.cx.node(root)? {
            Node::Local(mention) => mention.local,
            Node::Temporary(temporary) => temporary.local?,
            _ => return None,
        };
        (self.is_slot(local) && guesses::may_own(&Place::of(root), self.cx)).then_some(())?;
        let mut on_it = place.clone();
        *ir::root_mut(&mut on_it) = ir::path(self.it.clone());
        Some((local, on_it))
    }

    /// `answer`, unless a pointer other than a `Box` lies on the way to `place`.
    fn unless_behind_pointer(&self, place: &Expr, answer: Expr) -> Expr {
        let bases = std::iter::successors(ir::base_of(place), |base| ir::base_of(base));
        let (bases, about) =
            (bases.filter(|base| !matches!(base, Expr::Paren(_))), self.cx.runtime("about"));
        let is_same_place = usize::from(matches!(place, Expr::Paren(_)));
        bases.skip(is_same_place).fold(
            answer,
            |answer, base| parse_quote!(#about(&raw const #base, 0).unless_pointer(#answer)),
        )
    }

    /// The closure is `FnOnce` if `used` moves. With `never()`, the borrow checker skips it.
    fn refuse_move(
        &mut self,
        local: LocalId,
        place: &Expr,
        used: TokenStream,
        at: Span,
    ) -> Option<()> {
        let [moves_nothing, owned, never] =
            ["moves_nothing", "Owned", "never"].map(|item| self.cx.runtime(item));
        let owner = self.unless_behind_pointer(place, parse_quote!(#owned));
        self.add_advice(local, quote!(#moves_nothing(#owner, || { #never(); #used; })), at)
    }

    fn add_advice(&mut self, local: LocalId, check: TokenStream, at: Span) -> Option<()> {
        let (it, value_of, slot) = (&self.it, self.cx.runtime("value_of"), self.slot(local, at));
        self.advice
            .checks
            .extend(locate(quote!({ let mut #it = #value_of(#slot.ptr()); #check; };), at));
        Some(())
    }
}
