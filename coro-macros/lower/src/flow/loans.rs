//! Guesses which borrows outlast their statement.
//!
//! A loan that we imagine costs a slot. One that we miss is a borrow error in the machine. Neither
//! changes what the function does.

use super::graph::{Effect, Loan};
use crate::methods;
use crate::tree::*;

/// How long the borrows in an expression's value may last.
#[derive(Clone, Copy, PartialEq)]
pub enum Lasts {
    /// To the end of the statement at most.
    Briefly,
    /// The value is stored, and holds no borrow. It may hold an address, though.
    AsAddress,
    Longer,
    /// The value is awaited, so it is a future whatever its method is called.
    Awaited,
}

/// How long the borrows in operand `index` may last, if those in the form's value last `outer`.
pub fn of_operand(form: &Form, index: usize, outer: Lasts, cx: &Context) -> Lasts {
    let operand = &form.operands[index];
    let is_place = operand.expr.root().as_local().is_some();
    let outer_or_longer = if outer == Lasts::Awaited { Lasts::Longer } else { outer };
    if form.operands[index + 1..].iter().any(|later| later.expr.suspends)
        && operand.access == Access::Value
    {
        return Lasts::Longer;
    }
    match &form.role {
        Role::Reference if cx.has_unsafe || outer == Lasts::AsAddress || form.is_raw_borrow() => {
            Lasts::Longer
        }
        Role::Print | Role::Transparent if form.prints_address() => Lasts::AsAddress,
        Role::Aggregate if form.is_cast() => Lasts::Longer,
        Role::Method(name) if methods::leaks_address(name) => Lasts::Longer,
        Role::Print | Role::Panic | Role::Assert { .. } | Role::Comparison => Lasts::Briefly,
        Role::Compound | Role::Next => Lasts::Briefly,
        Role::Child => Lasts::Awaited,
        Role::Paren => outer,
        Role::Index if index == 1 => Lasts::Briefly,
        Role::Operator if is_place => Lasts::Briefly,
        Role::Assign if index == 1 => Lasts::Briefly,
        Role::Assign if form.operands[1].expr.shape(&cx.locals).is_plain_data() => Lasts::AsAddress,
        Role::Assign => Lasts::Longer,
        _ if form.shape.is_plain_data() && outer != Lasts::Briefly => Lasts::AsAddress,
        Role::Method(name) if outer != Lasts::Awaited && methods::is_detached(name) => {
            // A copy of a value that borrows, borrows too.
            if is_place || methods::counts(name) { Lasts::Briefly } else { outer }
        }
        Role::Method(name) if outer != Lasts::Awaited && methods::counts(name) => Lasts::Briefly,
        Role::Method(name) if index == 0 && methods::borrows(name) => outer_or_longer,
        Role::Method(name) if methods::looks_at_arguments(name) => outer_or_longer,
        Role::Transparent if operand.access == Access::Look => outer_or_longer,
        Role::Transparent if operand.access == Access::BorrowedReceiver => outer_or_longer,
        Role::Call | Role::Method(_) if could_be_stored(form, index, &cx.locals) => Lasts::Longer,
        _ => outer_or_longer,
    }
}

/// Whether the callee could put operand `index` into another of its operands.
fn could_be_stored(form: &Form, index: usize, locals: &Locals) -> bool {
    let mut others = form.operands.iter().enumerate().filter(|(other, _)| *other != index);
    others.any(|(_, other)| {
        other.expr.any_use(|used| {
            let local = &locals[used.mention.local];
            !local.shape.is_plain_data()
                && local.shape != Shape::Str
                && local.origin != Origin::Child
        })
    })
}

pub fn effect(shape: Shape, access: Access, reach: Reach) -> Effect {
    match (access, reach) {
        _ if shape.is_copy() => Effect::Reads,
        (Access::Value, Reach::Whole) if shape.is_owned() => Effect::Moves,
        (Access::Value, Reach::Whole) => Effect::Passes,
        (Access::Receiver, Reach::Whole) if shape.may_be_consumed() => Effect::MayConsume,
        _ => Effect::Reads,
    }
}

/// The loan that a use makes, given that its value lasts.
pub fn loan(shape: Shape, access: Access, reach: Reach) -> Option<Loan> {
    let takes_address = matches!(access, Access::Borrow | Access::Look) && reach == Reach::Whole;
    match (shape, access) {
        _ if takes_address => Some(Loan::Storage),
        (Shape::SharedRef | Shape::Str | Shape::Scalar, _) | (_, Access::Assign) => None,
        (Shape::MutRef | Shape::Unknown, Access::Value | Access::Match) => {
            matches!(reach, Reach::Whole | Reach::Field).then_some(Loan::Pointee)
        }
        (_, Access::Value | Access::Match) => None,
        (Shape::MutRef, _) => Some(Loan::Pointee),
        _ => Some(Loan::Storage),
    }
}
