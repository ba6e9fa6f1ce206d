//! A `match` cannot be left in a guard and entered again. So its arms are tried one at a time,
//! and a guard sees its bindings by reference, as it does in Rust.
//!
//! ```text
//! match job {                         'guarded: {
//!     Some(j) if await_task!(ok(&j))      if let Some(ref j) = job { if await_task!(ok(&*j)) {
//!         => run(j),              →           match job { Some(j) => break 'guarded run(j), .. }
//!     _ => idle(),                        } }
//! }                                       match job { _ => idle() }
//!                                     }
//! ```

use std::mem;

use quote::quote;
use syn::parse_quote;

use super::{Exit, Splitter, nested_ifs};
use crate::names::is_same_name;
use crate::patterns::{blank, map_bindings, may_match_twice};
use crate::tree::*;

/// Whether a part of the guard has to outlast a suspension.
pub fn is_entangled(arm: &MatchArm) -> bool {
    arm.guard
        .iter()
        .any(|link| link.value.suspends || (link.pattern.is_some() && arm.body.suspends))
}

impl Splitter<'_> {
    pub(super) fn guarded_match(
        &mut self,
        scrutinee: Expr,
        arms: Vec<MatchArm>,
        is_whole: bool,
    ) -> Expr {
        if scrutinee.is_plain_place() {
            return self.arm_by_arm(&scrutinee, arms);
        }
        let shape = scrutinee.shape(&self.cx.locals);
        let borrows = arms.iter().any(|arm| arm.pattern.borrows(&self.cx.locals));
        let is_place = scrutinee.as_form().is_some_and(|form| form.role.projects());
        if (borrows && is_place) || (!is_whole && shape.may_need_drop()) {
            let message = "a guard suspends here, so bind this value with `let` before the `match`";
            self.cx.error(scrutinee.span, message);
        }
        let matched = self.cx.generate("matched", Origin::Operand, shape);
        self.cx.locals[matched].mutable = borrows;
        let place = self.cx.mention(matched, false);
        let arm = MatchArm::new(self.cx.binding(matched), self.arm_by_arm(&place, arms));
        Expr::matching(scrutinee, vec![arm])
    }

    fn arm_by_arm(&mut self, place: &Expr, mut arms: Vec<MatchArm>) -> Expr {
        let exit = self.exit("guarded");
        let rest = arms.split_off(arms.iter().rposition(is_entangled).map_or(0, |last| last + 1));
        // They have been tried already, but rustc counts them to see that every value is covered.
        let mut last_arms = Vec::new();
        for arm in arms.iter().filter(|arm| arm.guard.is_empty()) {
            last_arms.push(self.impossible(blank(&arm.pattern.syntax)));
        }
        last_arms.extend(rest);
        let tries =
            arms.into_iter().map(|arm| Stmt::unit(self.try_arm(place, arm, &exit))).collect();
        exit.around(Block::of(tries, Some(Expr::matching(self.cx.repeat(place), last_arms))))
    }

    fn try_arm(&mut self, place: &Expr, mut arm: MatchArm, exit: &Exit) -> Expr {
        let is_entangled = is_entangled(&arm);
        arm.make_block(self.cx);
        arm.body = exit.with(arm.body);
        if !is_entangled {
            let skip = MatchArm::new(self.unbinding(parse_quote!(_)), Expr::unit());
            return Expr::matching(self.cx.repeat(place), vec![arm, skip]);
        }
        if may_match_twice(&arm.pattern.syntax) {
            let message =
                "this guard suspends, and could run once for each `|`; write an arm for each";
            self.cx.errors.push(syn::Error::new_spanned(&arm.pattern.syntax, message));
        }
        let mut links = mem::take(&mut arm.guard);
        let preview = self.preview(place, &arm.pattern, &mut links);
        for link in links.iter_mut().filter(|link| link.pattern.is_none()) {
            link.value = self.cx.unchanged(place, link.value.take());
        }
        links.insert(0, Link::new(Some(preview), self.cx.repeat(place)));
        let arms = vec![arm, self.impossible(parse_quote!(_))];
        nested_ifs(links, Block::of(Vec::new(), Some(Expr::matching(self.cx.repeat(place), arms))))
    }

    /// A pattern that binds what `guard` names, and moves nothing.
    fn preview(&mut self, place: &Expr, pattern: &Pattern, guard: &mut [Link]) -> Pattern {
        let shape = place.shape(&self.cx.locals);
        let cannot_move = shape.is_copy() || shape == Shape::MutRef;
        let mut bindings = Vec::new();
        for &binding in &pattern.bindings {
            if !guard.iter().any(|link| link.value.any_use(|used| used.mention.local == binding)) {
                continue;
            }
            let mut local = Local { mutable: false, ..self.cx.locals[binding].clone() };
            let adds_ref = !cannot_move && !local.by_ref;
            if adds_ref {
                (local.by_ref, local.shape) = (true, Shape::SharedRef);
            }
            let seen = self.cx.locals.add(local);
            bindings.push(seen);
            guard
                .iter_mut()
                .for_each(|link| self.redirect(&mut link.value, binding, seen, adds_ref));
        }
        let locals = &self.cx.locals;
        let syntax = map_bindings(&pattern.syntax, &mut |name| {
            let seen = bindings.iter().find(|&&id| is_same_name(&locals[id].name, &name.ident));
            name.by_ref = seen.and_then(|&id| locals[id].by_ref.then(Default::default));
            name.mutability = None;
            seen.is_some()
        });
        Pattern::new(syntax, bindings, self.cx.site())
    }

    fn redirect(&mut self, expr: &mut Expr, from: LocalId, to: LocalId, dereference: bool) {
        expr.rewrite(&mut |inner| match &mut inner.kind {
            Kind::Local(mention) if mention.local == from && dereference => {
                *inner = inner.take().dereferenced().parenthesised();
            }
            Kind::UnknownMacro(unknown)
                if dereference && unknown.named.iter().any(|m| m.local == from) =>
            {
                let message = "this macro cannot see a binding in a guard that suspends; \
                               move the test into the arm";
                self.cx.error(inner.span, message);
            }
            _ => {}
        });
        expr.for_each_mention(&mut |mention| {
            if mention.local == from {
                mention.local = to;
            }
        });
    }

    fn unbinding(&mut self, syntax: syn::Pat) -> Pattern {
        Pattern::new(syntax, Vec::new(), self.cx.site())
    }

    fn impossible(&mut self, syntax: syn::Pat) -> MatchArm {
        let unreachable = Expr::form(Role::Panic, quote!(::core::unreachable!()), Vec::new());
        let attrs = vec![parse_quote!(#[allow(unreachable_patterns)])];
        MatchArm { attrs, ..MatchArm::new(self.unbinding(syntax), unreachable) }
    }
}
