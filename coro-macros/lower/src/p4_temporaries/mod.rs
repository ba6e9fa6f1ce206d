//! Pass 4: marks each value that is used as a place, since Rust keeps it in a temporary.
//!
//! ```text
//! send(&name.to_string())     →  send(&temporary(name.to_string()))
//! let view = &Buffer::new();  →  let view = &extended(Buffer::new());
//! ```

use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt};

use crate::guesses;
use crate::ir::{self, Access, Context, Node, Operand, Temporary};
use crate::syntax::tokens::first_span;

pub fn mark_temporaries(block: &mut Block, cx: &mut Context) {
    Marker { cx }.visit_block_mut(block);
}

/// The innermost of what the Reference calls extending expressions. A `let` extends the temporary
/// of each that is a borrow.
pub fn extending_leaves<'a>(expr: &'a mut Expr, cx: &Context) -> Vec<&'a mut Expr> {
    let is_extending = match (cx.node(expr), &*expr) {
        (Some(node), _) => ir::extends_operands(node) || matches!(node, Node::Value),
        (None, Expr::Call(call)) => guesses::is_constructor(&call.func),
        _ => matches!(
            expr,
            Expr::Array(_)
                | Expr::Cast(_)
                | Expr::Paren(_)
                | Expr::Range(_)
                | Expr::Struct(_)
                | Expr::Tuple(_)
        ),
    };
    let tail = |block: &'a mut Block| match block.stmts.last_mut() {
        Some(Stmt::Expr(tail, None)) => Some(tail),
        _ => None,
    };
    let parts = match expr {
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            Vec::from_iter(tail(block))
        }
        Expr::If(branch) => tail(&mut branch.then_branch)
            .into_iter()
            .chain(branch.else_branch.iter_mut().map(|(_, other)| &mut **other))
            .collect(),
        Expr::Match(branch) => branch.arms.iter_mut().map(|arm| &mut *arm.body).collect(),
        _ if is_extending => {
            let operands = ir::operands(expr, cx).into_iter().flatten();
            operands
                .filter(|operand| operand.access != Access::Parts)
                .map(|operand| operand.expr)
                .collect()
        }
        _ => return vec![expr],
    };
    parts.into_iter().flat_map(|part| extending_leaves(part, cx)).collect()
}

struct Marker<'a> {
    cx: &'a mut Context,
}

impl Marker<'_> {
    fn mark(&mut self, Operand { expr, access }: Operand<'_>) {
        let is_projected = !ir::Place::of(expr).is_whole();
        if !is_projected && !matches!(access, Access::Value | Access::Base) {
            // Printing puts back the parentheses that are needed.
            *expr = ir::take(ir::root_mut(expr));
        }
        let root = ir::root_mut(expr);
        let has_no_storage = match root {
            Expr::Lit(_) | Expr::Verbatim(_) => access != Access::BorrowMut,
            Expr::Reference(_) => {
                is_projected || matches!(access, Access::Receiver | Access::Parts)
            }
            Expr::Infer(_) => true,
            _ => matches!(self.cx.node(root), Some(Node::Local(_) | Node::Temporary(_))),
        };
        if (is_projected || !matches!(access, Access::Value | Access::Base)) && !has_no_storage {
            let span = leftmost_span(root);
            *root = self.cx.call(Node::Temporary(Temporary::default()), span, [ir::take(root)]);
        }
    }

    fn scrutinee(&mut self, expr: &mut Expr) {
        self.mark(Operand { expr, access: Access::Parts });
    }

    fn extend(&mut self, init: &mut Expr) {
        for leaf in extending_leaves(init, self.cx) {
            if let Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) = leaf
            {
                self.extend_place(expr);
            }
        }
    }

    fn extend_place(&mut self, place: &mut Expr) {
        let is_whole = ir::Place::of(place).is_whole();
        let root = ir::root_mut(place);
        if let Some(Node::Temporary(temporary)) = self.cx.node_mut(root) {
            temporary.is_extended = true;
            if let (Expr::Call(marker), true) = (root, is_whole) {
                self.extend(&mut marker.args[0]);
            }
        } else if let Expr::Reference(reference) = root {
            self.extend_place(&mut reference.expr);
        }
    }
}

/// Cheaper than printing a long chain for its first token.
fn leftmost_span(expr: &Expr) -> proc_macro2::Span {
    match expr {
        Expr::MethodCall(call) => leftmost_span(&call.receiver),
        Expr::Call(call) => leftmost_span(&call.func),
        Expr::Try(attempt) => leftmost_span(&attempt.expr),
        _ => ir::base_of(expr)
            .filter(|_| matches!(expr, Expr::Field(_) | Expr::Index(_)))
            .map_or_else(|| first_span(expr), leftmost_span),
    }
}

impl VisitMut for Marker<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            // Their temporaries are no part of the function's frame.
            Expr::Async(_) | Expr::Closure(_) | Expr::Const(_) => return,
            _ if matches!(self.cx.node(expr), Some(Node::StackCopy(_))) => return,
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        match expr {
            Expr::Match(syn::ExprMatch { expr, .. }) | Expr::Let(syn::ExprLet { expr, .. }) => {
                self.scrutinee(expr)
            }
            Expr::Field(_) | Expr::Index(_) | Expr::Unary(_) => {
                self.mark(Operand { expr, access: Access::Value })
            }
            _ => ir::operands(expr, self.cx)
                .into_iter()
                .flatten()
                .for_each(|operand| self.mark(operand)),
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let Some(init) = &mut local.init else { return };
        self.visit_local_init_mut(init);
        if ir::pattern::borrows(&local.pat) {
            self.scrutinee(&mut init.expr);
            self.extend_place(&mut init.expr);
        } else {
            self.extend(&mut init.expr);
        }
    }

    /// The length is a constant, which no other pass looks into.
    fn visit_expr_repeat_mut(&mut self, repeat: &mut syn::ExprRepeat) {
        self.visit_expr_mut(&mut repeat.expr);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
