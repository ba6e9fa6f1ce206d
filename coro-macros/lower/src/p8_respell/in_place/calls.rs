//! Calls that may consume a receiver in a slot. See `machine/in_place/method.rs` in `coro-core`.
//!
//! | The method's name says | `x.method()` becomes |
//! | --- | --- |
//! | That it borrows, or `x` is used again | `(*x).method()` |
//! | That it consumes | `consumed(x_slot.take(), 0).receiver.method()` |
//! | Nothing | `x_slot.moved_or_borrowed(..)`, with the call written both ways |

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, Ident, parse_quote, parse_quote_spanned};

use super::Speller;
use crate::guesses::{self, ReceiverUse};
use crate::ir::{self, Access, Context, LocalId, Marked, Node, Search, Walk};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    pub(super) fn call(&mut self, call: &mut Expr) {
        let consumed = if let Expr::MethodCall(call) = call {
            guesses::consumes_place(call, self.cx)
        } else {
            None
        };
        let Some((receiver, method, args)) = ir::call_parts(call) else { return };
        if consumed.is_some_and(|local| self.is_slot(local) && self.closure_depth == 0) {
            let at = first_span(receiver);
            self.expr(receiver, Access::Value);
            *receiver = ir::consumed(ir::take(receiver), method, at, self.cx);
            return args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
        }
        let owner =
            guesses::movable_receiver(receiver, self.cx).filter(|owner| self.is_slot(*owner));
        // An argument that assigns to the receiver has to run after the receiver is read.
        let is_assigned =
            |owner: &LocalId| args.iter().any(|arg| self.cx.locals_in(arg).contains(owner));
        let is_asked = guesses::receiver_use(method, args.iter(), false, self.cx)
            == ReceiverUse::Unknown
            && self.closure_depth == 0
            && !owner.as_ref().is_some_and(is_assigned);
        let is_asked =
            is_asked && !method.is_some_and(|it| guesses::borrows_container(it, receiver, self.cx));
        match owner.filter(|_| is_asked) {
            Some(owner) => self.ask_whether_consumed(call, owner),
            None => {
                self.advise_on_call(call);
                ir::walk_expr(self, call);
            }
        }
    }

    /// Leaves it to rustc whether the call moves `owner`, which is its receiver.
    fn ask_whether_consumed(&mut self, call: &mut Expr, owner: LocalId) {
        let key = key_for_repeats(call);
        let Some((receiver, method, args)) = ir::call_parts(call) else { return };
        let (is_repeated, is_refilled) =
            (self.copies_in_step(key.clone()) > 1, self.is_refilled(owner));
        if self.is_twin() && (is_refilled || !is_repeated) {
            let mut values = args.clone();
            values.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
            let method = self.twin_of_method(ir::take(call), is_refilled);
            let made = ir::method_call(method, "call", Span::call_site(), [ir::tuple(values)]);
            return *call = if is_repeated { self.twin_of_both_ways(made) } else { made };
        }
        if self.is_twin() {
            let stored = self.store_root(receiver);
            ir::walk_expr(self, call);
            let twice = self.twin_of_both_ways(ir::take(call));
            return *call = self.after(stored, twice);
        }
        let mut slot = self.receiver_slot(owner, receiver);
        let (is_computed, probes) = (args.iter().any(|arg| runs_code(arg, self.cx)), self.probes);
        let can_repeat = args.iter().all(|arg| self.can_repeat(arg));
        let was_in_probe = self.is_in_probe;
        self.is_in_probe |= can_repeat;
        args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
        self.is_in_probe = was_in_probe;
        let at = method.map_or_else(|| first_span(&slot), |method| method.span());
        if can_repeat && self.probes == probes {
            self.cx.repeated_calls.extend(key.zip(Some(2)));
            *call = ir::method_call(slot, "moved_or_borrowed", at, self.both_ways(call, None));
            return;
        }
        if is_computed {
            self.cx.names.import_trait("NoPointer");
            let it = &self.it;
            let chain = locate(quote!(|#it| #it.follow().follow().follow().end()), at);
            slot = ir::method_call(slot, "without_custom_deref", at, [parse_quote!(#chain)]);
        }
        let args = ir::tuple(args.iter().cloned());
        *call = ir::method_call(self.method(slot, call), "call", at, [args]);
    }

    /// `Own(call).take()`, which hides the expected type from `call`, as a closure does in the step.
    pub(super) fn unexpected(&self, call: Expr) -> Expr {
        let at = Span::call_site().located_at(first_span(&call));
        ir::method_call(ir::call(locate(self.cx.runtime("Own"), at), [call]), "take", at, [])
    }

    /// The step makes the first way in a closure, and expects the second to return what the first does.
    fn twin_of_both_ways(&mut self, call: Expr) -> Expr {
        let (at, first) =
            (Span::call_site().located_at(first_span(&call)), self.unexpected(call.clone()));
        let (result, any) = (self.cx.names.shared("result"), self.cx.runtime("any"));
        parse_quote_spanned!(at=> ({
            let mut #result;
            if #any() { #result = #first; } else { #result = #call; }
            #result
        }))
    }

    /// rustc may know more types at the second copy of a call than at the first, and then pick another method or
    /// impl in it. So the twin has this many copies too, as branches of an `if`.
    pub(super) fn copies_in_step(&self, key: Option<Ident>) -> usize {
        key.and_then(|key| self.cx.repeated_calls.get(&key)).copied().unwrap_or(1)
    }

    /// Whether the function has `*local = ..`. Rust lets that refill a `Box` whose contents a call has
    /// consumed, but the machine has freed the box by then. So the twin has to move all of it too.
    fn is_refilled(&self, local: LocalId) -> bool {
        self.plan.storage.uses.iter().any(|used| {
            used.mention.local == local
                && used.access == Access::Assign
                && !used.is_whole
                && used.field.is_none()
        })
    }

    /// The first half of a call whose arguments suspend.
    pub(super) fn receiver(&mut self, mut call: Expr) -> Expr {
        let Some((receiver, ..)) = ir::call_parts(&mut call) else { return call };
        let owner =
            guesses::movable_receiver(receiver, self.cx).filter(|owner| self.is_slot(*owner));
        let Some(owner) = owner else {
            self.cx.fault("a receiver has no slot");
            return call;
        };
        if !self.is_twin() {
            let slot = self.receiver_slot(owner, receiver);
            return self.method(slot, &mut call);
        }
        // The machine reads the local late, so nothing may assign to it meanwhile. The borrow that forbids
        // that would also keep the result from outliving a local that is a reference.
        let uses = self.plan.storage.uses.iter().filter(|used| used.mention.local == owner);
        let mut mentions = uses.map(|used| &used.marker);
        let first = mentions.next();
        let is_named_elsewhere = mentions.any(|other| Some(other) != first);
        self.twin_of_method(call, is_named_elsewhere)
    }

    /// A closure that holds the receiver until the call, as rustc sees fit: moved or borrowed. With `is_whole`, it
    /// holds the local itself, and not only what that points at.
    fn twin_of_method(&mut self, mut call: Expr, is_whole: bool) -> Expr {
        let Some((receiver, ..)) = ir::call_parts(&mut call) else { return call };
        let stored = self.store_root(receiver);
        self.expr(receiver, Access::Receiver);
        let whole = is_whole.then(|| quote!(_ = &#receiver;));
        let names = self.name_arguments(&mut call);
        let twice = self.twin_of_both_ways(call);
        self.after(
            stored,
            ir::call(self.cx.runtime("once"), [parse_quote!(|#names| { #whole #twice })]),
        )
    }

    fn receiver_slot(&mut self, owner: LocalId, receiver: &mut Expr) -> Expr {
        let root = ir::root_mut(receiver);
        let at = root.marker().map_or_else(Span::call_site, Ident::span);
        if self.cx.mentioned(root).is_some() {
            return self.slot(owner, at);
        }
        ir::walk_expr(self, root);
        ir::method_call(self.slot(owner, at), "hold", at, ir::take_operands(root))
    }

    /// `slot.method(..)`: the call written both ways, whose arguments are passed later as a tuple.
    fn method(&mut self, slot: Expr, call: &mut Expr) -> Expr {
        let names = self.name_arguments(call);
        ir::method_call(slot, "method", Span::call_site(), self.both_ways(call, Some(names)))
    }

    /// Puts a name in the place of each argument, and gives the tuple of those.
    fn name_arguments(&mut self, call: &mut Expr) -> Expr {
        let args = ir::call_parts(call).into_iter().flat_map(|(.., args)| args);
        ir::tuple(args.enumerate().map(|(index, arg)| {
            let name = if index == 0 { "arg".to_owned() } else { format!("arg{}", index + 1) };
            *arg = ir::path(self.cx.names.shared(&name));
            arg.clone()
        }))
    }

    fn both_ways(&mut self, call: &Expr, args: Option<Expr>) -> [Expr; 2] {
        self.probes += 1;
        let it = self.it.clone();
        let on = |receiver: Expr| {
            let mut call = call.clone();
            if let Some((old, method, _)) = ir::call_parts(&mut call) {
                // Parentheses that count as the user's keep the call on their line.
                let at = method.map_or_else(|| first_span(old), |method| method.span());
                *old = if method.is_some() && matches!(receiver, Expr::Field(_)) {
                    receiver
                } else {
                    ir::parenthesised(receiver, at)
                };
            }
            call
        };
        let (by_value, in_place) = (on(parse_quote!(#it.0)), on(parse_quote!(*#it.lent().0)));
        let all = args.as_ref().map(|_| self.cx.names.shared("args"));
        let asked = match &args {
            None => {
                ir::call(self.cx.runtime("if_moved"), [parse_quote!(|| (#it.moved(), #by_value))])
            }
            Some(args) => ir::call(
                self.cx.runtime("if_moved_with"),
                [parse_quote!(#all), parse_quote!(|#args| (#it.moved(), #by_value))],
            ),
        };
        let (all, args) = (all.into_iter(), args.into_iter());
        [parse_quote!(|#it #(, #all)*| #asked), parse_quote!(|#it #(, #args)*| #in_place)]
    }

    /// Whether an argument means the same in each of two closures.
    fn can_repeat(&self, arg: &Expr) -> bool {
        let has_closure_or_jump = ir::search(
            |finder| finder.visit_expr(arg),
            |expr| match expr {
                Expr::Async(_) | Expr::Closure(_) => Search::Found,
                Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_) => {
                    Search::Found
                }
                _ => Search::Descend,
            },
        );
        let mentions =
            self.cx.markers(|finder| finder.visit_expr(arg), |node| matches!(node, Node::Local(_)));
        !has_closure_or_jump
            && !mentions.iter().any(|mention| self.asked.contains(mention))
            && !self.cx.contains(arg, |node| match node {
                Node::Local(mention) => {
                    !self.is_slot(mention.local) || self.stack_copies.contains_key(&mention.local)
                }
                Node::Temporary(temporary) => temporary.local.is_none(),
                Node::Standard(standard) => {
                    !standard.is_temporary_scope && standard.call.path.is_ident("format_args")
                }
                Node::Value => false,
                _ => true,
            })
    }
}

/// The marker that the call's receiver starts with.
pub(super) fn key_for_repeats(call: &mut Expr) -> Option<Ident> {
    ir::Place::of(ir::call_parts(call)?.0).root.marker().cloned()
}

/// Whether evaluating it may run code of the user's.
fn runs_code(arg: &Expr, cx: &Context) -> bool {
    match arg {
        Expr::Async(_) | Expr::Closure(_) | Expr::Lit(_) | Expr::Path(_) => false,
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. }) => runs_code(expr, cx),
        Expr::Tuple(tuple) => tuple.elems.iter().any(|elem| runs_code(elem, cx)),
        _ if matches!(cx.node(arg), Some(Node::Value | Node::Temporary(_))) => {
            ir::operand_of(arg).is_some_and(|value| runs_code(value, cx))
        }
        _ => true,
    }
}
