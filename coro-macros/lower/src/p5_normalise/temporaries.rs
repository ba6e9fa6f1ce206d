//! Gives a local to each temporary that would otherwise drop with the wrong statement.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, parse_quote};

use super::Normaliser;
use super::branches::Case;
use crate::guesses::{self, ReceiverUse};
use crate::ir::{self, LocalId, Node, Origin, Temporary, Usage, pattern};
use crate::prepare::Edition;
use crate::syntax::source::locate;
use crate::syntax::tokens::{first_span, last_name};

impl Normaliser<'_> {
    /// The parts of `expr` whose temporaries are those of `expr` itself.
    fn same_scope<'e>(&self, expr: &'e mut Expr) -> Vec<&'e mut Expr> {
        let shared = match self.cx.node(expr) {
            Some(Node::Standard(standard)) if standard.is_temporary_scope => return Vec::new(),
            // `assert_eq!` is a `match` on its two sides, and has its message in a block.
            Some(Node::Standard(standard)) if standard.is_conditional => 2,
            _ => usize::MAX,
        };
        let before_2024 = |inner: &'e mut Expr, at: Span| {
            let is_leaked = self.has_temporaries(inner) && self.editions.at(at) < Edition::E2024;
            Vec::from_iter(is_leaked.then_some(inner))
        };
        match expr {
            Expr::Match(syn::ExprMatch { expr, .. }) | Expr::Let(syn::ExprLet { expr, .. }) => {
                vec![expr]
            }
            Expr::If(branch) => match *branch.cond {
                Expr::Let(_) => before_2024(&mut branch.cond, branch.if_token.span),
                _ => Vec::new(),
            },
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => match block.stmts.last_mut() {
                Some(Stmt::Expr(tail, None)) => before_2024(tail, block.brace_token.span.open()),
                _ => Vec::new(),
            },
            _ => ir::operands(expr, self.cx)
                .into_iter()
                .flatten()
                .take(shared)
                .map(|operand| operand.expr)
                .collect(),
        }
    }

    /// Whether it has a temporary without a local, or a macro that may hide one.
    pub(super) fn has_temporaries(&self, expr: &mut Expr) -> bool {
        match self.cx.node(expr) {
            Some(Node::Temporary(Temporary { local: None, .. })) => true,
            Some(Node::Unknown(unknown)) => last_name(&unknown.call.path) != "panic",
            _ => self.same_scope(expr).into_iter().any(|part| self.has_temporaries(part)),
        }
    }

    pub(super) fn has_temporaries_in_operands(&self, expr: &mut Expr) -> bool {
        ir::operands(expr, self.cx)
            .into_iter()
            .flatten()
            .any(|operand| self.has_temporaries(operand.expr))
    }

    /// `expr` is about to become a statement of its own, while the statement that it is from goes on.
    pub(super) fn keep_temporaries(&mut self, expr: &mut Expr) {
        if self.promote(expr) {
            return;
        }
        if let Some(Node::Unknown(unknown)) = self.cx.node(expr) {
            let (call, name) = (&unknown.call, last_name(&unknown.call.path));
            if let Some(library) = guesses::library_of(call, self.cx)
                .filter(|_| guesses::has_no_temporaries(call, self.cx))
            {
                self.cx.library_macros.push((call.path.clone(), library.into()));
            } else if name != "panic" {
                let message = format!(
                    "`{name}!` may hide temporaries that are alive at a suspension; if nothing depends on when they drop, bind its value first, with `let value = {name}!(..);`"
                );
                self.cx.error(first_span(expr), message);
            }
            return;
        }
        if let Some(Node::Standard(standard)) = self.cx.node(expr) {
            let name = standard.call.path.get_ident().map(ToString::to_string);
            let is_standard = guesses::library_of(&standard.call, self.cx).is_none();
            self.cx.standard_calls.extend(name.filter(|name| name != "panic" && is_standard));
        }
        match expr {
            Expr::Match(branch) => {
                let cases = Vec::from_iter(
                    branch.arms.iter().map(|arm| Case { pat: &arm.pat, suspends: false }),
                );
                return self.keep_scrutinee(&mut branch.expr, &cases, true);
            }
            Expr::MethodCall(call) if self.is_unnamed(&call.receiver) && self.is_consumed(call) => {
                *call.receiver = ir::consumed(
                    ir::take_operands(&mut call.receiver).remove(0),
                    Some(&call.method),
                    call.method.span(),
                    self.cx,
                );
            }
            Expr::Struct(literal)
                if literal.rest.as_ref().is_some_and(|base| self.is_unnamed(base)) =>
            {
                literal.fields.iter_mut().for_each(|field| self.keep_temporaries(&mut field.expr));
                let Some(base) = &mut literal.rest else { return };
                self.same_scope(base).into_iter().for_each(|value| self.keep_temporaries(value));
                if let Some(Node::Temporary(temporary)) = self.cx.node_mut(&**base) {
                    temporary.is_kept_base = true;
                }
                return;
            }
            _ => {}
        }
        self.same_scope(expr).into_iter().for_each(|part| self.keep_temporaries(part));
        if self.is_unnamed(expr) {
            self.name_temporary(expr, self.temporary_scope());
        }
    }

    fn is_consumed(&self, call: &syn::ExprMethodCall) -> bool {
        let is_path = matches!(ir::operand_of(&call.receiver), Some(Expr::Path(_)));
        !is_path
            && self.cx.node(&call.method).is_none()
            && guesses::receiver_use(Some(&call.method), call.args.iter(), true, self.cx)
                == ReceiverUse::Consumed
    }

    fn is_unnamed(&self, expr: &Expr) -> bool {
        matches!(self.cx.node(expr), Some(Node::Temporary(Temporary { local: None, .. })))
    }

    /// Leaves a borrowed constant to rustc, with a proof if it has a name in it.
    fn promote(&mut self, expr: &mut Expr) -> bool {
        let Expr::Reference(syn::ExprReference { mutability: None, expr: place, .. }) = expr else {
            return false;
        };
        if !self.is_unnamed(place) || !guesses::is_promoted(place, self.cx) {
            return false;
        }
        self.unmark(place);
        if place.to_token_stream().to_string().contains(char::is_alphabetic) {
            let promoted = locate(self.cx.runtime("promoted"), first_span(place));
            *expr = ir::call(promoted, [ir::take(expr)]);
        }
        true
    }

    fn unmark(&self, expr: &mut Expr) {
        if self.is_unnamed(expr) {
            *expr = ir::take_operands(expr).remove(0);
        }
        ir::operands(expr, self.cx)
            .into_iter()
            .flatten()
            .for_each(|operand| self.unmark(operand.expr));
    }

    /// `None` if it turns out to be a static or a constant.
    fn name_temporary(&mut self, marker: &mut Expr, scope: usize) -> Option<LocalId> {
        let Expr::Call(syn::ExprCall { args, .. }) = marker else { return None };
        let is_unit = matches!(args[0], Expr::Path(_));
        if let (Expr::Path(path), None) = (&args[0], self.cx.node(&args[0])) {
            if !guesses::is_unit_value(path) {
                let promoted = locate(self.cx.runtime("promoted"), first_span(path));
                let proof = self.never_run(parse_quote!(#promoted(&#path)));
                self.run(proof);
                *marker = ir::take_operands(marker).remove(0);
                return None;
            }
            args[0] = self.proved_constructed(args[0].clone(), quote!(#path));
        }
        let name = if is_unit { "temp".to_owned() } else { self.describe(&args[0]) };
        let local = self.cx.generated_local(&name, Origin::Temporary);
        self.declare_in(scope, local);
        if let Some(Node::Temporary(temporary)) = self.cx.node_mut(marker) {
            temporary.local = Some(local);
        }
        Some(local)
    }

    /// Only a constructor or a constant can stand in a pattern.
    fn proved_constructed(&mut self, value: Expr, pat: TokenStream) -> Expr {
        let it = self.cx.names.shared("it");
        ir::call(
            self.cx.runtime("constructed"),
            [value, parse_quote!(|#it| ::core::matches!(#it, #pat))],
        )
    }

    /// A name for the value of `expr`.
    fn describe(&self, expr: &Expr) -> String {
        let name = match (self.cx.node(expr), expr) {
            (Some(Node::Standard(standard)), _) => last_name(&standard.call.path),
            (None, Expr::MethodCall(call)) => syn::ext::IdentExt::unraw(&call.method).to_string(),
            (None, Expr::Call(syn::ExprCall { func, .. })) if self.cx.node(&**func).is_none() => {
                match &**func {
                    Expr::Path(callee) => last_name(&callee.path),
                    _ => String::new(),
                }
            }
            (None, Expr::Try(attempt)) => return self.describe(&attempt.expr),
            _ => String::new(),
        };
        if name.is_empty() { "temp".to_owned() } else { name.to_lowercase() }
    }

    /// Evaluates the temporary at the root of a place, and leaves the name of its local.
    pub(super) fn evaluate_temporary(&mut self, marker: &mut Expr) {
        *marker = self.value(ir::take(marker));
        self.keep_temporaries(marker);
        let Some(Node::Temporary(Temporary { local: Some(local), .. })) =
            self.cx.node(marker).cloned()
        else {
            return self.refuse_if_unsafe(first_span(marker));
        };
        let span = first_span(marker);
        let stmt = self.cx.bind(local, ir::take_operands(marker).remove(0));
        self.run(stmt);
        *marker = self.cx.mention_at(local, Usage::Last, span);
    }

    /// Gives locals in the scope `block` to the temporaries that a `let` extends.
    pub(super) fn keep_extended(&mut self, init: &mut Expr, block: usize) {
        struct Extender<'a, 'b>(&'a mut Normaliser<'b>, usize);

        impl Extender<'_, '_> {
            fn is_extended(&self, expr: &Expr) -> bool {
                matches!(
                    self.0.cx.node(expr),
                    Some(Node::Temporary(Temporary { is_extended: true, .. }))
                )
            }
        }

        impl VisitMut for Extender<'_, '_> {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                if matches!(expr, Expr::Reference(reference) if self.is_extended(&reference.expr))
                    && self.0.promote(expr)
                {
                    return;
                }
                let declared = self.0.scopes[self.1].all().count();
                visit_mut::visit_expr_mut(self, expr);
                if self.is_extended(expr) {
                    // It might be a place, and must then not be copied.
                    if let Some(call) = ir::operand_of(expr)
                        .filter(|value| matches!(self.0.cx.node(*value), Some(Node::Unknown(_))))
                    {
                        self.0.keep_temporaries(&mut call.clone());
                    }
                    self.0.name_temporary(expr, self.1);
                } else if let Expr::Call(call) = expr
                    && self.0.scopes[self.1].all().count() != declared
                    && guesses::is_constructor(&call.func)
                {
                    let name = call.func.clone();
                    *expr = self.0.proved_constructed(ir::take(expr), quote!(#name(..)));
                }
            }

            fn visit_local_mut(&mut self, _: &mut syn::Local) {}

            fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        }

        Extender(self, block).visit_expr_mut(init);
    }

    /// `outlives` says that the statement goes on after the `match`.
    pub(super) fn scrutinee(&mut self, expr: Expr, cases: &[Case<'_>], outlives: bool) -> Expr {
        let mut expr = self.value(expr);
        self.keep_scrutinee(&mut expr, cases, outlives);
        expr
    }

    /// A scrutinee needs no local if nothing is left of it wherever it would have to be kept.
    fn keep_scrutinee(&mut self, expr: &mut Expr, cases: &[Case<'_>], outlives: bool) {
        let is_scalar = cases
            .iter()
            .flat_map(|case| pattern::alternatives(case.pat))
            .any(|whole| matches!(whole, Pat::Lit(_) | Pat::Range(_)));
        let kept = Vec::from_iter(
            cases.iter().filter(|case| case.suspends || outlives).map(|case| case.pat),
        );
        let is_path = ir::operand_of(expr)
            .is_some_and(|value| matches!(value, Expr::Path(_)) && self.cx.node(value).is_none());
        let leaves_nothing = self.is_unnamed(expr)
            && !is_path
            && kept
                .iter()
                .all(|pat| (is_scalar && !pattern::borrows(pat)) || guesses::leaves_nothing(pat));
        if !leaves_nothing {
            self.keep_temporaries(expr);
            if let Some(Node::Temporary(temporary)) = self.cx.node_mut(expr) {
                temporary.ends_with_match = !outlives && !temporary.is_extended;
            }
            return;
        }
        *expr = ir::take_operands(expr).remove(0);
        self.keep_temporaries(expr);
        if !is_scalar && guesses::prove_nothing_is_left(&kept, self.cx) {
            *expr = ir::call(
                locate(self.cx.runtime("destructured"), first_span(kept[0])),
                [ir::take(expr)],
            );
        }
    }
}
