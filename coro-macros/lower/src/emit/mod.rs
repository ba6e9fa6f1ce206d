//! Pass 8: writes the machine.
//!
//! The function's new body declares the enum of its states, and returns a `Machine` made of the
//! first state and a closure that runs one poll: a `match` with an arm for each state.

mod binding;
mod expr;
mod extras;
mod slot;
mod states;
mod unknown;

pub use states::{Variants, arm_names};

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, Lifetime};

use crate::cut::{Arm, Point};
use crate::normalise::Wait;
use crate::signature::Signature;
use crate::storage::{Layout, Storage};
use crate::tree::*;

/// The names that the machine has for its own things.
pub struct Words {
    state: Ident,
    cx: Ident,
    next: Ident,
    own_type: Ident,
    watch: Ident,
    suspended_block: Lifetime,
    poll_loop: Lifetime,
    step_loop: Lifetime,
    arm_block: Lifetime,
}

/// Turns trees back into tokens: those of the machine's arms, or of the plain copy.
struct Printer<'a> {
    cx: &'a Context,
    signature: &'a Signature,
    storage: &'a Storage,
    /// The machine's storage, which the copy has to know of too.
    machine: &'a Storage,
    words: &'a Words,
    /// `None` for the copy.
    variants: Option<&'a Variants<'a>>,
    arm: usize,
    /// Locals that have a slot, and are seen otherwise just here.
    views: Vec<(LocalId, slot::View)>,
    /// How many loops and labelled blocks stand between here and the machine's own loop.
    nesting: usize,
    names_step_loop: bool,
    checks_recursion: bool,
}

pub struct Parts<'a> {
    pub signature: &'a Signature,
    pub copy: &'a Body,
    pub arms: &'a [Arm],
    pub storage: &'a Storage,
}

/// The statements of the function's new body.
pub fn emit(parts: &Parts<'_>, cx: &mut Context) -> TokenStream {
    let Parts { signature, copy, arms, storage } = *parts;
    let words = Words::new(cx);
    let hides_lifetimes = storage.is_checked_by_copy && !cx.options.clone;
    let slots = hides_lifetimes.then(|| SlotNames::new(storage, cx));
    let variants = Variants::new(arms, storage, cx);
    let plain = Storage::default();
    let copy = storage.is_checked_by_copy.then(|| {
        Printer { storage: &plain, ..Printer::new(cx, signature, storage, &words) }.copy(copy)
    });

    let mut printer =
        Printer { variants: Some(&variants), ..Printer::new(cx, signature, storage, &words) };
    let poll = printer.poll(arms, &variants);
    let poll = printer.watched(poll, arms, &variants);
    let cloned_by = cx.options.clone.then(|| printer.cloned_by(arms, &variants));
    let checked_by_copy = |machine| {
        quote! {
            #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all, clippy::pedantic, clippy::nursery)]
            unsafe { #machine }
        }
    };
    let start = variants.start(&cx.locals);
    let Words { state, cx: context, .. } = &words;
    let runtime = |item| cx.names.runtime(item);
    let (output, poll_type) = (&signature.inferred_output, runtime("Poll"));
    let machine = if let Some(SlotNames { frame, opened, all, division }) = slots {
        let (machine, never, same_types) =
            (runtime("SlottedMachine"), runtime("never"), runtime("same_types"));
        let link = quote!(|types| #same_types(#never(), types));
        checked_by_copy(quote! {
            #machine::new(#start, || #never(), #link, |#frame, #context| -> #poll_type<#output> {
                #[doc = " `never()` marks code that only tells rustc the types of the state and slots."]
                let (mut #opened, #all) = #frame.open(#link);
                let #state = &mut *#opened;
                #division
                #poll
            })
        })
    } else {
        let machine = runtime("Machine");
        let is_hidden = |&id: &LocalId| storage.name(id, &cx.locals).to_string().starts_with('_');
        let hidden = storage
            .kept
            .iter()
            .flatten()
            .any(is_hidden)
            .then(|| quote!(#[allow(clippy::used_underscore_binding)]));
        let machine = quote!(#machine::new(#start, |#state, #context| -> #poll_type<#output> { #poll }) #cloned_by);
        let unused =
            quote!(#[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]);
        if storage.is_checked_by_copy {
            checked_by_copy(machine)
        } else {
            quote!(#hidden #unused #machine)
        }
    };
    let declarations = variants.declarations(signature, cx);
    let (imports, items, macros) = (cx.names.imports(), &cx.items, cx.macro_imports());
    quote!(#imports #(#items)* #macros #declarations #copy #machine)
}

/// Prints a block as it stands, outside any machine.
pub fn print_plainly(
    block: &Block,
    renamed: BTreeMap<LocalId, Ident>,
    signature: &Signature,
    cx: &mut Context,
) -> TokenStream {
    let words = Words::new(cx);
    let storage = Storage { kept: vec![Vec::new()], renamed, ..Storage::default() };
    Printer::new(cx, signature, &storage, &words).statements(block, false)
}

impl Words {
    fn new(cx: &mut Context) -> Self {
        let mut label = |hint| {
            let name = cx.names.fresh(hint);
            Lifetime::new(&format!("'{name}"), name.span())
        };
        let [poll_loop, step_loop, arm_block, suspended_block] =
            ["poll", "step", "arm", "suspended"].map(&mut label);
        let [state, cx, next, own_type, watch] =
            ["state", "cx", "next", "own_type", "watch"].map(|hint| cx.names.fresh(hint));
        Self { state, cx, next, own_type, watch, suspended_block, poll_loop, step_loop, arm_block }
    }
}

/// How a poll gets from its frame to each slot.
struct SlotNames {
    frame: Ident,
    opened: Ident,
    all: Ident,
    division: TokenStream,
}

impl SlotNames {
    fn new(storage: &Storage, cx: &mut Context) -> Self {
        let (frame, opened) = (cx.names.fresh("frame"), cx.names.fresh("opened"));
        let mut division = TokenStream::new();
        let all = match &storage.layout {
            Some(layout) => Self::divide(layout, storage, cx, &mut division),
            None => {
                let (all, slot) = (cx.names.fresh("no_slots"), cx.names.runtime("Slot"));
                division = quote!(let _: #slot<'_, ()> = #all;);
                all
            }
        };
        Self { frame, opened, all, division }
    }

    /// Returns the name of the room for `layout`.
    fn divide(
        layout: &Layout,
        storage: &Storage,
        cx: &mut Context,
        out: &mut TokenStream,
    ) -> Ident {
        let (halves, method) = match layout {
            Layout::One(local) => return storage.slots[local].clone(),
            Layout::SideBySide(halves) => (halves, quote!(side_by_side)),
            Layout::Overlapping(halves) => (halves, quote!(overlapping)),
        };
        let (whole, mut inner) = (cx.names.fresh("slots"), TokenStream::new());
        let [first, second] =
            halves.each_ref().map(|half| Self::divide(half, storage, cx, &mut inner));
        out.extend(quote!(let (#first, #second) = #whole.#method(); #inner));
        whole
    }
}

impl<'a> Printer<'a> {
    fn new(
        cx: &'a Context,
        signature: &'a Signature,
        storage: &'a Storage,
        words: &'a Words,
    ) -> Self {
        Self {
            cx,
            signature,
            storage,
            machine: storage,
            words,
            variants: None,
            arm: 0,
            views: Vec::new(),
            nesting: 0,
            names_step_loop: false,
            checks_recursion: false,
        }
    }

    fn runtime(&self, item: &'static str) -> TokenStream {
        self.cx.names.runtime(item)
    }

    /// The function as it was written. It never runs, and rustc checks its borrows.
    fn copy(&mut self, body: &Body) -> TokenStream {
        let params = body.params.bindings.iter().filter(|&&id| self.cx.locals[id].name != "self");
        let params: TokenStream = params.map(|&id| self.rebind(id)).collect();
        let heirs = self.prologue(&body.params);
        let statements = self.statements(&body.block, false);
        let (check_borrows, output) =
            (self.runtime("check_borrows"), &self.signature.inferred_output);
        let recursion = self.checks_recursion.then(|| {
            let (name, own_type) = (&self.words.own_type, self.runtime("OwnType"));
            quote!(let #name = #own_type::UNKNOWN; if false { return #name.value(); })
        });
        let mut copy = quote!(move || -> #output { #params #heirs #statements });
        if self.cx.has_unknown_macro {
            let check = self.runtime("check_not_poll");
            copy = quote!(#check(#copy));
        }
        quote! {
            #[allow(unused_doc_comments)]
            #[doc = " Never runs. The machine hides lifetimes, so rustc checks the borrows in this copy."]
            if false {
                #recursion
                return #check_borrows(#copy);
            }
        }
    }

    /// The body of the closure that runs one poll.
    fn poll(&mut self, arms: &[Arm], variants: &Variants<'_>) -> TokenStream {
        let Words { state, cx, next, poll_loop, step_loop, arm_block, .. } = self.words;
        let mut cases = TokenStream::new();
        for (index, arm) in arms.iter().enumerate() {
            // A jump that hides in a macro cannot pass a labelled block, so it is an error.
            let fence = self.cx.has_unknown_macro.then(|| quote!(#arm_block:));
            (self.arm, self.nesting) = (index, usize::from(fence.is_some()));
            let (pattern, body) =
                (variants.pattern(PointId(index), self.cx), self.statements(&arm.body, true));
            let resumed = self.resume_resting(PointId(index));
            cases.extend(quote!(#pattern => #fence { #resumed #body }));
        }
        let (ended, polled_after_end) = (variants.ended(self.cx), self.runtime("polled_after_end"));
        let name = self.signature.name.to_string();
        cases.extend(quote!(#ended => #polled_after_end(#name),));

        let step = if variants.has_labels() {
            let (resume, label) =
                (self.runtime("Resume"), self.names_step_loop.then(|| quote!(#step_loop:)));
            quote!(let mut #next = #resume(#state.take()); #label loop { match #next { #cases } })
        } else {
            quote!(match #state.take() { #cases })
        };

        let waits = arms
            .iter()
            .enumerate()
            .filter_map(|(index, arm)| Some((variants.path(PointId(index)), arm.point.child()?)));
        let waits: Vec<_> = waits.collect();
        let Some(&(_, child)) = waits.first() else { return step };
        let (child, child_type, pending) =
            (&self.cx.locals[child].name, self.runtime("Child"), self.pending());
        let mut is_pending = quote!(#child_type::is_pending(#child, #cx));
        if !self.storage.is_checked_by_copy {
            is_pending = quote!(unsafe { #is_pending });
        }
        let paths = waits.iter().map(|(path, _)| path);
        let is_pending = match waits.as_slice() {
            [(path, _)] => quote!(let #path { #child, .. } = #state && #is_pending),
            _ => quote!(match #state { #(#paths { #child, .. } => #is_pending,)* _ => false }),
        };
        let is_named = variants.has_labels() || self.names_step_loop;
        let label = is_named.then(|| quote!(#poll_loop:));
        let watch = self.is_watched().then_some(&self.words.watch).into_iter();
        quote!(#label loop { #(#watch.forget_children();)* if #is_pending { #pending } #step })
    }

    /// Leaves the arm. `is_last` if the arm ends here anyway.
    fn transition(&mut self, to: PointId, is_last: bool) -> TokenStream {
        let Some(variants) = self.variants else { return TokenStream::new() };
        let Words { state, cx, next, poll_loop, step_loop, .. } = self.words;
        let value = variants.value(to, self.cx);
        let mut again = |label| match (is_last, self.nesting) {
            (true, _) => quote!(),
            (false, 0) => quote!(continue;),
            (false, _) => {
                self.names_step_loop = true;
                quote!(continue #label;)
            }
        };
        match variants.point(to) {
            Point::Resume(Wait { child: None, .. }) => {
                let pending = self.pending();
                quote!(*#state = #value; #cx.waker().wake_by_ref(); #pending)
            }
            Point::Resume(_) if variants.has_labels() => {
                quote!(*#state = #value; continue #poll_loop;)
            }
            Point::Resume(_) => {
                let again = again(poll_loop);
                quote!(*#state = #value; #again)
            }
            _ => {
                let again = again(step_loop);
                let goto = self.runtime("Goto");
                quote!(#next = #goto(#value); #again)
            }
        }
    }
}
