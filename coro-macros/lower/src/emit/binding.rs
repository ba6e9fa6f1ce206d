//! Where locals come into being: `let`, conditions, match arms and the start of an arm.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;

use super::Printer;
use super::slot::View;
use crate::names::is_same_name;
use crate::patterns::{blank, map_bindings};
use crate::tree::*;

impl Printer<'_> {
    pub(super) fn name(&self, local: LocalId) -> &Ident {
        self.storage.name(local, &self.cx.locals)
    }

    fn mutability(&self, local: LocalId) -> Option<TokenStream> {
        let Local { mutable, name, .. } = &self.cx.locals[local];
        (*mutable && !self.storage.slots.contains_key(&local))
            .then(|| quote_spanned!(name.span()=> mut))
    }

    /// Makes `local` the newest, so that it drops before all that were declared so far.
    pub(super) fn rebind(&self, local: LocalId) -> TokenStream {
        let (mutability, name) = (self.mutability(local), self.name(local));
        quote!(let #mutability #name = #name;)
    }

    /// `let local;`, unless the arm has no use for it and so could not infer its type.
    pub(super) fn declare(&self, local: LocalId) -> TokenStream {
        let is_unused =
            self.storage.needed.get(self.arm).is_some_and(|needed| !needed.contains(&local));
        if is_unused && self.cx.locals[local].origin == Origin::Late {
            return TokenStream::new();
        }
        self.declare_as(local, self.cx.locals[local].ty.as_ref())
    }

    fn declare_as(&self, local: LocalId, ty: Option<&syn::Type>) -> TokenStream {
        let (mutability, name, ty) = (self.mutability(local), self.name(local), ty.into_iter());
        let Some(slot) = self.storage.slots.get(&local) else {
            return quote!(let #mutability #name #(: #ty)*;);
        };
        let pinned = ty.map(|ty| {
            let pinned = self.runtime("Pinned");
            quote!(: #pinned<#ty>)
        });
        quote!(let #name #(#pinned)* = #slot.vacant();)
    }

    fn may_drop(&self, local: LocalId) -> bool {
        self.cx.locals[local].shape.may_need_drop()
    }

    /// What follows a pattern: it moves bindings into their slots, and declares their heirs.
    pub(super) fn prologue(&self, pattern: &Pattern) -> TokenStream {
        self.settle(&pattern.bindings, pattern.reordered && self.variants.is_some())
    }

    /// Once one local is out of order, each later one is bound again to keep its place.
    fn settle(&self, bindings: &[LocalId], mut is_disturbed: bool) -> TokenStream {
        let mut tokens = TokenStream::new();
        for local in self.cx.locals.with_heirs(bindings) {
            let name = self.name(local);
            if self.cx.locals[local].must_not_move
                && self.variants.is_some()
                && self.may_drop(local)
            {
                let not_moved = self.runtime("not_moved");
                tokens.extend(quote_spanned!(name.span()=> #not_moved(&#name);));
            }
            if self.cx.locals[local].is_heir {
                tokens.extend(self.declare(local));
                is_disturbed = self.variants.is_some();
            } else if let Some(slot) = self.storage.slots.get(&local) {
                tokens.extend(quote!(let #name = #slot.pin(#name);));
                is_disturbed |= self.may_drop(local);
            } else if is_disturbed && self.may_drop(local) {
                tokens.extend(self.rebind(local));
            }
        }
        tokens
    }

    /// Takes up the locals of a scope that the arm starts in. `is_inner` if the scope ends
    /// before the arm does.
    pub(super) fn reopen(&self, locals: &[LocalId], is_inner: bool) -> TokenStream {
        if self.arm == 0 {
            let params = locals.iter().copied().filter(|&id| !self.cx.locals[id].is_heir);
            return self.settle(&Vec::from_iter(params), false);
        }
        let (mut tokens, mut is_disturbed) = (TokenStream::new(), is_inner);
        for &local in locals {
            let Local { origin, is_heir, .. } = self.cx.locals[local];
            if self.storage.kept[self.arm].contains(&local) {
                if is_disturbed && self.may_drop(local) && origin != Origin::Child {
                    tokens.extend(self.rebind(local));
                }
            } else if self.storage.needed[self.arm].contains(&local) {
                tokens.extend(self.declare(local));
                is_disturbed |= is_heir;
            }
        }
        tokens
    }

    /// A scope that the arm starts in needs braces only if something drops at its end.
    pub(super) fn reopened_scope(&mut self, block: &Block, is_last: bool) -> TokenStream {
        let Some((Stmt::Reopen(locals), rest)) = block.stmts.split_first() else { return quote!() };
        let reopened = self.reopen(locals, true);
        let declares =
            |stmt: &Stmt| matches!(stmt, Stmt::Let(_) | Stmt::Declare(_) | Stmt::Item(_));
        let is_kept = |local: &&LocalId| self.storage.kept[self.arm].contains(local);
        if let [iter] = locals.as_slice()
            && self.cx.locals[*iter].origin == Origin::Iterator
            && is_kept(&iter)
            && !reopened.is_empty()
            && !rest.iter().any(|stmt| declares(stmt) || stmt.diverges())
        {
            let (rest, release) = (self.list(rest, false), self.release(locals));
            return quote!(#rest #release);
        }
        let needs_braces = !reopened.is_empty() || rest.iter().any(declares);
        let rest = self.list(rest, is_last);
        if needs_braces { quote!({ #reopened #rest }) } else { rest }
    }

    pub(super) fn release(&self, temporaries: &[LocalId]) -> TokenStream {
        let (drop, newest_first) =
            (self.runtime("drop"), temporaries.iter().rev().map(|&id| self.name(id)));
        if temporaries.len() == 1 {
            quote!(#drop(#(#newest_first)*);)
        } else {
            quote!(#drop((#(#newest_first),*));)
        }
    }

    pub(super) fn pattern(&self, pattern: &Pattern) -> syn::Pat {
        if !pattern.bindings.iter().any(|id| self.storage.renamed.contains_key(id)) {
            return pattern.syntax.clone();
        }
        map_bindings(&pattern.syntax, &mut |name| {
            let is_this = |id: &&LocalId| is_same_name(&self.cx.locals[**id].name, &name.ident);
            if let Some(&local) = pattern.bindings.iter().find(is_this) {
                name.ident = self.name(local).clone();
            }
            true
        })
    }

    pub(super) fn let_statement(&mut self, binding: &Let) -> TokenStream {
        let Let { attrs, span, pattern, ty, init, otherwise, .. } = binding;
        let is_slotted = pattern.bindings.iter().any(|id| self.storage.slots.contains_key(id));
        let heirs = self.cx.locals.with_heirs(&pattern.bindings);
        let Some(init) = init else {
            if !is_slotted && heirs.len() == pattern.bindings.len() {
                let (syntax, ty) = (self.pattern(pattern), ty.iter());
                return quote_spanned!(*span=> #(#attrs)* let #syntax #(: #ty)*;);
            }
            if ty.is_some() && pattern.simple().is_none() {
                let message = "declare each of these with a `let` of its own";
                return syn::Error::new_spanned(&pattern.syntax, message).into_compile_error();
            }
            let own_type = |id| ty.as_ref().filter(|_| pattern.simple() == Some(id));
            return heirs
                .into_iter()
                .map(|id| {
                    if self.cx.locals[id].is_heir {
                        self.declare(id)
                    } else {
                        self.declare_as(id, own_type(id))
                    }
                })
                .collect();
        };
        if let (Some(local), None, None) = (pattern.simple(), ty, otherwise)
            && let Some(slot) = self.storage.slots.get(&local)
        {
            let (value, name) = (self.value(init), self.name(local));
            let heirs = heirs[1..].iter().map(|&heir| self.declare(heir));
            return quote!(#(#attrs)* let #name = #slot.pin(#value); #(#heirs)*);
        }
        let (syntax, value) = self.test(pattern, init, otherwise.is_some());
        let otherwise =
            otherwise.as_ref().map(|otherwise| self.block(quote!(), otherwise, false)).into_iter();
        let (ty, prologue) = (ty.iter(), self.prologue(pattern));
        quote_spanned!(*span=> #(#attrs)* let #syntax #(: #ty)* = #value #(else #otherwise)*; #prologue)
    }

    /// Both sides of `let pattern = value`. A slot gives up its value only if the pattern matches.
    fn test(
        &mut self,
        pattern: &Pattern,
        value: &Expr,
        may_fail: bool,
    ) -> (TokenStream, TokenStream) {
        let syntax = self.pattern(pattern);
        match self.slot_owner(value).filter(|_| pattern.takes.is_some()) {
            None => (syntax.into_token_stream(), self.expr(value, pattern.access(), false)),
            Some(owner) if may_fail => {
                let (some, blank) = (self.runtime("Some"), blank(&syntax));
                (
                    quote!(#some(#syntax)),
                    quote!(#owner.take_if(|place| ::core::matches!(*place, #blank))),
                )
            }
            Some(owner) => (syntax.into_token_stream(), quote!(#owner.take())),
        }
    }

    /// The condition, and what starts the branch that it leads to.
    pub(super) fn links(&mut self, links: &[Link]) -> (TokenStream, TokenStream) {
        let (mut conditions, mut prologue, views) =
            (Vec::new(), TokenStream::new(), self.views.len());
        for Link { pattern, value, .. } in links {
            let Some(pattern) = pattern else {
                conditions.push(self.value(value));
                continue;
            };
            let span = syn::spanned::Spanned::span(&pattern.syntax);
            let (syntax, value_tokens) = self.test(pattern, value, true);
            conditions.push(quote_spanned!(span=> let #syntax = #value_tokens));
            prologue.extend(self.prologue(pattern));
            self.views.extend(pattern.bindings.iter().map(|&id| (id, View::Plain)));
        }
        self.views.truncate(views);
        (quote!(#(#conditions)&&*), prologue)
    }

    /// `owner` is that of the scrutinee's slot.
    pub(super) fn match_arm(
        &mut self,
        arm: &MatchArm,
        owner: Option<&TokenStream>,
        is_last: bool,
    ) -> TokenStream {
        let MatchArm { attrs, pattern, guard, body } = arm;
        let (mut syntax, mut prologue, mut view) =
            (self.pattern(pattern), self.prologue(pattern), View::Plain);
        if let Some(owner) =
            owner.filter(|_| pattern.takes.is_some() && !pattern.bindings.is_empty())
        {
            prologue =
                quote!(let #syntax = #owner.take() else { ::core::unreachable!() }; #prologue);
            view = View::ByReference;
            syntax = map_bindings(&syntax, &mut |name| {
                (name.by_ref, name.mutability) = (Some(Default::default()), None);
                let is_named = |link: &Link| {
                    link.value.any_use(|used| *self.name(used.mention.local) == name.ident)
                };
                guard.iter().any(is_named)
            });
        }
        let views = self.views.len();
        self.views.extend(pattern.bindings.iter().map(|&id| (id, view)));
        let (condition, more) = self.links(guard);
        self.views.truncate(views);
        prologue.extend(more);
        let guard = (!guard.is_empty()).then(|| quote!(if #condition));
        let body = match &body.kind {
            Kind::Block { keyword, block, .. } if keyword.is_empty() && body.attrs.is_empty() => {
                self.block(prologue, block, is_last)
            }
            _ if prologue.is_empty() => self.value(body),
            // As in `Expr::keep_as_arm`.
            _ if body.mixes_operands_and_temporaries(&self.cx.locals) => {
                let body = self.value(body);
                quote!({ #prologue match () { _ => #body } })
            }
            _ => {
                let body = self.value(body);
                quote!({ #prologue #body })
            }
        };
        quote!(#(#attrs)* #syntax #guard => #body,)
    }
}
