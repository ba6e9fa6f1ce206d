//! Macros whose meaning we do not know. Any word in their arguments may name a local.

use proc_macro2::{Spacing, Span, TokenStream, TokenTree};
use syn::{Ident, Macro};

use super::macros::name_of;
use super::{Enclosure, Resolver, captured_names, first_span};
use crate::tree::*;

impl Resolver<'_> {
    pub(super) fn unknown_macro(&mut self, call: Macro) -> Expr {
        // A `return` that hides in the macro must fit the copy as well as the machine.
        self.cx.has_unknown_macro |= self.inside.is_none();
        self.cx.needs_copy |= self.inside.is_none();
        let (name, span) = (name_of(&call), first_span(&call.path));
        if self.inside != Some(Enclosure::AsyncBlock) {
            if self.cx.options.native && self.inside.is_none() && may_await(&call) {
                let message = format!(
                    "`{name}!` may hide an `.await`, and only rustc can see inside it; \
                     put it in an `async` block, and await that"
                );
                self.cx.error(span, message);
            } else if awaits_natively(&call) {
                let message = format!(
                    "this `{name}!` hides an `.await`; use `coro_core`'s, \
                     or write `await_task!(async {{ .. }})` around it"
                );
                self.cx.error(span, message);
            }
            let place = format!("inside `{name}!`, a macro that `#[async_fn]` does not know");
            self.refuse_hidden_suspension(call.tokens.clone(), &place);
        }
        let mut unknown = UnknownMacro {
            call: call.clone(),
            definition: None,
            named: Vec::new(),
            captured: Vec::new(),
            must_be_expression: false,
            returns_error: self.inside.is_none() && matches!(name.as_str(), "bail" | "ensure"),
        };
        self.scan(call.tokens, &mut unknown);
        let local_macro = self.local_macros.iter().rev().find(|local| local.name == name).cloned();
        if let Some(local_macro) = local_macro.filter(|local| !local.locals.is_empty()) {
            let before = self.locals_in(local_macro.definition.mac.tokens.clone());
            if before != local_macro.locals {
                let message = format!(
                    "`{name}!` names a local that is shadowed here; pass it as an argument"
                );
                return self.refuse(span, &message);
            }
            self.scan(local_macro.definition.mac.tokens.clone(), &mut unknown);
            unknown.definition = Some(local_macro.definition);
        }
        Expr::new(Kind::UnknownMacro(Box::new(unknown)), span)
    }

    /// The locals that `tokens` may name.
    pub(super) fn locals_in(&self, tokens: TokenStream) -> Vec<LocalId> {
        let words = words(tokens);
        words.named.iter().chain(&words.captured).filter_map(|word| self.lookup(word)).collect()
    }

    fn scan(&mut self, tokens: TokenStream, unknown: &mut UnknownMacro) {
        let words = words(tokens);
        unknown.named.extend(words.named.iter().filter_map(|word| self.mention(word)));
        unknown.captured.extend(words.captured.iter().filter_map(|word| self.mention(word)));
    }
}

fn awaits_natively(call: &Macro) -> bool {
    let name = name_of(call);
    let is_foreign = ["tokio", "futures"].iter().any(|root| call.path.segments[0].ident == root);
    is_foreign && (name.starts_with("select") || name.ends_with("join"))
}

/// Under the macro, rustc finds a hidden `.await`. An explanation has to suspect it.
fn may_await(call: &Macro) -> bool {
    let (name, mut words) = (name_of(call), Vec::new());
    crate::names::for_each_token(call.tokens.clone(), &mut |token| words.push(token.to_string()));
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let is_known = ["select_biased", "pending", "poll"];
    is_known.contains(&name.as_str()) || (has("await") && !has("async"))
}

/// Whether the macro is known to declare items, which every arm must be able to see.
pub fn declares_items(call: &Macro) -> bool {
    matches!(
        name_of(call).as_str(),
        "thread_local" | "task_local" | "lazy_static" | "pin_project" | "bitflags"
    )
}

#[derive(Default)]
struct Words {
    named: Vec<Ident>,
    captured: Vec<Ident>,
}

fn words(tokens: TokenStream) -> Words {
    let mut words = Words::default();
    replace_names(tokens.clone(), &mut |name| {
        words.named.push(name.clone());
        None
    });
    crate::names::for_each_token(tokens, &mut |token| {
        if let TokenTree::Literal(literal) = token {
            let names = captured_names(literal);
            words.captured.extend(names.iter().map(|name| Ident::new(name, literal.span())));
        }
    });
    words
}

/// Offers `replace` each word that is not plainly a field, a path or the name of something else.
pub fn replace_names(
    tokens: TokenStream,
    replace: &mut dyn FnMut(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let punct = |index: Option<usize>| match index.and_then(|index| tokens.get(index)) {
        Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
        _ => None,
    };
    let mut replaced = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_qualified = match (punct(index.checked_sub(2)), punct(index.checked_sub(1))) {
            (Some(('.', Spacing::Joint)), Some(('.', _))) => false,
            (Some((':', Spacing::Joint)), Some((':', _))) | (_, Some(('.' | '\'' | '$', _))) => {
                true
            }
            _ => false,
        };
        let is_prefix = matches!(punct(Some(index + 1)), Some((':', _) | ('!', Spacing::Alone)));
        match token {
            TokenTree::Ident(name) if !is_qualified && !is_prefix => {
                replaced.extend(replace(name).unwrap_or_else(|| token.clone().into()));
            }
            TokenTree::Group(group) => {
                replaced.extend([regroup(group, replace_names(group.stream(), replace))]);
            }
            _ => replaced.extend([token.clone()]),
        }
    }
    replaced
}

/// Where `tokens` call one of our two macros.
pub fn find_suspension(tokens: TokenStream) -> Option<Span> {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let found = match token {
            TokenTree::Group(group) => find_suspension(group.stream()),
            TokenTree::Ident(name) if name == "await_task" || name == "yield_now" => {
                let is_call =
                    matches!(tokens.peek(), Some(TokenTree::Punct(p)) if p.as_char() == '!');
                is_call.then(|| name.span())
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}
