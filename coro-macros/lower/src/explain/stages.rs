//! Prints what lies between two passes as Rust, with a made-up call for each thing that Rust has no
//! word for.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use crate::compile::After;
use crate::ir::{self, Access, Context, LocalId, Node, Target, Usage, Walk};
use crate::p5_normalise::{Normalised, PointKind, Sink, Step};
use crate::p6_cut::Cut;
use crate::p7_storage::{Form, Storage};
use crate::p8_respell::{restore_block, variant_names};
use crate::signature::Signature;

/// The function after one pass.
pub struct Stage {
    /// The pass, by the name of its module.
    pub pass: &'static str,
    /// What the pass did, and how to read `code`.
    pub job: &'static str,
    /// It parses as a file, but need not compile.
    pub code: TokenStream,
}

impl Stage {
    pub(super) fn new(after: After<'_>, signature: &Signature, cx: &Context) -> Self {
        let mut lister = Lister::new(cx, numbered_names(cx.local_ids(), cx), BTreeMap::new());
        let (pass, job, body) = match after {
            After::Desugar(body) => (
                "desugar",
                "Sorts the macros. Ours become `suspend`, and a few others plain Rust.",
                body.clone(),
            ),
            After::Resolve(body) => (
                "resolve",
                "Finds which binding each name means. A name that is bound again gets a number.",
                body.clone(),
            ),
            After::Moves(body) => {
                lister.shows_moves = true;
                ("moves", "Finds each `last_use`, which may be a move.", body.clone())
            }
            After::Temporaries(body) => {
                lister.shows_temporaries = true;
                (
                    "temporaries",
                    "Marks each value that Rust keeps in a `temporary`, or in an `extended` one.",
                    body.clone(),
                )
            }
            After::Normalise(normalised) => (
                "normalise",
                "Takes suspensions out of expressions, so that each `suspend` stands alone. The control flow around them is now `label` and `goto`.",
                lister.steps(&normalised.steps, normalised),
            ),
            After::Cut(cut) => (
                "cut",
                "Cuts the body into arms, one for each suspension and label. `end` is the end of a scope.",
                lister.arms(cut, None),
            ),
            After::Storage(cut, storage) => (
                "storage",
                "Chooses the form, and lists the locals that the machine holds at each arm.",
                lister.arms(cut, Some(storage)),
            ),
        };
        let (signature, body) = (signature.as_plain_function(), lister.list(body));
        Self { pass, job, code: quote!(#signature #body) }
    }

    pub(super) fn emitted(code: TokenStream) -> Self {
        Self {
            pass: "emit",
            job: "Spells each local as its storage needs, and writes the enum and the `match`.",
            code,
        }
    }
}

/// Tells those of `locals` apart that have one name.
pub(super) fn numbered_names(
    locals: impl Iterator<Item = LocalId>,
    cx: &Context,
) -> BTreeMap<LocalId, Ident> {
    let mut counts = BTreeMap::<String, usize>::new();
    let names = locals.filter_map(|local| {
        let name = cx[local].name.unraw().to_string();
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let is_keyword = syn::parse_str::<Ident>(&name).is_err() && !cx[local].origin.is_written();
        (is_keyword || (count > 1 && cx[local].origin != ir::Origin::Output))
            .then(|| (local, format_ident!("{name}_{count}")))
    });
    names.collect()
}

pub(super) struct Lister<'a> {
    cx: &'a Context,
    names: BTreeMap<LocalId, Ident>,
    targets: BTreeMap<Target, Ident>,
    shows_moves: bool,
    shows_temporaries: bool,
}

impl<'a> Lister<'a> {
    pub fn new(
        cx: &'a Context,
        names: BTreeMap<LocalId, Ident>,
        targets: BTreeMap<Target, Ident>,
    ) -> Self {
        Self { cx, names, targets, shows_moves: false, shows_temporaries: false }
    }

    pub fn list(&mut self, mut body: Block) -> Block {
        self.block(&mut body);
        restore_block(&mut body, &self.names, self.cx);
        body
    }

    pub fn name(&self, local: LocalId) -> Ident {
        self.names.get(&local).unwrap_or(&self.cx[local].name).clone()
    }

    pub fn target(&self, target: Target) -> Ident {
        self.targets.get(&target).cloned().unwrap_or_else(|| format_ident!("point{}", target.0))
    }

    pub fn ends(&self, locals: &[LocalId]) -> Option<Stmt> {
        let names = locals
            .iter()
            .rev()
            .filter(|local| self.cx[**local].origin != ir::Origin::Output)
            .map(|local| self.name(*local));
        Some(Vec::from_iter(names))
            .filter(|names| !names.is_empty())
            .map(|names| parse_quote!(end(#(#names),*);))
    }

    fn resume(&self, kind: &PointKind, word: &str) -> Option<Stmt> {
        let word = Ident::new(word, Span::call_site());
        if let PointKind::Yield { output: Some(input), .. } = kind {
            let input = self.name(*input);
            return Some(parse_quote!(let #input = #word();));
        }
        let PointKind::Await { child, output, .. } = kind else { return None };
        let (child, output) =
            (self.name(*child), output.map(|output| self.name(output)).into_iter());
        Some(parse_quote!(#(let #output =)* #word(#child);))
    }

    fn steps(&self, steps: &[Step], normalised: &Normalised) -> Block {
        let mut stmts = Vec::new();
        for step in steps {
            match step {
                Step::Run(stmt) => stmts.push(stmt.clone()),
                Step::Scope(scope) => stmts.extend(self.steps(&scope.steps, normalised).stmts),
                Step::Suspend(target) => stmts.push(
                    self.resume(&normalised.points[target.0], "suspend")
                        .unwrap_or_else(|| parse_quote!(suspend();)),
                ),
                Step::Block(target, steps) | Step::Loop(target, steps) => {
                    let (name, mut inner) =
                        (self.target(*target), self.steps(steps, normalised).stmts);
                    let at = if matches!(step, Step::Loop(..)) { 0 } else { inner.len() };
                    inner.insert(at, parse_quote!(label(#name);));
                    stmts.extend(inner);
                }
                Step::If(condition, steps) => {
                    let then = self.steps(steps, normalised);
                    stmts.push(Stmt::Expr(ir::if_expr(condition.clone(), then), None));
                }
                Step::Match(scrutinee, arms) => {
                    let arms = arms.iter().map(|(pat, steps)| {
                        (pat.clone(), ir::block_expr(self.steps(steps, normalised)))
                    });
                    stmts.push(Stmt::Expr(ir::match_expr(scrutinee.clone(), arms), None));
                }
                Step::Tail { value, sink: Sink::Return, .. } => {
                    stmts.push(parse_quote!(return #value;))
                }
                Step::Tail { value, .. } => stmts.push(ir::statement(value.clone())),
            }
        }
        ir::block(stmts)
    }

    fn arms(&mut self, cut: &Cut, storage: Option<&Storage>) -> Block {
        self.targets = cut.arms.iter().map(|arm| arm.target).zip(variant_names(cut)).collect();
        let arms = cut.arms.iter().enumerate().map(|(index, arm)| {
            let first = self.ends(&arm.ends).into_iter().chain(self.resume(&arm.kind, "output_of"));
            let (name, body) = (
                self.target(arm.target),
                ir::block(first.chain(arm.stmts.iter().cloned()).collect()),
            );
            let held = Vec::from_iter(
                storage
                    .into_iter()
                    .flat_map(|storage| &storage.entries[index].held)
                    .map(|local| self.name(*local)),
            );
            (
                if held.is_empty() { parse_quote!(#name) } else { parse_quote!(#name(#(#held),*)) },
                ir::block_expr(body),
            )
        });
        let state = match storage.map(|storage| &storage.form) {
            None => parse_quote!(state),
            Some(Form::ByValue { .. }) => parse_quote!(by_value(state)),
            Some(Form::InPlace { .. }) => parse_quote!(in_place(state)),
        };
        ir::block(vec![Stmt::Expr(ir::match_expr(state, arms), None)])
    }
}

impl Walk for Lister<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, _: Access) {
        let node = self.cx.node(expr);
        if !matches!(node, Some(Node::Unknown(_))) {
            ir::walk_expr(self, expr);
        }
        let named = |local: &LocalId| ir::path(self.name(*local));
        let (function, first) = match node {
            Some(Node::Local(mention)) if self.shows_moves && mention.usage != Usage::Again => {
                return *expr = ir::call(quote!(last_use), [ir::take(expr)]);
            }
            Some(Node::Input) => (quote!(first_input), None),
            Some(Node::Send) => (quote!(send), None),
            Some(Node::Wait(_)) => (quote!(suspend), None),
            Some(Node::Temporary(ir::Temporary { local: Some(local), .. })) => {
                (quote!(keep), Some(named(local)))
            }
            Some(Node::Temporary(temporary)) if self.shows_temporaries => {
                (if temporary.is_extended { quote!(extended) } else { quote!(temporary) }, None)
            }
            Some(Node::Value | Node::Unit | Node::Proof | Node::EndWithStatement(_)) => {
                return *expr = ir::take_operands(expr).remove(0);
            }
            Some(Node::Write(local)) => {
                let (name, value) = (self.name(*local), ir::take_operands(expr).remove(0));
                return *expr = parse_quote!(#name = #value);
            }
            Some(Node::StackCopy(local)) => {
                return *expr = ir::call(quote!(stack_copy), [named(local)]);
            }
            Some(Node::AssumeInit(_) | Node::Reserve(_)) => return *expr = ir::unit(),
            Some(Node::Start(child)) => (quote!(start), Some(named(child))),
            Some(Node::Iterate(iter)) => (quote!(iterate), Some(named(iter))),
            Some(Node::Next) => (quote!(next), None),
            Some(Node::Receiver) => (quote!(receiver_of), None),
            Some(Node::Alias) => (quote!(alias), None),
            Some(Node::View) => (quote!(in_place), None),
            Some(Node::End(locals) | Node::EndWithBlock(locals)) => {
                return *expr = ir::spliced(Vec::from_iter(self.ends(locals)));
            }
            Some(Node::Jump(target)) => (quote!(goto), Some(ir::path(self.target(*target)))),
            Some(Node::Goto { target, ends }) => {
                let name = self.target(*target);
                return *expr = ir::spliced(
                    self.ends(ends).into_iter().chain([parse_quote!(goto(#name);)]).collect(),
                );
            }
            _ => return,
        };
        *expr = ir::call(function, first.into_iter().chain(ir::take_operands(expr)));
    }
}
