//! Refuses a place in a context that Rust would hold while the function suspends.
//!
//! In `link.send(await_task!(next()))`, Rust borrows `link` first. The machine reaches such a place after
//! the suspension, where it would be in the next step's context, and no twin would object.

use syn::{Block, Expr, Pat};

use crate::ir::{self, Access, Context, Origin, Place, Walk};
use crate::syntax::tokens::first_span;

pub fn refuse_held_places(body: &mut Block, cx: &mut Context) {
    if cx.contexts().next().is_some() {
        Finder(cx).block(body);
    }
}

struct Finder<'a>(&'a mut Context);

impl Finder<'_> {
    fn refuse(&mut self, place: &Expr) {
        let root = self.0.mentioned(Place::of(place).root).map(|mention| &self.0[mention.local]);
        if let Some(local) = root.filter(|local| local.origin == Origin::Context) {
            let message = format!(
                "`{}` is lent for one step, and would be borrowed here while the function suspends; \
                 wait first, with `let`",
                local.name
            );
            self.0.error(first_span(place), message);
        }
    }
}

impl Walk for Finder<'_> {
    fn cx(&self) -> &Context {
        self.0
    }

    fn expr(&mut self, expr: &mut Expr, _: Access) {
        if !self.0.suspends(expr) {
            return;
        }
        match expr {
            // Where it is built in, its value comes first. Otherwise the lowered twin has the borrow, and a
            // machine by value is refused.
            Expr::Binary(compound) if ir::is_compound(&compound.op) => {}
            Expr::Match(branch) => {
                let guard_suspends = |arm: &syn::Arm| matches!(&arm.pat, Pat::Guard(guarded) if self.0.suspends(&guarded.guard));
                if branch.arms.iter().any(guard_suspends) {
                    self.refuse(&branch.expr);
                }
            }
            _ => {
                let operands = ir::operands(expr, self.0).unwrap_or_default();
                let last = operands.iter().rposition(|operand| self.0.suspends(operand.expr));
                let earlier = &operands[..last.unwrap_or(0)];
                for place in earlier.iter().filter(|operand| operand.access != Access::Value) {
                    self.refuse(place.expr);
                }
            }
        }
        ir::walk_expr(self, expr);
    }
}
