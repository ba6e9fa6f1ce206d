//! Nests the steps as native async, for the lowered twin. Markers stay, for the speller.
//!
//! | Step | Becomes |
//! | --- | --- |
//! | A scope | A block that starts by declaring its slots as plain locals |
//! | A label | A labelled block or a `loop` |
//! | A suspension | An `.await` |

use proc_macro2::Span;
use quote::{ToTokens, quote_spanned};
use syn::{Block, Expr, Lifetime, Stmt, parse_quote};

use super::{Plan, Program, Speller};
use crate::contexts::{Contexts, one_or_tuple};
use crate::ir::{self, Context, LocalId, Node, Origin, Search, Target};
use crate::p5_normalise::{Normalised, PointKind, Scope, ScopeKind, Sink, Step};
use crate::p6_cut::Cut;
use crate::p7_storage::Storage;
use crate::syntax::names::respanned;
use crate::syntax::source::{as_written, locate};

pub fn nest(normalised: &Normalised, plan: &Plan<'_>, cx: &mut Context) -> Block {
    let (points, Plan { cut, storage, contexts, .. }) = (&normalised.points, *plan);
    let mut nester =
        Nester { points, cut, storage, contexts, cx, stmts: Vec::new(), open: Vec::new() };
    nester.declare_contexts();
    nester.steps(normalised.steps.clone());
    unbraced(nester.stmts)
}

const LABEL: &str = "point";

pub fn label(target: Target) -> Lifetime {
    Lifetime::new(&format!("'{LABEL}{}", target.0), Span::mixed_site())
}

/// Whether the step is in another arm after this statement of the twin than before it.
fn ends_arm(stmt: &Stmt, cx: &Context) -> bool {
    let is_ours = |label: &Option<syn::Label>| {
        label.as_ref().is_some_and(|it| it.name.ident.to_string().starts_with(LABEL))
    };
    let diverges =
        |block: &Block| block.stmts.last().is_some_and(|it| ir::statement_diverges(it, cx));
    ir::search(
        |finder| finder.visit_stmt(stmt),
        |expr| match expr {
            _ if matches!(cx.node(expr), Some(Node::Resume(_))) => Search::Found,
            Expr::Block(syn::ExprBlock { label, .. }) | Expr::Loop(syn::ExprLoop { label, .. })
                if is_ours(label) =>
            {
                Search::Found
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::If(syn::ExprIf { then_branch: block, .. })
                if diverges(block) =>
            {
                Search::Skip
            }
            _ => Search::Descend,
        },
    )
}

/// A scope, a label or a branch that has not ended yet.
struct Open {
    /// The index of its first statement.
    start: usize,
    locals: Vec<LocalId>,
}

struct Nester<'a> {
    points: &'a [PointKind],
    cut: &'a Cut,
    storage: &'a Storage,
    contexts: Option<&'a Contexts>,
    cx: &'a mut Context,
    stmts: Vec<Stmt>,
    open: Vec<Open>,
}

impl Nester<'_> {
    fn steps(&mut self, steps: Vec<Step>) {
        for step in steps {
            match step {
                Step::Run(stmt) => self.run(stmt),
                Step::Scope(scope) => self.scope(scope),
                Step::Suspend(target) => self.suspend(target),
                Step::Block(target, steps) => {
                    let stmts = self.statements(Vec::new(), steps);
                    let is_jump = |node: &Node| matches!(node, Node::Goto { target: to, .. } if *to == target);
                    let markers = self.cx.markers(
                        |finder| stmts.iter().for_each(|stmt| finder.visit_stmt(stmt)),
                        is_jump,
                    );
                    if markers.is_empty() {
                        self.stmts.extend(stmts);
                        continue;
                    }
                    self.stmts.push(ir::statement(ir::labelled(label(target), stmts)));
                }
                Step::Loop(target, steps) => {
                    let (name, mut stmts) = (label(target), self.statements(Vec::new(), steps));
                    if !stmts.last().is_some_and(|last| ir::statement_diverges(last, self.cx)) {
                        stmts.push(parse_quote!(break #name;));
                    }
                    if self.cx.may_hide_jumps() {
                        // The machine has no such loop. In a labelled block, a jump that a macro hides is an error.
                        let body = Lifetime::new(&format!("{name}_body"), Span::mixed_site());
                        stmts = vec![ir::statement(ir::labelled(body, stmts))];
                    }
                    let label = Some(syn::Label { name, colon_token: Default::default() });
                    let (loop_token, body) = (Default::default(), unbraced(stmts));
                    self.stmts.push(ir::statement(Expr::Loop(syn::ExprLoop {
                        attrs: Vec::new(),
                        label,
                        loop_token,
                        body,
                    })));
                }
                Step::If(condition, then) => {
                    let then = self.branch(then);
                    self.stmts.push(ir::statement(ir::if_expr(condition, then)));
                }
                Step::Match(scrutinee, arms) => {
                    let arms = Vec::from_iter(
                        arms.into_iter()
                            .map(|(pat, steps)| (pat, ir::block_expr(self.branch(steps)))),
                    );
                    self.stmts.push(ir::statement(ir::match_expr(scrutinee, arms)));
                }
                Step::Tail { oldest, braces, value, sink } => {
                    self.tail(oldest, braces, value, sink)
                }
            }
        }
    }

    fn push_node(&mut self, node: Node) {
        self.stmts.push(ir::statement(self.cx.call(node, Span::mixed_site(), [])));
    }

    /// The slots among `locals` that need a `let`. The twin's own parameters declare the rest.
    fn slots(&self, locals: &[LocalId]) -> Vec<LocalId> {
        let is_declared = |local: &LocalId| {
            self.storage.is_slot(*local) && self.cx[*local].origin != Origin::Parameter
        };
        locals.iter().copied().filter(is_declared).collect()
    }

    /// The statements for `steps`, after the declaration of the slots among `locals`.
    fn statements(&mut self, locals: Vec<LocalId>, steps: Vec<Step>) -> Vec<Stmt> {
        let slots = self.slots(&locals);
        self.open.push(Open { start: self.stmts.len(), locals });
        if !slots.is_empty() {
            self.push_node(Node::Declare(slots));
        }
        self.steps(steps);
        let open = self.open.pop().expect("pushed above");
        self.stmts.split_off(open.start)
    }

    /// The slots for a pattern's bindings have to be declared in the branch's own block.
    fn branch(&mut self, steps: Vec<Step>) -> Block {
        unbraced(self.statements(Vec::new(), steps))
    }

    fn run(&mut self, stmt: Stmt) {
        let mut oldest = None;
        if let Stmt::Local(syn::Local { init: Some(init), .. }) = &stmt
            && let Some(Node::EndWithStatement(locals)) = self.cx.node(&*init.expr)
        {
            oldest = locals.first().copied();
        }
        self.stmts.push(stmt);
        if let Some(oldest) = oldest {
            // The machine ends that slot and every newer one.
            let in_scope = self.open.iter().flat_map(|open| &open.locals).copied();
            let newer = Vec::from_iter(in_scope.skip_while(|local| *local != oldest));
            self.push_node(Node::End(self.slots(&newer)));
        }
    }

    fn scope(&mut self, Scope { kind, locals, steps, braces }: Scope) {
        let mut slots = self.slots(&locals);
        // The `.await` moves its child, which then needs no end.
        let awaited = match steps.last() {
            Some(Step::Suspend(target)) => self.points[target.0].child(),
            _ => None,
        };
        let stmts = self.statements(locals, steps);
        if kind != ScopeKind::Temporary || !self.binds_for_later(&stmts) {
            let (block, unsafe_token) = (Block { brace_token: braces, stmts }, Default::default());
            let block = match kind {
                ScopeKind::Unsafe => {
                    Expr::Unsafe(syn::ExprUnsafe { attrs: Vec::new(), unsafe_token, block })
                }
                _ => ir::block_expr(block),
            };
            return self.stmts.push(ir::statement(block));
        }
        self.stmts.extend(stmts);
        slots.retain(|slot| Some(*slot) != awaited);
        self.push_node(Node::End(slots));
    }

    /// Whether a statement's scope has a `let` that must outlast it, as `let x = f(&temporary);` has.
    /// Such a scope can have no braces, and its slots end by hand.
    fn binds_for_later(&self, stmts: &[Stmt]) -> bool {
        stmts.iter().enumerate().any(|(index, stmt)| {
            let Stmt::Local(local) = stmt else { return matches!(stmt, Stmt::Expr(call, _) if matches!(self.cx.node(call), Some(Node::Unknown(_)))) };
            let is_used_up = |output| {
                let is_use = |node: &Node| node.local() == Some(output);
                self.cx[output].origin == Origin::Output
                    && stmts[index + 1..].iter().any(|later| !self.cx.markers(|finder| finder.visit_stmt(later), is_use).is_empty())
            };
            // As in `cut`, any pattern but a plain name may keep something.
            let binding = ir::pattern::plain_binding(&local.pat).and_then(|it| self.cx.mentioned(&it.ident));
            binding.is_none_or(|it| !self.storage.is_slot(it.local) && !is_used_up(it.local))
        })
    }

    fn suspend(&mut self, target: Target) {
        let resumed = self.cx.call(Node::Resume(target), Span::mixed_site(), []);
        let stmt = match self.points[target.0].output() {
            Some(output) => self.cx.bind(output, resumed),
            None => ir::statement(ir::call(self.cx.runtime("drop"), [resumed])),
        };
        // First while the child is there, since a child may not borrow the context that it is lent. Again
        // afterwards, so that the twin does not hold a context while it waits.
        let at = self.points[target.0].wait().map_or_else(Span::call_site, |wait| wait.span);
        self.take_contexts(at);
        self.stmts.push(stmt);
        self.take_contexts(at);
    }

    fn declare_contexts(&mut self) {
        let Some(first) = self.contexts.map(|contexts| contexts.params()[0].name.span()) else {
            return;
        };
        self.push_node(Node::Declare(self.cx.contexts().collect()));
        self.take_contexts(first);
    }

    /// Ends every borrow of the contexts: one of what they point at through the lender, and one of the
    /// variables by the assignment.
    fn take_contexts(&mut self, at: Span) {
        let Some(contexts) = self.contexts else { return };
        let names = one_or_tuple(self.cx.contexts().map(|local| {
            let name = self.storage.twin_names.get(&local).unwrap_or(&self.cx[local].name);
            respanned(name, name.span().located_at(at)).into_token_stream()
        }));
        let (lent_by, lender) =
            (as_written(self.cx.runtime("lent_by"), at), contexts.lender(at, &mut self.cx.names));
        let taken = quote_spanned!(at=> #names = #lent_by(&mut #lender));
        self.stmts.push(ir::statement(Expr::Verbatim(taken)));
    }

    /// The scopes that end before the tail's temporaries become one block, with the user's braces.
    fn tail(&mut self, oldest: LocalId, brace_token: syn::token::Brace, value: Expr, sink: Sink) {
        let outermost =
            self.open.iter().rposition(|open| open.locals.contains(&oldest)).unwrap_or(0);
        let start = self.open[outermost].start;
        self.open[outermost..].iter_mut().for_each(|open| open.start = start);
        let mut stmts = self.stmts.split_off(start);
        let marker = self.cx.call(Node::EndWithBlock(Vec::new()), Span::mixed_site(), []);
        stmts.insert(self.start_in_step(&stmts), ir::statement(marker));
        stmts.push(Stmt::Expr(value, None));

        let stmt = sink.statement(ir::block_expr(Block { brace_token, stmts }), self.cx);
        self.stmts.push(stmt);
    }

    /// The step's block has only the last arm's part of these statements, from the first that declares something.
    fn start_in_step(&self, stmts: &[Stmt]) -> usize {
        let arm = stmts.iter().rposition(|stmt| ends_arm(stmt, self.cx)).map_or(0, |last| last + 1);
        // Each arm starts with the imports and the stack copies.
        let is_item = |stmt: &Stmt| matches!(stmt, Stmt::Item(_));
        if stmts.iter().any(is_item) || self.cx.all_nodes().any(|it| matches!(it, Node::Reserve(_)))
        {
            return arm;
        }
        (arm..stmts.len()).find(|&at| self.cut.declares(&stmts[at], self.cx)).unwrap_or(stmts.len())
    }
}

/// The statements as a block. If they are one block, it is that one.
fn unbraced(stmts: Vec<Stmt>) -> Block {
    let mut block = ir::block(stmts);
    while let [Stmt::Expr(Expr::Block(only), _)] = &mut block.stmts[..]
        && only.label.is_none()
        && only.attrs.is_empty()
        && !matches!(only.block.stmts.last(), Some(Stmt::Expr(_, None)))
    {
        block = Block { stmts: std::mem::take(&mut only.block.stmts), ..only.block };
    }
    block
}

impl Speller<'_> {
    /// The `.await` for a suspension. It also reads what `debug` and `inspect` read while the machine rests there.
    pub(super) fn resume(&mut self, target: Target) -> Expr {
        let (Program::Twin(points), Plan { cut, storage, generated, .. }) =
            (self.program, self.plan)
        else {
            unreachable!("only the twin has this marker")
        };
        let kind = &points[target.0];
        let at = kind.wait().map_or_else(Span::mixed_site, |wait| wait.span);
        let mut future = match kind.child() {
            Some(child) => self.plan.awaitable(self.slot(child, at), at, self.cx),
            None => ir::call(locate(self.cx.runtime("yielded"), at), []),
        };
        if kind.child().is_some() && self.cx.options.debug {
            future = ir::call(self.cx.runtime("readable_child"), [future, parse_quote!(0)]);
        }
        let shown = storage.entries[cut.index_of(target)].shown.iter();
        let read = Vec::from_iter(
            shown.filter(|shown| shown.is_read).map(|shown| self.slot(shown.local, at)),
        );
        if !read.is_empty() {
            let readable = self.cx.runtime("readable");
            future = ir::call(
                self.cx.runtime("beside"),
                [future, parse_quote!(|| { #(#readable(&#read, 0);)* })],
            );
        }
        let (dot_token, await_token) = (syn::Token![.](at), syn::Token![await](at));
        let awaited = Expr::Await(syn::ExprAwait {
            attrs: Vec::new(),
            base: Box::new(future),
            dot_token,
            await_token,
        });
        if !matches!(kind, PointKind::Yield { output: Some(_), .. }) {
            return awaited;
        }
        let port = &generated.cx;
        self.after(Some(awaited), parse_quote!(#port.input()))
    }
}
