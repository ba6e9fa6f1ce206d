//! `place += value` with a suspension inside. Between scalars Rust evaluates the value first, and
//! otherwise the place. Only rustc knows the types, so the expansion asks it.

use quote::quote;

use super::Normaliser;
use crate::tree::*;

impl Normaliser<'_> {
    pub(super) fn order_compound(&mut self, form: &mut Form) {
        let [value, place] = form.operands.as_mut_slice() else { return };
        let (value, place) = (&mut value.expr, &mut place.expr);
        let root = place.root().as_local().map(|mention| mention.local);
        let borrows_root =
            |used: Use<'_>| Some(used.mention.local) == root && used.access != Access::Value;
        self.cx.needs_copy |= value.any_use(borrows_root);
        let is_whole = place.as_form().is_none_or(|form| !form.role.projects());
        if is_whole || value.is_constant() {
            return;
        }
        if !place.root().is_place() || place.suspends || place.contains(&leaves_temporary) {
            *value = Expr::call(self.cx.names.runtime("scalar"), value.take());
            let borrowed = place.take().borrowed_mutably();
            *place = Expr::call(self.cx.names.runtime("scalar_place"), borrowed).dereferenced();
            return;
        }

        let (first, second) = (hole(0), hole(1));
        let [order_of, some, none] =
            ["Order", "Some", "None"].map(|item| self.cx.names.runtime(item));
        self.cx.names.import_trait("Overloaded");
        let order = self.cx.generate("order", Origin::Operand, Shape::Copy);
        let template = quote!(#order_of::of(if false { #some(&#first) } else { #none }));
        let asked = Expr::form(
            Role::Comparison,
            template,
            vec![Operand::new(Access::Look, self.cx.repeat(place))],
        );
        let definition = self.cx.define(order, asked);
        self.run(definition);

        let mention = self.cx.mention(order, false);
        self.check_route(place, false, Some(&mention));
        if !place.is_plain_place() {
            self.find_indexes_early(place, order);
            let operands =
                vec![Operand::value(mention), Operand::new(Access::Look, self.cx.repeat(place))];
            let check_bounds = quote!(if #first.place_first() { _ = &#second; });
            self.run(Stmt::semi(Expr::form(Role::Comparison, check_bounds, operands)));
        }
        let operands = vec![Operand::value(self.cx.last_use(order)), Operand::value(value.take())];
        *value = Expr::form(Role::Operator, quote!(#first.value(#second)), operands);
    }

    /// Evaluates each index of `place` now if the place comes first, and later if not.
    fn find_indexes_early(&mut self, place: &mut Expr, order: LocalId) {
        let Kind::Form(form) = &mut place.kind else { return };
        self.find_indexes_early(&mut form.operands[0].expr, order);
        let Some(Operand { expr: index, .. }) = form.operands.get_mut(1) else { return };
        let is_fixed = |mention: &Mention| !self.cx.locals[mention.local].mutable;
        if index.is_constant() || index.as_local().is_some_and(is_fixed) {
            return;
        }
        let (first, second) = (hole(0), hole(1));
        let [some, none] = ["Some", "None"].map(|item| self.cx.names.runtime(item));
        let early = self.cx.generate("index", Origin::Operand, Shape::Copy);
        let operands = vec![
            Operand::value(self.cx.mention(order, false)),
            Operand::value(self.cx.repeat(index)),
        ];
        let template = quote!(if #first.place_first() { #some(#second) } else { #none });
        let definition = self.cx.define(early, Expr::form(Role::Operator, template, operands));
        self.run(definition);
        let operands =
            vec![Operand::value(self.cx.mention(early, false)), Operand::value(index.take())];
        let template = quote!(match #first { #some(early) => early, #none => #second });
        *index = Expr::form(Role::Operator, template, operands);
    }
}

/// Whether `expr` may make a temporary with a destructor, or leave the statement.
fn leaves_temporary(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Form(form) => form.makes_temporary(),
        Kind::Local(_) => false,
        _ => true,
    }
}
