//! The value of an await, which the step binds in a pattern.
//!
//! A `let` turns the type `!` into one that is still to be inferred, and a pattern does not. So the twin binds in a
//! pattern too:
//!
//! ```text
//! step   let Ready(count) = read.poll(cx) else { .. };
//! twin   let (output,) = (read.await,); let (count,) = (output,);
//! ```

use syn::{Expr, Ident, Pat, Stmt, parse_quote};

use super::{Program, Speller};
use crate::ir::{self, Node};
use crate::p5_normalise::PointKind;

/// The `count` of a first statement `let count = output;`, which the poll can bind itself.
pub fn binding_of_output<'a>(output: &Ident, stmts: &'a [Stmt]) -> Option<&'a Pat> {
    let Stmt::Local(syn::Local { attrs, pat, init: Some(init), .. }) = stmts.first()? else {
        return None;
    };
    let is_output = matches!(&*init.expr, Expr::Path(value) if value.path.segments.len() == 1 && value.path.segments[0].ident == *output);
    let is_name = matches!(pat, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none());
    (is_output && is_name && attrs.is_empty() && init.diverge.is_none()).then_some(pat)
}

impl Speller<'_> {
    /// `stmts` are those of a finished arm.
    pub(super) fn note_bound_output(&mut self, kind: &PointKind, stmts: &[Stmt]) {
        if let PointKind::Await { output: Some(output), .. } = *kind
            && binding_of_output(&self.plan.storage.name(output, self.cx), stmts).is_some()
        {
            self.cx.outputs_bound_by_poll.insert(output);
        }
    }

    /// Whether the twin's `let` stands for the pattern of a poll.
    pub(super) fn is_bound_by_poll(&self, stmt: &syn::Local) -> bool {
        let (Program::Twin(points), Some(init)) = (self.program, &stmt.init) else { return false };
        if let Some(Node::Resume(target)) = self.cx.node(&*init.expr) {
            return points[target.0].child().is_some();
        }
        let moved = ir::operand_of(&init.expr).and_then(|value| self.cx.mentioned(value));
        moved.is_some_and(|it| self.cx.outputs_bound_by_poll.contains(&it.local))
    }
}

/// `let x = value;` as `let (x,) = (value,);`
pub fn in_a_tuple(stmt: &mut Stmt) {
    if let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt {
        (*pat, *init.expr) = (parse_quote!((#pat,)), ir::tuple([ir::take(&mut init.expr)]));
    }
}
