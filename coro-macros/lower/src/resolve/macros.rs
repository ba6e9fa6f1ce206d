//! Our two macros, and the standard ones, whose meaning we know.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr as Syntax, Ident, Macro, Token};

use super::unknown::find_suspension;
use super::{Enclosure, Resolver, captured_names, desugar, first_span};
use crate::source::text_of;
use crate::tree::*;

/// An argument of a formatting macro.
pub struct Argument {
    pub name: Option<Ident>,
    pub value: Syntax,
}

impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, value) = (self.name.iter(), &self.value);
        tokens.extend(quote!(#(#name =)* #value));
    }
}

pub fn name_of(call: &Macro) -> String {
    call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
}

impl Resolver<'_> {
    pub(super) fn macro_call(&mut self, call: Macro) -> Expr {
        let name = name_of(&call);
        if matches!(name.as_str(), "await_task" | "yield_now") {
            return self.suspension(call, &name);
        }
        if let Some(composed) = self.composition(&call).or_else(|| self.composed_wait(&call)) {
            return composed;
        }
        let segments = &call.path.segments;
        let is_standard = match segments.len() {
            1 => !self.local_macros.iter().any(|local| local.name == name),
            _ => ["std", "core", "alloc"].iter().any(|root| segments[0].ident == root),
        };
        // We could not tell which arguments a `#[cfg]` leaves.
        let has_attribute = call.tokens.clone().into_iter().any(
            |token| matches!(token, proc_macro2::TokenTree::Punct(punct) if punct.as_char() == '#'),
        );
        let is_standard = is_standard && !has_attribute;
        // Arguments that do not parse mean another macro of the same name, or an error of its own.
        match is_standard.then(|| self.standard_macro(&call, &name)) {
            Some(Ok(Some(expr))) => expr,
            _ => self.unknown_macro(call),
        }
    }

    fn suspension(&mut self, call: Macro, name: &str) -> Expr {
        let span = first_span(&call.path);
        self.cx.macro_paths.push(call.path.clone());
        if let Some(enclosure) = self.inside {
            let message = match enclosure {
                Enclosure::Closure => {
                    "cannot suspend inside a closure; await the value first and pass it in, \
                     or use a loop"
                }
                Enclosure::AsyncBlock => {
                    "an `async` block is native async; write `.await` inside it"
                }
            };
            return self.refuse(span, message);
        }
        let source = Source::new(span, call.to_token_stream());
        match (name, arguments(&call).as_deref()) {
            ("yield_now", Ok([])) => self.wait(None, source, span),
            ("yield_now", _) => self.refuse(span, "`yield_now!()` takes no arguments"),
            (_, Ok([Argument { name: None, value }])) => self.wait(Some(value), source, span),
            (_, Ok(_)) => self.refuse(span, "`await_task!` takes one future"),
            (_, Err(error)) => self.refuse(error.span(), &error.to_string()),
        }
    }

    pub(super) fn wait(&mut self, future: Option<&Syntax>, source: Source, span: Span) -> Expr {
        let suspension = Suspension {
            operand: future.map(|future| self.expr(future.clone())),
            subject: future.map(subject).unwrap_or_default(),
            recursive: future.and_then(boxed_call).is_some_and(|call| self.function == call),
            source,
            awaited: Source::new(span, future.to_token_stream()).text,
            site: self.cx.site(),
        };
        Expr::new(Kind::Suspend(Box::new(suspension)), span)
    }

    fn standard_macro(&mut self, call: &Macro, name: &str) -> syn::Result<Option<Expr>> {
        use Access::{BorrowedReceiver, Look, Value};
        let debug = name.starts_with("debug_assert");
        let expr = match name.trim_start_matches("debug_") {
            "print" | "println" | "eprint" | "eprintln" => self.format(call, Role::Print, &[])?,
            "format" => self.format(call, Role::Print, &[])?.with_shape(Shape::Text),
            "format_args" => self.format(call, Role::Aggregate, &[])?,
            "write" | "writeln" => self.format(call, Role::Transparent, &[BorrowedReceiver])?,
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                self.format(call, Role::Panic, &[])?
            }
            "assert" | "assert_eq" | "assert_ne" => {
                let checked: &[Access] =
                    if name.ends_with("assert") { &[Value] } else { &[Look, Look] };
                let arguments = arguments(call)?;
                if let Some(split) = desugar::assertion(call, name, &arguments, &mut self.cx.names)
                {
                    return Ok(Some(self.expr(split)));
                }
                let default_message = match arguments.as_slice() {
                    [only] => {
                        Some(format!("assertion failed: {}", text_of(only.to_token_stream())))
                    }
                    _ => None,
                };
                let role = Role::Assert { checked: checked.len(), debug, default_message };
                self.format(call, role, checked)?
            }
            "vec" => self.vec(call)?,
            "pin" => self.unary(call, Role::Pin, Value)?,
            "addr_of" | "addr_of_mut" => self.unary(call, Role::Reference, Access::Borrow)?,
            "matches" => self.expr(desugar::matches(call)?),
            "dbg" => {
                let values = arguments(call)?;
                let printed = desugar::dbg(call, &values, &mut self.cx.names);
                self.expr(printed)
            }
            "cfg" | "column" | "concat" | "env" | "file" | "include_bytes" | "include_str"
            | "line" | "module_path" | "offset_of" | "option_env" | "stringify" => {
                Expr::literal(call.to_token_stream()).with_shape(Shape::SharedRef)
            }
            _ => return Ok(None),
        };
        Ok(Some(expr))
    }

    /// A macro that takes `leading` operands, then a format string and its arguments.
    fn format(&mut self, call: &Macro, role: Role, leading: &[Access]) -> syn::Result<Expr> {
        let mut arguments = arguments(call)?;
        if arguments.len() < leading.len() {
            return Err(syn::Error::new(Span::call_site(), "too few arguments"));
        }
        let mut operands = Vec::new();
        for (index, argument) in arguments.iter_mut().enumerate() {
            if index != leading.len() {
                let access = leading.get(index).copied().unwrap_or(Access::Look);
                self.operand(&mut operands, &mut argument.value, access);
            }
        }
        let mut tokens = quote!(#(#arguments),*);
        let mut string = arguments.get(leading.len()).map(|argument| &argument.value);
        while let Some(Syntax::Group(group)) = string {
            string = Some(&group.expr);
        }
        if let Some(Syntax::Lit(syn::ExprLit { lit: syn::Lit::Str(string), .. })) = string {
            for name in captured_names(&string.token()) {
                let ident = Ident::new(&name, string.span());
                let is_given =
                    |given: &Argument| given.name.as_ref().is_some_and(|n| n.unraw() == name);
                if !arguments.iter().any(is_given)
                    && let Some(mention) = self.mention(&ident)
                {
                    hole(operands.len()).to_tokens(&mut tokens);
                    let expr = Expr::new(Kind::Local(mention), string.span());
                    operands.push(Operand { access: Access::Look, expr, captured_as: Some(ident) });
                }
            }
        } else if let Some(other) = string {
            self.refuse_hidden_suspension(other.to_token_stream(), "in a format string");
        }
        Ok(Expr::form(role, with_tokens(call, tokens), operands))
    }

    fn vec(&mut self, call: &Macro) -> syn::Result<Expr> {
        let tokens = &call.tokens;
        let mut operands = Vec::new();
        let mut add = |value: &mut Syntax| self.operand(&mut operands, value, Access::Value);
        let tokens = match syn::parse2(quote!([#tokens]))? {
            Syntax::Repeat(syn::ExprRepeat { mut expr, semi_token, mut len, .. }) => {
                add(&mut expr);
                add(&mut len);
                quote!(#expr #semi_token #len)
            }
            Syntax::Array(syn::ExprArray { mut elems, .. }) => {
                elems.iter_mut().for_each(add);
                quote!(#elems)
            }
            other => return Err(syn::Error::new_spanned(other, "expected a list")),
        };
        Ok(Expr::form(Role::Transparent, with_tokens(call, tokens), operands)
            .with_shape(Shape::Collection))
    }

    fn unary(&mut self, call: &Macro, role: Role, access: Access) -> syn::Result<Expr> {
        let mut value = call.parse_body_with(|input: ParseStream<'_>| {
            let value = input.parse()?;
            input.parse::<Option<Token![,]>>()?;
            Ok(value)
        })?;
        let mut operands = Vec::new();
        self.operand(&mut operands, &mut value, access);
        Ok(Expr::form(role, with_tokens(call, value.to_token_stream()), operands))
    }

    pub(super) fn refuse_hidden_suspension(&mut self, tokens: TokenStream, place: &str) {
        if let Some(span) = find_suspension(tokens) {
            let advice = "await the value first, with `let value = await_task!(..);`";
            self.cx.error(span, format!("cannot suspend {place}; {advice}"));
        }
    }
}

fn with_tokens(call: &Macro, tokens: TokenStream) -> TokenStream {
    Macro { tokens, ..call.clone() }.to_token_stream()
}

fn arguments(call: &Macro) -> syn::Result<Vec<Argument>> {
    let argument = |input: ParseStream<'_>| {
        let is_named =
            input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let name = is_named.then(|| input.call(Ident::parse_any)).transpose()?;
        if is_named {
            input.parse::<Token![=]>()?;
        }
        Ok(Argument { name, value: input.parse()? })
    };
    let list = |input: ParseStream<'_>| input.parse_terminated(argument, Token![,]);
    Ok(list.parse2(call.tokens.clone())?.into_iter().collect())
}

/// The word that best says what is awaited: `read` for `socket.read(&mut buf)`.
fn subject(operand: &Syntax) -> String {
    let last = |path: &syn::Path| path.segments.last().map(|last| last.ident.unraw().to_string());
    let found = match operand {
        Syntax::Call(call) => boxed_call(operand).or_else(|| Some(subject(&call.func))),
        Syntax::MethodCall(call) => Some(call.method.unraw().to_string()),
        Syntax::Path(path) => last(&path.path),
        Syntax::Macro(call) => last(&call.mac.path),
        Syntax::Struct(literal) => last(&literal.path),
        Syntax::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => {
            Some(name.unraw().to_string())
        }
        Syntax::Group(syn::ExprGroup { expr, .. })
        | Syntax::Paren(syn::ExprParen { expr, .. })
        | Syntax::Try(syn::ExprTry { expr, .. })
        | Syntax::Reference(syn::ExprReference { expr, .. }) => Some(subject(expr)),
        _ => None,
    };
    found.unwrap_or_else(|| "future".to_owned())
}

/// `f` for `Box::pin(f(..))`.
fn boxed_call(operand: &Syntax) -> Option<String> {
    let Syntax::Call(call) = operand else { return None };
    let is_boxed = call.func.to_token_stream().to_string().ends_with("Box :: pin");
    match call.args.first() {
        Some(inner @ (Syntax::Call(_) | Syntax::MethodCall(_))) if is_boxed => Some(subject(inner)),
        _ => None,
    }
}
