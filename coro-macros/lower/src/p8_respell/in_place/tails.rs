//! The names that a macro needs in the tail of a block.
//!
//! Before edition 2024, the temporaries of a tail outlive the block's locals. A `view!` ends the temporaries inside it,
//! so it has to go around those locals too:
//!
//! ```text
//! { let n = 1; show!(text, n) }  →  view!(*text_ptr, text => { let n = 1; show!(text, n) })
//! ```

use syn::{Block, Expr, Stmt};

use super::view_borrows::Mark;
use super::{Binding, BindingKind, Speller};
use crate::guesses;
use crate::ir::{self, Access, LocalId, Node, Origin, UnknownMacro, Walk};
use crate::prepare::Edition;

/// The statement at which a view around a block starts in the step.
#[derive(Clone, Copy)]
pub struct ViewStart {
    pub index: usize,
    pub mark: Mark,
}

impl Speller<'_> {
    /// Respells the tail of `block`, and gives the names that it needs.
    pub(super) fn tail(&mut self, tail: &mut Expr, block: &Block) -> Vec<Binding> {
        self.bindings_of(|this| {
            this.is_in_lasting_tail = this.tail_outlives_locals(block);
            this.expr(tail, Access::Value);
        })
    }

    fn tail_outlives_locals(&self, block: &Block) -> bool {
        self.plan.editions.at(block.brace_token.span.open()) < Edition::E2024
    }

    /// Whether the bindings go around this macro alone. In a view around a whole block, a local could neither
    /// be declared nor change. A macro of a crate that we know leaves no temporaries, so it needs none.
    pub(super) fn is_bound_alone(&mut self, marker: &Expr, unknown: &UnknownMacro) -> bool {
        let may_change = |local: &LocalId| {
            self.is_slot(*local)
                && (self.cx[*local].is_mutable || self.cx[*local].origin != Origin::Parameter)
        };
        self.is_in_lasting_tail
            && guesses::has_no_temporaries(&unknown.call, self.cx)
            && self.cx.locals_in(marker).iter().any(may_change)
            && self.prove_library(&unknown.call)
    }

    /// If the block is no temporary scope, its views go around the statement that it is in. The twin of a block that is cut
    /// has statements ahead of `cut_at` that the step has outside of the block.
    pub(super) fn bind_around_tail(
        &mut self,
        bindings: Vec<Binding>,
        block: &mut Block,
        cut_at: Option<ViewStart>,
        is_temporary_scope: bool,
    ) {
        if bindings.is_empty() {
            return;
        }
        let tail = block.stmts.len() - 1;
        let first_local = self.first_local(&block.stmts[..tail]);
        let is_wide =
            (first_local.is_some() || !is_temporary_scope) && self.tail_outlives_locals(block);
        // A `&mut` has to be made at the same place in the step and in the twin, whose blocks start differently.
        let (lets, mut views): (Vec<_>, Vec<_>) =
            bindings.into_iter().partition(|it| is_wide && !it.is_view());
        let start = first_local.filter(|_| is_wide).unwrap_or(tail);
        if is_wide && (is_temporary_scope || cut_at.is_some()) {
            for view in views.iter_mut().filter(|it| it.kind == BindingKind::Borrowed) {
                // Only a block that is cut declares slots, so only there do the changes since its start matter.
                let start = cut_at.unwrap_or(ViewStart { index: start, mark: view.mark });
                self.borrow_until_tail(view, &mut block.stmts, start);
            }
        }
        let (lets, tail) =
            (lets.into_iter().flat_map(|it| self.as_statements(it)), block.stmts.len() - 1);
        block.stmts.splice(tail..tail, Vec::from_iter(lets));
        if views.is_empty() || (is_wide && !is_temporary_scope) {
            return views.into_iter().for_each(|binding| self.add_binding(binding));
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
