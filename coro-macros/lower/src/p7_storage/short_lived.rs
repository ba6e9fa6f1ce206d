//! Finds the kept locals that are used up in the arm that makes them, and so need no slot.
//!
//! ```text
//! let request = build(); await_task!(send(request))
//! ```

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

use crate::ir::{Access, Context, LocalId, Node, Origin, Usage, Use, pattern};
use crate::p6_cut::Cut;

pub fn short_lived(cut: &Cut, uses: &[Use], cx: &Context) -> BTreeSet<LocalId> {
    let is_plain = |used: &&Use| used.access == Access::Value && used.is_whole && !used.is_captured;
    let lent = uses.iter().filter(|used| !is_plain(used)).map(|used| used.mention.local).collect();
    let mut finder = Finder { cx, kept: &cut.kept, lent, found: BTreeSet::new() };
    cut.arms.iter().for_each(|arm| finder.statements(&arm.stmts));
    finder.found
}

struct Finder<'a> {
    cx: &'a Context,
    kept: &'a BTreeSet<LocalId>,
    /// The locals with any use but a move or a copy.
    lent: BTreeSet<LocalId>,
    found: BTreeSet<LocalId>,
}

impl Finder<'_> {
    fn statements(&mut self, stmts: &[Stmt]) {
        // From the last, so that a newer local which needs no slot does not count as one.
        for (index, stmt) in stmts.iter().enumerate().rev() {
            self.visit_stmt(stmt);
            let Stmt::Local(syn::Local { pat, init: Some(_), .. }) = stmt else { continue };
            let Some(binding) =
                pattern::plain_binding(pat).and_then(|binding| self.cx.mentioned(&binding.ident))
            else {
                continue;
            };
            let local = binding.local;
            if self.cx[local].origin == Origin::Binding
                && !self.lent.contains(&local)
                && self.is_used_up(local, &stmts[index + 1..])
            {
                self.found.insert(local);
            }
        }
    }

    /// On the stack it would drop before a newer local in a slot, so there must be none until then.
    fn is_used_up(&self, local: LocalId, later: &[Stmt]) -> bool {
        for stmt in later {
            let value = match stmt {
                Stmt::Local(syn::Local { init: Some(init), .. }) => &*init.expr,
                Stmt::Expr(expr, _) => expr,
                _ => return false,
            };
            let needs_slot = |other: LocalId| {
                other > local && self.kept.contains(&other) && !self.found.contains(&other)
            };
            let fills_slot = |node: &Node| match node {
                Node::Local(mention) => {
                    needs_slot(mention.local) && self.cx[mention.local].origin != Origin::Output
                }
                Node::Temporary(temporary) => temporary.local.is_some(),
                Node::StackCopy(_) | Node::Write(_) => true,
                _ => false,
            };
            // A jump may leave the arm before the move, and the local would then drop there.
            let is_jump = |node: &Node| matches!(node, Node::Goto { .. });
            let jumps = self.cx.markers(|finder| finder.visit_stmt(stmt), is_jump);
            if !jumps.is_empty() || self.cx.contains(value, fills_slot) {
                return false;
            }
            if self.always_moves(value, local) {
                return true;
            }
            let binds_slot = matches!(stmt, Stmt::Local(other) if self.cx.bindings(&other.pat).iter().any(|binding| needs_slot(binding.local)));
            if binds_slot
                || self.cx.contains(value, |node| {
                    matches!(node, Node::Iterate(_) | Node::Start(_) | Node::End(_))
                })
            {
                return false;
            }
        }
        false
    }

    fn always_moves(&self, expr: &Expr, local: LocalId) -> bool {
        let any = |parts: Vec<&Expr>| parts.into_iter().any(|part| self.always_moves(part, local));
        match (self.cx.node(expr), expr) {
            (Some(Node::Local(mention)), _) => {
                mention.local == local && mention.usage == Usage::Last
            }
            (Some(Node::Standard(_) | Node::Unknown(_) | Node::NeverRun), _) => false,
            (_, Expr::Call(call)) => any(call.args.iter().collect()),
            (_, Expr::MethodCall(call)) => {
                any([&*call.receiver].into_iter().chain(&call.args).collect())
            }
            (_, Expr::Struct(literal)) => {
                any(literal.fields.iter().map(|field| &field.expr).collect())
            }
            (_, Expr::Tuple(tuple)) => any(tuple.elems.iter().collect()),
            (_, Expr::Try(attempt)) => self.always_moves(&attempt.expr, local),
            _ => false,
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        self.statements(&block.stmts);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if !matches!(expr, Expr::Async(_) | Expr::Closure(_)) {
            visit::visit_expr(self, expr);
        }
    }
}
