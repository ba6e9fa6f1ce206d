//! Reads the branches of a `select!` or a `join!` back from what `compose.rs` has made of it.

use std::collections::BTreeMap;

use syn::{Expr, Lit};

use crate::compose;
use crate::ir::{self, Context, LocalId, Search};

#[derive(Clone)]
pub struct Branch {
    /// The source of its future.
    pub text: String,
    /// It has an `if`, or a pattern that may not match.
    pub may_be_disabled: bool,
}

#[derive(Default)]
pub struct Composed {
    /// By the local that holds each until the wait.
    branches: BTreeMap<LocalId, Branch>,
    /// By the child that waits for them.
    pub by_child: BTreeMap<LocalId, Vec<Branch>>,
}

impl Composed {
    /// Notes `let recv_branch = branch("rx.recv()", ..)`.
    pub fn note_let(&mut self, local: LocalId, value: &Expr) {
        let (mut text, mut may_be_disabled) = (None, false);
        ir::search(
            |finder| finder.visit_expr(value),
            |expr| {
                let Expr::Call(call) = expr else { return Search::Skip };
                let Some(item) = compose::item_in(&call.func) else { return Search::Skip };
                may_be_disabled |= matches!(item, "matching_branch" | "only_if");
                if let Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(written), .. })) =
                    call.args.first()
                {
                    text = Some(written.value());
                    return Search::Found;
                }
                Search::Descend
            },
        );
        self.branches.extend(text.map(|text| (local, Branch { text, may_be_disabled })));
    }

    pub fn note_child(&mut self, child: LocalId, future: &Expr, cx: &Context) {
        let locals = cx.free_locals(future);
        let branches =
            Vec::from_iter(locals.iter().filter_map(|it| self.branches.get(it).cloned()));
        self.by_child.extend((!branches.is_empty()).then_some((child, branches)));
    }
}
