//! Pass 1: from syntax to the [tree](crate::tree).
//!
//! Assumes that `#[cfg]` is gone. Afterwards every mention of a local knows which binding it
//! means, every jump knows its target, the standard macros are ordinary forms, and a suspension
//! stands only where we can lower it.
//!
//! ```text
//! let x = 1;                      let x₀ = 1;
//! let x = await_task!(f(x));  →   let x₁ = suspend ⓪(①) [f, x₀];
//! println!("{x}");                println!("{x}" ⓪) [x₁];
//! ```

mod closure;
mod composed;
mod desugar;
mod expr;
mod format_string;
mod items;
mod macros;
mod pattern;
mod shape;
mod size;
mod unknown;

pub use format_string::captured_names;
pub use pattern::is_binding;
pub use unknown::replace_names;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Ident;
use syn::ext::IdentExt;

use crate::names::is_same_name;
use crate::signature::Signature;
use crate::tree::*;

pub fn resolve(signature: &Signature, block: syn::Block, cx: &mut Context) -> Body {
    let mut resolver = Resolver {
        function: signature.name.clone(),
        body_tokens: block.to_token_stream(),
        cx,
        scope: Vec::new(),
        targets: Vec::new(),
        local_macros: Vec::new(),
        inside: None,
        block_depth: 0,
        composed: Vec::new(),
    };
    let (params, unpacking) = resolver.params(signature);
    let mut block = resolver.block(block);
    block.stmts.splice(0..0, unpacking);
    Body { params, block }
}

struct Resolver<'a> {
    function: Ident,
    body_tokens: TokenStream,
    cx: &'a mut Context,
    /// Oldest first.
    scope: Vec<LocalId>,
    targets: Vec<Target>,
    local_macros: Vec<items::LocalMacro>,
    inside: Option<Enclosure>,
    block_depth: usize,
    /// The `join!` and `select!` calls whose suspensions are still to come.
    composed: Vec<composed::Composed>,
}

/// Code that is not part of the function's own control flow.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Closure,
    AsyncBlock,
}

struct Target {
    id: TargetId,
    label: Option<syn::Lifetime>,
    kind: TargetKind,
}

#[derive(Clone, Copy, PartialEq)]
enum TargetKind {
    Loop,
    /// A `while` or a `for`, whose `break` has no value.
    Conditional,
    Block,
}

impl Resolver<'_> {
    /// Parameters become locals. One that is a pattern is unpacked as native async does it, by a
    /// `let`, and the later ones are then bound again to keep their place in the drop order.
    fn params(&mut self, signature: &Signature) -> (Pattern, Vec<Stmt>) {
        let (mut bindings, mut unpacking) = (Vec::new(), Vec::new());
        for param in &signature.params {
            let mut local = Local::new(param.name.clone(), Origin::User);
            (local.shape, local.large) = (shape::of_type(&param.ty), size::is_large(&param.ty));
            (local.mutable, local.is_named_value) =
                (param.mutable, shape::is_named_value(&param.ty));
            if param.pattern.is_some() {
                local.origin = Origin::Operand;
            }

            let mut id = self.cx.locals.add(local.clone());
            bindings.push(id);
            if !unpacking.is_empty() {
                (self.cx.locals[id].origin, self.cx.locals[id].mutable) = (Origin::Operand, false);
                let argument = self.cx.last_use(id);
                id = self.cx.locals.add(local);
                unpacking.push(self.cx.define(id, argument));
            }
            self.scope.push(id);
            if let Some(syntax) = &param.pattern {
                let pattern = self.pattern(syntax.clone(), false);
                shape::spread_type(&pattern, &param.ty, &mut self.cx.locals);
                let argument = self.cx.last_use(id);
                unpacking.push(Stmt::Let(Box::new(Let::new(pattern, Some(argument)))));
            }
        }
        let pattern = Pattern::new(syn::parse_quote!(_), bindings, self.cx.site());
        (pattern, unpacking)
    }

    /// The newest binding of that name and hygiene, or else of that name. The expansion keeps the
    /// user's own token, so if the second guess is wrong, rustc still finds what was meant.
    fn lookup(&self, ident: &Ident) -> Option<LocalId> {
        let name = ident.unraw();
        let locals = &self.cx.locals;
        let mut candidates = self.scope.iter().rev().copied();
        let newest = candidates.find(|&id| locals[id].name.unraw() == name)?;
        let mut exact = [newest].into_iter().chain(candidates);
        exact.find(|&id| is_same_name(&locals[id].name, ident)).or(Some(newest))
    }

    fn mention(&mut self, ident: &Ident) -> Option<Mention> {
        let local = self.lookup(ident)?;
        Some(Mention { local, ident: ident.clone(), site: self.cx.site(), last: false })
    }

    /// Runs `resolve`, then forgets the bindings that it made.
    fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, macros) = (self.scope.len(), self.local_macros.len());
        let result = resolve(self);
        self.scope.truncate(locals);
        self.local_macros.truncate(macros);
        result
    }

    fn block(&mut self, syntax: syn::Block) -> Block {
        self.block_depth += 1;
        let mut block = self.scoped(|this| this.statements(syntax));
        self.block_depth -= 1;
        let before = block.before_last_suspension();
        for stmt in &mut block.stmts[..before] {
            if let Stmt::Expr { expr: Expr { kind: Kind::UnknownMacro(unknown), .. }, .. } = stmt {
                unknown.must_be_expression = true;
            }
        }
        if block.suspends() {
            self.hoist_items(&mut block);
        }
        block
    }

    fn statements(&mut self, syntax: syn::Block) -> Block {
        let mut block = Block { braces: syntax.brace_token, ..Block::default() };
        self.refuse_items_that_hide_locals(&syntax);
        let count = syntax.stmts.len();
        for (index, stmt) in syntax.stmts.into_iter().enumerate() {
            let (expr, semi) = match stmt {
                syn::Stmt::Local(local) => {
                    block.stmts.push(Stmt::Let(Box::new(self.let_statement(local))));
                    continue;
                }
                syn::Stmt::Item(item) => {
                    block.stmts.extend(self.item(item));
                    continue;
                }
                syn::Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) => {
                    if unknown::declares_items(&mac) {
                        block.stmts.extend(self.item(syn::Item::Macro(syn::ItemMacro {
                            attrs,
                            ident: None,
                            mac,
                            semi_token,
                        })));
                        continue;
                    }
                    if let Some(local) = desugar::pin_statement(&mac, semi_token.is_some()) {
                        self.cx.macro_paths.push(mac.path);
                        block.stmts.push(Stmt::Let(Box::new(self.let_statement(local))));
                        continue;
                    }
                    (syn::Expr::Macro(syn::ExprMacro { attrs, mac }), semi_token.is_some())
                }
                syn::Stmt::Expr(syn::Expr::Verbatim(empty), _) if empty.is_empty() => continue,
                syn::Stmt::Expr(expr, semi) => (expr, semi.is_some()),
            };
            let expr = self.expr(expr);
            if !semi && index + 1 == count {
                block.tail = Some(Box::new(expr));
            } else {
                block.stmts.push(Stmt::Expr { expr, semi });
            }
        }
        block
    }

    fn let_statement(&mut self, local: syn::Local) -> Let {
        let (syntax, ty) = match local.pat {
            syn::Pat::Type(typed) => (*typed.pat, Some(*typed.ty)),
            untyped => (untyped, None),
        };
        let (mut init, mut otherwise, mut large) = (None, None, false);
        if let Some(syn::LocalInit { expr, diverge, .. }) = local.init {
            large = size::is_large_value(&expr);
            init = Some(self.expr(*expr));
            otherwise = diverge.map(|(_, block)| std::mem::take(self.expr(*block).make_block()));
        }
        let pattern = self.pattern(syntax, otherwise.is_some());
        if let (Some(id), Some(init)) = (pattern.simple(), &init) {
            self.cx.locals[id].shape = shape::of_binding(init, ty.is_some(), &self.cx.locals);
            self.cx.locals[id].large = large;
        }
        if let Some(ty) = &ty {
            shape::spread_type(&pattern, ty, &mut self.cx.locals);
        }
        let span = local.let_token.span;
        Let { attrs: local.attrs, span, ty, otherwise, ..Let::new(pattern, init) }
    }

    /// Splits a condition at each `&&`, if there is a `let` among them.
    fn links(&mut self, condition: syn::Expr) -> Vec<Link> {
        let mut conjuncts = Vec::new();
        let mut rest = &condition;
        while let syn::Expr::Binary(both) = rest
            && matches!(both.op, syn::BinOp::And(_))
        {
            conjuncts.push(&*both.right);
            rest = &both.left;
        }
        conjuncts.push(rest);
        if !conjuncts.iter().any(|conjunct| matches!(conjunct, syn::Expr::Let(_))) {
            return vec![Link::new(None, self.expr(condition))];
        }
        let link = |conjunct: &syn::Expr| match conjunct.clone() {
            syn::Expr::Let(binding) => {
                let value = self.expr(*binding.expr);
                Link::new(Some(self.pattern(*binding.pat, true)), value)
            }
            test => Link::new(None, self.expr(test)),
        };
        conjuncts.into_iter().rev().map(link).collect()
    }

    fn match_arm(&mut self, arm: syn::Arm) -> MatchArm {
        self.scoped(|this| {
            let (syntax, guard) = match arm.pat {
                syn::Pat::Guard(guarded) => (*guarded.pat, Some(*guarded.guard)),
                unguarded => (unguarded, None),
            };
            let pattern = this.pattern(syntax, true);
            let guard = guard.map_or_else(Vec::new, |guard| this.links(guard));
            MatchArm { attrs: arm.attrs, pattern, guard, body: this.expr(*arm.body) }
        })
    }

    /// Resolves a body that a `break` can leave.
    fn breakable(
        &mut self,
        label: Option<&syn::Label>,
        kind: TargetKind,
        body: syn::Block,
    ) -> (TargetId, Block) {
        let id = self.cx.target();
        self.targets.push(Target { id, label: label.map(|label| label.name.clone()), kind });
        let body = self.block(body);
        self.targets.pop();
        (id, body)
    }

    fn jump(
        &mut self,
        keyword: TokenStream,
        label: Option<syn::Lifetime>,
        value: Option<Box<syn::Expr>>,
    ) -> Expr {
        let span = first_span(&keyword);
        let is_break = keyword.to_string() == "break";
        let value = value.map(|value| self.expr(*value));
        let mut targets = self.targets.iter().rev();
        let target = match &label {
            None => targets.next().filter(|target| target.kind != TargetKind::Block),
            Some(label) => {
                let is_named = |target: &&Target| {
                    target.label.as_ref().is_some_and(|own| own.ident == label.ident)
                };
                let is_exact = |target: &&Target| {
                    target.label.as_ref().is_some_and(|own| is_same_name(&own.ident, &label.ident))
                };
                targets.clone().find(is_exact).or_else(|| targets.find(is_named))
            }
        };
        let problem = match target.map(|target| target.kind) {
            None if label.is_some() => Some("use of an undeclared label"),
            None => Some("this jump needs a label, or a loop around it"),
            Some(TargetKind::Block) if !is_break => Some("`continue` cannot target a block"),
            Some(TargetKind::Conditional) if value.is_some() => {
                Some("`break` can carry a value only out of a `loop` or a labelled block")
            }
            Some(_) => None,
        };
        let (Some(target), None) = (target.map(|target| target.id), problem) else {
            return self.refuse(span, problem.unwrap_or_default());
        };
        let jump = Jump { tokens: quote!(#keyword #label), target, is_break, value };
        Expr::new(Kind::Jump(Box::new(jump)), span)
    }

    /// Reports an error, and gives something to carry on with.
    fn refuse(&mut self, span: Span, message: &str) -> Expr {
        self.cx.error(span, message);
        Expr::literal(quote!(()))
    }
}

fn first_span(tokens: &impl ToTokens) -> Span {
    let first = tokens.to_token_stream().into_iter().next();
    first.map_or_else(Span::call_site, |token| token.span())
}
