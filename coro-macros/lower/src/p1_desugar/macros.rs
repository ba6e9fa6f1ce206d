//! Sorts macro calls into ours, the standard ones, and all others.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Macro, parse_quote};

use super::sugar::{self, SUSPENDING, Written, arguments};
use super::{Desugarer, Enclosure, library};
use crate::guesses;
use crate::ir::{self, Argument, Node, StandardMacro, UnknownMacro};
use crate::prepare::Edition;
use crate::syntax::format_string::captured_names;
use crate::syntax::fragments::ungroup;
use crate::syntax::names::respanned;
use crate::syntax::source::text_of;
use crate::syntax::tokens::{
    count_word, find_macro, first_span, for_each_token, is_punct, last_name, replace_words,
};

const AWAIT_AHEAD: &str =
    "if it is evaluated once and first, write `let value = await_task!(..);` ahead";

impl Desugarer<'_> {
    pub(super) fn macro_call(&mut self, call: Macro) -> Expr {
        let name = last_name(&call.path);
        let is_native =
            name == "wait_until" && matches!(self.enclosure, Some(Enclosure::AsyncBlock));
        if SUSPENDING.contains(&name.as_str()) && !is_native {
            return self.suspension(&call, &name);
        }
        let is_local = self.is_local_macro(&call);
        if let Some(composed) = (!is_local).then(|| self.composition(&call, &name)).flatten() {
            return composed;
        }
        if let Some(rewritten) = (!is_local).then(|| self.library_macro(&call)).flatten() {
            return rewritten;
        }
        // We could not tell which arguments a `#[cfg]` leaves.
        let has_attribute = count_word(call.tokens.clone(), "cfg") > 0 && has_pound(&call)
            || call.tokens.clone().into_iter().any(|token| is_punct(&token, '#'));
        let is_redefined =
            call.path.get_ident().is_some_and(|it| guesses::is_redefined(&name, it.span()));
        let is_standard =
            guesses::may_be_standard(&call) && !is_local && !has_attribute && !is_redefined;
        // Arguments that do not parse mean another macro of the same name, or an error of its own.
        match is_standard.then(|| self.standard_macro(&call, &name)) {
            Some(Ok(Some(expr))) => {
                self.note_standard(&call, name);
                expr
            }
            _ => self.unknown_macro(call),
        }
    }

    fn is_local_macro(&self, call: &Macro) -> bool {
        self.local_macros.iter().flat_map(|local| &local.ident).any(|name| call.path.is_ident(name))
    }

    pub(super) fn refuse(&mut self, span: Span, message: impl std::fmt::Display) -> Expr {
        self.cx.error(span, message);
        ir::unit()
    }

    pub(super) fn desugared(&mut self, mut expr: Expr) -> Expr {
        self.visit_expr_mut(&mut expr);
        expr
    }

    /// A macro with a path is proved at once, since `std` could be a module of the user's.
    fn note_standard(&mut self, call: &Macro, name: String) {
        if call.path.segments.len() == 1 || name == "panic" {
            self.cx.assumed_macros.insert(name);
        } else if call.path.leading_colon.is_none() {
            let name = Ident::new(&name, first_span(&call.path));
            self.cx
                .library_macros
                .push((call.path.clone(), parse_quote!(coro_core::machine::standard::#name)));
        }
    }

    /// For a macro that is rewritten to other syntax.
    fn trust(&mut self, call: &Macro) {
        self.cx.standard_names.extend(call.path.get_ident().map(Ident::to_string));
    }

    fn standard_macro(&mut self, call: &Macro, name: &str) -> syn::Result<Option<Expr>> {
        let (span, suspends) = (first_span(&call.path), sugar::may_suspend(call.tokens.clone()));
        let rewritten = match name {
            "matches" => Some(sugar::matches(call)?),
            "dbg" => Some(sugar::dbg(call, &arguments(call)?, &mut self.cx.names)),
            "addr_of" | "addr_of_mut" => Some(sugar::address(call, name)?),
            // The standard ones take no arguments.
            "file" | "line" | "module_path" if !call.tokens.is_empty() => return Ok(None),
            _ if guesses::is_constant_macro(name) => {
                if may_name_local(call) {
                    self.cx.standard_calls.extend(call.path.get_ident().map(Ident::to_string));
                }
                return Ok(Some(Expr::Verbatim(call.to_token_stream())));
            }
            _ if is_assertion(name) && suspends => {
                sugar::assertion(call, name, &arguments(call)?, &mut self.cx.names)
            }
            _ => None,
        };
        if let Some(rewritten) = rewritten {
            self.trust(call);
            return Ok(Some(self.desugared(rewritten)));
        }

        let (mut built, editions) = (Built::default(), self.editions);
        let is_formatted = || editions.at(span) > Edition::E2018;
        match name {
            "print" | "println" | "eprint" | "eprintln" | "format" | "format_args" | "todo"
            | "unimplemented" => {
                built.format(&arguments(call)?);
            }
            // `core` and `std` each have a `panic!`, so there is no one meaning to prove.
            "panic" if !suspends => return Ok(None),
            "panic" => built.message(&arguments(call)?, is_formatted, Built::moved),
            "unreachable" => built
                .message(&arguments(call)?, is_formatted, |built, only| built.borrow(None, only)),
            "write" | "writeln" => {
                let written = arguments(call)?;
                let Some((first, rest)) = written.split_first() else { return Ok(None) };
                built.push(Argument::Value, first.value.clone());
                built.format(rest);
            }
            "assert" | "debug_assert" => {
                let written = arguments(call)?;
                let Some((first, rest)) = written.split_first() else { return Ok(None) };
                built.push(Argument::Value, first.value.clone());
                built.message(rest, is_formatted, Built::moved);
                let text = || format!("assertion failed: {}", text_of(first.to_token_stream()));
                built.default_message = rest.is_empty().then(text);
            }
            _ if is_assertion(name) => {
                let written = arguments(call)?;
                let Some((sides, rest)) = written.split_at_checked(2) else { return Ok(None) };
                sides.iter().for_each(|side| built.borrow(None, &side.value));
                built.format(rest);
            }
            "vec" => built.list(call)?,
            "pin" => {
                let [Written { name: None, value }] = &arguments(call)?[..] else {
                    return Ok(None);
                };
                let value = self.cx.call(Node::Value, span, [value.clone()]);
                built.push(Argument::Pinned, ir::reference(value, true));
            }
            _ => return Ok(None),
        }
        for argument in &built.arguments {
            if let Argument::Verbatim(tokens) = argument {
                self.refuse_hidden_suspension(tokens.clone(), "in a format string", AWAIT_AHEAD);
            }
        }
        if suspends && name != "panic" {
            self.cx.standard_calls.extend(call.path.get_ident().map(Ident::to_string));
        }
        Ok(Some(self.marked(call, built)))
    }

    pub(super) fn marked(&mut self, call: &Macro, built: Built) -> Expr {
        let (name, span) = (&*last_name(&call.path), first_span(&call.path));
        let node = Node::Standard(StandardMacro {
            call: Macro { tokens: TokenStream::new(), ..call.clone() },
            arguments: built.arguments,
            is_temporary_scope: !matches!(
                name,
                "vec"
                    | "pin"
                    | "write"
                    | "writeln"
                    | "format_args"
                    | "json"
                    | "assert_eq"
                    | "assert_ne"
            ),
            is_conditional: is_assertion(name),
            is_unit: is_assertion(name)
                || name.contains("print")
                || matches!(name, "panic" | "todo" | "unimplemented" | "unreachable" | "bail"),
            default_message: built.default_message,
        });
        let mut operands =
            Vec::from_iter(built.operands.into_iter().map(|operand| self.desugared(operand)));
        if !name.starts_with("write") {
            return self.cx.call(node, span, operands);
        }
        let marker = self.cx.marker(node, span).to_string();
        ir::method_call(operands.remove(0), &marker, span, operands)
    }

    fn unknown_macro(&mut self, mut call: Macro) -> Expr {
        let (name, span) = (last_name(&call.path), first_span(&call.path));
        self.refuse_hidden_suspension(
            call.tokens.clone(),
            &format!("inside `{name}!`, whose meaning is not known"),
            AWAIT_AHEAD,
        );
        if let Some(advice) =
            self.advice_for_hidden_await(&call).filter(|_| self.enclosure.is_none())
        {
            self.cx.error(span, format!("`{name}!` may hide an `.await`; {advice}"));
        }
        let error = library::split_off_error(&mut call, self.cx).map(|error| self.desugared(error));
        let mut names = Vec::new();
        // A macro of the function's own may name locals in its definition. One from outside may call any.
        let is_outside =
            !self.is_local_macro(&call) && !guesses::is_log_macro(&call) && name != "panic";
        let mut definitions: Vec<syn::ItemMacro> = Vec::new();
        for local in self.local_macros.iter().rev() {
            let mut callers = definitions
                .iter()
                .map(|other| other.mac.tokens.clone())
                .chain([call.to_token_stream()]);
            let is_called =
                |name: &Ident| callers.any(|tokens| count_word(tokens, &name.to_string()) > 0);
            if is_outside || local.ident.as_ref().is_some_and(is_called) {
                definitions.insert(0, local.clone());
            }
        }
        for tokens in definitions.iter().map(|local| &local.mac.tokens).chain([&call.tokens]) {
            replace_words(tokens.clone(), &mut |word| {
                let is_key = guesses::is_log_macro(&call) && sugar::is_field_name(&word);
                names.extend((!is_key).then(|| word.ident.clone()));
                None
            });
            for_each_token(tokens.clone(), &mut |token| {
                if let TokenTree::Literal(literal) = token {
                    names.extend(captures(literal));
                }
            });
        }
        let is_lone_text =
            name == "panic" && !names.is_empty() && call.parse_body::<syn::LitStr>().is_ok();
        if is_lone_text && self.editions.at(span) == Edition::E2018 {
            names.clear();
        }
        self.cx.names.has_unknown_macro |= name != "panic";
        self.cx.assumed_macros.insert(name);
        let borrows = names.iter().map(|name| ir::reference(ir::path(name.clone()), false));
        let (has_error, operands) = (error.is_some(), Vec::from_iter(borrows.chain(error)));
        self.cx.call(
            Node::Unknown(UnknownMacro { call, names, definitions, has_error, is_enclosed: false }),
            span,
            operands,
        )
    }

    /// rustc finds any other hidden `.await`, but says that the function is not `async`.
    fn advice_for_hidden_await(&self, call: &Macro) -> Option<&'static str> {
        let (name, is_explained) = (last_name(&call.path), self.cx.options.native);
        let is_foreign =
            ["tokio", "futures"].iter().any(|root| call.path.segments[0].ident == root);
        if (is_foreign && (name.starts_with("select") || name.ends_with("join")))
            || (is_explained && matches!(name.as_str(), "select_biased" | "pending" | "poll"))
        {
            return Some("use `coro_core`'s, or write `async { .. }.await` around the macro");
        }
        let definition =
            self.local_macros.iter().rfind(|it| it.ident.as_ref() == call.path.get_ident());
        let is_hidden = match definition {
            Some(local) => has_bare_await(local.mac.tokens.clone()) && self.signature.is_async,
            None => guesses::hides_await(call),
        };
        if is_hidden {
            return Some("make the macro an `#[async_fn]` function");
        }
        // A macro in braces, such as `stream! { .. }`, is likely to make a future of its own.
        let is_like_call = is_explained || !matches!(call.delimiter, syn::MacroDelimiter::Brace(_));
        (self.signature.is_async && is_like_call && has_bare_await(call.tokens.clone())).then_some(
            "await the value first, with `let`, or write `async { .. }.await` around the macro",
        )
    }

    pub(super) fn refuse_hidden_suspension(
        &mut self,
        tokens: TokenStream,
        place: &str,
        advice: &str,
    ) {
        if let Some(span) = find_macro(tokens, &SUSPENDING) {
            self.cx.error(span, format!("cannot suspend {place}; {advice}"));
        }
    }
}

fn has_pound(call: &Macro) -> bool {
    let mut is_found = false;
    for_each_token(call.tokens.clone(), &mut |token| is_found |= is_punct(token, '#'));
    is_found
}

fn may_name_local(call: &Macro) -> bool {
    let mut has_name = false;
    for_each_token(call.tokens.clone(), &mut |token| {
        has_name |= match token {
            TokenTree::Literal(literal) => !captured_names(literal).is_empty(),
            _ => matches!(token, TokenTree::Ident(_)),
        };
    });
    has_name
}

fn is_assertion(name: &str) -> bool {
    matches!(name.strip_prefix("debug_").unwrap_or(name), "assert" | "assert_eq" | "assert_ne")
}

fn has_bare_await(tokens: TokenStream) -> bool {
    count_word(tokens.clone(), "await") > 0 && count_word(tokens, "async") == 0
}

fn has_captures(tokens: TokenStream) -> bool {
    let mut is_found = false;
    for_each_token(tokens, &mut |token| {
        is_found |=
            matches!(token, TokenTree::Literal(literal) if !captured_names(literal).is_empty());
    });
    is_found
}

fn captures(literal: &proc_macro2::Literal) -> Vec<Ident> {
    let ident = |name: String| {
        let raw = || syn::parse_str::<Ident>(&format!("r#{name}")).ok();
        let plain = (name == "self").then(|| Ident::new("self", literal.span()));
        plain
            .or_else(|| syn::parse_str(&name).ok())
            .or_else(raw)
            .map(|name| respanned(&name, literal.span()))
    };
    captured_names(literal).into_iter().filter_map(ident).collect()
}

/// A standard macro, as its arguments are read.
#[derive(Default)]
pub struct Built {
    arguments: Vec<Argument>,
    operands: Vec<Expr>,
    default_message: Option<String>,
}

impl Built {
    pub fn push(&mut self, argument: Argument, operand: Expr) {
        self.arguments.push(argument);
        self.operands.push(operand);
    }

    pub fn borrow(&mut self, name: Option<Ident>, value: &Expr) {
        self.push(Argument::Borrowed(name), ir::reference(value.clone(), false));
    }

    /// A format string and its arguments.
    pub fn format(&mut self, written: &[Written]) {
        let Some((string, rest)) = written.split_first() else { return };
        self.arguments.push(Argument::Verbatim(string.to_token_stream()));
        rest.iter().for_each(|argument| self.borrow(argument.name.clone(), &argument.value));
        if let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(string), .. }) =
            ungroup(string.value.clone())
        {
            for name in captures(&string.token()) {
                if !rest.iter().any(|given| {
                    given.name.as_ref().is_some_and(|given| given.unraw() == name.unraw())
                }) {
                    self.push(
                        Argument::Captured(name.clone()),
                        ir::reference(ir::path(name), false),
                    );
                }
            }
        }
    }

    fn moved(&mut self, value: &Expr) {
        self.push(Argument::Value, value.clone());
    }

    /// That of a panic. Before edition 2021, one that stands alone is plain text, or a value of any type for `lone`.
    fn message(
        &mut self,
        written: &[Written],
        is_formatted: impl FnOnce() -> bool,
        lone: fn(&mut Self, &Expr),
    ) {
        match written {
            [only] if !matches!(ungroup(only.value.clone()), Expr::Lit(_) | Expr::Macro(_)) => {
                lone(self, &only.value)
            }
            [only] if has_captures(only.to_token_stream()) && !is_formatted() => {
                self.arguments.push(Argument::Verbatim(only.to_token_stream()));
            }
            _ => self.format(written),
        }
    }

    fn list(&mut self, call: &Macro) -> syn::Result<()> {
        let tokens = &call.tokens;
        match syn::parse2(quote!([#tokens]))? {
            Expr::Repeat(repeat) => {
                self.push(Argument::Value, *repeat.expr);
                self.push(Argument::Length, *repeat.len);
            }
            Expr::Array(array) => {
                array.elems.into_iter().for_each(|elem| self.push(Argument::Value, elem))
            }
            other => return Err(syn::Error::new_spanned(other, "expected a list")),
        }
        Ok(())
    }
}
