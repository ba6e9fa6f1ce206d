//! Ways to walk the tree.

use super::*;

/// Writes the walk over a node's direct children once, for `&` and for `&mut`.
macro_rules! children {
    ($name:ident $(, $mut:tt)?) => {
        impl Expr {
            /// Visits the direct children in source order. A closure's body is not one.
            pub fn $name(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr, Access)) {
                match &$($mut)? self.kind {
                    Kind::Local(_) | Kind::Closure(_) | Kind::UnknownMacro(_) => {}
                    Kind::Transition(_) | Kind::Return(None) => {}
                    Kind::Form(form) => {
                        for operand in &$($mut)? form.operands {
                            visit(&$($mut)? operand.expr, operand.access);
                        }
                    }
                    Kind::Lazy { left, right, .. } => {
                        visit(left, Access::Value);
                        visit(right, Access::Value);
                    }
                    Kind::Block { block, .. } => block.$name(visit),
                    Kind::If(branch) => {
                        for link in &$($mut)? branch.links {
                            link.$name(visit);
                        }
                        branch.then.$name(visit);
                        if let Some(otherwise) = &$($mut)? branch.otherwise {
                            visit(otherwise, Access::Value);
                        }
                    }
                    Kind::Match(branch) => {
                        visit(&$($mut)? branch.scrutinee, Access::Match);
                        for arm in &$($mut)? branch.arms {
                            for link in &$($mut)? arm.guard {
                                link.$name(visit);
                            }
                            visit(&$($mut)? arm.body, Access::Value);
                        }
                    }
                    Kind::Loop(looping) => {
                        match &$($mut)? looping.head {
                            LoopHead::Always => {}
                            LoopHead::While(links) => {
                                for link in links {
                                    link.$name(visit);
                                }
                            }
                            LoopHead::For(_, iterable) => visit(iterable, Access::Value),
                        }
                        looping.body.$name(visit);
                    }
                    Kind::Jump(jump) => {
                        if let Some(value) = &$($mut)? jump.value {
                            visit(value, Access::Value);
                        }
                    }
                    Kind::Suspend(suspension) => {
                        if let Some(operand) = &$($mut)? suspension.operand {
                            visit(operand, Access::Value);
                        }
                    }
                    Kind::Return(Some(value))
                    | Kind::Try(value)
                    | Kind::Temporary { value, .. }
                    | Kind::Scope { inner: value, .. } => visit(value, Access::Value),
                }
            }
        }

        impl Link {
            fn $name(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr, Access)) {
                let access = self.access();
                visit(&$($mut)? self.value, access);
            }
        }

        impl Block {
            pub fn $name(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr, Access)) {
                for stmt in &$($mut)? self.stmts {
                    stmt.$name(visit);
                }
                if let Some(tail) = &$($mut)? self.tail {
                    visit(tail, Access::Value);
                }
            }
        }

        impl Stmt {
            pub fn $name(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr, Access)) {
                match self {
                    Stmt::Let(binding) => {
                        let access = binding.pattern.access();
                        if let Some(init) = &$($mut)? binding.init {
                            visit(init, access);
                        }
                        if let Some(otherwise) = &$($mut)? binding.otherwise {
                            otherwise.$name(visit);
                        }
                    }
                    Stmt::Expr { expr, .. } => visit(expr, Access::Value),
                    Stmt::Item(_) | Stmt::Declare(_) | Stmt::Reopen(_) | Stmt::Release(_) => {}
                }
            }
        }
    };
}

children!(for_each_child);
children!(for_each_child_mut, mut);

/// How much of a local a use concerns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Whole,
    Field,
    /// Behind a `*`.
    Pointee,
    /// Behind an index.
    Element,
}

impl Reach {
    /// The reach into the base of a projection, given the reach into the projection.
    pub fn through(self, role: &Role) -> Self {
        match (self, role) {
            (Self::Element, _) | (_, Role::Index) => Self::Element,
            (Self::Pointee, _) | (_, Role::Deref) => Self::Pointee,
            (_, Role::Field) => Self::Field,
            _ => self,
        }
    }
}

/// A mention, with what is done to it.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub mention: &'a Mention,
    pub access: Access,
    pub reach: Reach,
    /// The form that does it.
    pub by: Option<&'a Form>,
    /// A closure does it, as it is made.
    pub is_captured: bool,
}

impl Expr {
    /// Visits every use of a local, in source order. A closure or a macro counts as borrowing.
    pub fn for_each_use(&self, access: Access, visit: &mut dyn FnMut(Use<'_>)) {
        self.uses(access, Reach::Whole, None, visit);
    }

    fn uses(
        &self,
        access: Access,
        reach: Reach,
        by: Option<&Form>,
        visit: &mut dyn FnMut(Use<'_>),
    ) {
        let is_captured = matches!(self.kind, Kind::Closure(_));
        let mut whole = |mention, access| {
            visit(Use { mention, access, reach: Reach::Whole, by: None, is_captured });
        };
        match &self.kind {
            Kind::Local(mention) => visit(Use { mention, access, reach, by, is_captured }),
            Kind::Closure(closure) => closure.captures.iter().for_each(|capture| {
                let moved = capture.mode != CaptureMode::Borrowed;
                whole(&capture.mention, if moved { Access::Value } else { Access::Borrow });
            }),
            Kind::UnknownMacro(unknown) => {
                unknown.named.iter().for_each(|mention| whole(mention, Access::Borrow));
                unknown.captured.iter().for_each(|mention| whole(mention, Access::Look));
            }
            Kind::Form(form) => {
                for Operand { access: own, expr, .. } in &form.operands {
                    match own {
                        Access::Base => expr.uses(access, reach.through(&form.role), by, visit),
                        _ => expr.uses(*own, Reach::Whole, Some(form), visit),
                    }
                }
            }
            _ => self.for_each_child(&mut |child, access| child.for_each_use(access, visit)),
        }
    }

    /// Whether some use passes `test`.
    pub fn any_use(&self, mut test: impl FnMut(Use<'_>) -> bool) -> bool {
        let mut found = false;
        self.for_each_use(Access::Value, &mut |used| found |= test(used));
        found
    }

    /// Visits every mention, inside closures too.
    pub fn for_each_mention(&mut self, visit: &mut dyn FnMut(&mut Mention)) {
        match &mut self.kind {
            Kind::Local(mention) => visit(mention),
            Kind::Closure(closure) => {
                closure.body.for_each_mention(visit);
                closure.captures.iter_mut().for_each(|capture| visit(&mut capture.mention));
            }
            Kind::UnknownMacro(unknown) => {
                unknown.named.iter_mut().chain(&mut unknown.captured).for_each(visit);
            }
            _ => self.for_each_child_mut(&mut |child, _| child.for_each_mention(visit)),
        }
    }

    /// Lets `change` at every expression, innermost first, inside closures too.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Self)) {
        if let Kind::Closure(closure) = &mut self.kind {
            closure.body.rewrite(change);
        }
        self.for_each_child_mut(&mut |child, _| child.rewrite(change));
        change(self);
    }

    /// Whether this expression or one inside it passes `test`.
    pub fn contains(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let mut found = test(self);
        self.for_each_child(&mut |child, _| found = found || child.contains(test));
        found
    }

    /// Whether paths that may lie in different arms meet at the end of the expression.
    pub fn joins_after_suspension(&self) -> bool {
        match &self.kind {
            _ if !self.suspends => false,
            Kind::Lazy { right, .. } => right.suspends,
            Kind::Block { target, .. } => target.is_some(),
            Kind::If(branch) => {
                branch.then.suspends()
                    || branch.otherwise.as_ref().is_some_and(|otherwise| otherwise.suspends)
                    || branch.links[1..].iter().any(|link| link.value.suspends)
            }
            Kind::Match(branch) => branch.arms.iter().any(MatchArm::suspends),
            Kind::Loop(_) => true,
            _ => false,
        }
    }

    /// Whether control cannot get past the expression, as far as the source shows.
    pub fn diverges(&self) -> bool {
        let is_left = |target| {
            self.contains(&|inner| match &inner.kind {
                Kind::Jump(jump) => jump.is_break && jump.target == target,
                Kind::UnknownMacro(_) => true,
                _ => false,
            })
        };
        match &self.kind {
            Kind::Return(_) | Kind::Jump(_) | Kind::Transition(_) => true,
            Kind::Form(form) => match form.role {
                Role::Panic => true,
                Role::Assert { .. } => false,
                _ => form.operands.iter().any(|operand| operand.expr.diverges()),
            },
            Kind::Block { target, block, .. } => block.diverges() && !target.is_some_and(is_left),
            Kind::If(branch) => {
                branch.otherwise.as_ref().is_some_and(Self::diverges) && branch.then.diverges()
            }
            Kind::Match(branch) => branch.arms.iter().all(|arm| arm.body.diverges()),
            Kind::Loop(looping) => {
                matches!(looping.head, LoopHead::Always) && !is_left(looping.target)
            }
            Kind::Try(value) | Kind::Scope { inner: value, .. } => value.diverges(),
            _ => false,
        }
    }
}

impl Block {
    pub fn diverges(&self) -> bool {
        self.stmts.iter().any(Stmt::diverges) || self.tail.as_ref().is_some_and(|e| e.diverges())
    }
}

impl MatchArm {
    pub fn suspends(&self) -> bool {
        self.body.suspends || self.guard.iter().any(|link| link.value.suspends)
    }
}

impl Stmt {
    pub fn diverges(&self) -> bool {
        match self {
            Self::Expr { expr, .. } => expr.diverges(),
            Self::Let(binding) => binding.init.as_ref().is_some_and(Expr::diverges),
            _ => false,
        }
    }
}
