//! Pass 8: turns the markers back into Rust, and spells each local as its storage needs.
//!
//! | Written | By value | In place | In both twins |
//! | --- | --- | --- | --- |
//! | `total += 1` | `total += 1` | `*total += 1` | `total += 1` |
//! | `goto(Loop)` | `next = Goto(Label::Loop { total })` | `*state = State::Loop` | `continue` |
//!
//! The machine's arms and its two twins come from one tree. A speller first rewrites what is
//! particular to each, and `restore` then prints the other markers as the user wrote them.

mod by_value;
mod in_place;
mod locations;
mod macro_tokens;
mod restore;
mod source_twin;
mod statement_macros;

pub use by_value::respell_by_value;
pub use in_place::{Step, respell_in_place, respell_lowered_twin, spell_layout};
pub use locations::locate_for_debugger;
pub use restore::restore_block;
pub use source_twin::respell_source_twin;
pub use statement_macros::enclose_macros_that_name_slots;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Lifetime, Stmt, parse_quote};

use crate::contexts::Contexts;
use crate::guesses;
use crate::ir::{self, Context, Node, Search, Target, WaitKind};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Cut;
use crate::p7_storage::{Form, Storage};
use crate::prepare::Editions;
use crate::signature::Signature;
use crate::syntax::names::{camel_case, respanned};

use crate::syntax::source::{as_written, locate, ours_at};
use crate::syntax::tokens::first_span;

/// The names that the arms share with the code around them.
pub struct GeneratedNames {
    pub state_type: Ident,
    pub label_type: Ident,
    /// One for each arm.
    pub variants: Vec<Ident>,
    pub state: Ident,
    pub next: Ident,
    pub cx: Ident,
    /// What brings a step its context, if the function has one.
    pub lent: Option<Ident>,
    /// What gives the twins the type of that context.
    pub context_type: Option<Ident>,
    /// Set if the step returns something other than a `Poll`. See `machine/output.rs` in `coro-core`.
    pub wrapper: Option<Wrapper>,
    /// The label of the `loop`, if a plain `continue` would not do.
    pub resume: Option<Lifetime>,
    /// By value, the label of the loop that polls a child.
    pub poll: Lifetime,
    /// The `match` is in a labelled block, where a `break` or a `continue` that a macro hides is an error.
    pub stops_hidden_jumps: bool,
    /// Where a debugger shows the `match` and the jumps to it: at the function's name, as it shows the
    /// resume of a native `async fn`.
    pub head: Span,
    is_in_place: bool,
}

pub struct Wrapper {
    pub local: Ident,
    /// It is `transpose`, and otherwise `seal`.
    pub is_fallible: bool,
}

impl GeneratedNames {
    pub fn new(
        cut: &Cut,
        storage: &Storage,
        signature: &Signature,
        has_question_mark: bool,
        cx: &mut Context,
    ) -> Self {
        let is_in_place = matches!(storage.form, Form::InPlace { .. });
        let is_fallible = has_question_mark || signature.returns_result;
        let is_wrapped =
            has_question_mark || (cx.names.has_unknown_macro && (is_fallible || !is_in_place));
        let has_loop = cut.arms.iter().any(|arm| matches!(arm.kind, PointKind::LoopHead(_)));
        // In place, the lowered twin stops such jumps.
        let stops_hidden_jumps = has_loop && !is_in_place && cx.may_hide_jumps();
        let mut label =
            |hint: &str| Lifetime::new(&format!("'{}", cx.names.fresh(hint)), Span::mixed_site());
        let (resume, poll) = (label("resume"), label("poll"));
        Self {
            variants: variant_names(cut),
            head: ours_at(signature.name.span()),
            poll,
            is_in_place,
            stops_hidden_jumps,
            resume: (stops_hidden_jumps
                || cx.names.has_unknown_macro
                || jumps_from_inner_loop(cut, cx))
            .then_some(resume),

            wrapper: is_wrapped.then(|| Wrapper {
                local: cx.names.fresh(if is_in_place { "transpose" } else { "wrap" }),
                is_fallible,
            }),
            state_type: cx.names.fresh_item("State"),
            label_type: cx.names.fresh_item("Label"),
            state: cx.names.fresh("state"),
            next: cx.names.fresh("next"),
            cx: cx.names.fresh("cx"),
            lent: signature.contexts.as_ref().map(|_| cx.names.fresh("lent")),
            context_type: signature
                .contexts
                .as_ref()
                .map(|_| cx.names.fresh("type_of_the_context")),
        }
    }

    /// What the step returns for `poll`.
    fn wrapped(&self, poll: Expr, at: Span) -> Expr {
        match &self.wrapper {
            Some(Wrapper { local, .. }) => ir::call(locate(quote!(#local), at), [poll]),
            None => poll,
        }
    }

    /// `Poll::Ready` or `Poll::Pending`. A step in place returns a `Stepped`, whose variants are
    /// imported.
    pub fn poll_variant(&self, variant: &'static str, cx: &Context) -> Expr {
        if self.is_in_place {
            return syn::parse2(cx.runtime(variant)).expect("it is a path");
        }
        let (poll, variant) = (cx.runtime("Poll"), Ident::new(variant, Span::call_site()));
        parse_quote!(#poll::#variant)
    }

    pub fn ready(&self, value: Option<Box<Expr>>, cx: &Context) -> Box<Expr> {
        let at = value.as_ref().map_or(self.head, |value| ours_at(first_span(value)));
        let ready = locate(self.poll_variant("Ready", cx).into_token_stream(), at);
        // In braces, a wrong type is reported as it is in the twins, and so only once.
        let value = match value.map_or_else(ir::unit, |value| *value) {
            value if is_plain(&value, cx) && self.is_in_place => {
                ir::block_expr(ir::block(vec![Stmt::Expr(value, None)]))
            }
            value => value,
        };
        Box::new(self.wrapped(ir::call(ready, [value]), at))
    }

    /// Ends the poll with `Pending`.
    pub fn pending(&self, cx: &Context) -> TokenStream {
        let pending = self.wrapped(self.poll_variant("Pending", cx), self.head);
        quote!(return #pending)
    }

    /// In place the whole `loop` is the operand of `transpose`. So a `return transpose(poll)` is a `break poll`,
    /// unless it is in a loop or a labelled block of the user's.
    pub fn break_with_results(&self, arm: &mut syn::Block) {
        struct Breaker<'a>(&'a Ident);

        impl VisitMut for Breaker<'_> {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                if ir::is_breakable(expr)
                    || matches!(expr, Expr::Async(_) | Expr::Closure(_) | Expr::Const(_))
                {
                    return;
                }
                visit_mut::visit_expr_mut(self, expr);
                if let Expr::Return(syn::ExprReturn { return_token, expr: Some(value), .. }) = expr
                    && matches!(&**value, Expr::Call(call) if matches!(&*call.func, Expr::Path(callee) if callee.path.is_ident(self.0)))
                {
                    let (break_token, poll) =
                        (syn::Token![break](return_token.span), ir::take_operands(value).pop());
                    *expr = Expr::Break(syn::ExprBreak {
                        attrs: Vec::new(),
                        break_token,
                        label: None,
                        expr: poll.map(Box::new),
                    });
                }
            }

            fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        }

        if let Some(wrapper) = &self.wrapper {
            Breaker(&wrapper.local).visit_block_mut(arm);
        }
    }

    /// Removes a `continue` that ends an arm, since the `loop` goes round anyway.
    fn finish_arm(&self, arm: &mut syn::Block) {
        ir::flatten(&mut arm.stmts);
        arm.stmts.pop_if(
            |last| matches!(last, Stmt::Expr(Expr::Continue(jump), _) if jump.label == self.resume),
        );
    }

    /// Where a debugger shows a jump to an arm of this kind.
    fn location(&self, kind: &PointKind) -> Span {
        kind.wait().map_or(self.head, |wait| ours_at(wait.span))
    }

    /// What follows the change of state, on the way to an arm of this kind.
    fn leave(&self, kind: &PointKind, cx: &Context) -> TokenStream {
        let (context, label) = (&self.cx, &self.resume);
        let PointKind::Yield { wait, .. } = kind else { return quote!(continue #label;) };
        let wake = match wait.kind {
            WaitKind::Turn => Some(quote!(#context.waker().wake_by_ref();)),
            WaitKind::Spin => {
                let spin = cx.runtime("spin");
                Some(quote!(#spin(#context);))
            }
            WaitKind::Value | WaitKind::Await => None,
        };
        let pending = self.pending(cx);
        quote!(#wake #pending;)
    }

    /// The statements of a jump to an arm of this kind.
    fn jump(&self, kind: &PointKind, statements: TokenStream) -> Vec<Stmt> {
        let statements = locate(statements, self.location(kind));
        parse_quote!(#statements)
    }

    /// `Send` or `Input`, as a call on `receiver`.
    fn exchange(receiver: &Ident, node: &Node, marker: &mut Expr) -> Expr {
        let (at, method) =
            (first_span(marker), if matches!(node, Node::Input) { "input" } else { "send" });
        let receiver = ir::path(respanned(receiver, receiver.span().located_at(at)));
        ir::method_call(receiver, method, at, ir::take_operands(marker))
    }
}

/// The variant of each arm.
pub fn variant_names(cut: &Cut) -> Vec<Ident> {
    let mut taken = std::collections::BTreeSet::new();
    let names = cut.arms.iter().map(|arm| {
        let name = variant_name(&arm.kind);
        // rustc's lint on camel case allows an underscore between two digits.
        let gap = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        let numbered = (2..).map(|number| format!("{name}{gap}{number}"));
        let unique =
            [name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        Ident::new(&unique.unwrap_or(name), Span::call_site())
    });
    names.collect()
}

fn variant_name(kind: &PointKind) -> String {
    let keyword = |text: &str| {
        camel_case(
            text.split(|letter: char| !letter.is_alphabetic())
                .find(|word| !word.is_empty())
                .unwrap_or("loop"),
        )
    };
    match kind {
        PointKind::Start => "Start".to_owned(),
        PointKind::Yield { wait, .. } if wait.kind == WaitKind::Spin => "Spinning".to_owned(),
        PointKind::Yield { .. } => "AfterYield".to_owned(),
        PointKind::Await { wait, .. } => format!("Awaiting{}", camel_case(&wait.subject)),
        PointKind::LoopHead(source) => keyword(&source.text),
        PointKind::AfterLoop(source) => format!("After{}", keyword(&source.text)),
        PointKind::Join => "Join".to_owned(),
    }
}

/// Whether a jump stands in a loop or a labelled block of the user's, or in a `view!`.
fn jumps_from_inner_loop(cut: &Cut, cx: &Context) -> bool {
    let jumps = |expr: &Expr| cx.contains(expr, |node| matches!(node, Node::Goto { .. }));
    let guard_jumps =
        |arm: &syn::Arm| matches!(&arm.pat, syn::Pat::Guard(guarded) if jumps(&guarded.guard));
    ir::search(
        |finder| cut.statements().for_each(|stmt| finder.visit_stmt(stmt)),
        |expr| match expr {
            _ if ir::is_breakable(expr) => Search::found_if(jumps(expr)),
            Expr::Match(branch) if branch.arms.iter().any(guard_jumps) => Search::Found,
            _ => Search::Descend,
        },
    )
}

/// What the earlier passes have decided. The spellers and `emit` all read it.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub cut: &'a Cut,
    pub storage: &'a Storage,
    pub generated: &'a GeneratedNames,
    pub editions: &'a Editions,
    pub contexts: Option<&'a Contexts>,
    pub returns_impl_trait: bool,
}

impl Plan<'_> {
    /// In a twin, what stands before the `.await` of a child.
    fn awaitable(&self, child: Expr, at: Span, cx: &Context) -> Expr {
        let Some(context) = &self.generated.context_type else { return child };
        let context = ir::path(respanned(context, context.span().located_at(at)));
        ir::call(as_written(cx.runtime("given_context"), at), [context, child])
    }

    fn kind(&self, target: Target) -> &PointKind {
        &self.cut.arms[self.cut.index_of(target)].kind
    }
}

/// In `println!("{x}")` we add the argument `x = *x`, which is right only for the standard macro.
/// So this notes each macro that gets a respelled local, for `emit` to prove.
pub fn prove_known_macros(cut: &Cut, storage: &Storage, cx: &mut Context) {
    let is_respelled = |code: &Expr| {
        cx.locals_in(code).iter().any(|local| cut.kept.contains(local) || storage.is_slot(*local))
    };
    let mut calls = Vec::new();
    ir::search(
        |finder| cut.statements().for_each(|stmt| finder.visit_stmt(stmt)),
        |expr| {
            match (cx.node(expr), expr) {
                (Some(Node::Standard(standard)), _) if is_respelled(expr) => {
                    calls.push(standard.call.clone())
                }
                (Some(Node::Unknown(unknown)), Expr::Call(call))
                    if unknown.has_error && call.args.last().is_some_and(is_respelled) =>
                {
                    calls.push(unknown.call.clone())
                }
                _ => {}
            }
            Search::Descend
        },
    );
    for call in calls {
        match guesses::library_of(&call, cx) {
            Some(library) => cx.library_macros.push((call.path, library.into())),
            None => cx.standard_calls.extend(
                call.path.get_ident().filter(|name| *name != "panic").map(Ident::to_string),
            ),
        }
    }
}

/// What a struct literal leaves of its `..base` drops at once, so nobody must be able to tell.
fn prove_rest_drops_silently(literal: &mut syn::ExprStruct, cx: &mut Context) {
    let Some(base) = &mut literal.rest else { return };
    let (it, drops_silently) = (cx.names.shared("it"), cx.runtime("drops_silently"));
    let proofs = literal.fields.iter().map(|syn::FieldValue { member, .. }| {
        locate(quote!(#drops_silently(&raw const #it.#member, 0)), first_span(member))
    });
    let fields = parse_quote!(|#it| (#(#proofs),*));
    **base = ir::call(cx.runtime("overridden"), [ir::take(base), fields]);
}

/// Whether braces around the value change nothing. They would if it had temporaries, or if it were
/// `Ok(..)`, which takes its type from outside.
fn is_plain(value: &Expr, cx: &Context) -> bool {
    let is_constructed = matches!(value, Expr::Call(call) if cx.node(value).is_none() && guesses::is_constructor(&call.func));
    matches!(
        value,
        Expr::Call(_) | Expr::Lit(_) | Expr::MethodCall(_) | Expr::Path(_) | Expr::Unary(_)
    ) && !is_constructed
        && !cx.contains(value, |node| {
            matches!(node, Node::Standard(_) | Node::Temporary(_) | Node::Unknown(_))
        })
}

/// The step and the lowered twin of a machine in place draw these lints, which the source twin reports
/// where they are the user's. `warnings` would not cover one that the crate denies.
pub fn unused_lints(signature: &Signature) -> TokenStream {
    const DRAWN: &str = "dead_code path_statements redundant_semicolons unreachable_code unreachable_patterns \
            unused_assignments unused_attributes unused_braces unused_doc_comments unused_imports unused_labels \
            unused_macros unused_mut unused_parens unused_unsafe unused_variables";
    const REST_OF_THE_GROUP: &str = "map_unit_fn unused_allocation unused_extern_crates unused_features \
            unused_macro_rules unused_must_use unused_visibilities";
    let at = signature.name.span();
    if !guesses::forbids(REST_OF_THE_GROUP, at) && !guesses::forbids(DRAWN, at) {
        return quote!(unused);
    }
    let lints = DRAWN.split_whitespace().filter(|lint| !guesses::forbids(lint, at));
    let lints = lints.map(|lint| Ident::new(lint, Span::call_site()));
    quote!(#(#lints),*)
}
