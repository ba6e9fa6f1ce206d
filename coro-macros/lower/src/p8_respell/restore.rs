//! Writes the markers of `desugar`, `resolve` and `temporaries` as the user did.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Block, Expr, Ident, Macro, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::macro_tokens::{map_log_fields, naming_self, with_self_as_text};
use crate::compose;
use crate::guesses::{self, is_same_name};
use crate::ir::{
    self, Access, Argument, Context, LocalId, Node, RespelledMacro, StandardMacro, UnknownMacro,
    Walk, flatten, is_spliced, pattern,
};
use crate::syntax::names::respanned;
use crate::syntax::tokens::{
    first_span, for_each_token, is_punct, last_name, matchers_in, replace_words,
};

/// `names` has the locals that are not spelled as they were written.
pub fn restore_block(block: &mut Block, names: &BTreeMap<LocalId, Ident>, cx: &Context) {
    Restorer { cx, names, respelled: Vec::new(), definitions: Vec::new() }.block(block);
}

pub fn restore_expr(expr: &mut Expr, names: &BTreeMap<LocalId, Ident>, cx: &Context) {
    Restorer { cx, names, respelled: Vec::new(), definitions: Vec::new() }
        .scope(expr, Access::Value);
}

pub fn restore_pat(pat: &mut Pat, names: &BTreeMap<LocalId, Ident>, cx: &Context) {
    Restorer { cx, names, respelled: Vec::new(), definitions: Vec::new() }.pat(pat);
    if let Pat::Guard(guarded) = pat {
        restore_expr(&mut guarded.guard, names, cx);
    }
}

struct Restorer<'a> {
    cx: &'a Context,
    names: &'a BTreeMap<LocalId, Ident>,
    /// What has been put in the place of a local, in the tokens of an unknown macro.
    respelled: Vec<Expr>,
    /// Macros that have to be defined around the current temporary scope.
    definitions: Vec<Stmt>,
}

impl Restorer<'_> {
    fn name(&self, local: LocalId, marker: &Ident) -> Ident {
        match self.names.get(&local) {
            Some(name) => respanned(name, name.span().located_at(marker.span())),
            None => respanned(
                &self.cx[local].name,
                self.cx[local].name.span().located_at(marker.span()),
            ),
        }
    }

    /// The whole `let` has the name's span, or else an error would call the local "value".
    fn declare(&self, stmt: &mut Stmt) {
        let Stmt::Expr(marker, _) = stmt else { return };
        let Some(Node::Declare(locals)) = self.cx.node(marker) else { return };
        let names =
            locals.iter().map(|local| self.names.get(local).unwrap_or(&self.cx[*local].name));
        *marker = ir::spliced(
            names.map(|name| parse_quote_spanned!(name.span()=> let mut #name;)).collect(),
        );
    }

    fn standard(&self, standard: &StandardMacro, operands: Vec<Expr>) -> Expr {
        let mut operands = operands.into_iter();
        let mut tokens = TokenStream::new();
        for argument in &standard.arguments {
            let mut next = || operands.next().unwrap_or_else(ir::unit);
            let (separator, text) = match argument {
                Argument::Verbatim(text) => (quote!(,), text.clone()),
                Argument::Value => (quote!(,), next().into_token_stream()),
                Argument::Length => (quote!(;), next().into_token_stream()),
                Argument::Borrowed(name) => {
                    let (name, place) = (name.iter(), borrowed_place(next()));
                    (quote!(,), quote!(#(#name =)* #place))
                }
                Argument::Captured(name) => match borrowed_place(next()) {
                    place if is_spelled(&place, name) => continue,
                    place => (quote!(,), quote!(#name = #place)),
                },
                Argument::Pinned => (quote!(,), borrowed_place(next()).into_token_stream()),
            };
            tokens.extend((!tokens.is_empty()).then_some(separator));
            tokens.extend(text);
        }
        if let Some(message) = &standard.default_message
            && message.replace(' ', "") != format!("assertion failed: {tokens}").replace(' ', "")
        {
            // It has to be a lone literal, so that the panic's payload stays a `&str`.
            let literal = message.replace('{', "{{").replace('}', "}}");
            tokens.extend(if literal == *message {
                quote!(, #message)
            } else {
                quote!(, "{}", #message)
            });
        }
        Expr::Macro(syn::ExprMacro {
            attrs: Vec::new(),
            mac: Macro { tokens, ..standard.call.clone() },
        })
    }

    /// Prints an unknown macro. Its tokens are left alone, unless a local in them has to go by
    /// another name.
    fn unknown(&mut self, unknown: &UnknownMacro, mut operands: Vec<Expr>) -> Expr {
        let error = operands.pop_if(|_| unknown.has_error);
        let places = unknown.names.iter().zip(operands.into_iter().map(borrowed_place));
        let changed = Vec::from_iter(places.filter(|(name, place)| !is_spelled(place, name)));
        let mut call = unknown.call.clone();
        let respell = |tokens: TokenStream| {
            replace_words(tokens, &mut |word| {
                let (_, place) = changed.iter().find(|(name, _)| is_same_name(name, word.ident))?;
                Some(place.to_token_stream())
            })
        };
        for mut definition in unknown.definitions.iter().cloned() {
            definition.mac.tokens = respell(definition.mac.tokens);
            self.definitions.push(Stmt::Item(syn::Item::Macro(definition)));
        }
        if !call.path.is_ident("panic") {
            self.respelled.extend(changed.iter().map(|(_, place)| place.clone()));
        }
        if guesses::is_log_macro(&call) && !changed.is_empty() {
            let leading_values = guesses::leading_values(&call, self.cx);
            call.tokens =
                map_log_fields(&last_name(&call.path), leading_values, call.tokens, &respell);
        } else if !changed.is_empty() {
            call.tokens = respell(call.tokens);
        }
        if let Some((_, place)) = changed.iter().find(|(name, _)| *name == "self") {
            call.tokens = naming_self(with_self_as_text(call.tokens), place);
        }
        call.tokens.extend(error.to_token_stream());
        // A matcher that has the local's name has been respelled too, so its text in the file proves nothing.
        let mut matchers =
            unknown.definitions.iter().flat_map(|it| matchers_in(it.mac.tokens.clone()));
        if !changed.is_empty() && matchers.all(|it| it.to_string() == respell(it).to_string()) {
            let (mut written, respelled) = (unknown.call.clone(), call.tokens.clone());
            written.tokens.extend(error.to_token_stream());
            self.cx.respelled_macros.borrow_mut().push(RespelledMacro { written, respelled });
        }
        Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call })
    }

    /// Restores an expression that is a temporary scope.
    fn scope(&mut self, expr: &mut Expr, access: Access) {
        let is_statement = self.cx.is_enclosed_macro(expr);
        let mut stmts = self.definitions_for(expr, access);
        stmts.push(Stmt::Expr(ir::take(expr), is_statement.then(Default::default)));
        *expr = ir::sequence(stmts);
    }

    /// Restores a statement, and gives the macros to define ahead of it.
    fn statement(&mut self, stmt: &mut Stmt) -> Vec<Stmt> {
        match stmt {
            Stmt::Expr(expr, _) => self.definitions_for(expr, Access::Value),
            Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                let definitions = self.definitions_for(&mut init.expr, ir::access_of(pat));
                init.diverge
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.expr(otherwise, Access::Value));
                self.pat(pat);
                definitions
            }
            _ => {
                ir::walk_stmt(self, stmt);
                Vec::new()
            }
        }
    }

    /// Restores an expression, and gives the macros to define ahead of it.
    fn definitions_for(&mut self, expr: &mut Expr, access: Access) -> Vec<Stmt> {
        let outer = (std::mem::take(&mut self.respelled), std::mem::take(&mut self.definitions));
        self.expr(expr, access);
        let (respelled, mut stmts) = (
            std::mem::replace(&mut self.respelled, outer.0),
            std::mem::replace(&mut self.definitions, outer.1),
        );
        stmts.extend((!respelled.is_empty()).then(|| refusing_stringify(&respelled)));
        stmts
    }
}

/// If a macro gets a local under another name, `stringify!` would print that name. So we hide `stringify!` behind a
/// macro that refuses. It still takes a key such as `peer.port`, which `tracing` quotes.
fn refusing_stringify(respelled: &[Expr]) -> Stmt {
    let message = "this macro prints its argument as text, and the state machine has to spell that \
                           local differently; pass it a new local";
    let new_names = respelled.iter().filter(|place| matches!(place, Expr::Path(_)));
    let refused = new_names.map(|name| quote!((#name $($rest:tt)*) => { stringify!() };));
    let others = quote! {
        ($($key:ident).+) => { ::core::stringify!($($key).+) };
        ($($other:tt)*) => { ::core::compile_error!(#message) };
    };
    parse_quote!(
        macro_rules! stringify { #(#refused)* #others }
    )
}

/// What a statement needs defined.
struct Definitions {
    stmts: Vec<Stmt>,
    /// The statement is a macro that may be several.
    is_enclosed: bool,
}

/// Puts the definitions ahead of their statements. No other macro may see them, since a block ends at different places in
/// the step and in the twins. So if one follows, they get a block of their own.
fn define_ahead(stmts: &mut Vec<Stmt>, definitions: Vec<Definitions>) {
    let has_macro = |code: TokenStream| {
        let mut is_found = false;
        for_each_token(code, &mut |token| is_found |= is_punct(token, '!'));
        is_found
    };
    // A statement that needs definitions has a macro, so only the last of them has to look.
    let mut is_followed = false;
    for (index, definitions) in definitions.into_iter().enumerate().rev() {
        if definitions.stmts.is_empty() {
            continue;
        }
        let otherwise = match &stmts[index] {
            Stmt::Local(syn::Local { init: Some(init), .. }) => {
                init.diverge.as_ref().map(|it| &it.1)
            }
            _ => None,
        };
        let later = &stmts[index + 1..];
        match is_followed || has_macro(quote!(#otherwise #(#later)*)) {
            true => enclose(&mut stmts[index], definitions),
            false => drop(stmts.splice(index..index, definitions.stmts)),
        }
        is_followed = true;
    }
}

fn enclose(stmt: &mut Stmt, Definitions { mut stmts, is_enclosed }: Definitions) {
    let (expr, has_semicolon) = match stmt {
        Stmt::Expr(expr, semicolon) => (expr, semicolon.is_some()),
        Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
            if pattern::has_ref(pat) {
                let message = "a `ref` here could borrow a copy; write a `match` or an `if let` in place of this `let`";
                stmts.push(
                    parse_quote_spanned!(first_span(pat)=> ::core::compile_error!(#message);),
                );
            }
            (&mut *init.expr, false)
        }
        _ => return,
    };
    let mut value = ir::take(expr);
    if has_semicolon && !is_enclosed && matches!(value, Expr::Macro(_)) {
        // A `let` of the macro's would end with this block, and is an error in an expression.
        value = ir::parenthesised(value, proc_macro2::Span::call_site());
    }
    stmts.push(Stmt::Expr(value, has_semicolon.then(Default::default)));
    *expr = ir::block_expr(ir::block(stmts));
    if let Stmt::Local(syn::Local {
        init: Some(init @ syn::LocalInit { diverge: Some(_), .. }),
        ..
    }) = stmt
    {
        *init.expr = ir::parenthesised(ir::take(&mut init.expr), proc_macro2::Span::call_site());
    }
}

/// The place that a reference, as written or as stored, points at.
fn borrowed_place(reference: Expr) -> Expr {
    match reference {
        Expr::Reference(reference) => *reference.expr,
        stored => ir::deref(stored, proc_macro2::Span::call_site()),
    }
}

fn is_spelled(place: &Expr, name: &Ident) -> bool {
    matches!(place, Expr::Path(path) if path.path.get_ident().is_some_and(|ident| ident.unraw() == name.unraw()))
}

impl Walk for Restorer<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        let cx = self.cx;
        let node = cx.node(expr);
        if let (Some(Node::Local(mention)), Expr::Path(path)) = (node, &mut *expr) {
            path.path = self.name(mention.local, &path.path.segments[0].ident).into();
            if let Some(&end) = cx.output_ends.get(&mention.local) {
                // An error has to underline all of `await_task!(..)`, as in the source twin, or rustc would
                // print it twice. No one token can, so this is `output::<>`, which prints as `output`.
                path.path.segments[0].arguments =
                    syn::PathArguments::AngleBracketed(parse_quote_spanned!(end=> ::<>));
            }
            return;
        }
        let path = if let Expr::Call(call) = expr { &mut *call.func } else { &mut *expr };
        if let Some(item) = compose::item_in(path) {
            *path = syn::parse2(cx.runtime(item)).expect("it is a path");
        }
        if let Some(Node::Temporary(_)) = node {
            *expr = ir::take_operands(expr).remove(0);
            return self.expr(expr, access);
        }
        ir::walk_expr(self, expr);
        let attrs = if let Expr::Call(call) = expr { call.attrs.clone() } else { Vec::new() };
        match (node, &mut *expr) {
            (Some(Node::Standard(standard)), _) => *expr = self.standard(standard, ir::take_operands(expr)),
            (Some(Node::Unknown(unknown)), _) => *expr = self.unknown(unknown, ir::take_operands(expr)),
            (Some(Node::Value), _) => {
                *expr = ir::take_operands(expr).remove(0);
                if access != Access::Value && (matches!(expr, Expr::Path(_)) || ir::base_of(expr).is_some()) {
                    *expr = ir::call(self.cx.runtime("temporary"), [ir::take(expr)]);
                }
            }
            (Some(Node::Proof), _) => *expr = ir::take_operands(expr).remove(0),
            (Some(Node::Unit), _) => *expr = ir::assign(ir::unit(), ir::take_operands(expr).remove(0)),
            (Some(Node::Never), _) => *expr = ir::call(self.cx.runtime("never"), []),
            (Some(Node::NeverRun), _) => {
                let body = ir::take_operands(expr).remove(0);
                *expr = parse_quote!(|| #body);
            }
            (_, Expr::Block(block)) if is_spliced(block) => block.attrs.clear(),
            (_, Expr::Struct(literal)) => literal.fields.iter_mut().for_each(|field| {
                let is_short = matches!(&field.member, syn::Member::Named(name) if is_spelled(&field.expr, name));
                if let (true, Expr::Path(value)) = (is_short, &field.expr) {
                    (field.member, field.colon_token) = (value.path.segments[0].ident.clone().into(), None);
                }
            }),
            _ => {}
        }
        if let (Expr::Macro(call), Some(_)) = (expr, node) {
            call.attrs = attrs;
        }
    }

    fn pat(&mut self, pat: &mut Pat) {
        *pat = pattern::map(pat, &mut |part| {
            match part {
            Pat::Ident(binding) => {
                if let Some(mention) = self.cx.mentioned(&binding.ident) {
                    binding.ident = self.name(mention.local, &binding.ident);
                }
            }
            Pat::Struct(fields) => fields.fields.iter_mut().for_each(|field| {
                let is_short = matches!((&field.member, &*field.pat), (syn::Member::Named(name), Pat::Ident(binding)) if *name == binding.ident && binding.subpat.is_none());
                field.colon_token.take_if(|_| is_short);
            }),
            _ => {}
        }
        });
    }

    fn block(&mut self, block: &mut Block) {
        block.stmts.iter_mut().for_each(|stmt| self.declare(stmt));
        flatten(&mut block.stmts);
        let mut definitions = Vec::new();
        for stmt in &mut block.stmts {
            let is_enclosed =
                matches!(stmt, Stmt::Expr(call, _) if self.cx.is_enclosed_macro(call));
            definitions.push(Definitions { stmts: self.statement(stmt), is_enclosed });
        }
        define_ahead(&mut block.stmts, definitions);
        block.stmts.retain(
            |stmt| !matches!(stmt, Stmt::Expr(Expr::Tuple(unit), Some(_)) if unit.elems.is_empty()),
        );
    }
}
