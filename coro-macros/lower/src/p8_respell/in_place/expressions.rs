//! Walks an expression, and hands each marker and each kind of expression to the code that respells it.

use proc_macro2::Span;
use syn::{Block, Expr, Ident};

use super::leaves::{self, Leaf};
use super::{GeneratedNames, Speller};
use crate::guesses;
use crate::ir::{self, Access, Context, Mention, Node, Place, Walk, spliced};
use crate::syntax::names::respanned;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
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
                    *expr =
                        if is_read_only { ir::read_only(spelled, at, self.cx) } else { spelled };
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
        if access == Access::Value {
            self.advise_on_value(expr);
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
