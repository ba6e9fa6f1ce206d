//! Patterns that bind a local in a slot, or are matched with one.
//!
//! A pattern cannot bind into a slot. So it binds an ordinary local, which is moved there at once:
//!
//! ```text
//! Some(job) => ..  →  Some(new_job) => { job_slot.init(new_job); .. }
//! ```
//!
//! A pattern cannot move out of `*x` either. If every arm takes all of `x`, the scrutinee is
//! `x_slot.take()`. Otherwise the arm is first chosen with no bindings, and then takes what it
//! binds, which `bindings.rs` spells:
//!
//! ```text
//! Data(data) => ..  →  Data(_) => { let Data(data) = x_slot.take() else { never() }; .. }
//! ```

use std::collections::BTreeMap;

use proc_macro2::Span;
use syn::{Block, Expr, Ident, Pat, Stmt, parse_quote};

use super::bindings::Owner;
use super::{Leaf, Speller};
use crate::guesses;
use crate::ir::{self, Access, LocalId, Node, Usage, Walk, pattern, spliced};
use crate::syntax::names::respanned;
use crate::syntax::source::ours_at;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    /// Respells a scrutinee, and gives its slot if the patterns still have to take from it.
    fn scrutinee(
        &mut self,
        expr: &mut Expr,
        patterns: &[&Pat],
        is_exhaustive: bool,
    ) -> Option<Owner> {
        let is_reference = matches!(patterns, [Pat::Type(typed)] if guesses::hint_of_type(&typed.ty).is_reference());
        if self.is_twin() || is_reference {
            self.expr(expr, Access::Parts);
            return None;
        }
        let moves = |pat: &&Pat| pattern::may_move(pat) && self.usage(pat) != Usage::Again;
        let is_changed = patterns.iter().any(|pat| pattern::borrows_mutably(pat));
        if let Some(root) = self.stack_copy_of(expr).filter(|_| patterns.iter().any(moves)) {
            let (mut in_stack_copy, is_whole) = (expr.clone(), ir::Place::of(expr).is_whole());
            self.move_to_stack_copy(root.local, &mut in_stack_copy);
            self.expr(expr, Access::Parts);
            let field = (!is_whole).then(|| Box::new(expr.clone()));
            let slot = match is_whole {
                true => self.slot(root.local, Span::call_site()),
                false if is_changed => return None,
                false => self.field_slot(expr),
            };
            return Some(Owner {
                slot,
                local: None,
                stack_copy: Some((root.local, in_stack_copy)),
                field,
                ends_with_match: false,
            });
        }
        let local = guesses::whole_owner(expr, self.cx)
            .filter(|local| self.is_slot(*local) && self.closure_depth == 0);
        let Some(local) = local.filter(|_| patterns.iter().any(moves)) else {
            let is_some = |pat: &&Pat| {
                pattern::empties_option(pat)
                    || pattern::constructor(pat).is_some_and(|name| name == "None")
                    || (matches!(pat, Pat::Wild(_))
                        && patterns.last().is_some_and(|last| std::ptr::eq(*last, *pat)))
            };
            let may_move = patterns.iter().any(moves);
            if !self.is_movable_field(expr) || !may_move {
                if may_move {
                    self.advise_on_patterns(expr, patterns);
                }
                self.expr(expr, Access::Parts);
                return None;
            }
            if patterns.iter().all(is_some) {
                self.cx.standard_names.insert("Some".to_owned());
                self.take_part(expr);
                return None;
            }
            let is_named = self.cx.mentioned(ir::Place::of(expr).root).is_some();
            if !is_named || is_changed {
                self.advise_on_patterns(expr, patterns);
            }
            self.expr(expr, Access::Parts);
            let field = Some(Box::new(expr.clone()));
            let slot = (is_named && !is_changed).then(|| self.field_slot(expr))?;
            return Some(Owner {
                slot,
                local: None,
                stack_copy: None,
                ends_with_match: false,
                field,
            });
        };
        let takes_all = |pat: &&Pat| {
            guesses::leaves_nothing(pat)
                && !matches!(pat, Pat::Guard(_))
                && self.usage(pat) == Usage::Last
        };
        if is_exhaustive
            && self.cx.mentioned(expr).is_some_and(|mention| mention.usage == Usage::Last)
            && patterns.iter().all(takes_all)
        {
            *expr =
                self.take_whole(&self.slot(local, first_span(expr)), patterns, first_span(expr));
            return None;
        }
        let ends_with_match = matches!(self.cx.node(expr), Some(Node::Temporary(temporary)) if temporary.ends_with_match);
        self.expr(expr, Access::Parts);
        Some(Owner {
            slot: self.slot(local, Span::call_site()),
            local: Some(local),
            stack_copy: None,
            ends_with_match: ends_with_match
                && !patterns.iter().any(|pat| self.may_keep_borrow(pat)),
            field: None,
        })
    }

    /// Whether an arm's guard could leave a borrow of the scrutinee behind, which a move would then outdate.
    fn may_keep_borrow(&self, pat: &Pat) -> bool {
        let Pat::Guard(guarded) = pat else { return false };
        let named = self.cx.locals_in(&guarded.guard);
        self.cx.bindings(&guarded.pat).iter().any(|binding| named.contains(&binding.local))
    }

    /// Turns the scrutinee `x.field` into a slot of its own. The place is evaluated only once,
    /// since that may run a `Deref`.
    fn field_slot(&mut self, place: &mut Expr) -> Expr {
        let (slot, slot_of) = (self.cx.names.fresh("field"), self.cx.runtime("slot_of"));
        self.declarations.push(parse_quote!(let mut #slot;));
        *place =
            parse_quote!(*(#slot = #slot_of(&raw const #place, || _ = &#place), #slot.ptr()).1);
        ir::path(slot)
    }

    /// Whether the scrutinee is needed after this pattern has matched.
    pub(super) fn usage(&self, pat: &Pat) -> Usage {
        self.cx.bindings(pat).first().map_or(Usage::Last, |binding| binding.usage)
    }

    /// The names that the kept bindings of `pat` have until they are moved to their slots.
    pub(super) fn names_on_stack(&mut self, pat: &Pat) -> BTreeMap<LocalId, Ident> {
        let kept = Vec::from_iter(
            self.cx
                .bindings(pat)
                .into_iter()
                .map(|binding| binding.local)
                .filter(|local| self.is_slot(*local)),
        );
        let hint = |local| {
            format!(
                "new_{}",
                self.plan.storage.slot_name(local, self.cx).to_string().trim_end_matches("_slot")
            )
        };
        let hints = Vec::from_iter(kept.into_iter().map(|local| (local, hint(local))));
        // The span says by which edition's rules the pattern binds.
        let named = hints.into_iter().map(|(local, hint)| {
            (local, respanned(&self.cx.names.shared(&hint), self.cx[local].name.span()))
        });
        named.collect()
    }

    /// Respells `pat` with its guard, and gives the statements that have to follow a match.
    fn pattern(&mut self, pat: &mut Pat, owner: Option<Owner>) -> Vec<Stmt> {
        let (written, mut guard) = pattern::split_guard(pat.clone());
        let names = self.names_on_stack(&written);
        let outer = self.on_stack.clone();
        self.on_stack.extend(names.clone());
        let mut body = ir::block(Vec::new());
        guard.iter_mut().for_each(|guard| self.condition(guard, &mut body));
        self.on_stack = outer;
        let renamed = self.renamed(&written, &names);
        let inits = Vec::from_iter(self.cx.bindings(&written).into_iter().filter_map(|binding| {
            let (name, at) =
                (names.get(&binding.local)?, ours_at(self.cx[binding.local].name.span()));
            let value = ir::path(respanned(name, name.span().located_at(at)));
            Some(ir::statement(self.leaf(binding.local, Leaf::Init(value, None), at)))
        }));
        let Some(owner) =
            owner.filter(|_| pattern::may_move(&written) && self.usage(&written) != Usage::Again)
        else {
            *pat = pattern::with_guard(renamed, guard);
            return body.stmts.into_iter().chain(inits).collect();
        };
        if let Some(guard) = &mut guard {
            if ir::links(guard).iter().any(|link| matches!(link, Expr::Let(_))) {
                let message = "this arm moves out of a local that is kept across a suspension, so its guard can have no `let`";
                self.cx.error(first_span(&written), message);
            }
            if guesses::may_match_twice(&written, self.cx) {
                // Only the guard knows which alternative binds.
                let (targets, values) = self.read_bindings(&written, &names, &owner, false);
                let view =
                    self.view(&owner, &pattern::with_guard(renamed, Some(ir::take(guard))), values);
                let chosen = self.cx.names.fresh("chosen");
                self.declarations
                    .push(parse_quote!(let mut #chosen = ::core::option::Option::None;));
                *guard = parse_quote!({ #chosen = #view; (&#chosen).is_some() });
                let taken =
                    ir::let_statement(targets, parse_quote!((&mut #chosen).take().unwrap()));
                *pat = pattern::with_guard(parse_quote!(_), Some(ir::take(guard)));
                return [taken].into_iter().chain(inits).collect();
            }
            *guard = self.view(&owner, &renamed, ir::take(guard));
        }
        *pat = pattern::with_guard(self.cx.blank(&written), guard);
        self.take_bindings(&written, &names, owner).into_iter().chain(inits).collect()
    }

    pub(super) fn renamed(&self, pat: &Pat, names: &BTreeMap<LocalId, Ident>) -> Pat {
        pattern::map(pat, &mut |part| {
            if let Pat::Ident(binding) = part
                && let Some(name) =
                    self.cx.mentioned(&binding.ident).and_then(|mention| names.get(&mention.local))
            {
                binding.ident = name.clone();
            }
        })
    }

    pub(super) fn matching(&mut self, branch: &mut syn::ExprMatch) -> Expr {
        if self.cx.is_view(branch) {
            return self.viewing(branch);
        }
        let patterns = Vec::from_iter(branch.arms.iter().map(|arm| &arm.pat));
        let owner = self.scrutinee(&mut branch.expr, &patterns, true);
        self.match_arms(branch, owner)
    }

    fn viewing(&mut self, branch: &mut syn::ExprMatch) -> Expr {
        let syn::Arm { pat, mut body, .. } = branch.arms.remove(0);
        let (pat, outer) = (pattern::split_guard(pat).0, self.on_stack.clone());
        self.expr(&mut branch.expr, Access::Parts);
        let names = self.names_on_stack(&pat);
        self.on_stack.extend(names.clone());
        self.expr(&mut body, Access::Value);
        self.on_stack = outer;
        self.view_of(ir::take(&mut branch.expr), self.renamed(&pat, &names), *body)
    }

    fn match_arms(&mut self, branch: &mut syn::ExprMatch, owner: Option<Owner>) -> Expr {
        for arm in &mut branch.arms {
            let first = self.pattern(&mut arm.pat, owner.clone());
            let may_join = matches!(&*arm.body, Expr::Block(body) if body.label.is_none() && body.attrs.is_empty() && self.may_start_with_ours(&body.block));
            self.scope(&mut arm.body, Access::Value);
            match &mut *arm.body {
                _ if first.is_empty() => {}
                Expr::Block(body) if body.label.is_none() && body.attrs.is_empty() => {
                    self.start_with(&mut body.block, first, may_join)
                }
                body => {
                    *body = ir::block_expr(ir::block(
                        first.into_iter().chain([Stmt::Expr(ir::take(body), None)]).collect(),
                    ))
                }
            }
            arm.comma.get_or_insert_default();
        }
        let arms = std::mem::take(&mut branch.arms);
        let expr = Box::new(ir::take(&mut branch.expr));
        Expr::Match(syn::ExprMatch { arms, expr, ..branch.clone() })
    }

    /// Respells the condition of an `if`, a `while` or a guard. `body` runs if it holds.
    pub(super) fn condition(&mut self, condition: &mut Expr, body: &mut Block) {
        let mut links = ir::links(condition);
        let (count, mut first) = (links.len(), Vec::new());
        for (index, link) in links.iter_mut().enumerate() {
            let Expr::Let(binding) = link else {
                self.scope(link, Access::Value);
                continue;
            };
            let owner = self.scrutinee(&mut binding.expr, &[&binding.pat], false);
            first = self.pattern(
                &mut binding.pat,
                owner.map(|owner| Owner { ends_with_match: false, ..owner }),
            );
            // The later links may need the bindings.
            for stmt in first.drain(..if index + 1 < count { first.len() } else { 0 }) {
                let next = match stmt {
                    Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                        ir::let_expr(pat, *init.expr)
                    }
                    stmt => parse_quote!({ #stmt true }),
                };
                let (left, op, right) =
                    (Box::new(ir::take(link)), parse_quote!(&&), Box::new(next));
                **link = Expr::Binary(syn::ExprBinary { attrs: Vec::new(), left, op, right });
            }
        }
        let may_join = self.may_start_with_ours(body);
        self.block(body);
        self.start_with(body, first, may_join);
    }

    /// Whether the statements that take a pattern's bindings may stand in this block. Its items could
    /// change what the pattern means. And before edition 2024 its tail's temporaries would outlive them.
    fn may_start_with_ours(&self, body: &Block) -> bool {
        let may_be_item = |stmt: &Stmt| match stmt {
            Stmt::Expr(call, _) => matches!(self.cx.node(call), Some(Node::Unknown(_))),
            Stmt::Local(_) => false,
            Stmt::Item(_) | Stmt::Macro(_) => true,
        };
        !body.stmts.iter().any(may_be_item)
            && !matches!(body.stmts.last(), Some(Stmt::Expr(_, None)))
    }

    /// In the twin, a branch declares its slots before anything else.
    fn start_with(&self, body: &mut Block, first: Vec<Stmt>, may_join: bool) {
        let declares = |stmt: &&Stmt| matches!(stmt, Stmt::Expr(marker, _) if matches!(self.cx.node(marker), Some(Node::Declare(_))));
        let start = body.stmts.iter().take_while(declares).count();
        if !may_join && !first.is_empty() {
            let rest = Block { stmts: body.stmts.split_off(start), ..*body };
            *body = ir::block(std::mem::take(&mut body.stmts));
            body.stmts.push(Stmt::Expr(ir::block_expr(rest), None));
        }
        body.stmts.splice(start..start, first);
    }

    pub(super) fn let_pattern(&mut self, mut stmt: syn::Local) -> Stmt {
        let Some(init) = &mut stmt.init else {
            // The slots only need their types.
            let names = self.names_on_stack(&stmt.pat);
            stmt.pat = self.renamed(&stmt.pat, &names);
            let is_typed = matches!(stmt.pat, Pat::Type(_));
            if names.is_empty() {
                return Stmt::Local(stmt);
            }
            if !is_typed {
                return ir::statement(ir::unit());
            }
            let inits = names.into_iter().map(|(local, name)| {
                self.leaf(local, Leaf::Init(ir::path(name), None), Span::call_site())
            });
            let (inits, pat, never) = (Vec::from_iter(inits), &stmt.pat, self.cx.runtime("never"));
            let typed = parse_quote!(|| { let #pat = #never(); #(#inits;)* });
            let typed = if self.is_twin() { self.unreached(typed) } else { typed };
            return ir::statement(ir::call(self.cx.runtime("infer_from"), [typed]));
        };
        let (mut owner, mut stored) = (None, None);
        let is_kept = self.is_kept_by_ref(&stmt.pat, &init.expr);
        let extended = self.extended_temporary(&stmt.pat, &mut init.expr);
        let bindings = self.bindings_of(|this| {
            stored = this.store_root(&mut init.expr);
            owner = this.scrutinee(&mut init.expr, &[&stmt.pat], init.diverge.is_none());
        });
        self.refuse_extension(extended, &bindings);
        let mut around = Vec::new();
        match stored {
            Some(_) => stored = stored.map(|stored| self.bind_all(bindings, stored)),
            None if owner.is_some() || is_kept => {
                *init.expr = self.bind_all(bindings, ir::take(&mut init.expr))
            }
            None => around = bindings,
        }
        init.diverge.iter_mut().for_each(|(_, otherwise)| self.scope(otherwise, Access::Value));
        if init.diverge.is_some() && matches!(*init.expr, Expr::Block(_)) {
            *init.expr = ir::parenthesised(ir::take(&mut init.expr), Span::call_site());
        }
        // The bindings are taken with no coercion, so there must be none.
        let exact = owner.as_ref().zip(if let Pat::Type(typed) = &stmt.pat {
            Some(&typed.ty)
        } else {
            None
        });
        let exact: Option<Stmt> = exact.map(|(Owner { slot, .. }, ty)| {
            let slot_type = self.cx.runtime("Slot");
            parse_quote!(let _: #slot_type<#ty> = #slot;)
        });
        let written = stmt.pat.clone();
        let after = exact.into_iter().chain(self.pattern(&mut stmt.pat, owner));
        let stmt = self.bind_around_let(around, stmt, &written);
        ir::statement(spliced(
            stored.map(ir::statement).into_iter().chain([stmt]).chain(after).collect(),
        ))
    }
}
