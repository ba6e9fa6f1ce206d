//! A closure that the function returns takes the types of its parameters from the `impl Fn` of the signature.
//! The step is a closure itself, and can have no such result. So a function with that bound stands in:
//!
//! ```text
//! |text| text.len()  →  returned_closure(|text| text.len())
//! ```

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Pat, Stmt};

use crate::ir::{self, Context};
use crate::opaque::{InnerFunction, closure_bound};
use crate::signature::Signature;

/// Gives the function that the closures now call, if there is one.
pub fn type_returned_closures(
    body: &mut Block,
    signature: &Signature,
    cx: &mut Context,
) -> Option<Item> {
    let InnerFunction { item, path } = closure_bound(signature, &mut cx.names)?;
    let mut typer = Typer { path, is_called: false };
    typer.visit_block_mut(body);
    typer.tail(body);
    typer.is_called.then_some(item)
}

struct Typer {
    path: TokenStream,
    is_called: bool,
}

impl Typer {
    fn tail(&mut self, block: &mut Block) {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            self.result(tail);
        }
    }

    /// rustc gives the bound to a closure only here, and not through a branch or a `Some`.
    fn result(&mut self, value: &mut Expr) {
        match value {
            Expr::Block(inner) => self.tail(&mut inner.block),
            Expr::Paren(paren) => self.result(&mut paren.expr),
            Expr::Closure(closure)
                if closure.inputs.iter().any(|input| !matches!(input, Pat::Type(_))) =>
            {
                (*value, self.is_called) = (ir::call(self.path.clone(), [ir::take(value)]), true);
            }
            _ => {}
        }
    }
}

impl VisitMut for Typer {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) | Expr::Const(_) => {}
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                self.visit_expr_mut(value);
                self.result(value);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
