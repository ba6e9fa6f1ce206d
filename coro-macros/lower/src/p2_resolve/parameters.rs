//! Parameters that have to become locals of the body.
//!
//! ```text
//! fn f((a, b): Pair, c: C) { .. }  →  fn f(argument: Pair, c: C) { let (a, b) = argument; let c = c; .. }
//! ```

use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, Pat, Stmt, Type, parse_quote};

use crate::ir::{self, Context, Node, pattern};
use crate::protocol::inferred;
use crate::signature::{Param, Signature};
use crate::syntax::tokens::first_span;

/// The index of the first such parameter. All later ones follow it, to keep the order of drops.
pub fn first_moved_in(signature: &Signature, body: &Block, cx: &Context) -> usize {
    let is_reference = |param: &Param| matches!(param.ty, Type::Reference(_));
    let mut follows_split = false;
    let position = signature.params.iter().position(|param| {
        // A reference that is assigned to may need a shorter lifetime than its type has.
        let is_shortened = param.is_mutable
            && is_reference(param)
            && param.name != "self"
            && signature.lifetimes > 1;
        // What a pattern leaves of a parameter is a local, and must still outlive the later parameters.
        let is_outlived = follows_split && !is_reference(param) && !cx.options.is_by_value();
        follows_split |= !is_reference(param) && may_be_split(&param.name, body);
        param.pattern.is_some() || is_shortened || is_outlived
    });
    position.unwrap_or(signature.params.len())
}

/// Whether a pattern may take some parts of the parameter and leave others, as `(first, _)` does.
fn may_be_split(name: &Ident, body: &Block) -> bool {
    struct Finder<'a> {
        name: &'a Ident,
        is_found: bool,
    }

    impl Finder<'_> {
        fn look(&mut self, pat: &Pat, scrutinee: &Expr) {
            let place = ir::Place::of(scrutinee);
            let is_named = matches!(place.root, Expr::Path(path) if path.path.get_ident().is_some_and(|it| it.unraw() == self.name.unraw()));
            let is_split = |whole: &&Pat| pattern::has_leftover(whole) && pattern::has_name(whole);
            self.is_found |=
                is_named && place.is_whole() && pattern::alternatives(pat).iter().any(is_split);
        }
    }

    impl Visit<'_> for Finder<'_> {
        fn visit_local(&mut self, local: &syn::Local) {
            local.init.iter().for_each(|init| self.look(&local.pat, &init.expr));
            visit::visit_local(self, local);
        }

        fn visit_expr_let(&mut self, link: &syn::ExprLet) {
            self.look(&link.pat, &link.expr);
            visit::visit_expr_let(self, link);
        }

        fn visit_expr_match(&mut self, branch: &syn::ExprMatch) {
            branch.arms.iter().for_each(|arm| self.look(&arm.pat, &branch.expr));
            visit::visit_expr_match(self, branch);
        }
    }

    let mut finder = Finder { name, is_found: false };
    finder.visit_block(body);
    finder.is_found
}

/// As rustc does, moves each parameter from `first` on into the body and then takes it apart, so that its bindings
/// drop next to it.
pub fn move_in(signature: &Signature, first: usize, body: Block, cx: &mut Context) -> Block {
    let moved = signature.params.iter().skip(first);
    let mut stmts: Vec<Stmt> = Vec::new();
    for (index, param) in moved.enumerate() {
        let (name, mutability) = (&param.name, param.is_mutable.then(<syn::Token![mut]>::default));
        stmts.extend(
            (index > 0 || param.pattern.is_none())
                .then(|| parse_quote!(let #mutability #name = #name;)),
        );
        stmts.extend(
            param.pattern.iter().map(|pat| ir::let_statement(pat.clone(), ir::path(name.clone()))),
        );
    }
    for Param { name, ty, is_mutable, pattern, allowed, .. } in &signature.inputs {
        let (mutability, ty) = (is_mutable.then(<syn::Token![mut]>::default), inferred(ty.clone()));
        let input = cx.call(Node::Input, first_span(&ty), []);
        stmts.push(parse_quote!(#(#allowed)* let #mutability #name: #ty = #input;));
        stmts.extend(
            pattern.iter().map(|pat| ir::let_statement(pat.clone(), ir::path(name.clone()))),
        );
    }
    if stmts.is_empty() {
        return body;
    }
    let expr = Some(Box::new(ir::block_expr(body)));
    stmts.push(ir::statement(Expr::Return(syn::ExprReturn {
        attrs: Vec::new(),
        return_token: Default::default(),
        expr,
    })));
    ir::block(stmts)
}
