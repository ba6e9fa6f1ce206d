//! Closures and `async` blocks, and what they capture.

use std::mem;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use super::{Enclosure, Resolver};
use crate::methods;
use crate::tree::*;

/// What is known about a closure before its body is resolved.
struct Head {
    tokens: TokenStream,
    span: Span,
    enclosure: Enclosure,
    is_move: bool,
    params: Vec<syn::Pat>,
}

impl Resolver<'_> {
    pub(super) fn closure(&mut self, mut closure: syn::ExprClosure) -> Expr {
        let body = mem::replace(&mut *closure.body, syn::Expr::Verbatim(TokenStream::new()));
        // With a return type, the printer would put braces around the missing body.
        let output = mem::replace(&mut closure.output, syn::ReturnType::Default);
        let mut tokens = closure.to_token_stream();
        output.to_tokens(&mut tokens);
        let head = Head {
            tokens,
            span: closure.inputs_begin.span,
            enclosure: closure.asyncness.map_or(Enclosure::Closure, |_| Enclosure::AsyncBlock),
            is_move: closure.capture.is_some(),
            params: closure.inputs.into_iter().collect(),
        };
        self.enclosed(head, body)
    }

    pub(super) fn async_block(&mut self, syntax: syn::ExprAsync) -> Expr {
        let syn::ExprAsync { attrs, async_token, capture, block, .. } = syntax;
        let head = Head {
            tokens: quote::quote!(#async_token #capture),
            span: async_token.span,
            enclosure: Enclosure::AsyncBlock,
            is_move: capture.is_some(),
            params: Vec::new(),
        };
        self.enclosed(head, syn::Expr::Block(syn::ExprBlock { attrs, label: None, block }))
    }

    fn enclosed(&mut self, head: Head, body: syn::Expr) -> Expr {
        let first_own = LocalId(self.cx.locals.count());
        let infers_params = head.params.iter().any(|param| !matches!(param, syn::Pat::Type(_)));
        let outer_targets = mem::take(&mut self.targets);
        let outer = self.inside.replace(head.enclosure);
        let body = self.scoped(|this| {
            for param in head.params {
                this.pattern(param, false);
            }
            this.expr(body)
        });
        (self.inside, self.targets) = (outer, outer_targets);

        let mut captures = Vec::<Capture>::new();
        body.for_each_use(Access::Value, &mut |used| {
            if used.mention.local >= first_own {
                return;
            }
            let mode = capture_mode(used, head.is_move, &self.cx.locals);
            match captures.iter_mut().find(|seen| seen.mention.local == used.mention.local) {
                None => captures.push(Capture { mention: used.mention.clone(), mode }),
                Some(seen) if seen.mode == CaptureMode::Moved => {}
                Some(_) if matches!(mode, CaptureMode::Borrowed | CaptureMode::FieldsMoved) => {}
                Some(seen) => seen.mode = mode,
            }
        });
        let is_callable = head.enclosure == Enclosure::Closure;
        let closure = Closure { head: head.tokens, body, captures, infers_params, is_callable };
        Expr::new(Kind::Closure(Box::new(closure)), head.span)
    }
}

fn capture_mode(used: Use<'_>, is_move: bool, locals: &Locals) -> CaptureMode {
    let shape = locals[used.mention.local].shape;
    if is_move {
        let is_split = used.reach == Reach::Field && shape == Shape::Unknown;
        // A pattern, a macro or an inner closure may capture only a part, or nothing.
        let is_hidden =
            used.access == Access::Match || (used.by.is_none() && used.access != Access::Value);
        return if is_split || (is_hidden && shape.may_need_drop()) {
            CaptureMode::FieldsMoved
        } else {
            CaptureMode::Moved
        };
    }
    if used.reach != Reach::Whole || !shape.may_need_drop() {
        return CaptureMode::Borrowed;
    }
    let is_dropped = used.by.is_some_and(|form| {
        let callee = form.operands[0].expr.as_form();
        form.role == Role::Call && callee.is_some_and(|path| path.template.to_string() == "drop")
    });
    match (used.access, used.by.map(|form| &form.role)) {
        (Access::Value, _) if shape.is_owned() || is_dropped => CaptureMode::Moved,
        (Access::Value, _) => CaptureMode::BorrowedOrMoved,
        (Access::Receiver, Some(Role::Method(name)))
            if shape.is_owned()
                && methods::consumes(name)
                && name.to_string().starts_with("into") =>
        {
            CaptureMode::Moved
        }
        _ => CaptureMode::Borrowed,
    }
}
