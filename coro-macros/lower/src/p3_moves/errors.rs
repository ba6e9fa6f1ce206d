//! Lets a crate's own `bail!` or `ensure!` move a local, although its tokens must stay as they are.
//!
//! A macro can only move a local that is on the stack. So the local is bound again just before:
//!
//! ```text
//! Err(error) => { yield_now!(); bail!(error); }  →  Err(error) => { yield_now!(); let error = error; bail!(error); }
//! ```
//!
//! That changes nothing as long as the local is the newest in its block, and nothing else names it.

use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Pat, Stmt};

use crate::guesses;
use crate::ir::{self, Context, Local, LocalId, Node, Usage, Use, Walk};

pub fn rebind_errors(body: &mut Block, cx: &mut Context) {
    let is_error = |node: &Node| matches!(node, Node::Unknown(unknown) if guesses::error_argument(&unknown.call).is_some());
    if cx.all_nodes().any(is_error) {
        let uses = ir::uses(cx, |finder| finder.block(body));
        Rebinder { cx, uses }.visit_block_mut(body);
    }
}

struct Rebinder<'a> {
    cx: &'a mut Context,
    uses: Vec<Use>,
}

impl Rebinder<'_> {
    fn newest_binding(&self, pat: &Pat) -> Option<LocalId> {
        self.cx.bindings(pat).last().map(|binding| binding.local)
    }

    /// `newest` is the local that drops right after those of the block.
    fn rebind_in(&mut self, block: &mut Block, mut newest: Option<LocalId>) {
        let mut has_suspended = false;
        for mut stmt in std::mem::take(&mut block.stmts) {
            match &mut stmt {
                Stmt::Local(local) => {
                    (newest, has_suspended) = (self.newest_binding(&local.pat), false)
                }
                Stmt::Expr(call, Some(_)) if has_suspended => {
                    block.stmts.extend(newest.and_then(|local| self.rebind(local, call)));
                }
                _ => {}
            }
            has_suspended |= self.cx.statements_suspend(std::slice::from_ref(&stmt));
            block.stmts.push(stmt);
        }
    }

    fn rebind(&mut self, local: LocalId, call: &Expr) -> Option<Stmt> {
        let Some(Node::Unknown(unknown)) = self.cx.node(call) else { return None };
        guesses::error_argument(&unknown.call)
            .filter(|_| !unknown.has_error && unknown.definitions.is_empty())?;
        let mut uses = self.uses.iter().filter(|used| used.mention.local == local);
        let (Some(used), None) = (uses.next(), uses.next()) else { return None };
        self.cx.locals_in(call).contains(&local).then_some(())?;
        let new = self.cx.add_local(Local { name: self.cx[local].name.clone(), ..self.cx[local] });
        if let Some(Node::Local(mention)) = self.cx.node_mut(&used.marker) {
            mention.local = new;
        }
        let value = self.cx.mention_at(local, Usage::Again, used.marker.span());
        Some(self.cx.bind(new, value))
    }
}

impl VisitMut for Rebinder<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        self.rebind_in(block, None);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        if let (Expr::Block(body), false) = (&mut *arm.body, matches!(arm.pat, Pat::Guard(_))) {
            self.rebind_in(&mut body.block, self.newest_binding(&arm.pat));
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
