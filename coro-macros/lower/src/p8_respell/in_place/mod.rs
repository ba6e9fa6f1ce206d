//! The arms of a machine in place, and its lowered twin.
//!
//! ```text
//! written   let text = read();       await_task!(send(&text));
//! machine   text_slot.init(read());  child.start(send(&*text)); ..; child.poll(cx)
//! twin      text = read();           child = into_future(send(&text)); child.await
//! ```
//!
//! One speller prints both, so that rustc checks the program that runs. They differ in the leaves
//! of `leaves.rs`. They also differ where a part moves out of a slot: the machine needs `calls.rs`,
//! `parts.rs`, `bindings.rs` and `stack_copies.rs` for that, and the twin leaves it to rustc.

mod arm_order;
mod bindings;
mod calls;
mod captures;
mod hidden_names;
mod leaves;
mod lets;
mod macro_scopes;
mod macros;
mod move_captures;
mod parts;
mod patterns;
mod postponed;
mod scopes;
mod stack_copies;
mod statements;
mod tails;
mod twin;
mod view_borrows;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::quote;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::{GeneratedNames, Plan, restore_block};
use crate::guesses;
use crate::ir::{
    self, Access, Context, LocalId, Mention, Node, Origin, Place, Usage, Walk, spliced,
};
use crate::p5_normalise::{Normalised, PointKind};
use crate::p7_storage::{Remainders, SlotTree};
use crate::syntax::names::respanned;
use crate::syntax::tokens::first_span;
use leaves::Leaf;
use macro_scopes::{Binding, BindingKind};

pub fn respell_in_place(plan: &Plan<'_>, remainders: &Remainders, cx: &mut Context) -> Vec<Block> {
    let mut speller = Speller::new(Program::Machine, plan, remainders, cx);
    let arms = plan.cut.arms.iter().map(|arm| {
        let mut block = ir::block(arm.stmts.clone());
        speller.refuse_unbound_locals(&mut block, arm.kind.output());
        speller.body(&mut block);
        block.stmts.insert(0, ir::statement(speller.end(&arm.ends, plan.generated.head)));
        plan.generated.finish_arm(&mut block);
        restore_block(&mut block, speller.names, speller.cx);
        plan.generated.break_with_results(&mut block);
        block
    });
    let mut arms = Vec::from_iter(arms);
    // Nothing else would give these slots a type.
    for slot in std::mem::take(&mut speller.unused_remainders) {
        let typed = speller.leaf(slot, Leaf::Typed(&parse_quote!(())), Span::call_site());
        arms[0].stmts.insert(0, ir::statement(typed));
        ir::flatten(&mut arms[0].stmts);
    }
    arms
}

pub fn respell_lowered_twin(
    normalised: &Normalised,
    plan: &Plan<'_>,
    remainders: &Remainders,
    cx: &mut Context,
) -> Block {
    let normalised = arm_order::in_order_of_arms(normalised, cx);
    let mut block = twin::nest(&normalised, plan, cx);
    // The twin has the same code as the arms, so it would repeat their errors.
    let errors = std::mem::take(&mut cx.errors);
    let mut speller = Speller::new(Program::Twin(&normalised.points), plan, remainders, cx);
    speller.body(&mut block);
    speller.append_postponed_checks(&mut block);
    restore_block(&mut block, speller.names, speller.cx);
    if !errors.is_empty() {
        cx.errors = errors;
    }
    block
}

/// The slots as a pattern or an expression.
pub fn spell_layout(
    layout: &SlotTree,
    name: &dyn Fn(LocalId) -> Ident,
    cx: &Context,
) -> proc_macro2::TokenStream {
    match layout {
        SlotTree::Tuple(locals) => {
            let tuple = ir::tuple(locals.iter().map(|local| ir::path(name(*local))));
            quote!(#tuple)
        }
        SlotTree::And(first, second) | SlotTree::Or(first, second) => {
            let kind = cx.runtime(if matches!(layout, SlotTree::And(..)) { "And" } else { "Or" });
            let (first, second) = (spell_layout(first, name, cx), spell_layout(second, name, cx));
            quote!(#kind(#first, #second))
        }
    }
}

/// Which of the two programs is being printed.
#[derive(Clone, Copy)]
enum Program<'a> {
    Machine,
    /// With the points that the twin awaits at and jumps to.
    Twin(&'a [PointKind]),
}

struct Speller<'a> {
    program: Program<'a>,
    plan: &'a Plan<'a>,
    remainders: &'a Remainders,
    names: &'a BTreeMap<LocalId, Ident>,
    cx: &'a mut Context,
    /// The parameter of a generated closure.
    it: Ident,
    /// The kept locals that are bound on the stack here, as in a guard or a `move` closure, and
    /// their names.
    on_stack: BTreeMap<LocalId, Ident>,
    /// Kept locals that are lent to the closure around this code.
    lent: BTreeSet<LocalId>,
    /// The locals that have a stack copy here, and the fields that may move out of it. `None` is any.
    stack_copies: BTreeMap<LocalId, Vec<Option<syn::Member>>>,
    /// The locals that have a stack copy here, or may get one from a call on a field.
    may_be_copied: BTreeSet<LocalId>,
    /// The mentions in closures that are spelled as the stack copy.
    from_stack_copy: Vec<Ident>,
    /// Each `x` of an `x.field.method()` that may consume the field.
    asked: Vec<Ident>,
    /// How many closures are around this code. Inside one nothing moves out of a slot, since a
    /// closure takes its captures when it is made.
    closure_depth: usize,
    /// What the macros in the current temporary scope need bound around it.
    bindings: Vec<Binding>,
    changes: view_borrows::Changes,
    /// The code is in a tail whose temporaries outlive the locals of its block.
    is_in_lasting_tail: bool,
    /// What has to be declared ahead of the current statement.
    declarations: Vec<Stmt>,
    /// The slots for what a pattern leaves that no pattern has needed so far.
    unused_remainders: BTreeSet<LocalId>,
    /// The checks that go to the end of the twin.
    postponed: Vec<postponed::Check>,
    /// How many calls have been written both ways.
    probes: usize,
    /// The code is an argument of such a call.
    is_in_probe: bool,
}

impl<'a> Speller<'a> {
    fn new(
        program: Program<'a>,
        plan: &'a Plan<'a>,
        remainders: &'a Remainders,
        cx: &'a mut Context,
    ) -> Self {
        let names = match program {
            Program::Machine => &plan.storage.names,
            Program::Twin(_) => &plan.storage.twin_names,
        };
        let (on_stack, lent, stack_copies, from_stack_copy, asked, bindings, declarations) =
            Default::default();
        let it = cx.names.shared("it");
        Self {
            program,
            plan,
            remainders,
            names,
            cx,
            it,
            on_stack,
            lent,
            stack_copies,
            may_be_copied: BTreeSet::new(),
            from_stack_copy,
            asked,
            closure_depth: 0,
            bindings,
            changes: Default::default(),
            is_in_lasting_tail: false,
            declarations,
            unused_remainders: remainders.values().map(|remainder| remainder.slot).collect(),
            postponed: Vec::new(),
            probes: 0,
            is_in_probe: false,
        }
    }

    fn is_twin(&self) -> bool {
        matches!(self.program, Program::Twin(_))
    }

    /// Respells an arm, or the whole twin.
    fn body(&mut self, block: &mut Block) {
        if let Some(binding) = self.bindings_of(|this| this.block(block)).first() {
            self.cx.fault(format!("a macro has not been given `{}`", binding.name));
        }
    }

    /// A name that is neither a slot nor bound in this arm could mean something else than in the twin.
    fn refuse_unbound_locals(&mut self, arm: &mut Block, output: Option<LocalId>) {
        let whole = ir::block_expr(std::mem::replace(arm, ir::block(Vec::new())));
        for local in self.cx.free_locals(&whole) {
            if !self.is_slot(local)
                && self.cx[local].origin != Origin::Captured
                && Some(local) != output
            {
                self.cx.fault(format!("`{}` is not kept across a suspension", self.cx[local].name));
            }
        }
        if let Expr::Block(whole) = whole {
            *arm = whole.block;
        }
    }

    fn is_slot(&self, local: LocalId) -> bool {
        self.plan.storage.is_slot(local)
            && !self.on_stack.contains_key(&local)
            && !self.lent.contains(&local)
    }

    /// The name of a local's slot, or in the twin that of the local itself.
    fn slot(&self, local: LocalId, at: Span) -> Expr {
        let own = self.plan.storage.slot_names.get(&local).filter(|_| !self.is_twin());
        let name = own.or(self.names.get(&local)).unwrap_or(&self.cx[local].name);
        ir::path(respanned(name, name.span().located_at(at)))
    }

    /// The address of a local in the machine. A probe's closures must capture the slot instead, since the
    /// auto traits of a pointer would change its answer.
    fn pointer(&self, local: LocalId, at: Span) -> Expr {
        if self.is_in_probe || !self.plan.storage.slot_names.contains_key(&local) {
            return ir::method_call(self.slot(local, at), "ptr", at, []);
        }
        let name = &self.names[&local];
        ir::path(respanned(name, name.span().located_at(at)))
    }

    /// The names of the machine's slots and pointers, which nothing may hide.
    fn slot_names(&self) -> impl Iterator<Item = &Ident> {
        let storage = self.plan.storage;
        let pointers = storage.names.iter().filter(|(local, _)| storage.is_slot(**local));
        pointers.map(|(_, name)| name).chain(storage.slot_names.values())
    }

    fn may_move(&self, mention: Mention) -> bool {
        mention.usage != Usage::Again
            && self.closure_depth == 0
            && !self.cx[mention.local].hint.is_copy()
    }

    /// Whether a use by value is a [`Leaf::Get`].
    fn is_got(&self, mention: Mention) -> bool {
        self.is_slot(mention.local)
            && !self.may_move(mention)
            && self.cx[mention.local].is_owned
            && self.closure_depth == 0
            && !self.stack_copies.contains_key(&mention.local)
    }

    /// In the twin, prints `f(x)` and not `f(Own(x).take())`. An argument is moved either way, and
    /// a use after a move then gets the same error in both twins, which rustc prints once.
    fn leave_arguments_bare(&self, expr: &mut Expr) {
        let (Expr::Call(syn::ExprCall { args, .. })
        | Expr::MethodCall(syn::ExprMethodCall { args, .. })) = expr
        else {
            return;
        };
        for arg in args.iter_mut().filter(|_| self.is_twin()) {
            if let Some(mention) = self.cx.mentioned(&*arg).filter(|it| self.is_got(*it)) {
                *arg = self.slot(mention.local, first_span(arg));
            }
        }
    }

    fn mention(&mut self, mention: Mention, access: Access, at: Span) -> Option<Expr> {
        let Mention { local, usage } = mention;
        if let Some(name) = self.on_stack.get(&local) {
            return Some(ir::path(respanned(name, name.span().located_at(at))));
        }
        let leaf = match access {
            _ if self.lent.contains(&local) => Leaf::Lent,
            _ if !self.is_slot(local) => return None,
            Access::Value if self.may_move(mention) => Leaf::Take(usage),
            Access::Value if self.is_got(mention) => Leaf::Get,
            _ => Leaf::Place(access),
        };
        Some(self.leaf(local, leaf, at))
    }

    fn node(&mut self, expr: &mut Expr, node: Node, access: Access) {
        let at = ir::Marked::marker(expr).map_or_else(Span::call_site, Ident::span);
        match &node {
            Node::Local(mention) => {
                let is_read_only = ir::Marked::marker(expr)
                    .is_some_and(|it| self.is_twin() && self.cx.read_only_mentions.contains(it));
                if let Some(spelled) = self.mention(*mention, access, at) {
                    *expr = if is_read_only { ir::read_only(spelled, at) } else { spelled };
                }
                return;
            }
            Node::Unknown(unknown) => return self.unknown_macro(expr, unknown),
            Node::Receiver => return *expr = self.receiver(ir::take_operands(expr).remove(0)),
            Node::StackCopy(local) => return *expr = self.stack_copy(*local, expr),
            Node::Next => {
                let iter =
                    ir::operand_of(expr).and_then(|borrow| ir::borrowed_local(borrow, self.cx));
                return iter.into_iter().for_each(|iter| *expr = self.leaf(iter, Leaf::Next, at));
            }
            Node::Reserve(_) => return *expr = ir::unit(),
            Node::Proof if !self.is_twin() => return *expr = ir::unit(),
            Node::Proof => _ = self.postpone_check(expr),
            _ => {}
        }
        let is_pinned = self.is_pinned_in_slot(expr, &node);
        let is_boxed = matches!(node, Node::Start(_))
            && ir::operand_of(expr).and_then(guesses::boxed_call).is_some();
        ir::walk_expr(self, expr);
        let mut operand = || ir::take_operands(expr).remove(0);
        *expr = match node {
            Node::Standard(standard) if is_pinned => {
                self.cx.standard_names.extend(standard.call.path.get_ident().map(Ident::to_string));
                self.pinned(operand())
            }
            Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                self.leaf(local, Leaf::Put(operand(), access), at)
            }
            Node::Send | Node::Input => {
                GeneratedNames::exchange(&self.plan.generated.cx, &node, expr)
            }
            Node::Write(local) => self.leaf(local, Leaf::Write(operand()), at),
            Node::AssumeInit(local) => self.leaf(local, Leaf::AssumeInit, at),
            Node::Start(child) => {
                let mut awaits =
                    self.plan.cut.arms.iter().filter(|arm| arm.kind.child() == Some(child));
                let parentheses =
                    awaits.find_map(|arm| arm.kind.wait()).map_or(at, |wait| wait.end);
                self.leaf(child, Leaf::Start { future: operand(), is_boxed, parentheses }, at)
            }
            Node::Iterate(iter) => self.leaf(iter, Leaf::Iterate(operand()), at),
            Node::NeverRun if self.is_twin() => {
                self.unreached(ir::call(self.cx.runtime("fn_once"), [ir::take(expr)]))
            }
            Node::Alias => self.alias(ir::take_operands(expr)),
            Node::Resume(target) => self.resume(target),
            Node::End(locals) => self.end(&locals, at),
            Node::Goto { target, ends } => self.goto(target, &ends),
            Node::EndWithStatement(locals) => self.end_with_statement(locals[0], operand()),
            Node::EndWithBlock(_) => spliced(Vec::new()),
            _ => return,
        };
    }

    /// Whether it is a `pin!` whose value gets a slot of its own, which nothing else can name.
    fn is_pinned_in_slot(&self, call: &Expr, node: &Node) -> bool {
        let Some(Expr::Reference(borrow)) = ir::operand_of(call) else { return false };
        matches!(node, Node::Standard(standard) if matches!(standard.arguments[..], [ir::Argument::Pinned]))
            && matches!(
                self.cx.node(&*borrow.expr),
                Some(Node::Temporary(ir::Temporary { local: Some(_), .. }))
            )
    }

    /// Rust lets `x.field = value` follow a pattern that has moved that field. The machine would drop the old
    /// value again, so wherever a pattern may take `x` apart, this gives a spelling of `x` that panics then.
    fn check_is_whole(&mut self, assigned: &Expr) -> Option<Expr> {
        let root = Place::of(assigned).root;
        let local =
            self.cx.mentioned(root).filter(|it| self.is_slot(it.local) && !self.is_twin())?.local;
        let is_taken_apart = |used: &ir::Use| {
            used.mention.local == local && used.is_whole && used.access == Access::Parts
        };
        let is_owned =
            !self.cx[local].hint.is_reference() && !self.stack_copies.contains_key(&local);
        (is_owned && self.plan.storage.uses.iter().any(is_taken_apart)).then_some(())?;
        let at = first_span(root);
        let pointer = ir::method_call(self.slot(local, at), "whole", at, []);
        Some(ir::parenthesised(ir::deref(pointer, at), at))
    }

    fn assignment(&mut self, assign: &mut syn::ExprAssign) -> Option<Expr> {
        let place = Place::of(&assign.left);
        let local = self
            .cx
            .mentioned(place.root)
            .filter(|mention| place.is_whole() && self.is_slot(mention.local))?
            .local;
        let (at, value) = (first_span(&assign.left), ir::take(&mut assign.right));
        let remainders = Vec::from_iter(self.with_remainders(&[local]).into_iter().skip(1));
        Some(self.leaf(local, Leaf::Assign { value, remainders }, at))
    }

    fn respell(&mut self, expr: &mut Expr, access: Access) {
        if self.use_stack_copy(expr, access).is_some() {
            return;
        }
        if access == Access::Value && self.is_movable_field(expr) {
            return self.take_part(expr);
        }
        if access == Access::Value && self.is_twin() && self.may_leave_box(expr) {
            ir::walk_expr(self, expr);
            let (at, proof) = (first_span(expr), self.prove_deref_chain(expr, expr));
            return *expr = self.after(Some(proof), self.moved_or_reborrowed(ir::take(expr), at));
        }
        if let Some(node) = self.cx.node(expr).cloned() {
            return self.node(expr, node, access);
        }
        self.leave_arguments_bare(expr);
        match expr {
            Expr::Paren(paren) if access == Access::Value => self.expr(&mut paren.expr, access),
            Expr::Assign(assign) => {
                self.expr(&mut assign.right, Access::Value);
                self.note_use(&assign.left, Access::Assign);
                match self.refill(assign).or_else(|| self.assignment(assign)) {
                    Some(assignment) => *expr = assignment,
                    None => {
                        if let Some(checked) = self.check_is_whole(&assign.left) {
                            *ir::root_mut(&mut assign.left) = checked;
                        }
                        self.expr(&mut assign.left, Access::Assign);
                    }
                }
            }
            Expr::Reference(syn::ExprReference { mutability: None, expr: place, .. })
                if matches!(ir::operand_of(place), Some(Expr::Array(_))) =>
            {
                let Some(&Node::Temporary(ir::Temporary { local: Some(local), .. })) =
                    self.cx.node(&**place)
                else {
                    return ir::walk_expr(self, expr);
                };
                ir::walk_expr(self, place);
                let (at, value) = (first_span(place), ir::take_operands(place).remove(0));
                *expr = self.leaf(local, Leaf::PutRef(value), at);
            }
            // Through `&mut temporary`, a reborrow could live no longer than the temporary does.
            Expr::Reference(borrow) if self.is_twin() && !Place::of(&borrow.expr).is_whole() => {
                let stored = self.store_root(&mut borrow.expr);
                ir::walk_expr(self, expr);
                *expr = self.after(stored, ir::take(expr));
            }
            Expr::MethodCall(call) if !Place::of(&call.receiver).is_whole() => {
                self.field_call(expr)
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr),
            Expr::Struct(literal) => self.struct_base(literal),
            Expr::Async(_) | Expr::Closure(_) => self.closure(expr),
            Expr::Match(branch) => {
                let stored = self.store_root(&mut branch.expr);
                *expr = leaves::within_match(stored, self.matching(branch));
            }
            Expr::If(branch) => {
                let stored = match ir::links(&mut branch.cond).remove(0) {
                    Expr::Let(link) => self.store_root(&mut link.expr),
                    _ => None,
                };
                self.condition(&mut branch.cond, &mut branch.then_branch);
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| self.scope(other, Access::Value));
                *expr = leaves::within_match(stored, ir::take(expr));
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.statements(block, false);
            }
            Expr::While(looping) => self.condition(&mut looping.cond, &mut looping.body),
            Expr::Binary(lazy) if matches!(lazy.op, syn::BinOp::And(_) | syn::BinOp::Or(_)) => {
                self.scope(&mut lazy.left, Access::Value);
                self.scope(&mut lazy.right, Access::Value);
            }
            Expr::Binary(compound) if ir::is_compound(&compound.op) => {
                self.compound_assignment(expr)
            }
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                if self.closure_depth == 0 && !self.is_twin() {
                    exit.expr = Some(self.plan.generated.ready(exit.expr.take(), self.cx));
                }
            }
            _ => ir::walk_expr(self, expr),
        }
    }
}

impl Walk for Speller<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        let pending = self.changes.pending();
        let is_place = self.note_use(expr, access).is_some();
        if let Expr::MethodCall(call) = expr {
            // A receiver that may be consumed does not pass through this function.
            self.note_use(&call.receiver, Access::Receiver);
        }
        self.respell(expr, access);
        // A place is not changed before the expression that it is an operand of has been evaluated.
        if !is_place {
            self.changes.finish(pending);
        }
    }

    fn block(&mut self, block: &mut Block) {
        self.statements(block, true);
    }
}
