//! Statements and expressions, as near to how they were written as the machine allows.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::Printer;
use crate::source::as_written;
use crate::tree::*;

impl Printer<'_> {
    /// `is_last` if the arm ends with the block.
    pub(super) fn statements(&mut self, block: &Block, is_last: bool) -> TokenStream {
        let mut tokens = self.list(&block.stmts, is_last && block.tail.is_none());
        tokens.extend(block.tail.iter().map(|tail| self.value(tail)));
        tokens
    }

    pub(super) fn list(&mut self, stmts: &[Stmt], is_last: bool) -> TokenStream {
        let print = |(index, stmt)| self.statement(stmt, is_last && index + 1 == stmts.len());
        stmts.iter().enumerate().map(print).collect()
    }

    pub(super) fn block(
        &mut self,
        prologue: TokenStream,
        block: &Block,
        is_last: bool,
    ) -> TokenStream {
        let statements = self.statements(block, is_last);
        let mut group = Group::new(Delimiter::Brace, quote!(#prologue #statements));
        group.set_span(block.braces.span.join());
        group.into_token_stream()
    }

    fn statement(&mut self, stmt: &Stmt, is_last: bool) -> TokenStream {
        let (expr, semi) = match stmt {
            Stmt::Let(binding) => return self.let_statement(binding),
            Stmt::Item(item) => return item.to_token_stream(),
            Stmt::Declare(local) => return self.declare(*local),
            Stmt::Reopen(locals) => return self.reopen(locals, false),
            Stmt::Release(temporaries) => return self.release(temporaries),
            Stmt::Expr { expr, semi } => (expr, *semi),
        };
        match &expr.kind {
            Kind::Transition(point) => return self.transition(*point, is_last),
            Kind::Block { block, .. } if matches!(block.stmts.first(), Some(Stmt::Reopen(_))) => {
                return self.reopened_scope(block, is_last);
            }
            // What a `break` with a value became. The jump needs no braces of its own.
            Kind::Block { keyword, block, .. }
                if semi && keyword.is_empty() && block.is_delivery() =>
            {
                return self.statements(block, is_last);
            }
            Kind::UnknownMacro(unknown)
                if unknown.must_be_expression && self.variants.is_some() =>
            {
                let call = self.value(expr);
                return quote!(_ = #call;);
            }
            Kind::Form(form) if semi && let Some(set) = self.assignment_to_slot(form) => {
                return quote!(#set;);
            }
            _ if semi && expr.is_nothing() => return TokenStream::new(),
            _ => {}
        }
        let tokens = self.expr(expr, Access::Value, is_last && !semi);
        match &expr.kind {
            _ if semi => quote_spanned!(expr.span=> #tokens;),
            Kind::Block { .. } | Kind::If(_) | Kind::Match(_) | Kind::Loop(_) => tokens,
            Kind::UnknownMacro(unknown) if unknown.has_braces() => quote!(#tokens;),
            _ if expr.is_unit() || expr.diverges() => quote!(#tokens;),
            _ => quote!(let () = #tokens;),
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> TokenStream {
        self.expr(expr, Access::Value, false)
    }

    pub(super) fn expr(&mut self, expr: &Expr, access: Access, is_last: bool) -> TokenStream {
        let span = expr.span;
        let tokens = match &expr.kind {
            Kind::Local(mention) => self.mention(mention, access),
            Kind::Temporary { .. } => {
                let owner = self.owner(expr);
                quote_spanned!(proc_macro2::Span::mixed_site().located_at(span)=> (*#owner.ptr()))
            }
            Kind::Form(form) => self.form(form, access),
            Kind::Closure(closure) => self.closure(closure),
            Kind::UnknownMacro(unknown) => self.unknown_macro(unknown, span),
            Kind::Lazy { op, left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                quote!(#left #op #right)
            }
            Kind::Block { keyword, target, block } => {
                let block =
                    self.nested(target.is_some(), |this| this.block(quote!(), block, is_last));
                quote!(#keyword #block)
            }
            Kind::If(branch) => self.if_expression(branch, span, is_last),
            Kind::Match(branch) => self.match_expression(branch, span, is_last),
            Kind::Loop(looping) => self.loop_expression(looping, span),
            Kind::Jump(jump) => {
                let (keyword, value) =
                    (&jump.tokens, jump.value.as_ref().map(|value| self.value(value)));
                quote!(#keyword #value)
            }
            Kind::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                match self.variants {
                    None => quote_spanned!(span=> return #value),
                    Some(_) => self.ready(value.unwrap_or_else(|| quote_spanned!(span=> ()))),
                }
            }
            Kind::Try(value) => self.question_mark(value, span),
            Kind::Suspend(suspension) => self.suspension(suspension, span),
            Kind::Scope { inner, .. } => self.value(inner),
            Kind::Transition(point) => {
                let transition = self.transition(*point, is_last);
                quote!({ #transition })
            }
        };
        let attrs = &expr.attrs;
        quote!(#(#attrs)* #tokens)
    }

    pub(super) fn nested(
        &mut self,
        is_breakable: bool,
        print: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        self.nesting += usize::from(is_breakable);
        let tokens = print(self);
        self.nesting -= usize::from(is_breakable);
        tokens
    }

    pub(super) fn ready(&self, value: TokenStream) -> TokenStream {
        let poll = self.runtime("Poll");
        quote!(return #poll::Ready(#value))
    }

    /// `?` can return an error from a `Poll<Result<..>>` by itself, but nothing else.
    fn question_mark(&mut self, value: &Expr, span: proc_macro2::Span) -> TokenStream {
        let value = self.value(value);
        if self.variants.is_none() || self.signature.returns_result {
            return quote_spanned!(span=> #value?);
        }
        let [branch, from, go_on, stop] =
            ["Try", "FromResidual", "Continue", "Break"].map(|item| self.runtime(item));
        let exit = self.ready(quote_spanned!(span=> #from::from_residual(residual)));
        let residual = syn::Ident::new("residual", span);
        quote!((match #branch::branch(#value) { #go_on(value) => value, #stop(#residual) => #exit }))
    }

    /// Only the copy still has suspensions.
    fn suspension(&mut self, suspension: &Suspension, span: proc_macro2::Span) -> TokenStream {
        let Some(operand) = &suspension.operand else {
            let yielded = self.runtime("yielded");
            return self.beside_reads(suspension.site, quote!(#yielded()));
        };
        let (awaited, mut future) = (self.runtime("awaited"), self.value(operand));
        if suspension.recursive {
            self.checks_recursion = true;
            let (own_type, never) = (&self.words.own_type, self.runtime("never"));
            future = quote!(match #future { call => { #[allow(unreachable_code, clippy::diverging_sub_expression)] if false { #own_type.is(#never(), &call); } call } });
        }
        let (awaited, future) =
            (as_written(awaited, span), self.beside_reads(suspension.site, future));
        quote_spanned!(span=> #awaited(#future))
    }

    fn form(&mut self, form: &Form, access: Access) -> TokenStream {
        if let Some(special) = self.form_on_slot(form) {
            return special;
        }
        let mut operands = Vec::new();
        for Operand { access: own, expr, captured_as } in &form.operands {
            let tokens =
                self.expr(expr, if form.role == Role::Paren { access } else { *own }, false);
            operands.push(match captured_as {
                Some(name) if *name == tokens.to_string().trim_start_matches("r#") => {
                    quote!()
                }
                Some(name) => quote!(, #name = #tokens),
                None => tokens,
            });
        }
        let tokens = fill(&form.template, &operands);
        let tokens = match &form.role {
            Role::Assert { default_message: Some(message), .. } => {
                keep_message(tokens, &operands[0], message)
            }
            Role::Moved if access != Access::Value => quote!(({ #tokens })),
            Role::Aggregate => shorten_fields(tokens),
            _ => tokens,
        };
        if self.variants.is_none()
            && form.promotable.is_some_and(|site| self.cx.unpromoted.contains(&site))
        {
            let temporary = self.runtime("temporary");
            return quote!(#temporary(#tokens));
        }
        tokens
    }

    fn if_expression(
        &mut self,
        branch: &If,
        span: proc_macro2::Span,
        is_last: bool,
    ) -> TokenStream {
        let (condition, prologue) = self.links(&branch.links);
        let then = self.block(prologue, &branch.then, is_last);
        let otherwise = branch.otherwise.as_ref().map(|otherwise| {
            let otherwise = match &otherwise.kind {
                Kind::Block { block, .. } if let Some(chained) = only_if(block) => chained,
                _ => otherwise,
            };
            let tokens = self.expr(otherwise, Access::Value, is_last);
            match &otherwise.kind {
                Kind::If(_) => quote_spanned!(span=> else #tokens),
                Kind::Block { keyword, .. } if keyword.is_empty() => {
                    quote_spanned!(span=> else #tokens)
                }
                _ => quote_spanned!(span=> else { #tokens }),
            }
        });
        quote_spanned!(span=> if #condition #then #otherwise)
    }

    fn match_expression(
        &mut self,
        branch: &Match,
        span: proc_macro2::Span,
        is_last: bool,
    ) -> TokenStream {
        let scrutinee = self.expr(&branch.scrutinee, Access::Match, false);
        let owner = self.slot_owner(&branch.scrutinee);
        let arms: Vec<_> =
            branch.arms.iter().map(|arm| self.match_arm(arm, owner.as_ref(), is_last)).collect();
        let mut tokens = quote_spanned!(span=> match #scrutinee);
        branch.braces.surround(&mut tokens, |inside| inside.extend(arms));
        tokens
    }

    fn loop_expression(&mut self, looping: &Loop, span: proc_macro2::Span) -> TokenStream {
        let label = &looping.label;
        self.nested(true, |this| {
            let (head, prologue) = match &looping.head {
                LoopHead::Always => (quote_spanned!(span=> loop), quote!()),
                LoopHead::While(links) => {
                    let (condition, prologue) = this.links(links);
                    (quote_spanned!(span=> while #condition), prologue)
                }
                LoopHead::For(pattern, iterable) => {
                    let (syntax, iterable) = (this.pattern(pattern), this.value(iterable));
                    (quote_spanned!(span=> for #syntax in #iterable), this.prologue(pattern))
                }
            };
            let body = this.block(prologue, &looping.body, false);
            quote!(#label #head #body)
        })
    }
}

/// The `if`, when a generated block holds nothing else.
fn only_if(block: &Block) -> Option<&Expr> {
    match (block.stmts.as_slice(), &block.tail) {
        ([Stmt::Expr { expr, semi: false }], None)
            if matches!(expr.kind, Kind::If(_)) && expr.attrs.is_empty() =>
        {
            Some(expr)
        }
        _ => None,
    }
}

/// Changes the contents of the group that `tokens` end with.
fn edit_last_group(tokens: TokenStream, edit: impl FnOnce(&Group) -> TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    if let Some(last) = tokens.last_mut()
        && let TokenTree::Group(group) = last
    {
        *last = regroup(group, edit(group));
    }
    tokens.into_iter().collect()
}

/// `assert!` prints its condition. If we have respelled that, it gets the user's as its message.
fn keep_message(assertion: TokenStream, condition: &TokenStream, message: &str) -> TokenStream {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    if squeeze(&format!("assertion failed: {condition}")) == squeeze(message) {
        return assertion;
    }
    let message = message.replace('{', "{{").replace('}', "}}");
    edit_last_group(assertion, |_| quote!(#condition, #message))
}

/// `S { x: x }` as `S { x }`.
fn shorten_fields(literal: TokenStream) -> TokenStream {
    edit_last_group(literal, |fields| {
        let tokens = Vec::from_iter(fields.stream());
        let is_punct = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
        let shorten = |field: &'_ [TokenTree]| match field {
            [TokenTree::Ident(member), colon, TokenTree::Ident(value), comma @ ..]
                if member == value
                    && is_punct(colon, ':')
                    && comma.iter().all(|token| is_punct(token, ',')) =>
            {
                field[2..].to_vec()
            }
            _ => field.to_vec(),
        };
        match fields.delimiter() {
            Delimiter::Brace => {
                tokens.split_inclusive(|token| is_punct(token, ',')).flat_map(shorten).collect()
            }
            _ => fields.stream(),
        }
    })
}
