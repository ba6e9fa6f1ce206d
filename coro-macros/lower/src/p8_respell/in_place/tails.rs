//! The names that a macro needs in the tail of a block.
//!
//! Before edition 2024, the temporaries of a tail outlive the block's locals. A `view!` ends the temporaries inside it,
//! so it has to go around those locals too:
//!
//! ```text
//! { let n = 1; show!(text, n) }  →  view!(*text_ptr, text => { let n = 1; show!(text, n) })
//! ```

use syn::{Block, Expr, Stmt, parse_quote};

use super::{Binding, BindingKind, Speller};
use crate::ir::{self, Access, Node, Walk};
use crate::prepare::Edition;

/// A block whose tail has been respelled.
#[derive(Default)]
pub struct Tail {
    pub bindings: Vec<Binding>,
    /// For each statement, how many changes to slots have happened before it.
    pub changes_before: Vec<usize>,
    /// In the twin of a block that is cut, the statement at which the step's block starts.
    pub cut_at: Option<usize>,
    /// The temporaries of the tail drop with the block in every edition.
    pub is_temporary_scope: bool,
}

impl Speller<'_> {
    /// Respells the tail of `block`, and gives the names that it needs.
    pub(super) fn respell_tail(&mut self, tail: &mut Expr, block: &Block) -> Vec<Binding> {
        self.bindings_of(|this| {
            this.is_in_lasting_tail = this.tail_outlives_locals(block);
            this.expr(tail, Access::Value);
        })
    }

    fn tail_outlives_locals(&self, block: &Block) -> bool {
        self.plan.editions.at(block.brace_token.span.open()) < Edition::E2024
    }

    /// If the block is no temporary scope, its views go around the statement that it is in.
    pub(super) fn bind_around_tail(&mut self, block: &mut Block, tail: Tail) {
        let Tail { bindings, changes_before, cut_at, is_temporary_scope } = tail;
        if bindings.is_empty() {
            return;
        }
        let last = block.stmts.len() - 1;
        let first_local = self.first_local(&block.stmts[..last]);
        let is_wide =
            (first_local.is_some() || !is_temporary_scope) && self.tail_outlives_locals(block);
        // A `&mut` has to be made at the same place in the step and in the twin, whose blocks start differently.
        let (lets, mut views): (Vec<_>, Vec<_>) =
            bindings.into_iter().partition(|it| is_wide && !it.is_view());
        let lets = Vec::from_iter(lets.into_iter().flat_map(|it| self.as_statements(it)));
        block.stmts.splice(last..last, lets);
        // So has the `&` of a view.
        if let Some(index) = cut_at.filter(|_| is_wide) {
            let is_borrowed = |view: &Binding| view.kind == BindingKind::Borrowed;
            let borrows = self.borrows_of(views.iter().filter(|it| is_borrowed(it)));
            block.stmts.insert(index, parse_quote!(_ = #borrows;));
            views.iter_mut().filter(|it| is_borrowed(it)).for_each(|view| view.local = None);
        }
        if views.is_empty() || (is_wide && !is_temporary_scope) {
            return views.into_iter().for_each(|binding| self.add_binding(binding));
        }
        let start = first_local.filter(|_| is_wide).unwrap_or(last);
        if is_wide {
            views.iter_mut().for_each(|view| view.changes.start = changes_before[start]);
        }
        let mut stmts = block.stmts.split_off(start);
        let scope = match &mut stmts[..] {
            [Stmt::Expr(only, None)] => ir::take(only),
            _ => ir::block_expr(Block { stmts, ..*block }),
        };
        block.stmts.push(Stmt::Expr(self.bind_all(views, scope), None));
    }

    /// Where a wide view starts. An item is visible in all of its block, so the view then takes all of that.
    fn first_local(&self, stmts: &[Stmt]) -> Option<usize> {
        let first = stmts.iter().position(|stmt| self.may_declare(stmt))?;
        Some(if stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_))) { 0 } else { first })
    }

    fn may_declare(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Expr(Expr::Block(inner), _) => {
                ir::is_spliced(inner) && !inner.block.stmts.is_empty()
            }
            Stmt::Expr(call, _) => {
                matches!(self.cx.node(call), Some(Node::Declare(_) | Node::Unknown(_)))
            }
            _ => matches!(stmt, Stmt::Local(_)),
        }
    }
}
