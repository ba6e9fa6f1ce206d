//! Goes through the steps, and the plain Rust inside them, in the order in which they run.

use proc_macro2::Span;
use syn::{BinOp, Block, Expr, Pat, Stmt};

use super::branches::MATCHES;
use super::{Builder, Label};
use crate::explain::flow::{Instruction, moves};
use crate::guesses;
use crate::ir::{self, Access, Context, Marked, Node, Origin, Target, Usage, Walk};
use crate::p5_normalise::{Sink, Step};
use crate::syntax::tokens::last_name;

impl Builder<'_> {
    pub(super) fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Run(stmt) => self.stmt(stmt),
                Step::Scope(scope) => {
                    let own = scope.locals.iter().filter(|it| !self.cx[**it].origin.is_parameter());
                    self.scoped(own.copied().collect(), |this| this.steps(&mut scope.steps));
                }
                Step::Suspend(target) => self.suspend(*target),
                Step::Block(target, steps) => {
                    self.exitable(Label::Step(*target), false, |this| this.steps(steps))
                }
                Step::Loop(target, steps) => {
                    self.exitable(Label::Step(*target), true, |this| this.steps(steps))
                }
                Step::If(condition, steps) => self
                    .test(condition, |this, holds| this.steps(if holds { steps } else { &mut [] })),
                Step::Match(scrutinee, arms) => {
                    let patterns = arms.iter().map(|(pat, _)| pat.clone()).collect();
                    self.arms(scrutinee, patterns, |this, index| this.steps(&mut arms[index].1));
                }
                Step::Tail { value, sink, .. } => {
                    self.expr(value, Access::Value);
                    match *sink {
                        Sink::Return => self.leave(Instruction::Return),
                        Sink::Local(local) => self.push(Instruction::Start(local)),
                        Sink::Drop | Sink::Unit => {}
                    }
                }
            }
        }
    }

    fn suspend(&mut self, state: Target) {
        let point = &self.normalised.points[state.0];
        let Some(wait) = point.wait() else { return };
        self.line(wait.span);
        self.push(Instruction::Suspend { state, in_scope: self.in_scope(0) });
        self.push_all(point.child().map(|child| Instruction::End(vec![child])));
        self.written.values.extend(point.output().map(|output| (output, [wait.start, wait.end])));
        self.last_child = point.child();
    }

    fn marker(&mut self, expr: &mut Expr, node: &Node) {
        let at = expr.marker().map_or_else(Span::call_site, syn::Ident::span);
        match node {
            Node::Never => return self.unreachable_at = Some(self.next_index()),
            Node::NeverRun | Node::Proof | Node::StackCopy(_) => return,
            Node::Jump(target) => return self.jump(true, |label| *label == Label::Step(*target)),
            Node::Unknown(_) => {
                self.line(at);
                let effects = moves::of_unknown_macro(expr, self.cx);
                self.push_all(effects);
            }
            Node::Standard(standard) => {
                self.line(at);
                self.perhaps(standard.is_conditional, |this| ir::walk_expr(this, expr));
            }
            _ => ir::walk_expr(self, expr),
        }
        match node {
            Node::Start(local)
            | Node::Iterate(local)
            | Node::Write(local)
            | Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                if let (Node::Start(_), Some(future)) = (node, ir::operand_of(expr)) {
                    self.built.composed.note_child(*local, future, self.cx);
                }
                let written = ir::operand_of(expr).and_then(|value| self.written.extent(value));
                self.written.values.extend(written.map(|extent| (*local, extent)));
                self.push(Instruction::Start(*local));
            }
            Node::End(locals) | Node::EndWithStatement(locals) => {
                self.push(Instruction::End(locals.iter().rev().copied().collect()));
            }
            _ if guesses::panics(expr, self.cx) => self.leave(Instruction::Panic),
            Node::Unknown(unknown) => match last_name(&unknown.call.path).as_str() {
                "bail" => self.leave(Instruction::Return),
                "ensure" => self.may_return(expr, ["It holds", "It fails, and returns"]),
                _ => {}
            },
            _ => {}
        }
    }

    fn perhaps(&mut self, may_be_skipped: bool, fill: impl FnOnce(&mut Self)) {
        let outer = self.is_conditional;
        self.is_conditional |= may_be_skipped;
        fill(self);
        self.is_conditional = outer;
    }

    /// Evaluates what a place needs, which is its indices and any value that it starts with.
    fn reach(&mut self, place: &mut Expr) {
        let root = ir::root_mut(place);
        match self.cx.node(root) {
            Some(Node::Local(mention)) if !self.cx[mention.local].origin.is_written() => {}
            Some(Node::Local(_)) => {
                self.line(root.marker().map_or_else(Span::call_site, syn::Ident::span))
            }
            Some(node) => self.marker(root, node),
            None => self.value(root),
        }
        ir::walk_indices(self, place);
        self.push_all(self.built.shapes.borrowed_to_reach(place, self.cx).map(Instruction::Borrow));
    }

    /// A field of such a place, or a method of it, borrows what the reference points at.
    fn starts_at_reference(&self, place: &Expr) -> bool {
        let root = self.cx.mentioned(ir::Place::of(place).root);
        root.is_some_and(|root| self.built.shapes.is_reference(root.local))
    }

    /// An expression that is neither a marker nor a place in something else.
    fn value(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) => {
                self.first_line_of(expr);
                let effects = moves::of_captures(expr, self.cx);
                self.push_all(effects);
            }
            Expr::Path(_) | Expr::Lit(_) => {
                self.first_line_of(expr);
            }
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                self.first_line_of(&call.func);
                match moves::of_drop(call, self.cx) {
                    Some(dropped) => self.push(dropped),
                    None => ir::walk_expr(self, expr),
                }
            }
            Expr::MethodCall(call) => {
                self.reach(&mut call.receiver);
                self.line(call.method.span());
                call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
                if !self.starts_at_reference(&call.receiver) {
                    self.push_all(moves::of_receiver(call, self.cx));
                }
            }
            Expr::Binary(lazy) if matches!(lazy.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.expr(&mut lazy.left, Access::Value);
                self.perhaps(true, |this| this.expr(&mut lazy.right, Access::Value));
            }
            Expr::Assign(assign) => {
                self.expr(&mut assign.right, Access::Value);
                self.expr(&mut assign.left, Access::Assign);
            }
            Expr::Try(attempt) => {
                self.expr(&mut attempt.expr, Access::Value);
                self.may_return(expr, ["`Ok` or `Some`", "`Err` or `None`, which returns"]);
            }
            Expr::Return(exit) => {
                self.line(exit.return_token.span);
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                self.leave(Instruction::Return);
            }
            Expr::Break(exit) => {
                self.line(exit.break_token.span);
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                self.written_jump(false, exit.label.as_ref());
            }
            Expr::Continue(exit) => {
                self.line(exit.continue_token.span);
                self.written_jump(true, exit.label.as_ref());
            }
            Expr::If(branch) => self.test(&mut branch.cond, |this, holds| match holds {
                true => this.block(&mut branch.then_branch),
                false => {
                    branch.else_branch.iter_mut().for_each(|(_, it)| this.expr(it, Access::Value))
                }
            }),
            Expr::Match(branch) => {
                let patterns = branch.arms.iter().map(|arm| arm.pat.clone()).collect();
                self.arms(&mut branch.expr, patterns, |this, index| {
                    this.expr(&mut branch.arms[index].body, Access::Value);
                });
            }
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                self.exitable(Label::Block(label.name.clone()), false, |this| this.block(block));
            }
            Expr::Loop(syn::ExprLoop { label, body, .. }) => {
                self.looping(label, |this| this.block(body))
            }
            Expr::While(syn::ExprWhile { label, cond, body, .. }) => self.looping(label, |this| {
                this.test(cond, |this, holds| match holds {
                    true => this.block(body),
                    false => this.written_jump(false, None),
                });
            }),
            Expr::ForLoop(syn::ExprForLoop { label, pat, expr: iterable, body, .. }) => {
                self.expr(iterable, Access::Value);
                self.looping(label, |this| {
                    let (question, labels) = (this.about_loop(pat), ["Another item", "No more"]);
                    this.branch(question, labels.map(String::from).into(), |this, index| {
                        if index == 1 {
                            return this.written_jump(false, None);
                        }
                        this.bind(pat, Some(&ir::unit()));
                        this.block(body);
                    });
                });
            }
            _ => ir::walk_expr(self, expr),
        }
    }

    fn looping(&mut self, label: &Option<syn::Label>, round: impl FnOnce(&mut Self)) {
        self.exitable(Label::Loop(label.as_ref().map(|it| it.name.clone())), true, |this| {
            round(this);
            this.written_jump(true, None);
        });
    }

    /// Whether this is a `let x = x;` that moves a parameter into the body.
    fn rebinds(&mut self, pat: &Pat, value: &Expr) -> bool {
        let bound = ir::pattern::plain_binding(pat).and_then(|it| self.cx.mentioned(&it.ident));
        let Some((new, old)) = bound.zip(self.cx.mentioned(value)) else { return false };
        let is_same = self.cx[old.local].origin == Origin::Parameter
            && old.usage == Usage::Last
            && self.cx[new.local].name == self.cx[old.local].name;
        if is_same {
            self.declare(new.local);
            self.built.rebound.insert(new.local, old.local);
        }
        is_same
    }
}

impl Walk for Builder<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        self.reach(expr);
        if ir::Place::of(expr).is_whole() || !self.starts_at_reference(expr) {
            self.push_all(moves::of_callee(expr, access, self.cx));
            self.push_all(moves::of_place(expr, access, self.cx));
        }
    }

    fn block(&mut self, block: &mut Block) {
        self.scoped(Vec::new(), |this| block.stmts.iter_mut().for_each(|stmt| this.stmt(stmt)));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Local(syn::Local { let_token, pat, init, .. }) = stmt else {
            return ir::walk_stmt(self, stmt);
        };
        let Some(syn::LocalInit { expr: value, diverge, .. }) = init else {
            return self.bind(pat, None);
        };
        if self.rebinds(pat, value) {
            return;
        }
        self.expr(value, Access::Parts);
        self.line(let_token.span);
        if let [only] = self.cx.bindings(pat)[..] {
            self.built.composed.note_let(only.local, value);
            let written =
                self.written.extent(value).filter(|_| !self.cx[only.local].origin.is_written());
            self.written.values.extend(written.map(|extent| (only.local, extent)));
        }
        if let Some((_, otherwise)) = diverge {
            self.built.shapes.note_alternative(pat, value, self.cx);
            let question = self.about_pattern(pat, value);
            self.branch(question, MATCHES.map(String::from).into(), |this, index| {
                if index == 1 {
                    this.expr(otherwise, Access::Value);
                }
            });
        }
        self.bind(pat, Some(value));
    }
}
