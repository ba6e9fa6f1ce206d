//! `move` closures and `async move` blocks that name a kept local.
//!
//! The local is bound just outside, in the machine and in the twin, and the closure's tokens stay as they
//! are. If the closure names only fields, the binding has only those:
//!
//! ```text
//! move || send(job)     →  { let job = job.take(); move || send(job) }
//! move || job.id        →  { let job = Fields { id: .. }; move || job.id }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, Ident, Member, Stmt, parse_quote};

use super::{Leaf, Speller};
use crate::guesses;
use crate::ir::{self, Access, Borrower, LocalId, Mention, Node, Usage, Use, Walk};
use crate::prepare::Edition;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// A field that a `move` closure names.
struct Field {
    member: Member,
    /// Only an unknown macro or a pattern names it, and either may ignore it. So it has to be `Copy`.
    is_doubtful: bool,
}

impl Speller<'_> {
    /// The `let` that gives a `move` closure what it captures of a local.
    pub(super) fn bind_moved(
        &mut self,
        local: LocalId,
        uses: &[Use],
        closure: &Expr,
        at: Span,
    ) -> Stmt {
        let is_needed_later = uses.iter().all(|used| used.mention.usage == Usage::Again);
        let hint = self.cx[local].hint;
        let is_whole = hint.is_reference()
            || hint.is_copy()
            || uses.iter().any(|used| guesses::captures_all(used, closure, self.cx))
            || self.plan.editions.at(at) == Edition::E2018;
        let fields = (!is_whole && self.closure_depth == 0)
            .then(|| self.captured_fields(local, uses, closure));
        let mut value = match fields.flatten() {
            Some(fields) if self.is_twin() => self.move_fields(local, &fields, at),
            Some(fields) => {
                let from_stack_copy = self.taken_from_stack_copy(local, uses, closure);
                let is_needed = !uses.iter().all(may_be_ignored);
                self.take_fields(local, &fields, &from_stack_copy, is_needed, at)
            }
            None => {
                // A pattern may capture any part, so then the whole has to be `Copy`, which a bare place proves.
                let usage = if is_whole && !is_needed_later { Usage::Last } else { Usage::Again };
                if !is_whole {
                    self.advise_on_capture(local, at);
                }
                let mut whole = ir::path(self.cx.marker(Node::Local(Mention { local, usage }), at));
                self.expr(&mut whole, if is_whole { Access::Value } else { Access::Borrow });
                whole
            }
        };
        let (name, mutability) =
            (self.visible_name(local), self.cx[local].is_mutable.then(|| quote!(mut)));
        let lint = (self.is_twin() && !hint.is_copy())
            .then(|| self.prove_captured(local, uses, closure, &mut value));
        let lint = lint.flatten();
        parse_quote!(#lint let #mutability #name = #value;)
    }

    /// The `let` before the closure moves the local, which is wrong unless the closure captures all
    /// of it. If only a macro or a pattern names it, we cannot see that. So
    /// `deny(unused_variables)` proves that the closure captures it, and `captured_whole` that its
    /// type cannot be captured in part.
    fn prove_captured(
        &mut self,
        local: LocalId,
        uses: &[Use],
        closure: &Expr,
        value: &mut Expr,
    ) -> Option<TokenStream> {
        let is_in_macro = |used: &Use| used.lent_to == Some(Borrower::UnknownMacro);
        let wholes = Vec::from_iter(
            uses.iter().filter(|used| guesses::captures_all(used, closure, self.cx)),
        );
        let name = self.cx[local].name.clone();
        if !wholes.is_empty()
            && wholes.iter().all(|used| is_in_macro(used))
            && !self.cx[local].hint.is_reference()
        {
            let mut calls = self.macros_in(closure);
            calls.retain(|call| guesses::fields_in_macro(call, &name).is_none());
            if !calls
                .iter()
                .any(|call| guesses::is_in_format_string(call, &name) || self.prove_library(call))
            {
                let (proof, at) = (self.cx.runtime("captured_whole"), wholes[0].marker.span());
                let choice = locate(quote!(0), at);
                let (proof, local) =
                    (locate(proof, at), locate(ir::take(value).into_token_stream(), at));
                *value = parse_quote!(#proof(#local, #choice));
            }
        }
        uses.iter()
            .all(|used| is_in_macro(used) || (used.is_whole && used.is_discriminated))
            .then_some(())?;
        if name.to_string().starts_with('_') {
            self.cx.error(uses[0].marker.span(), format!("start this `move` closure with `let _ = &{name};`, since the macro may ignore it"));
        }
        let reason = "a `move` closure must use each kept local that its macros name";
        Some(quote!(#[deny(unused_variables, reason = #reason)]))
    }

    fn macros_in(&self, closure: &Expr) -> Vec<syn::Macro> {
        let mut calls = Vec::new();
        self.cx.for_each_node(|finder| finder.visit_expr(closure), &mut |node| {
            calls.extend(if let Node::Unknown(unknown) = node {
                Some(unknown.call.clone())
            } else {
                None
            });
        });
        calls
    }

    /// Whether the macro is one of a crate that we know, which uses each argument as it is written.
    pub(super) fn prove_library(&mut self, call: &syn::Macro) -> bool {
        let library = guesses::library_of(call, self.cx);
        library
            .map(|library| self.cx.library_macros.push((call.path.clone(), library.into())))
            .is_some()
    }

    fn captured_fields(
        &mut self,
        local: LocalId,
        uses: &[Use],
        closure: &Expr,
    ) -> Option<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::new();
        for used in uses.iter().filter(|used| used.lent_to != Some(Borrower::UnknownMacro)) {
            let member = used.field.clone()?;
            let mut same = uses.iter().filter(|other| other.field == used.field);
            let is_doubtful = same.all(may_be_ignored);
            if fields.iter().all(|field| field.member != member) {
                fields.push(Field { member, is_doubtful });
            }
        }
        for call in self.macros_in(closure) {
            for member in
                guesses::fields_in_macro(&call, &self.cx[local].name).into_iter().flatten()
            {
                if fields.iter().all(|field| field.member != member) {
                    fields.push(Field { member, is_doubtful: !self.prove_library(&call) });
                }
            }
        }
        Some(fields)
    }

    /// A value with only these fields, unless they turn out to be behind a pointer.
    fn take_fields(
        &mut self,
        local: LocalId,
        fields: &[Field],
        from_stack_copy: &[&Use],
        is_needed: bool,
        at: Span,
    ) -> Expr {
        self.cx.names.import_trait("CapturesFields");
        let [stack_copy, copy_guard] = self.stack_copy_names(local);
        let (slot, it) = (self.slot(local, at), &self.it);
        let address = |member: &Member| quote!(&raw const (*#slot.ptr()).#member);
        let value = with_fields(fields, |Field { member, is_doubtful }| {
            let address = address(member);
            let value = match from_stack_copy.iter().any(|used| used.field.as_ref() == Some(member))
            {
                _ if *is_doubtful => quote!(#it.copy(#address, 0)),
                true => quote!(#stack_copy.0.#member),
                false => quote!(#it.take(#address, 0)),
            };
            locate(value, first_span(member))
        });
        // A closure drops fields in the order of their declaration, which only an index shows.
        let named = fields.iter().filter(|field| matches!(field.member, Member::Named(_)));
        let proof = (named.clone().count() > 1).then(|| {
            let addresses = named.map(|field| address(&field.member));
            let and_field = self.cx.runtime("and_field");
            let list =
                addresses.fold(quote!(()), |rest, address| quote!(#and_field(#rest, #address, 0)));
            locate(quote!(#it.in_any_order(|| #list);), at)
        });
        let owned = (!is_needed)
            .then(|| locate(quote!(#it.start_this_closure_with_a_let_that_borrows();), at));
        let has_stack_copy = self.stack_copies.contains_key(&local);
        let proofs = Vec::from_iter(
            proof
                .into_iter()
                .chain(owned)
                .chain(has_stack_copy.then(|| quote!(#it.beside(&#copy_guard);))),
        );
        let value = if proofs.is_empty() { value } else { quote!({ #(#proofs)* #value }) };
        let fields = ir::method_call(slot.clone(), "fields", at, [parse_quote!(|#it| #value)]);
        // That closure takes its fields from the stack copy as soon as it is made.
        if from_stack_copy.is_empty() {
            fields
        } else {
            parse_quote!({ (&#copy_guard).sync(); #fields })
        }
    }

    /// The twin of [`Self::take_fields`]. The borrow checker skips the branch that does not apply.
    fn move_fields(&mut self, local: LocalId, fields: &[Field], at: Span) -> Expr {
        self.cx.names.import_trait("OwnsFields");
        let (place, whole) = (self.slot(local, at), self.leaf(local, Leaf::Take(Usage::Last), at));
        let (typed, it) = (self.unreached(ir::raw_const(place.clone())), &self.it);
        // A closure captures all of a packed struct, whose fields cannot be borrowed.
        let parts = with_fields(
            fields,
            |Field { member, .. }| quote!((_ = &#place.#member, #place.#member).1),
        );
        let [capture, any] = ["capture", "any"].map(|item| self.cx.runtime(item));
        parse_quote!(match #capture(#typed) {
            #it if #any() => #it.if_pointer().then(#whole),
            #it => #it.if_owner().then(#parts),
        })
    }
}

/// A pattern captures only what it binds or tells apart.
fn may_be_ignored(used: &Use) -> bool {
    used.access == Access::Parts && !used.is_discriminated
}

/// A tuple or a struct that has just these fields.
fn with_fields(fields: &[Field], value: impl Fn(&Field) -> TokenStream) -> TokenStream {
    let index_of = |field: &Field| {
        if let Member::Unnamed(index) = &field.member { Some(index.index) } else { None }
    };
    if let Some(last) = fields.iter().filter_map(index_of).max() {
        let field_at = |index| fields.iter().find(|field| index_of(field) == Some(index));
        let parts = (0..=last).map(|index| field_at(index).map_or(quote!(()), &value));
        return quote!((#(#parts,)*));
    }
    let types: Vec<Ident> = (0..fields.len()).map(|index| format_ident!("T{index}")).collect();
    let (members, values) =
        (Vec::from_iter(fields.iter().map(|field| &field.member)), fields.iter().map(value));
    quote!({ struct Fields<#(#types),*> { #(#members: #types),* } Fields { #(#members: #values),* } })
}
