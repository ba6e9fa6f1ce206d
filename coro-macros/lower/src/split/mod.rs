//! Pass 2: splits conditions that suspend, so that each `if` tests one thing.
//!
//! Afterwards a chain of `let`s, a guard or a `for` pattern has no suspension in its reach.
//!
//! ```text
//! if let A = a && await_task!(b) { x } else { y }
//!     →  'chain: { if let A = a { if await_task!(b) { break 'chain x; } } y }
//! for (a, b) in pairs { .. }
//!     →  for item in pairs { let (a, b) = item; .. }
//! ```

mod guards;

use std::collections::BTreeSet;
use std::mem;

use quote::quote;
use syn::Lifetime;

use crate::tree::*;

pub fn split(body: &mut Body, cx: &mut Context) {
    Splitter { cx, blocks: BTreeSet::new() }.block(&mut body.block);
}

struct Splitter<'a> {
    cx: &'a mut Context,
    /// The labelled blocks that we have made.
    blocks: BTreeSet<TargetId>,
}

/// A labelled block in the making.
struct Exit {
    target: TargetId,
    label: Lifetime,
}

impl Exit {
    fn with(&self, value: Expr) -> Expr {
        let label = &self.label;
        jump(quote!(break #label), self.target, true, Some(value))
    }

    fn around(&self, block: Block) -> Expr {
        let label = &self.label;
        let labelled = Kind::Block { keyword: quote!(#label:), target: Some(self.target), block };
        Expr::generated(labelled)
    }
}

impl Splitter<'_> {
    fn block(&mut self, block: &mut Block) {
        block.for_each_child_mut(&mut |child, _| self.expr(child, true));
    }

    /// `is_whole` if the temporaries of `expr` die with it.
    fn expr(&mut self, expr: &mut Expr, is_whole: bool) {
        if !expr.suspends {
            return;
        }
        let keeps_temporaries =
            matches!(expr.kind, Kind::Form(_) | Kind::Suspend(_) | Kind::Try(_));
        expr.for_each_child_mut(&mut |child, access| {
            self.expr(child, access == Access::Value && !keeps_temporaries);
        });
        let joins = expr.joins_after_suspension();
        match &mut expr.kind {
            Kind::If(branch) if joins && branch.links.len() > 1 => {
                let If { links, then, otherwise } = &mut **branch;
                *expr = self.chain(mem::take(links), mem::take(then), otherwise.take());
            }
            Kind::Match(branch) if branch.arms.iter().any(guards::is_entangled) => {
                let arms = mem::take(&mut branch.arms);
                *expr = self.guarded_match(branch.scrutinee.take(), arms, is_whole);
            }
            Kind::Loop(looping) => {
                self.loop_head(looping);
                self.label_jumps(expr);
            }
            _ => {}
        }
    }

    fn label(&mut self, hint: &str) -> Lifetime {
        let name = self.cx.names.fresh(hint);
        Lifetime::new(&format!("'{name}"), name.span())
    }

    fn exit(&mut self, hint: &str) -> Exit {
        let exit = Exit { target: self.cx.target(), label: self.label(hint) };
        self.blocks.insert(exit.target);
        exit
    }

    fn chain(&mut self, links: Vec<Link>, then: Block, otherwise: Option<Expr>) -> Expr {
        let Some(otherwise) = otherwise else { return nested_ifs(links, then) };
        let exit = self.exit("chain");
        let then = Block::of(vec![Stmt::semi(exit.with(Expr::block(then)))], None);
        exit.around(Block::of(vec![Stmt::unit(nested_ifs(links, then))], Some(otherwise)))
    }

    fn loop_head(&mut self, looping: &mut Loop) {
        let Loop { head, body, target, .. } = looping;
        match head {
            LoopHead::While(links) if links.len() > 1 => {
                let again = Stmt::semi(jump(quote!(continue), *target, false, None));
                let then = Block::of(vec![Stmt::unit(Expr::block(mem::take(body))), again], None);
                let stop = Stmt::semi(jump(quote!(break), *target, true, None));
                *body =
                    Block::of(vec![Stmt::unit(nested_ifs(links.split_off(1), then)), stop], None);
            }
            LoopHead::For(pattern, iterable) if body.suspends() && pattern.simple().is_none() => {
                let counts = iterable.shape(&self.cx.locals) == Shape::Range;
                if counts && matches!(pattern.syntax, syn::Pat::Wild(_)) {
                    return;
                }
                let item = self.cx.generate("item", Origin::Operand, Shape::Unknown);
                self.cx.locals[item].mutable = pattern.borrows(&self.cx.locals);
                let written = mem::replace(&mut **pattern, self.cx.binding(item));
                let unpacking = Let::new(written, Some(self.cx.last_use(item)));
                body.stmts.insert(0, Stmt::Let(Box::new(unpacking)));
            }
            _ => {}
        }
    }

    /// Inside a labelled block, a jump must name its loop.
    fn label_jumps(&mut self, expr: &mut Expr) {
        let is_ours = |inner: &Expr| matches!(inner.kind, Kind::Block { target: Some(target), .. } if self.blocks.contains(&target));
        if self.blocks.is_empty() || !expr.contains(&is_ours) {
            return;
        }
        let Kind::Loop(looping) = &mut expr.kind else { return };
        let fresh = self.label("around");
        let label = looping.label.get_or_insert_with(|| syn::parse_quote!(#fresh:)).name.clone();
        let target = looping.target;
        expr.rewrite(&mut |inner| {
            if let Kind::Jump(jump) = &mut inner.kind
                && jump.target == target
            {
                let keyword = jump.tokens.clone().into_iter().next();
                jump.tokens = quote!(#keyword #label);
            }
        });
    }
}

fn jump(
    tokens: proc_macro2::TokenStream,
    target: TargetId,
    is_break: bool,
    value: Option<Expr>,
) -> Expr {
    Expr::generated(Kind::Jump(Box::new(Jump { tokens, target, is_break, value })))
}

/// `if a { if b { then } }`.
fn nested_ifs(links: Vec<Link>, then: Block) -> Expr {
    let mut nested = Expr::block(then);
    for link in links.into_iter().rev() {
        let then = mem::take(nested.make_block());
        nested =
            Expr::generated(Kind::If(Box::new(If { links: vec![link], then, otherwise: None })));
    }
    nested
}
