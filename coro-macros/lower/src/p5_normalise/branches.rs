//! `if`, `match`, loops, `&&` and `||`, where a suspension is in a part that may not run.

use proc_macro2::Span;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Pat, parse_quote};

use super::jumps::Breakable;
use super::{Destination, Normaliser, PointKind, ScopeKind, Sink, Step};
use crate::guesses;
use crate::ir::{self, Context, LocalId, Node, Origin, Temporary, TypeHint, Usage, pattern};
use crate::prepare::Edition;
use crate::syntax::tokens::first_span;

/// The lowered twin nests a few blocks for each, so more would overflow the compiler's stack.
const MOST_SUSPENDING_ARMS: usize = 40;

/// One way that a scrutinee may be matched.
pub struct Case<'a> {
    pub pat: &'a Pat,
    /// The code that it leads to suspends.
    pub suspends: bool,
}

impl Normaliser<'_> {
    /// Whether the expression has to be cut into labels and jumps, or at least into scopes.
    pub(super) fn is_cut(&self, expr: &Expr) -> bool {
        let suspends = |expr: &Expr| self.cx.suspends(expr);
        match expr {
            Expr::Block(_)
            | Expr::ForLoop(_)
            | Expr::Loop(_)
            | Expr::Unsafe(_)
            | Expr::While(_) => suspends(expr),
            Expr::If(branch) => {
                self.cx.statements_suspend(&branch.then_branch.stmts)
                    || branch.else_branch.as_ref().is_some_and(|(_, other)| suspends(other))
                    || (suspends(&branch.cond) && !self.can_stay_inline(&branch.cond))
            }
            Expr::Binary(lazy) => {
                matches!(lazy.op, BinOp::And(_) | BinOp::Or(_)) && suspends(&lazy.right)
            }
            Expr::Match(branch) => branch
                .arms
                .iter()
                .any(|arm| suspends(&arm.body) || guard_suspends(&arm.pat, self.cx)),
            Expr::Paren(paren) => self.is_cut(&paren.expr),
            _ => false,
        }
    }

    /// Whether only the first link suspends, and leaves nothing that has to drop before the `else`.
    fn can_stay_inline(&self, condition: &Expr) -> bool {
        match condition {
            Expr::Binary(and) if matches!(and.op, BinOp::And(_)) => {
                !self.cx.suspends(&and.right) && self.can_stay_inline(&and.left)
            }
            Expr::Let(link) => ir::operand_of(&link.expr).is_some_and(|value| {
                !self.cx.contains(value, |node| matches!(node, Node::Temporary(_)))
            }),
            _ => true,
        }
    }

    pub(super) fn branching(&mut self, expr: Expr, to: Destination) {
        match expr {
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                self.joining(to, PointKind::Join, |this, joined| {
                    let is_or = matches!(op, BinOp::Or(_));
                    let left = this.condition(*left);
                    let decides = if is_or { left } else { parse_quote!(!(#left)) };
                    let (steps, ()) = this.nested(ScopeKind::Temporary, |this| {
                        this.finish(parse_quote!(#is_or), joined)
                    });
                    this.push(Step::If(decides, steps));
                    this.store_root(*right, to);
                })
            }
            Expr::If(branch) => self.if_else(branch, to),
            Expr::Match(branch) => {
                self.joining(to, PointKind::Join, |this, joined| this.arms(branch, joined))
            }
            Expr::Loop(looping) => {
                self.looping(looping.loop_token.span, looping.label, to, |this, again| {
                    this.store_scoped(ir::block_expr(looping.body), again);
                })
            }
            Expr::While(looping) => {
                self.looping(looping.while_token.span, looping.label, to, |this, again| {
                    let suspends = this.cx.statements_suspend(&looping.body.stmts);
                    this.links(*looping.cond, suspends, |this| {
                        this.store_scoped(ir::block_expr(looping.body), again)
                    });
                    this.finish(ir::unit(), Destination { ends_scope: true, ..to });
                })
            }
            Expr::ForLoop(looping) => self.for_loop(looping, to),
            _ => unreachable!("`is_cut` lists the same expressions"),
        }
    }

    /// A `bool` whose temporaries drop before anything depends on it.
    pub(super) fn condition(&mut self, expr: Expr) -> Expr {
        self.scoped(ScopeKind::Temporary, |this| {
            let value =
                if this.cx.suspends(&expr) { this.root_value(expr) } else { this.value(expr) };
            if this.scope().all().next().is_none() {
                return value;
            }
            let local = this.cx.generated_local("condition", Origin::Output);
            let stmt = this.cx.bind(local, value);
            this.run(stmt);
            this.cx.mention(local, Usage::Last)
        })
    }

    /// Runs `then` if the condition holds, and otherwise goes on.
    fn links(&mut self, mut condition: Expr, then_suspends: bool, then: impl FnOnce(&mut Self)) {
        let has_let = ir::links(&mut condition).iter().any(|link| matches!(link, Expr::Let(_)));
        let mut links = match has_let || self.cx.suspends(&condition) {
            true => Vec::from_iter(ir::links(&mut condition).into_iter().rev().map(ir::take)),
            false => vec![condition],
        };
        self.next_link(&mut links, then_suspends, Box::new(then));
    }

    /// `links` are in reverse order.
    fn next_link(
        &mut self,
        links: &mut Vec<Expr>,
        then_suspends: bool,
        then: Box<dyn FnOnce(&mut Self) + '_>,
    ) {
        let Some(link) = links.pop() else { return then(self) };
        let suspends = then_suspends || links.iter().any(|later| self.cx.suspends(later));
        let rest = |this: &mut Self| this.next_link(links, then_suspends, then);
        match link {
            Expr::Let(link) => self.scoped(ScopeKind::Temporary, |this| {
                let value = this.scrutinee(*link.expr, &[Case { pat: &link.pat, suspends }], false);
                this.if_let(*link.pat, value, rest);
            }),
            _ => {
                let condition = self.condition(link);
                let (steps, ()) = self.nested(ScopeKind::Temporary, rest);
                self.push(Step::If(condition, steps));
            }
        }
    }

    fn if_let(&mut self, pat: Pat, value: Expr, then: impl FnOnce(&mut Self)) {
        let steps = self.case(&[&pat], then);
        self.push(Step::If(ir::let_expr(pat, value), steps));
    }

    /// The steps of a branch, in a scope that holds the bindings of `patterns`.
    fn case(&mut self, patterns: &[&Pat], body: impl FnOnce(&mut Self)) -> Vec<Step> {
        let (steps, ()) = self.nested(ScopeKind::Block, |this| {
            for pat in patterns {
                this.cx.bindings(pat).iter().for_each(|binding| this.declare(binding.local));
            }
            body(this);
        });
        steps
    }

    fn if_else(&mut self, branch: syn::ExprIf, to: Destination) {
        let syn::ExprIf { if_token, mut cond, then_branch, else_branch, .. } = branch;
        let suspends = self.cx.statements_suspend(&then_branch.stmts);
        let outlives = !to.ends_scope || self.outlived_local().is_some();
        // Before 2024, the temporaries of `if let` are those of the statement around it.
        let is_rescoped = !matches!(*cond, Expr::Let(_))
            || !(outlives || else_branch.is_some())
            || !self.has_temporaries(&mut cond)
            || self.editions.at(if_token.span) == Edition::E2024;
        self.joining(to, PointKind::Join, |this, joined| {
            let then = |this: &mut Self| this.store_scoped(ir::block_expr(then_branch), joined);
            match *cond {
                Expr::Let(link) if !is_rescoped => {
                    let failure = if pattern::empties_option(&link.pat) {
                        parse_quote!(Some(None))
                    } else {
                        parse_quote!(_)
                    };
                    let cases =
                        [Case { pat: &link.pat, suspends }, Case { pat: &failure, suspends: true }];
                    let value = this.scrutinee(*link.expr, &cases, outlives);
                    this.if_let(*link.pat, value, then);
                }
                cond => this.links(cond, suspends, then),
            }
            this.store_scoped(else_branch.map_or_else(ir::unit, |(_, other)| *other), to);
        });
    }

    fn arms(&mut self, branch: syn::ExprMatch, to: Destination) {
        let suspending = branch.arms.iter().filter(|arm| self.cx.suspends(&arm.body)).count();
        if branch.arms.iter().any(|arm| self.cuts_guard(arm))
            || (suspending > MOST_SUSPENDING_ARMS && !self.cx.options.is_by_value())
        {
            return self.arms_one_by_one(branch, to);
        }
        let cases = Vec::from_iter(
            branch
                .arms
                .iter()
                .map(|arm| Case { pat: &arm.pat, suspends: self.cx.suspends(&arm.body) }),
        );
        let outlives = !to.ends_scope || self.outlived_local().is_some();
        let value = self.scrutinee(*branch.expr, &cases, outlives);
        let arms = branch.arms.into_iter().map(|arm| self.arm(arm, to)).collect();
        self.push(Step::Match(value, arms));
    }

    fn arm(&mut self, mut arm: syn::Arm, to: Destination) -> (Pat, Vec<Step>) {
        let mut guard_pattern = None;
        if let Pat::Guard(guarded) = &mut arm.pat {
            self.retarget(&mut guarded.guard);
            if self.cx.suspends(&arm.body) {
                guard_pattern = self.keep_guard_bindings(&mut guarded.guard);
            }
        }
        let patterns = Vec::from_iter([&arm.pat].into_iter().chain(&guard_pattern));
        let steps = self.case(&patterns, |this| this.store_scoped(*arm.body, to));
        (arm.pat, steps)
    }

    /// Whether the guard has to become steps of its own: it suspends, or it leaves its arm, which suspends, more
    /// than the bindings of one last `let`. The rest would have to drop at once if the guard fails.
    fn cuts_guard(&self, arm: &syn::Arm) -> bool {
        let Pat::Guard(guarded) = &arm.pat else { return false };
        let mut guard = (*guarded.guard).clone();
        let links = ir::links(&mut guard).into_iter();
        let leaves_more =
            match &Vec::from_iter(links.skip_while(|link| !matches!(link, Expr::Let(_))))[..] {
                [] => false,
                [Expr::Let(link)] => {
                    let is_temporary =
                        matches!(self.cx.node(&*link.expr), Some(Node::Temporary(_)));
                    let mut value = ir::operand_of(&link.expr)
                        .filter(|_| is_temporary)
                        .unwrap_or(&link.expr)
                        .clone();
                    self.has_temporaries(&mut value)
                        || (is_temporary
                            && (matches!(value, Expr::Path(_))
                                || !guesses::leaves_nothing(&link.pat)))
                }
                _ => true,
            };
        self.cx.suspends(&guard)
            || (leaves_more && self.cx.suspends(&arm.body) && !self.cx.options.is_by_value())
    }

    /// Gives the pattern of an `if let` guard that stays a guard. Its bindings live to the end of the arm.
    fn keep_guard_bindings(&mut self, guard: &mut Expr) -> Option<Pat> {
        let mut links =
            ir::links(guard).into_iter().skip_while(|link| !matches!(link, Expr::Let(_)));
        let Some(Expr::Let(link)) = links.next() else { return None };
        let (_, has_temporaries) = self.nested(ScopeKind::Temporary, |this| {
            let case = Case { pat: &link.pat, suspends: true };
            *link.expr = this.scrutinee(ir::take(&mut link.expr), &[case], false);
            this.scope().all().next().is_some() || !this.scope().steps.is_empty()
        });
        if has_temporaries || links.next().is_some() {
            self.must_be_in_place.get_or_insert(link.let_token.span);
            if !self.cx.options.is_by_value() {
                self.cx.fault("a guard has left a temporary");
            }
        }
        Some((*link.pat).clone())
    }

    /// A `match` cannot be left in a guard and entered again. So each arm gets a `match` of its own.
    fn arms_one_by_one(&mut self, branch: syn::ExprMatch, to: Destination) {
        self.must_be_in_place.get_or_insert(branch.match_token.span);
        let mut place = *branch.expr;
        self.evaluate_place(&mut place, false);
        if let (Some(Node::Value), Some(stored)) = (self.cx.node(&place), ir::operand_of(&place)) {
            place = stored.clone();
        }
        for mut arm in branch.arms {
            let matched = |this: &mut Self, arm| {
                let arms = vec![this.arm(arm, to), (parse_quote!(_), Vec::new())];
                this.push(Step::Match(place.clone(), arms));
            };
            if !self.cuts_guard(&arm) {
                matched(self, arm);
                continue;
            }
            let (pat, guard) = pattern::split_guard(arm.pat);
            let mut guard = guard.unwrap_or_else(ir::unit);
            if guesses::may_match_twice(&pat, self.cx) {
                let message = "a suspension is in this guard or after its `let`, so no two alternatives may both match; give each an arm";
                self.cx.error(first_span(&pat), message);
            }
            let has_let = ir::links(&mut guard).iter().any(|link| matches!(link, Expr::Let(_)));
            arm.pat = pat.clone();
            let (steps, ()) = self.nested(ScopeKind::Block, |this| {
                this.alias_bindings(&pat, &place, &mut guard);
                if has_let {
                    return this.arm_after_let(&place, arm, guard, to);
                }
                this.links(guard, true, |this| {
                    matched(this, arm);
                    this.run_never();
                });
            });
            let blank = self.cx.blank(&pat);
            self.push(Step::If(ir::let_expr(blank, place.clone()), steps));
        }
        self.run_never();
    }

    /// The arm's bindings get their values after those of its guard, and still outlive them.
    fn arm_after_let(&mut self, place: &Expr, arm: syn::Arm, guard: Expr, to: Destination) {
        self.cx.bindings(&arm.pat).iter().for_each(|binding| self.declare(binding.local));
        self.links(guard, true, |this| {
            let bound = this.new_point(PointKind::Join);
            let [jump, never] = [
                this.steps_of(|this| {
                    let jump = this.jump(bound);
                    this.run(jump);
                }),
                this.steps_of(Self::run_never),
            ];
            let arms = vec![(arm.pat, jump), (parse_quote!(_), never)];
            this.push(Step::Block(bound, vec![Step::Match(place.clone(), arms)]));
            this.store_scoped(*arm.body, to);
        });
    }

    /// In a guard, a binding is the matched place itself.
    fn alias_bindings(&mut self, pat: &Pat, place: &Expr, guard: &mut Expr) {
        struct Replacer<'a>(&'a Context, LocalId, Expr);

        impl VisitMut for Replacer<'_> {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                match self.0.mentioned(expr) {
                    Some(mention) if mention.local == self.1 => *expr = self.2.clone(),
                    _ => visit_mut::visit_expr_mut(self, expr),
                }
            }
        }

        let (used, span) = (self.cx.locals_in(guard), Span::call_site());
        for binding in
            self.cx.bindings(pat).into_iter().filter(|binding| used.contains(&binding.local))
        {
            let alias_type = self.cx.runtime("Alias");
            let shown = [place.clone(), self.cx.mention(binding.local, Usage::Again)]
                .map(|it| ir::reference(it, false));
            let alias = self.cx.call(Node::Alias, span, shown);
            let view = self.cx.view(place.clone(), pat.clone(), alias);
            let alias = self.cx.generated_local("alias", Origin::Temporary);
            let stmt = self.cx.bind(alias, view);
            self.run(stmt);
            self.declare(alias);
            let pointer = ir::call(
                quote!(#alias_type::get),
                [ir::reference(self.cx.mention(alias, Usage::Again), false)],
            );
            Replacer(self.cx, binding.local, ir::parenthesised(ir::deref(pointer, span), span))
                .visit_expr_mut(guard);
        }
    }

    /// `round` is given the destination that starts the next round.
    fn looping(
        &mut self,
        keyword: Span,
        label: Option<syn::Label>,
        to: Destination,
        round: impl FnOnce(&mut Self, Destination),
    ) {
        let source = self.cx.loop_heads.get(&keyword.start()).cloned().unwrap_or_default();
        self.joining(to, PointKind::AfterLoop(source), |this, exit| {
            this.rounds(keyword, label, exit, round)
        });
    }

    fn rounds(
        &mut self,
        keyword: Span,
        label: Option<syn::Label>,
        exit: Destination,
        round: impl FnOnce(&mut Self, Destination),
    ) {
        let source = self.cx.loop_heads.get(&keyword.start()).cloned().unwrap_or_default();
        let head = self.new_point(PointKind::LoopHead(source));
        self.breakables.push(Breakable {
            label: label.map(|label| label.name),
            exit,
            head: Some(head),
        });
        let again = Destination { then: Some(head), ..Destination::of(Sink::Unit) };
        let steps = self.steps_of(|this| round(this, again));
        self.push(Step::Loop(head, steps));
        self.breakables.pop();
    }

    fn for_loop(&mut self, looping: syn::ExprForLoop, to: Destination) {
        let syn::ExprForLoop { label, for_token, pat, expr, body, .. } = looping;
        let (span, is_range) =
            (for_token.span, guesses::hint_of_item(&expr, self.cx) == TypeHint::Scalar);
        let source = self.cx.loop_heads.get(&span.start()).cloned().unwrap_or_default();
        // If the user's `Some` is another, the pattern does not fit.
        let some =
            if self.cx.names.has_word("Some") { quote!(Some) } else { self.cx.runtime("Some") };
        self.joining(to, PointKind::AfterLoop(source), |this, exit| {
            this.scoped(ScopeKind::Temporary, |this| {
                let iter = this.cx.generated_local("iter", Origin::Iterator);
                if guesses::hint_of_item(&expr, this.cx) != TypeHint::Unknown {
                    this.cx[iter].hint = TypeHint::LikeContainer;
                }
                let mut iterable = this.value(*expr);
                this.keep_temporaries(&mut iterable);
                let iterate = this.cx.call(Node::Iterate(iter), span, [iterable]);
                this.run(ir::statement(iterate));
                this.declare(iter);
                this.rounds(span, label, exit, |this, again| {
                    let borrowed = ir::reference(this.cx.mention(iter, Usage::Again), true);
                    let next = this.cx.call(Node::Next, span, [borrowed]);
                    this.next_item(
                        next,
                        parse_quote!(#some(#pat)),
                        is_range || pattern::plain_binding(&pat).is_some(),
                        body,
                        again,
                    );
                });
            });
            this.finish(ir::unit(), Destination { ends_scope: true, ..to });
        });
    }

    fn next_item(
        &mut self,
        next: Expr,
        pat: Pat,
        leaves_nothing: bool,
        body: Block,
        again: Destination,
    ) {
        let suspends = self.cx.statements_suspend(&body.stmts);
        self.scoped(ScopeKind::Temporary, |this| {
            let mut value = next;
            if !leaves_nothing {
                value =
                    this.cx.call(Node::Temporary(Temporary::default()), Span::call_site(), [value]);
                value = this.scrutinee(value, &[Case { pat: &pat, suspends }], false);
            }
            this.if_let(pat, value, |this| this.store_scoped(ir::block_expr(body), again));
        });
    }
}

fn guard_suspends(pat: &Pat, cx: &Context) -> bool {
    matches!(pat, Pat::Guard(guarded) if cx.suspends(&guarded.guard))
}
