//! Pass 1: turns macros into markers, and a few pieces of syntax into simpler ones.
//!
//! ```text
//! println!("{} {x}", await_task!(f()))  →  println(&wait(f()), &x)
//! (a, b) = pair                         →  { let (assigned, assigned_2) = pair; a = assigned; .. }
//! ```

mod items;
mod library;
mod macros;
mod results;
mod sugar;
mod suspensions;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Meta, Stmt, Token};

use crate::guesses;
use crate::ir::{self, Context, Node, Search};
use crate::prepare::Editions;
use crate::signature::Signature;
use crate::syntax::fragments::KeepPrecedence;
use crate::syntax::source::Source;
use crate::syntax::tokens::{count_word, first_span, last_name};

pub use items::{ITEM_BLOCK, ItemBlock};

pub struct Desugared {
    pub block: Block,
    /// The items that every arm has to see.
    pub items: Vec<Item>,
    /// The user has written some of those.
    pub has_own_items: bool,
    /// Expressions that prove our macros to be ours, and keep their imports in use.
    pub proofs: Vec<TokenStream>,
    pub item_blocks: Vec<ItemBlock>,
}

pub fn desugar(
    mut block: Block,
    signature: &Signature,
    editions: &Editions,
    cx: &mut Context,
) -> Desugared {
    let mut desugarer = Desugarer {
        cx,
        signature,
        editions,
        body: block.to_token_stream(),
        enclosure: None,
        depth: 0,
        awaits: 0,
        local_macros: Vec::new(),
        imports: Vec::new(),
        items: Vec::new(),
        proofs: Vec::new(),
        item_blocks: Vec::new(),
    };
    desugarer.visit_block_mut(&mut block);
    // Types, constants and items are not desugared, and may hold fragments too.
    KeepPrecedence.visit_block_mut(&mut block);
    desugarer.items.iter_mut().for_each(|item| KeepPrecedence.visit_item_mut(item));
    // What is left of macros is in types, patterns and items.
    let mut finder = MacroFinder(false);
    finder.visit_block(&block);
    desugarer.items.iter().for_each(|item| finder.visit_item(item));
    desugarer.cx.names.has_unknown_macro |= finder.0;
    refuse_hidden_jumps(&block, desugarer.cx);
    let Desugarer { mut items, proofs, item_blocks, .. } = desugarer;
    let has_own_items = !items.is_empty();
    items.extend(results::type_returned_closures(&mut block, signature, cx));
    Desugared { block, items, has_own_items, proofs, item_blocks }
}

/// A loop that suspends is no loop in the machine. rustc refuses any other jump out of it that a macro hides.
fn refuse_hidden_jumps(block: &Block, cx: &mut Context) {
    let mut hidden = Vec::new();
    let mut in_loop = |expr: &Expr| match (cx.node(expr), expr) {
        (Some(Node::Unknown(unknown)), _) if guesses::hides_jump(&unknown.call) => {
            hidden.push(unknown.call.path.clone());
            Search::Skip
        }
        (_, Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_)) => Search::Skip,
        _ => Search::Descend,
    };
    ir::search(
        |finder| finder.visit_block(block),
        |expr| {
            if let Expr::ForLoop(syn::ExprForLoop { body, .. })
            | Expr::Loop(syn::ExprLoop { body, .. })
            | Expr::While(syn::ExprWhile { body, .. }) = expr
                && cx.statements_suspend(&body.stmts)
            {
                ir::search(|finder| finder.visit_block(body), &mut in_loop);
            }
            Search::Descend
        },
    );
    for path in hidden {
        let message = format!(
            "`{}!` hides a `break` or a `continue` of a loop that suspends; write that outside the macro",
            last_name(&path)
        );
        cx.error(first_span(&path), message);
    }
}

struct MacroFinder(bool);

impl Visit<'_> for MacroFinder {
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.0 |= !guesses::names_no_item(&last_name(&call.path));
    }
}

struct Desugarer<'a> {
    cx: &'a mut Context,
    signature: &'a Signature,
    editions: &'a Editions,
    body: TokenStream,
    enclosure: Option<Enclosure>,
    /// How many blocks we are in.
    depth: usize,
    /// How many operands of `await_task!` we are in.
    awaits: usize,
    local_macros: Vec<syn::ItemMacro>,
    /// The `use` items of each inner block that we are in.
    imports: Vec<Vec<syn::ItemUse>>,
    items: Vec<Item>,
    proofs: Vec<TokenStream>,
    item_blocks: Vec<ItemBlock>,
}

/// Code that runs at another time than the function around it.
#[derive(Clone, Copy)]
enum Enclosure {
    Closure,
    AsyncBlock,
}

impl Desugarer<'_> {
    fn enclosed(&mut self, enclosure: Enclosure, expr: &mut Expr) {
        let outer = self.enclosure.replace(enclosure);
        visit_mut::visit_expr_mut(self, expr);
        self.enclosure = outer;
    }

    /// For the comment on its variant, while it still reads as it was written.
    fn remember_loop_head(&mut self, looping: &Expr) {
        let head = match looping {
            Expr::ForLoop(syn::ExprForLoop { for_token, pat, in_token, expr, .. }) => {
                quote!(#for_token #pat #in_token #expr)
            }
            Expr::While(syn::ExprWhile { while_token, cond, .. }) => quote!(#while_token #cond),
            Expr::Loop(syn::ExprLoop { loop_token, .. }) => quote!(#loop_token),
            _ => return,
        };
        let span = first_span(&head);
        self.cx.loop_heads.insert(span.start(), Source::new(span, head));
    }

    fn macro_statement(&mut self, stmt: syn::StmtMacro) -> Vec<Stmt> {
        let syn::StmtMacro { attrs, mac, semi_token } = stmt;
        if guesses::declares_items(&mac) {
            return vec![Stmt::Item(Item::Macro(syn::ItemMacro {
                attrs,
                ident: None,
                mac,
                semi_token,
            }))];
        }
        let pinned = semi_token.and_then(|_| sugar::pin_statement(&mac));
        let expr = Expr::Macro(syn::ExprMacro { attrs, mac });
        pinned.unwrap_or_else(|| vec![Stmt::Expr(expr, semi_token)])
    }
}

impl VisitMut for Desugarer<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let (tokens, macros) = (block.to_token_stream(), self.local_macros.len());
        let stmts = std::mem::take(&mut block.stmts).into_iter();
        block.stmts = Vec::from_iter(stmts.flat_map(|stmt| match stmt {
            Stmt::Macro(stmt) => self.macro_statement(stmt),
            stmt => vec![sugar::with_attributes_on_a_block(stmt)],
        }));
        self.depth += 1;
        let imports = block.stmts.iter().filter_map(|stmt| match stmt {
            Stmt::Item(Item::Use(import)) if self.depth > 1 => Some(import.clone()),
            _ => None,
        });
        self.imports.push(imports.collect());
        let count = block.stmts.len();
        for (index, stmt) in block.stmts.iter_mut().enumerate() {
            self.visit_stmt_mut(stmt);
            // A macro in braces needs no `;`, and the marker that replaces it does.
            if let Stmt::Expr(Expr::Call(_) | Expr::MethodCall(_) | Expr::Paren(_), semicolon) =
                stmt
                && index + 1 < count
            {
                semicolon.get_or_insert_default();
            }
        }
        self.hoist_items(block, &tokens);
        self.reserve_proofs(block, tokens);
        self.depth -= 1;
        self.imports.pop();
        self.local_macros.truncate(macros);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(definition @ syn::ItemMacro { ident: Some(_), .. }) = item {
            self.refuse_hidden_suspension(
                definition.mac.tokens.clone(),
                "inside a macro's definition",
                "make the macro an `#[async_fn]` function",
            );
            // Its calls may get a definition of their own.
            definition.attrs.push(syn::parse_quote!(#[allow(unused_macros)]));
            if !guesses::forbids("unused_macro_rules", self.signature.name.span()) {
                definition.attrs.push(syn::parse_quote!(#[allow(unused_macro_rules)]));
            }
            self.local_macros.push(definition.clone());
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Group(_) => KeepPrecedence.visit_expr_mut(expr),
            Expr::Assign(assign) if sugar::destructures(&assign.left) => {
                *expr = sugar::destructuring(assign.clone(), &mut self.cx.names);
            }
            Expr::Macro(syn::ExprMacro { attrs, mac }) => {
                self.visit_attributes_mut(attrs);
                let attrs = std::mem::take(attrs);
                *expr = self.macro_call(mac.clone());
                if let Expr::Call(call) = expr {
                    call.attrs = attrs;
                }
                return;
            }
            Expr::Await(native) if self.enclosure.is_none() => {
                return *expr = self.native_await(native);
            }
            Expr::Async(_) | Expr::Closure(syn::ExprClosure { asyncness: Some(_), .. }) => {
                return self.enclosed(Enclosure::AsyncBlock, expr);
            }
            Expr::Closure(_) => return self.enclosed(Enclosure::Closure, expr),
            Expr::Const(_) => return,
            // That of a `join!` or a `select!`.
            Expr::Call(wait) if matches!(self.cx.node(&*wait.func), Some(Node::Wait(_))) => {
                self.awaits += 1;
                visit_mut::visit_expr_mut(self, expr);
                return self.awaits -= 1;
            }
            Expr::Try(attempt) => {
                // At a `?` on a future, rustc would say that the step's function is not `async`.
                if let Expr::Call(syn::ExprCall { paren_token, .. })
                | Expr::MethodCall(syn::ExprMethodCall { paren_token, .. }) = &*attempt.expr
                {
                    attempt.question_token.span = paren_token.span.close();
                }
                return visit_mut::visit_expr_mut(self, expr);
            }
            Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_) => {
                self.remember_loop_head(expr);
                return visit_mut::visit_expr_mut(self, expr);
            }
            Expr::Yield(unstable) => {
                return self
                    .cx
                    .error(unstable.yield_token.span, "write `yield_value!(..)` for `yield`");
            }
            Expr::TryBlock(_) => {
                return self
                    .cx
                    .error(first_span(expr), "`#[async_fn]` does not know this unstable syntax");
            }
            _ => return visit_mut::visit_expr_mut(self, expr),
        }
        self.visit_expr_mut(expr);
    }

    /// So that two spellings of one field compare equal. `gen` is a keyword only from edition 2024 on.
    fn visit_member_mut(&mut self, member: &mut syn::Member) {
        let syn::Member::Named(name) = member else { return };
        if name.unraw() == "gen" {
            *name = syn::Ident::new_raw("gen", name.span());
        } else if syn::parse_str::<syn::Ident>(&name.unraw().to_string()).is_ok() {
            *name = name.unraw();
        }
    }

    fn visit_expr_repeat_mut(&mut self, repeat: &mut syn::ExprRepeat) {
        self.visit_expr_mut(&mut repeat.expr);
    }

    fn visit_pat_mut(&mut self, pat: &mut syn::Pat) {
        if let syn::Pat::Guard(guarded) = pat {
            self.visit_expr_mut(&mut guarded.guard);
        }
    }

    fn visit_attribute_mut(&mut self, attr: &mut syn::Attribute) {
        if attr.path().is_ident("allow") || attr.path().is_ident("expect") {
            let lints = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            let paths = lints
                .into_iter()
                .flatten()
                .filter_map(|lint| lint.require_path_only().ok().cloned());
            self.cx.allowed_lints.extend(paths);
        }
        if attr.path().is_ident("cfg_attr") && count_word(attr.to_token_stream(), "cfg") > 0 {
            self.cx.error(attr.pound_token.span, "write this as a plain `#[cfg]`");
        }
    }

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
