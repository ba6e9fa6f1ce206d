//! Resolves each kind of expression.

use std::mem;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr as Syntax};

use super::{Enclosure, Resolver, TargetKind, desugar, shape};
use crate::methods;
use crate::names::is_capitalised;
use crate::tree::*;

impl Resolver<'_> {
    pub(super) fn expr(&mut self, syntax: Syntax) -> Expr {
        match syntax {
            Syntax::Group(group) => self.expr(desugar::ungroup(group)),
            Syntax::Macro(call) => with_attrs(self.macro_call(call.mac), call.attrs),
            Syntax::Closure(closure) => self.closure(closure),
            Syntax::Async(block) => self.async_block(block),
            Syntax::Path(path) => self.path(path),
            Syntax::Assign(assign) if desugar::destructures(&assign.left) => {
                let block = desugar::destructuring(assign, &mut self.cx.names);
                self.expr(block)
            }
            Syntax::Await(native) if self.cx.options.native && self.inside.is_none() => {
                let span = native.await_token.span;
                self.wait(Some(&native.base), Source::new(span, native.to_token_stream()), span)
            }
            Syntax::Await(native) if self.cx.options.native => self.form(Syntax::Await(native)),
            Syntax::Await(stray) if self.inside != Some(Enclosure::AsyncBlock) => {
                self.expr(*stray.base);
                let message = "`.await` does not work in an `#[async_fn]`; \
                               write `await_task!(future)` instead";
                self.refuse(stray.await_token.span, message)
            }
            Syntax::Let(stray) => {
                self.refuse(stray.let_token.span, "expected an expression, found `let`")
            }
            Syntax::Binary(both) if matches!(both.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, right) = (self.boxed(*both.left), self.boxed(*both.right));
                Expr::new(Kind::Lazy { op: both.op, left, right }, super::first_span(&both.op))
            }
            Syntax::Return(exit) if self.inside.is_none() => {
                let value = exit.expr.map(|value| self.boxed(*value));
                Expr::new(Kind::Return(value), exit.return_token.span)
            }
            Syntax::Try(exit) if self.inside.is_none() => {
                Expr::new(Kind::Try(self.boxed(*exit.expr)), exit.question_token.span)
            }
            Syntax::Break(jump) => {
                self.jump(jump.break_token.to_token_stream(), jump.label, jump.expr)
            }
            Syntax::Continue(jump) => {
                self.jump(jump.continue_token.to_token_stream(), jump.label, None)
            }
            Syntax::Block(_) | Syntax::Unsafe(_) | Syntax::If(_) | Syntax::Match(_) => {
                self.branching(syntax)
            }
            Syntax::Loop(_) | Syntax::While(_) | Syntax::ForLoop(_) => self.looping(syntax),
            _ => self.form(syntax),
        }
    }

    fn boxed(&mut self, syntax: Syntax) -> Box<Expr> {
        Box::new(self.expr(syntax))
    }

    fn path(&mut self, path: syn::ExprPath) -> Expr {
        if let (None, Some(ident)) = (&path.qself, path.path.get_ident())
            && let Some(mention) = self.mention(ident)
        {
            return Expr::new(Kind::Local(mention), ident.span());
        }
        let name = path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let is_type_like = name.starts_with(char::is_uppercase)
            && (name.len() == 1 || name.contains(char::is_lowercase));
        let role = Role::Path { maybe_static: !is_type_like };
        let mut expr = Expr::form(role, path.to_token_stream(), Vec::new());
        self.note_promotion(&mut expr);
        expr
    }

    fn branching(&mut self, syntax: Syntax) -> Expr {
        let (kind, span, attrs) = match syntax {
            Syntax::Block(syn::ExprBlock { attrs, label, block }) => {
                let span = block.brace_token.span.join();
                let (target, block) = match &label {
                    None => (None, self.block(block)),
                    Some(label) => {
                        let (target, block) = self.breakable(Some(label), TargetKind::Block, block);
                        (Some(target), block)
                    }
                };
                (Kind::Block { keyword: label.to_token_stream(), target, block }, span, attrs)
            }
            Syntax::Unsafe(syn::ExprUnsafe { attrs, unsafe_token, block }) => {
                self.cx.has_unsafe = true;
                let (keyword, block) = (unsafe_token.to_token_stream(), self.block(block));
                (Kind::Block { keyword, target: None, block }, unsafe_token.span, attrs)
            }
            Syntax::If(branch) => {
                let (links, then) =
                    self.scoped(|this| (this.links(*branch.cond), this.block(branch.then_branch)));
                let otherwise = branch.else_branch.map(|(_, otherwise)| self.expr(*otherwise));
                let kind = Kind::If(Box::new(If { links, then, otherwise }));
                (kind, branch.if_token.span, branch.attrs)
            }
            Syntax::Match(branch) => {
                let scrutinee = self.expr(*branch.expr);
                let arms = branch.arms.into_iter().map(|arm| self.match_arm(arm)).collect();
                let kind =
                    Kind::Match(Box::new(Match { scrutinee, arms, braces: branch.brace_token }));
                (kind, branch.match_token.span, branch.attrs)
            }
            other => return self.form(other),
        };
        with_attrs(Expr::new(kind, span), attrs)
    }

    fn looping(&mut self, syntax: Syntax) -> Expr {
        self.scoped(|this| {
            let (attrs, label, written, head, body) = match syntax {
                Syntax::Loop(syn::ExprLoop { attrs, label, loop_token, body }) => {
                    (attrs, label, quote!(#loop_token), LoopHead::Always, body)
                }
                Syntax::While(syn::ExprWhile { attrs, label, while_token, cond, body }) => {
                    let written = quote!(#while_token #cond);
                    return this.while_loop(attrs, label, written, *cond, body);
                }
                Syntax::ForLoop(looping) => {
                    let syn::ExprForLoop { for_token, pat, in_token, expr, .. } = &looping;
                    let written = quote!(#for_token #pat #in_token #expr);
                    let iterable = this.expr(*looping.expr);
                    let pattern = this.pattern(*looping.pat, false);
                    if let Some(item) = pattern.simple() {
                        this.cx.locals[item].shape = shape::of_item(&iterable, &this.cx.locals);
                    }
                    let head = LoopHead::For(Box::new(pattern), Box::new(iterable));
                    (looping.attrs, looping.label, written, head, looping.body)
                }
                other => return this.form(other),
            };
            let kind = match head {
                LoopHead::Always => TargetKind::Loop,
                _ => TargetKind::Conditional,
            };
            let (target, body) = this.breakable(label.as_ref(), kind, body);
            with_attrs(new_loop(label, target, head, body, written), attrs)
        })
    }

    /// The condition of a `while` is inside the loop, though only a labelled jump may say so.
    fn while_loop(
        &mut self,
        attrs: Vec<syn::Attribute>,
        label: Option<syn::Label>,
        written: TokenStream,
        condition: Syntax,
        body: syn::Block,
    ) -> Expr {
        let id = self.cx.target();
        let name = label.as_ref().map(|label| label.name.clone());
        self.targets.push(super::Target { id, label: name, kind: TargetKind::Conditional });
        let head = LoopHead::While(self.links(condition));
        let body = self.block(body);
        self.targets.pop();
        with_attrs(new_loop(label, id, head, body, written), attrs)
    }

    /// Resolves `syntax` as the next operand, and leaves a hole in its place.
    pub(super) fn operand(&mut self, into: &mut Vec<Operand>, syntax: &mut Syntax, access: Access) {
        let hole = Syntax::Verbatim(hole(into.len()).to_token_stream());
        into.push(Operand::new(access, self.expr(mem::replace(syntax, hole))));
    }

    fn form(&mut self, mut syntax: Syntax) -> Expr {
        let mut operands = Vec::new();
        let mut add = |operand: &mut Syntax, access| self.operand(&mut operands, operand, access);
        let role = take_operands(&mut syntax, &mut add);
        if operands.is_empty() && role != Role::Literal {
            self.refuse_hidden_suspension(syntax.to_token_stream(), "here");
        }
        let shape = shape::of_form(&syntax, &operands, &self.cx.locals);
        let mut expr = Expr::form(role, syntax.to_token_stream(), operands).with_shape(shape);
        self.note_promotion(&mut expr);
        expr
    }

    /// Marks a value that is built from constants alone.
    fn note_promotion(&mut self, expr: &mut Expr) {
        let Kind::Form(form) = &mut expr.kind else { return };
        let is_constant = |operand: &Operand| {
            let form = operand.expr.as_form();
            form.is_some_and(|form| form.role == Role::Literal || form.promotable.is_some())
        };
        let can_promote = form.role.projects()
            || matches!(
                form.role,
                Role::Path { .. } | Role::Aggregate | Role::Operator | Role::Reference
            );
        if can_promote && form.operands.iter().all(is_constant) {
            form.promotable = Some(self.cx.site());
        }
    }
}

/// Hands each operand to `add`, in the order of evaluation.
fn take_operands(syntax: &mut Syntax, add: &mut dyn FnMut(&mut Syntax, Access)) -> Role {
    let mut one = |operand: &mut Syntax, access, role| {
        add(operand, access);
        role
    };
    match syntax {
        Syntax::Paren(paren) => one(&mut paren.expr, Access::Base, Role::Paren),
        Syntax::Field(field) => one(&mut field.base, Access::Base, Role::Field),
        Syntax::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
            one(expr, Access::Base, Role::Deref)
        }
        Syntax::Unary(unary) => one(&mut unary.expr, Access::Value, Role::Operator),
        Syntax::Reference(syn::ExprReference { expr, .. })
        | Syntax::RawAddr(syn::ExprRawAddr { expr, .. }) => {
            one(expr, Access::Borrow, Role::Reference)
        }
        Syntax::Cast(cast) => one(&mut cast.expr, Access::Value, Role::Aggregate),
        Syntax::Repeat(repeat) => one(&mut repeat.expr, Access::Value, Role::Operator),
        Syntax::Await(syn::ExprAwait { base: expr, .. })
        | Syntax::Try(syn::ExprTry { expr, .. })
        | Syntax::Return(syn::ExprReturn { expr: Some(expr), .. }) => {
            one(expr, Access::Value, Role::Transparent)
        }
        Syntax::Index(index) => {
            add(&mut index.expr, Access::Base);
            add(&mut index.index, Access::Value);
            Role::Index
        }
        Syntax::Assign(assign) if matches!(*assign.left, Syntax::Infer(_)) => {
            one(&mut assign.right, Access::Match, Role::Transparent)
        }
        Syntax::Assign(assign) => {
            add(&mut assign.right, Access::Value);
            add(&mut assign.left, Access::Assign);
            Role::Assign
        }
        Syntax::Binary(both) if is_compound(both.op) => {
            add(&mut both.right, Access::Value);
            add(&mut both.left, Access::Update);
            Role::Compound
        }
        Syntax::Binary(both) => {
            let compares = shape::is_comparison(both.op);
            let access = if compares { Access::Look } else { Access::Value };
            add(&mut both.left, access);
            add(&mut both.right, access);
            if compares { Role::Comparison } else { Role::Operator }
        }
        Syntax::Range(range) => {
            range.start.iter_mut().chain(&mut range.end).for_each(|end| add(end, Access::Value));
            Role::Operator
        }
        Syntax::Array(syn::ExprArray { elems, .. })
        | Syntax::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter_mut().for_each(|element| add(element, Access::Value));
            Role::Aggregate
        }
        Syntax::Struct(literal) => {
            for field in &mut literal.fields {
                // The local may get another spelling, so `S { x }` has to become `S { x: x }`.
                field.colon_token.get_or_insert_default();
                add(&mut field.expr, Access::Value);
            }
            if let Some(rest) = &mut literal.rest {
                add(rest, Access::Match);
            }
            Role::Aggregate
        }
        Syntax::Call(call) => {
            let constructs = is_constructor(&call.func);
            if !constructs {
                add(&mut call.func, Access::Receiver);
            }
            call.args.iter_mut().for_each(|argument| add(argument, Access::Value));
            if constructs { Role::Aggregate } else { Role::Call }
        }
        Syntax::MethodCall(call) => {
            let borrows = methods::borrows(&call.method);
            add(
                &mut call.receiver,
                if borrows { Access::BorrowedReceiver } else { Access::Receiver },
            );
            call.args.iter_mut().for_each(|argument| add(argument, Access::Value));
            Role::Method(call.method.clone())
        }
        Syntax::Lit(_) => Role::Literal,
        Syntax::Const(_) => Role::Aggregate,
        _ => Role::Transparent,
    }
}

fn is_constructor(callee: &Syntax) -> bool {
    let Syntax::Path(path) = callee else { return false };
    path.path.segments.last().is_some_and(|last| is_capitalised(&last.ident))
}

fn is_compound(op: BinOp) -> bool {
    !shape::is_comparison(op) && op.to_token_stream().to_string().ends_with('=')
}

fn new_loop(
    label: Option<syn::Label>,
    target: TargetId,
    head: LoopHead,
    body: Block,
    written: TokenStream,
) -> Expr {
    let span = super::first_span(&written);
    let source = Source::new(span, written);
    Expr::new(Kind::Loop(Box::new(Loop { label, target, head, body, source })), span)
}

/// Inner attributes become outer ones, which mean the same on an expression.
fn with_attrs(mut expr: Expr, attrs: Vec<syn::Attribute>) -> Expr {
    let outer = |attr| syn::Attribute { style: syn::AttrStyle::Outer, ..attr };
    expr.attrs.extend(attrs.into_iter().map(outer));
    expr
}
