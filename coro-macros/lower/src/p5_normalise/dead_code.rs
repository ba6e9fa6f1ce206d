//! Code after a statement that never finishes. It never runs, but it decides types and needs its
//! `unsafe` blocks. So it stays where it is, and only its suspensions and jumps are taken out.
//!
//! ```text
//! return 1; let byte: u8 = await_task!(next(n));  →  return 1; let byte: u8 = awaited(next(n));
//! ```

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, parse_quote};

use super::{Scope, Sink, Step};
use crate::ir::{self, Context, Node, WaitKind};
use crate::syntax::source::locate;

/// Whether control may come out of the end of `steps`.
pub fn may_finish(steps: &[Step], cx: &Context) -> bool {
    steps.iter().all(|step| match step {
        Step::Run(stmt) => !ir::statement_diverges(stmt, cx),
        Step::Scope(Scope { steps, .. }) | Step::Loop(_, steps) => may_finish(steps, cx),
        Step::Block(label, steps) => {
            may_finish(steps, cx)
                || step.contains(cx, &|node| matches!(node, Node::Jump(target) if target == label))
        }
        Step::Match(_, arms) => arms.iter().any(|(_, steps)| may_finish(steps, cx)),
        Step::Tail { sink, .. } => *sink != Sink::Return,
        Step::Suspend(_) | Step::If(..) => true,
    })
}

/// Replaces each suspension with an expression of the same type.
pub struct WithoutSuspensions<'a>(pub &'a mut Context);

impl VisitMut for WithoutSuspensions<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let call = self.0.node(expr).filter(|_| matches!(expr, Expr::Call(_)));
        let Some(Node::Wait(ir::Wait { kind, span, .. })) = call.cloned() else {
            return;
        };
        let operands = ir::take_operands(expr);
        *expr = match kind {
            WaitKind::Await => ir::call(locate(self.0.runtime("awaited"), span), operands),
            WaitKind::Turn | WaitKind::Spin => ir::unit(),
            WaitKind::Value => {
                self.0.names.import_trait("Sends");
                let send = self.0.call(Node::Send, span, operands);
                let input = match self.0.options.resumes {
                    Some(_) => self.0.call(Node::Input, span, []),
                    None => ir::unit(),
                };
                parse_quote!((#send, #input).1)
            }
        };
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
