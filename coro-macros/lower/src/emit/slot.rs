//! How the machine spells a local that lives in a slot. The local's name stands for the slot's
//! owner: `*x.ptr()` is the place, `x.take()` the value, and `x.set(..)` an assignment.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use super::Printer;
use crate::normalise::reached_freely;
use crate::source::locate;
use crate::tree::*;

/// Another way to reach a local than through its slot.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// It has just been bound, or taken out for a `move` closure.
    Plain,
    /// A guard looks at it, before the pattern may take it.
    ByReference,
    /// A closure borrows it.
    Captured,
}

impl Printer<'_> {
    pub(super) fn view(&self, local: LocalId) -> Option<View> {
        match self.views.iter().rev().find(|(id, _)| *id == local) {
            Some((_, view)) => Some(*view),
            None => (!self.storage.slots.contains_key(&local)).then_some(View::Plain),
        }
    }

    /// The user's own token where that will do, so that errors point at it.
    pub(super) fn spelling(&self, mention: &Mention) -> syn::Ident {
        let name = self.name(mention.local);
        let is_as_written = name.unraw() == mention.ident.unraw();
        if is_as_written {
            return mention.ident.clone();
        }
        let mut name = name.clone();
        name.set_span(name.span().located_at(mention.ident.span()));
        name
    }

    pub(super) fn mention(&self, mention: &Mention, access: Access) -> TokenStream {
        let name = self.spelling(mention);
        let is_copy = self.cx.locals[mention.local].shape.is_copy();
        let span = Span::mixed_site().located_at(mention.ident.span());
        match (self.view(mention.local), access) {
            (Some(View::Plain), _) => name.into_token_stream(),
            (Some(View::ByReference), _) => quote!((*#name)),
            (Some(View::Captured), _) => quote!((**#name)),
            (None, Access::Value) if !is_copy => quote!(#name.take()),
            (None, Access::Base | Access::Receiver | Access::BorrowedReceiver) => {
                quote_spanned!(span=> (*#name.ptr()))
            }
            (None, _) => quote_spanned!(span=> *#name.ptr()),
        }
    }

    /// Gives each local that came without a pointer its owner again.
    pub(super) fn resume_resting(&self, at: PointId) -> TokenStream {
        let kept = self.storage.kept[at.0].iter();
        let resting = kept.filter(|&&id| self.storage.rests(id, at, &self.cx.locals));
        let resume = |id: &LocalId| {
            let (name, slot) = (self.name(*id), &self.storage.slots[id]);
            quote!(let #name = #slot.resume(#name);)
        };
        resting.map(resume).collect()
    }

    /// The `Pinned` that owns `place`, if the place is the whole of a slot.
    pub(super) fn slot_owner(&mut self, place: &Expr) -> Option<TokenStream> {
        let mention = place.as_local()?;
        self.view(mention.local).is_none().then(|| self.spelling(mention).into_token_stream())
    }

    /// As [`Printer::slot_owner`], but a temporary is made first.
    pub(super) fn owner(&mut self, place: &Expr) -> Option<TokenStream> {
        let Kind::Temporary { local, value } = &place.unparenthesised().kind else {
            return self.slot_owner(place);
        };
        let value = self.value(value);
        let (name, slot) = (self.name(*local), self.storage.slots.get(local));
        Some(quote!(#name.set(#slot, #value)))
    }

    pub(super) fn assignment_to_slot(&mut self, form: &Form) -> Option<TokenStream> {
        let [value, place] = form.operands.as_slice() else { return None };
        let owner = (form.role == Role::Assign).then(|| self.slot_owner(&place.expr))??;
        let slot = self.storage.slots.get(&place.expr.as_local()?.local);
        let value = self.value(&value.expr);
        Some(quote!(#owner.set(#slot, #value)))
    }

    /// The forms that need more than another spelling of an operand.
    pub(super) fn form_on_slot(&mut self, form: &Form) -> Option<TokenStream> {
        let first = form.operands.first()?;
        match (&form.role, &first.expr.kind) {
            (Role::Assign, _) => self.assignment_to_slot(form).map(|set| quote!(_ = #set)),
            (Role::Pin, Kind::Temporary { local, value }) => {
                let value = self.value(value);
                let (name, slot) = (self.name(*local), self.storage.slots.get(local));
                Some(quote!(#name.set_pinned(#slot, #value)))
            }
            (Role::StartCall { call }, _) => {
                let owner = self.owner(&first.expr)?;
                Some(self.start_call(owner, call, self.receiver_check(&first.expr)))
            }
            (Role::FinishCall, _) => {
                let operands: Vec<_> =
                    form.operands.iter().map(|operand| self.argument(&operand.expr)).collect();
                Some(fill(&form.template, &operands))
            }
            (Role::Method(_) | Role::Call, _) if self.may_consume(first) => {
                let owner = self.owner(&first.expr)?;
                let call = CallTemplate {
                    template: form.template.clone(),
                    arguments: form.operands.len() - 1,
                };
                // The arguments are coerced in order, as their tuple is built. Only the receiver waits.
                let are_plain =
                    form.operands[1..].iter().all(|later| later.expr.only_names_values());
                let checks = if are_plain { quote!() } else { self.receiver_check(&first.expr) };
                let started = self.start_call(owner, &call, checks);
                let arguments =
                    form.operands[1..].iter().map(|operand| self.argument(&operand.expr));
                Some(quote!(#started.call((#(#arguments,)*))))
            }
            _ => None,
        }
    }

    fn may_consume(&self, receiver: &Operand) -> bool {
        let local = match &receiver.expr.unparenthesised().kind {
            Kind::Temporary { local, .. } => *local,
            Kind::Local(mention) if mention.last => mention.local,
            _ => return false,
        };
        receiver.access == Access::Receiver && self.cx.locals[local].shape.may_be_consumed()
    }

    /// A tuple would move a `&mut` that a call only reborrows.
    fn argument(&mut self, argument: &Expr) -> TokenStream {
        let is_reborrowed = argument.shape(&self.cx.locals) == Shape::MutRef && argument.is_place();
        if is_reborrowed {
            let place = self.expr(argument, Access::Borrow, false);
            return quote!(&mut *#place);
        }
        self.value(argument)
    }

    fn receiver_check(&self, receiver: &Expr) -> TokenStream {
        if !receiver.shape(&self.cx.locals).may_deref() {
            return TokenStream::new();
        }
        let check = reached_freely(&word("it").into_token_stream(), self.cx);
        locate(quote!(if false { #check }), receiver.span)
    }

    /// Writes the call for each thing that it may do to its receiver. See `machine/method.rs`.
    /// `checks` prove that no `Deref` can tell that it runs after all the arguments.
    fn start_call(
        &self,
        owner: TokenStream,
        call: &CallTemplate,
        checks: TokenStream,
    ) -> TokenStream {
        let (it, answer) = (word("it"), word("answer"));
        let arguments: Vec<_> = (1..=call.arguments).map(argument_name).collect();
        let on = |receiver: TokenStream| {
            let operands =
                [receiver].into_iter().chain(arguments.iter().map(ToTokens::to_token_stream));
            fill(&call.template, &Vec::from_iter(operands))
        };
        let (probed, by_value, in_place) =
            (on(quote!((#it.0))), on(quote!(#it)), on(quote!((*#it))));
        let [ask, never, given] = ["ask", "never", "given"].map(|item| self.runtime(item));
        let tuple = quote!((#(#arguments,)*));
        quote! {
            #owner.borrow_or_consume(
                |mut #it| #ask(|#tuple| { #never(); #it.whole(); #probed }),
                |#answer, mut #it, #tuple| { #checks #given(#answer); #by_value },
                |#answer, #it, #tuple| { #given(#answer); #in_place },
            )
        }
    }

    /// A closure must capture the value in a slot, and not its owner.
    pub(super) fn closure(&mut self, closure: &Closure) -> TokenStream {
        let (mut captures, views) = (TokenStream::new(), self.views.len());
        for Capture { mention, mode } in &closure.captures {
            if self.view(mention.local).is_some() {
                continue;
            }
            let name = self.spelling(mention);
            let (view, value) = match mode {
                CaptureMode::Moved => (View::Plain, quote!(#name.take())),
                CaptureMode::FieldsMoved => (View::Plain, quote!(*#name.ptr())),
                CaptureMode::BorrowedOrMoved if mention.last => (View::Plain, quote!(#name.take())),
                _ => (View::Captured, quote!(#name.for_closure())),
            };
            let own_name = self.name(mention.local);
            captures.extend(quote!(let mut #own_name = #value;));
            self.views.push((mention.local, view));
        }
        let (head, body) = (&closure.head, self.value(&closure.body));
        self.views.truncate(views);
        if captures.is_empty() { quote!(#head #body) } else { quote!(({ #captures #head #body })) }
    }
}

fn word(name: &str) -> syn::Ident {
    syn::Ident::new(name, Span::mixed_site())
}

fn argument_name(number: usize) -> syn::Ident {
    word(&format!("arg{number}"))
}
