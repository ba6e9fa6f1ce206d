//! What the source shows about an expression.

use proc_macro2::TokenTree;

use super::*;

impl Expr {
    pub fn as_form(&self) -> Option<&Form> {
        if let Kind::Form(form) = &self.kind { Some(form) } else { None }
    }

    pub fn unparenthesised(&self) -> &Self {
        match self.as_form() {
            Some(form) if form.role == Role::Paren => form.operands[0].expr.unparenthesised(),
            _ => self,
        }
    }

    pub fn as_local(&self) -> Option<&Mention> {
        if let Kind::Local(mention) = &self.unparenthesised().kind { Some(mention) } else { None }
    }

    pub fn shape(&self, locals: &Locals) -> Shape {
        match &self.kind {
            Kind::Local(mention) => locals[mention.local].shape,
            Kind::Form(form) => form.shape,
            Kind::Lazy { .. } => Shape::Scalar,
            Kind::Closure(closure) if closure.captures.is_empty() && closure.is_callable => {
                Shape::SharedRef
            }
            Kind::Scope { inner: value, .. } | Kind::Temporary { value, .. } => value.shape(locals),
            _ => Shape::Unknown,
        }
    }

    /// The expression that a place lies in: `x` for `x.a[i]`. Anything else is its own root.
    pub fn root(&self) -> &Self {
        match self.as_form() {
            Some(form) if form.role.projects() => form.operands[0].expr.root(),
            _ => self,
        }
    }

    /// Whether the expression names a location, and does not make a value.
    pub fn is_place(&self) -> bool {
        match &self.unparenthesised().kind {
            Kind::Local(_) | Kind::Temporary { .. } => true,
            Kind::Form(form) => {
                form.role.projects() || form.role == Role::Path { maybe_static: true }
            }
            _ => false,
        }
    }

    /// Whether the expression is a place that takes no work to find, as `x.a` is.
    pub fn is_plain_place(&self) -> bool {
        match &self.kind {
            Kind::Local(_) => true,
            Kind::Form(form) if form.role.projects() => {
                form.role != Role::Index && form.operands[0].expr.is_plain_place()
            }
            Kind::Form(form) => form.role == Role::Path { maybe_static: true },
            _ => false,
        }
    }

    /// `x.a` for `x.a[i].b`.
    pub fn plain_part(&self) -> &Self {
        match self.as_form() {
            Some(form) if form.role.projects() && !self.is_plain_place() => {
                form.operands[0].expr.plain_part()
            }
            _ => self,
        }
    }

    /// Whether the value is made of literals alone, so that it has no effect and no destructor.
    pub fn is_constant(&self) -> bool {
        let Some(form) = self.as_form() else { return false };
        let text = || form.template.to_string();
        let is_transparent = match form.role {
            Role::Literal | Role::Paren => true,
            Role::Path { .. } => text() == "None",
            Role::Reference => form.shape == Shape::SharedRef,
            Role::Operator => text().starts_with(['-', '[']),
            Role::Aggregate => {
                text().starts_with(['(', '['])
                    || text().starts_with("Some (")
                    || text().starts_with("Ok (")
            }
            _ => false,
        };
        is_transparent && form.operands.iter().all(|operand| operand.expr.is_constant())
    }

    /// Whether the value is plainly a reference, to something that may have a `Deref` of the user's.
    pub fn may_coerce_by_deref(&self, locals: &Locals) -> bool {
        match self.unparenthesised().as_form() {
            Some(form) if form.role == Role::Reference => {
                form.operands[0].expr.shape(locals).may_deref()
            }
            Some(form) if matches!(form.role, Role::Aggregate | Role::Literal | Role::Consumed) => {
                false
            }
            _ => matches!(self.shape(locals), Shape::SharedRef | Shape::MutRef),
        }
    }

    /// Whether this expression itself may leave a temporary behind.
    pub fn makes_temporary(&self) -> bool {
        matches!(self.kind, Kind::Match(_) | Kind::UnknownMacro(_))
            || self.as_form().is_some_and(Form::makes_temporary)
    }

    /// Whether a `let` would keep a temporary in this initialiser alive.
    pub fn extends_temporary(&self) -> bool {
        let mut extends = false;
        match self.as_form().map(|form| &form.role) {
            Some(Role::Reference | Role::Pin) => return true,
            Some(Role::Aggregate | Role::Paren) | None => {
                self.for_each_child(&mut |child, access| {
                    extends |= access == Access::Look || child.extends_temporary()
                });
            }
            Some(_) => {}
        }
        extends
    }

    /// Whether evaluating the expression calls nothing.
    pub fn only_names_values(&self) -> bool {
        match &self.kind {
            Kind::Local(_) | Kind::Closure(_) => true,
            Kind::Form(form) => {
                let builds = matches!(
                    form.role,
                    Role::Literal
                        | Role::Path { .. }
                        | Role::Paren
                        | Role::Reference
                        | Role::Aggregate
                        | Role::Field
                );
                builds && form.operands.iter().all(|operand| operand.expr.only_names_values())
            }
            _ => false,
        }
    }

    /// Whether an operand that may have a destructor comes before one that makes a temporary.
    pub fn mixes_operands_and_temporaries(&self, locals: &Locals) -> bool {
        let form = self.unparenthesised().as_form();
        let Some(form) = form.filter(|form| !form.role.is_scope() && !form.nests_operands()) else {
            return false;
        };
        let is_held = |operand: &Operand| {
            let is_function = operand.access == Access::Receiver
                && form.role == Role::Call
                && operand.expr.as_local().is_none();
            matches!(operand.access, Access::Value | Access::Receiver)
                && !is_function
                && operand.expr.shape(locals).may_need_drop()
        };
        let mut later = form.operands.iter().skip_while(|operand| !is_held(operand)).skip(1);
        later.any(|operand| operand.expr.contains(&Self::makes_temporary))
    }

    /// Whether it is the `()` that stands for no value.
    pub fn is_nothing(&self) -> bool {
        self.as_form()
            .is_some_and(|form| form.operands.is_empty() && form.template.to_string() == "()")
    }

    /// Whether the type must be `()`.
    pub fn is_unit(&self) -> bool {
        let is_unit = |block: &Block| block.tail.as_ref().is_none_or(|tail| tail.is_unit());
        match &self.kind {
            Kind::Form(form) => match form.role {
                Role::Print => {
                    form.shape != Shape::Text && !form.template.to_string().starts_with('{')
                }
                Role::Assign | Role::Compound | Role::Assert { .. } => true,
                _ => self.is_nothing(),
            },
            Kind::Block { target: None, block, .. } => is_unit(block) && !block.may_end_in_call(),
            Kind::If(branch) => branch.otherwise.as_ref().is_none_or(Self::is_unit),
            Kind::Match(branch) => branch.arms.iter().any(|arm| arm.body.is_unit()),
            Kind::Loop(looping) => !matches!(looping.head, LoopHead::Always),
            Kind::Suspend(suspension) => suspension.operand.is_none(),
            Kind::Scope { inner, .. } => inner.is_unit(),
            _ => false,
        }
    }
}

impl Block {
    /// Whether the block is one statement and a transition.
    pub fn is_delivery(&self) -> bool {
        matches!(
            self.stmts.as_slice(),
            [Stmt::Expr { .. }, Stmt::Expr { expr: Expr { kind: Kind::Transition(_), .. }, .. }]
        )
    }

    /// Whether the block may diverge, and so have any type, though it has no tail.
    fn may_end_in_call(&self) -> bool {
        let is_call = |stmt: &Stmt| matches!(stmt, Stmt::Expr { expr, .. } if !expr.is_unit());
        self.diverges() || (self.tail.is_none() && self.stmts.last().is_some_and(is_call))
    }
}

impl Form {
    fn has_word(&self, words: &[&str]) -> bool {
        let is_one = |token| matches!(token, TokenTree::Ident(word) if words.iter().any(|wanted| word == wanted));
        self.template.clone().into_iter().any(is_one)
    }

    /// Whether an operand is a value that has to be put somewhere, to be borrowed or looked into.
    pub fn makes_temporary(&self) -> bool {
        self.role != Role::Paren
            && self.operands.iter().any(|Operand { access, expr, .. }| {
                let is_path =
                    expr.as_form().is_some_and(|form| matches!(form.role, Role::Path { .. }));
                *access != Access::Value && !expr.is_place() && !is_path && !expr.is_constant()
            })
    }

    /// `vec![a, b]` puts its operands in an inner call. `vec![a; n]` is one call.
    fn nests_operands(&self) -> bool {
        let mut repeats = false;
        crate::names::for_each_token(self.template.clone(), &mut |token| {
            repeats |= token.to_string() == ";";
        });
        self.role == Role::Transparent && !repeats
    }

    pub fn coerces_operands(&self) -> bool {
        matches!(
            self.role,
            Role::Call | Role::Method(_) | Role::FinishCall | Role::Aggregate | Role::Assign
        )
    }

    /// Whether an operand waits for a later one that suspends, and is then passed by value.
    pub fn spills_arguments(&self) -> bool {
        !matches!(self.role, Role::Assign | Role::Compound)
            && self.operands[1..].iter().any(|operand| operand.expr.suspends)
    }

    pub fn is_raw_borrow(&self) -> bool {
        self.has_word(&["raw", "addr_of", "addr_of_mut"])
    }

    pub fn is_cast(&self) -> bool {
        self.has_word(&["as"])
    }

    /// Whether a format string has a `{:p}`.
    pub fn prints_address(&self) -> bool {
        self.template.to_string().contains("p}")
    }

    /// Whether an operand is a closure that takes the types of its parameters from the callee.
    pub fn infers_closure_params(&self) -> bool {
        let infers =
            |expr: &Expr| matches!(&expr.kind, Kind::Closure(closure) if closure.infers_params);
        self.operands[1..].iter().any(|operand| match operand.expr.as_form() {
            Some(form) if form.role != Role::Next && !matches!(form.role, Role::Method(_)) => {
                form.operands.iter().any(|inner| infers(&inner.expr))
            }
            _ => infers(&operand.expr),
        })
    }
}
