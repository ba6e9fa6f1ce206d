//! Builds the pieces of tree that the passes add.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::*;
use crate::source::locate;

impl Expr {
    pub fn form(role: Role, template: TokenStream, operands: Vec<Operand>) -> Self {
        let span = template.clone().into_iter().next().map_or_else(Span::mixed_site, |first| {
            hole_index(&first)
                .and_then(|index| operands.get(index))
                .map_or(first.span(), |operand| operand.expr.span)
        });
        let form = Form { role, template, operands, shape: Shape::Unknown, promotable: None };
        Self::new(Kind::Form(Box::new(form)), span)
    }

    fn wrapped(
        self,
        role: Role,
        access: Access,
        template: impl FnOnce(Ident) -> TokenStream,
    ) -> Self {
        Self::form(role, locate(template(hole(0)), self.span), vec![Operand::new(access, self)])
    }

    /// `function(argument)`.
    pub fn call(function: TokenStream, argument: Self) -> Self {
        argument.wrapped(Role::Transparent, Access::Value, |hole| quote!(#function(#hole)))
    }

    pub fn literal(tokens: TokenStream) -> Self {
        Self::form(Role::Literal, tokens, Vec::new()).with_shape(Shape::Scalar)
    }

    pub fn unit() -> Self {
        Self::literal(quote!(()))
    }

    pub fn matching(scrutinee: Self, arms: Vec<MatchArm>) -> Self {
        Self::generated(Kind::Match(Box::new(Match {
            scrutinee,
            arms,
            braces: Default::default(),
        })))
    }

    /// For an arm that becomes a tail, which drops its operands in another order. Where that could
    /// show, it stays the arm of an inner `match`.
    pub fn keep_as_arm(&mut self, cx: &mut Context) {
        if self.mixes_operands_and_temporaries(&cx.locals) {
            let any = Pattern::new(syn::parse_quote!(_), Vec::new(), cx.site());
            *self = Self::matching(Self::unit(), vec![MatchArm::new(any, self.take())]);
        }
    }

    pub fn borrowed(self) -> Self {
        self.wrapped(Role::Reference, Access::Borrow, |hole| quote!(&#hole))
            .with_shape(Shape::SharedRef)
    }

    pub fn borrowed_mutably(self) -> Self {
        self.wrapped(Role::Reference, Access::Borrow, |hole| quote!(&mut #hole))
            .with_shape(Shape::MutRef)
    }

    pub fn dereferenced(self) -> Self {
        self.wrapped(Role::Deref, Access::Base, |hole| quote!(*#hole))
    }

    pub fn parenthesised(self) -> Self {
        self.wrapped(Role::Paren, Access::Base, |hole| quote!((#hole)))
    }

    /// Spelled the same, but counts as moving the place that it names.
    pub fn moved(self) -> Self {
        self.wrapped(Role::Operator, Access::Value, |hole| quote!(#hole))
    }

    /// A value where the user wrote one, though it now comes from a local.
    pub fn into_temporary(self) -> Self {
        self.wrapped(Role::Moved, Access::Value, |hole| quote!(#hole))
    }

    pub fn with_shape(mut self, shape: Shape) -> Self {
        if let Kind::Form(form) = &mut self.kind {
            form.shape = shape;
        }
        self
    }
}

impl Form {
    /// Settles whether a method consumes its receiver, in a way that rustc checks.
    pub fn decide_receiver(&mut self, consumes: bool, cx: &Context) {
        let receiver = &mut self.operands[0];
        if consumes {
            let by_value = cx.names.runtime("by_value");
            let template = |hole| quote!(#by_value(#hole).receiver);
            *receiver = Operand::value(receiver.expr.take().wrapped(
                Role::Consumed,
                Access::Value,
                template,
            ));
        } else {
            receiver.access = Access::BorrowedReceiver;
        }
    }
}

impl Stmt {
    pub fn semi(expr: Expr) -> Self {
        Self::Expr { expr, semi: true }
    }

    /// A statement whose type must be `()`.
    pub fn unit(expr: Expr) -> Self {
        Self::Expr { expr, semi: false }
    }
}

impl MatchArm {
    pub fn new(pattern: Pattern, body: Expr) -> Self {
        Self { attrs: Vec::new(), pattern, guard: Vec::new(), body }
    }

    pub fn make_block(&mut self, cx: &mut Context) -> &mut Block {
        self.body.keep_as_arm(cx);
        self.body.make_block()
    }
}

impl Context {
    /// Makes a local that the user did not write.
    pub fn generate(&mut self, hint: &str, origin: Origin, shape: Shape) -> LocalId {
        let name = self.names.fresh(hint);
        self.locals.add(Local { shape, mutable: origin.is_mutable(), ..Local::new(name, origin) })
    }

    /// Makes a local that is declared right after `owner`.
    pub fn heir(&mut self, owner: LocalId, suffix: &str, shape: Shape) -> LocalId {
        let hint = format!("{}_{suffix}", self.locals[owner].name.unraw());
        let heir = self.generate(&hint, Origin::Late, shape);
        self.locals[heir].is_heir = true;
        self.locals[owner].heirs.push(heir);
        heir
    }

    /// Names `local` for the last time.
    pub fn last_use(&mut self, local: LocalId) -> Expr {
        self.mention(local, true)
    }

    /// Names `local` for the last time, in place of what the user wrote `at`.
    pub fn stand_in(&mut self, local: LocalId, at: Span) -> Expr {
        let mut ident = self.locals[local].name.clone();
        ident.set_span(ident.span().located_at(at));
        Expr::new(Kind::Local(Mention { local, ident, site: self.site(), last: true }), at)
    }

    pub fn mention(&mut self, local: LocalId, last: bool) -> Expr {
        let ident = self.locals[local].name.clone();
        let span = ident.span();
        Expr::new(Kind::Local(Mention { local, ident, site: self.site(), last }), span)
    }

    /// The same expression, for another place in the tree.
    pub fn repeat(&mut self, expr: &Expr) -> Expr {
        let mut repeated = expr.clone();
        repeated.for_each_mention(&mut |mention| mention.site = self.site());
        repeated
    }

    /// The pattern that binds just `local`.
    pub fn binding(&mut self, local: LocalId) -> Pattern {
        let Local { name, mutable, .. } = &self.locals[local];
        let mutability = mutable.then(Default::default);
        let name = syn::PatIdent {
            attrs: Vec::new(),
            by_ref: None,
            mutability,
            ident: name.clone(),
            subpat: None,
        };
        Pattern::new(syn::Pat::Ident(name), vec![local], self.site())
    }

    /// `let local = init;`
    pub fn define(&mut self, local: LocalId, init: Expr) -> Stmt {
        Stmt::Let(Box::new(Let::new(self.binding(local), Some(init))))
    }

    /// `local = value;`
    pub fn assign(&mut self, local: LocalId, value: Expr) -> Stmt {
        let place = self.mention(local, false);
        let (first, second) = (hole(0), hole(1));
        let operands = vec![Operand::value(value), Operand::new(Access::Assign, place)];
        Stmt::semi(Expr::form(Role::Assign, quote!(#second = #first), operands))
    }

    /// `value`, with `place` borrowed while it is evaluated.
    pub fn unchanged(&mut self, place: &Expr, value: Expr) -> Expr {
        let (unchanged, first, second) = (self.names.runtime("unchanged"), hole(0), hole(1));
        let operands = vec![Operand::value(self.repeat(place).borrowed()), Operand::value(value)];
        Expr::form(Role::Transparent, quote!(#unchanged(#first, #second)), operands)
    }
}
