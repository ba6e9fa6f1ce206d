//! Pass 8: turns the markers back into Rust, each local as its storage spells it.
//!
//! The machine's arms and the never-run copy come from one tree. Each is first rewritten for what
//! is particular to it, and `restore` then does the rest for both.

mod by_value;
mod copy;
mod in_place;
mod macro_tokens;
mod restore;

pub use by_value::respell_by_value;
pub use copy::respell_copy;
pub use in_place::{respell_in_place, spell_layout};
pub use restore::restore_block;

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Expr, Ident, Lifetime, Stmt, parse_quote};

use crate::guesses::{self, MacroUse};
use crate::ir::{self, Context, LocalId, Node, Target, WaitKind};
use crate::p5_normalise::{LiveRange, PointKind};
use crate::p6_cut::Cut;
use crate::p7_storage::{Form, Storage};
use crate::prepare::Editions;
use crate::signature::Signature;
use crate::syntax::names::{camel_case, respanned};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// The names that the arms share with the code around them.
pub struct Vocabulary {
    pub state_type: Ident,
    pub label_type: Ident,
    /// One for each arm.
    pub variants: Vec<Ident>,
    pub state: Ident,
    pub next: Ident,
    pub cx: Ident,
    /// Set if the step returns something other than a `Poll`. See `machine/output.rs` in `coro-core`.
    pub wrapper: Option<Wrapper>,
    /// The label of the `loop`, if a plain `continue` would not do.
    pub resume: Option<Lifetime>,
    /// By value, the label of the loop that polls a child.
    pub poll: Lifetime,
    /// With the feature `inspect`, the label of the block that a suspension leaves.
    pub suspended: Option<Lifetime>,
    is_in_place: bool,
}

pub struct Wrapper {
    pub local: Ident,
    /// It is `transpose`, and otherwise `seal`.
    pub is_fallible: bool,
}

impl Vocabulary {
    pub fn new(
        cut: &Cut,
        storage: &Storage,
        signature: &Signature,
        has_question_mark: bool,
        cx: &mut Context,
    ) -> Self {
        let is_wrapped = has_question_mark || cx.names.has_unknown_macro;
        let is_fallible = has_question_mark || signature.returns_result;
        let mut label =
            |hint: &str| Lifetime::new(&format!("'{}", cx.names.fresh(hint)), Span::mixed_site());
        let (resume, poll, suspended) = (label("resume"), label("poll"), label("suspended"));
        Self {
            variants: variant_names(cut),
            poll,
            is_in_place: matches!(storage.form, Form::InPlace { .. }),
            resume: (cx.names.has_unknown_macro || jumps_from_inner_loop(cut, cx))
                .then_some(resume),
            suspended: (cx.options.inspect && cut.arms.len() > 1).then_some(suspended),
            wrapper: is_wrapped.then(|| Wrapper { local: cx.names.fresh("wrap"), is_fallible }),
            state_type: cx.names.fresh_item("State"),
            label_type: cx.names.fresh_item("Label"),
            state: cx.names.fresh("state"),
            next: cx.names.fresh("next"),
            cx: cx.names.fresh("cx"),
        }
    }

    /// What the step returns for `poll`.
    pub fn wrapped(&self, poll: Expr) -> Expr {
        match &self.wrapper {
            Some(Wrapper { local, .. }) => ir::call(quote!(#local), [poll]),
            None => poll,
        }
    }

    /// In place, where lines are longer, it goes without `Poll::`.
    pub fn poll_variant(&self, variant: &'static str, cx: &Context) -> Expr {
        if self.is_in_place {
            return syn::parse2(cx.runtime(variant)).expect("it is a path");
        }
        let (poll, variant) = (cx.runtime("Poll"), Ident::new(variant, Span::call_site()));
        parse_quote!(#poll::#variant)
    }

    pub fn ready(&self, value: Option<Box<Expr>>, cx: &Context) -> Box<Expr> {
        let ready = self.poll_variant("Ready", cx);
        // In braces, a wrong type is reported as it is in the copy, and so only once.
        let value = match value.map_or_else(ir::unit, |value| *value) {
            value if is_plain(&value, cx) && self.is_in_place => {
                ir::block_expr(ir::block(vec![Stmt::Expr(value, None)]))
            }
            value => value,
        };
        Box::new(self.wrapped(ir::call(quote!(#ready), [value])))
    }

    /// Ends the poll with `Pending`.
    pub fn pending(&self, cx: &Context) -> TokenStream {
        if let Some(label) = &self.suspended {
            return quote!(break #label);
        }
        let pending = self.wrapped(self.poll_variant("Pending", cx));
        quote!(return #pending)
    }

    /// An arm's last `continue` goes without saying.
    fn finish_arm(&self, arm: &mut syn::Block) {
        ir::flatten(&mut arm.stmts);
        arm.stmts.pop_if(
            |last| matches!(last, Stmt::Expr(Expr::Continue(jump), _) if jump.label == self.resume),
        );
    }

    /// What follows the change of state, on the way to an arm of this kind.
    fn leave(&self, kind: &PointKind, cx: &Context) -> Vec<Stmt> {
        let (context, label) = (&self.cx, &self.resume);
        let PointKind::Yield { wait, .. } = kind else {
            return vec![parse_quote!(continue #label;)];
        };
        let wake = match wait.kind {
            WaitKind::Turn => Some(parse_quote!(#context.waker().wake_by_ref();)),
            WaitKind::Spin => {
                Some(ir::statement(ir::call(cx.runtime("spin"), [ir::path(context.clone())])))
            }
            WaitKind::Value | WaitKind::Await => None,
        };
        let pending = self.pending(cx);
        wake.into_iter().chain([parse_quote!(#pending;)]).collect()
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
        let name = variant_name(&arm.point.kind);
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
    struct Finder<'a>(&'a Context, bool);

    impl syn::visit::Visit<'_> for Finder<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            let is_breakable = matches!(
                expr,
                Expr::ForLoop(_)
                    | Expr::Loop(_)
                    | Expr::While(_)
                    | Expr::Block(syn::ExprBlock { label: Some(_), .. })
            );
            if is_breakable {
                self.1 |= self.0.contains(expr, |node| matches!(node, Node::Goto { .. }));
            } else {
                syn::visit::visit_expr(self, expr);
            }
        }

        fn visit_pat_guard(&mut self, guarded: &syn::PatGuard) {
            self.1 |= self.0.contains(&guarded.guard, |node| matches!(node, Node::Goto { .. }));
        }
    }

    let mut finder = Finder(cx, false);
    cut.arms
        .iter()
        .flat_map(|arm| &arm.stmts)
        .for_each(|stmt| syn::visit::Visit::visit_stmt(&mut finder, stmt));
    finder.1
}

/// What both forms respell their arms with.
pub struct Machine<'a> {
    pub cut: &'a Cut,
    pub storage: &'a Storage,
    pub vocabulary: &'a Vocabulary,
    pub editions: &'a Editions,
    pub ranges: &'a BTreeMap<LocalId, LiveRange>,
}

impl Machine<'_> {
    fn kind(&self, target: Target) -> &PointKind {
        &self.cut.arms[self.cut.index_of(target)].point.kind
    }
}

/// Has the standard macros proved that name a kept local, since their meaning decided its spelling.
pub fn trust_standard_macros(cut: &Cut, cx: &mut Context) {
    struct Finder<'a>(&'a Context, &'a Cut, Vec<String>);

    impl syn::visit::Visit<'_> for Finder<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            if let Some(Node::Standard(standard)) = self.0.node(expr)
                && guesses::library_of(&standard.call).is_none()
                && self.0.locals_in(expr).iter().any(|local| self.1.kept.contains(local))
            {
                self.2.extend(standard.call.path.get_ident().map(Ident::to_string));
            }
            syn::visit::visit_expr(self, expr);
        }
    }

    let mut finder = Finder(cx, cut, Vec::new());
    cut.arms
        .iter()
        .flat_map(|arm| &arm.stmts)
        .for_each(|stmt| syn::visit::Visit::visit_stmt(&mut finder, stmt));
    let names = finder.2;
    cx.standard_calls.extend(names.into_iter().filter(|name| name != "panic"));
}

/// `scope`, with `name` bound to a `&mut`. If a hidden `move` took that, it could not be used again.
fn lend_to_macro(name: &Ident, place: Expr, usage: MacroUse, scope: Expr, cx: &Context) -> Expr {
    let drop = cx.runtime("drop");
    match usage {
        MacroUse::Reborrowed => parse_quote!(match &mut *#place { #name => #scope }),
        _ => parse_quote!(match &mut #place { #name => (#scope, #drop(&raw const #name)).0 }),
    }
}

/// Whether the machine drops what is left of a `..base` at once.
fn is_dropped_base(literal: &syn::ExprStruct, storage: &Storage, cx: &Context) -> bool {
    literal.rest.as_ref().is_some_and(|base| match cx.node(&**base) {
        Some(Node::Temporary(temporary)) => temporary.is_kept_base,
        Some(Node::Local(mention)) => {
            mention.usage != ir::Usage::Again
                && storage.is_slot(mention.local)
                && !cx
                    .all_nodes()
                    .any(|node| matches!(node, Node::Shadow(local) if *local == mention.local))
        }
        _ => false,
    })
}

/// Proves that nobody can tell when the overridden fields drop.
fn overridden(base: Expr, members: &[syn::Member], it: &Ident, cx: &Context) -> Expr {
    let drops_silently = cx.runtime("drops_silently");
    let proofs = members.iter().map(|member| {
        locate(quote!(#drops_silently(&raw const #it.#member, 0)), first_span(member))
    });
    ir::call(cx.runtime("overridden"), [base, parse_quote!(|#it| [#(#proofs),*])])
}

/// Markers cannot be found again once they are inside a macro's tokens, so it restores them.
fn view(
    mut place: Expr,
    pat: syn::Pat,
    mut value: Expr,
    names: &BTreeMap<LocalId, Ident>,
    cx: &Context,
) -> Expr {
    let mut pat = if let syn::Pat::Type(typed) = pat { *typed.pat } else { pat };
    restore::restore_expr(&mut place, names, cx);
    restore::restore_pat(&mut pat, names, cx);
    restore::restore_expr(&mut value, names, cx);
    let (view, unlabelled) =
        (cx.runtime("view"), ir::jumps_out(&value).then(|| quote!(unlabelled)));
    parse_quote!(#view!(#unlabelled #place, #pat => #value))
}

/// A local in a slot that a `move` closure is only guessed to capture whole.
struct GuessedCapture {
    local: LocalId,
    /// Where it is given to a macro that may add a field to it.
    may_be_part: Option<Span>,
}

fn guessed_captures(
    closure: &mut Expr,
    machine: &Machine<'_>,
    cx: &Context,
) -> Vec<GuessedCapture> {
    if !ir::is_move_closure(closure) {
        return Vec::new();
    }
    let is_guessed =
        |used: &ir::Use| used.is_discriminated || used.lent_to == Some(ir::Borrower::UnknownMacro);
    let mut captures = ir::captures(closure, cx);
    captures.retain(|&(local, _)| machine.storage.is_slot(local) && !cx[local].hint.is_copy());
    let guessed = captures.into_iter().filter_map(|(local, mut uses)| {
        uses.retain(|used| guesses::captures_all(used, closure, cx));
        let first = uses.first().filter(|_| uses.iter().all(is_guessed))?.marker.span();
        let is_whole = uses.iter().any(|used| used.is_discriminated)
            || guesses::is_formatted_whole(&cx[local].name, closure, cx);
        Some(GuessedCapture { local, may_be_part: (!is_whole).then_some(first) })
    });
    guessed.collect()
}

/// Whether it is a value that has no temporaries, and that no constructor gives its type.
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
