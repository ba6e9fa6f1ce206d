//! The proof that a place needs no `Deref` of the user's stands at the end of the lowered twin. The step lacks it.
//!
//! A proof may call a method, and so tell rustc a type. The code after it would then know more than the step does
//! there, and could pick other methods. So only the type of the place is noted where the proof was:
//!
//! ```text
//! match DerefChain::to(..) { it => check }  →  chain = DerefChain::to(..); ..; match chain { it => check }
//! ```

use syn::{Block, Expr, Ident, parse_quote};

use super::Speller;
use crate::ir;

pub struct Check {
    chain: Ident,
    /// The `match` on `chain`.
    check: Expr,
}

impl Speller<'_> {
    /// `proof` is the marker of a [`Node::Proof`](ir::Node::Proof).
    pub(super) fn postpone_check(&mut self, proof: &mut Expr) -> Option<()> {
        // The operands are `infer_from(..)`, the closure, and the closure's body.
        let body = (0..3).try_fold(proof, |outer, _| match outer {
            Expr::Call(call) => call.args.first_mut(),
            _ => None,
        })?;
        let Expr::Match(check) = body else { return None };
        let chain = self.cx.names.fresh("chain");
        let of_place = std::mem::replace(&mut *check.expr, ir::path(chain.clone()));
        let check = std::mem::replace(body, ir::assign(ir::path(chain.clone()), of_place));
        self.postponed.push(Check { chain, check });
        Some(())
    }

    pub(super) fn append_postponed_checks(&mut self, twin: &mut Block) {
        for Check { chain, check } in std::mem::take(&mut self.postponed) {
            twin.stmts.insert(0, parse_quote!(let mut #chain;));
            twin.stmts.push(ir::statement(self.unreached(check)));
        }
    }
}
