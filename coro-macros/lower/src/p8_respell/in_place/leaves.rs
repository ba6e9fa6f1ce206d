//! What the machine does to a slot, beside what the lowered twin does to a plain local.
//!
//! Each unsafe call in the machine is sound because rustc has accepted the safe code next to it here.
//!
//! | Written | Machine | Lowered twin |
//! | --- | --- | --- |
//! | `let x = value;` | `x_slot.init(value)` | `x = value` |
//! | `x = value` | `x_slot.assign(value)` | `x = value` |
//! | `x`, as a place | `*x` | `x` |
//! | `x`, as a copy or where it may move | `x_slot.copy()` or `x_slot.take()` | `Own(x).take()` |
//! | A temporary | `*x.put(value)` | `*after(x = value, &mut x)` |
//! | `await_task!(f)` | `x.start(f)`, and then `x.poll(cx)` | `x = f.into_future(); x.await` |
//! | A context | A slot over the caller's value | `x = lent_by(&mut lender)`, first and around each `.await` |
//! | The end of its scope | `x_slot.end()` | The end of its block |

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Expr, Type, parse_quote};

use super::Speller;
use super::view_borrows::Change;
use crate::ir::{self, Access, LocalId, Node, Place, Usage, Walk};
use crate::syntax::source::as_written;
use crate::syntax::tokens::first_span;

pub enum Leaf<'a> {
    Place(Access),
    /// The place, in a closure that the local is lent to.
    Lent,
    Take(Usage),
    /// A use by value that is not the last, of a type that is no `&mut`.
    Get,
    Init(Expr, Option<&'a Type>),
    /// `let x: T;`
    Typed(&'a Type),
    /// What patterns have left of the old value drops too.
    Assign {
        value: Expr,
        remainders: Vec<LocalId>,
    },
    Write(Expr),
    AssumeInit,
    Put(Expr, Access),
    /// `&temporary`, in a form that passes an expected type on to the elements of an array.
    PutRef(Expr),
    Start {
        future: Expr,
        is_boxed: bool,
        parentheses: Span,
    },
    Iterate(Expr),
    Next,
    End,
}

impl Speller<'_> {
    pub(super) fn leaf(&mut self, local: LocalId, leaf: Leaf<'_>, at: Span) -> Expr {
        // On anything but a slot, the machine's call would reach a method of the user's.
        if !self.plan.storage.is_slot(local) {
            self.cx.fault(format!("`{}` has no slot", self.cx[local].name));
        }
        if matches!(leaf, Leaf::Init(..) | Leaf::Write(_)) {
            self.changes.begin(local, Change::Certain(at));
        }
        let x = self.slot(local, at);
        if self.is_twin() { self.in_twin(x, leaf, at) } else { self.in_machine(local, x, leaf, at) }
    }

    fn in_machine(&self, local: LocalId, x: Expr, leaf: Leaf<'_>, at: Span) -> Expr {
        let call = |method, args: Vec<Expr>| ir::method_call(x.clone(), method, at, args);
        let rt = |item| self.cx.runtime(item);
        match leaf {
            Leaf::Place(access) => place(self.pointer(local, at), access, at),
            Leaf::Lent => ir::index(ir::index(x, 0, at), 0, at),
            Leaf::Take(_) => call("take", vec![]),
            Leaf::Get => call("copy", vec![]),
            Leaf::Init(value, None) => call("init", vec![value]),
            Leaf::Init(value, Some(ty)) => {
                let slot = rt("Slot");
                ir::call(quote!(#slot::<#ty>::init), [x, value])
            }
            Leaf::Typed(ty) => {
                let slot = rt("Slot");
                ir::spliced(vec![parse_quote!(let _: #slot<#ty> = #x;)])
            }
            Leaf::Assign { value, remainders } if remainders.is_empty() => {
                call("assign", vec![value])
            }
            Leaf::Assign { value, remainders } => {
                call("assign_split", vec![value, self.slots(&remainders)])
            }
            Leaf::Write(value) => call("write", vec![value]),
            Leaf::AssumeInit => call("assume_init", vec![]),
            Leaf::Put(value, access) => place(call("put", vec![value]), access, at),
            Leaf::PutRef(value) => call("put_ref", vec![value]),
            Leaf::Start { mut future, is_boxed, .. } => {
                if is_boxed {
                    let boxed = rt("Boxed");
                    future = ir::call(quote!(#boxed::new), [future]);
                }
                call(
                    if self.plan.contexts.is_some() { "start_child" } else { "start" },
                    vec![future],
                )
            }
            Leaf::Iterate(iterable) => call("iterate", vec![iterable]),
            Leaf::Next => call("next", vec![]),
            Leaf::End => call("end", vec![]),
        }
    }

    fn in_twin(&self, x: Expr, leaf: Leaf<'_>, at: Span) -> Expr {
        let assign = |value| ir::assign(x.clone(), value);
        let rt = |item| self.cx.runtime(item);
        let call = |function: TokenStream, value| ir::call(as_written(function, at), [value]);
        match leaf {
            Leaf::Place(_) | Leaf::Lent => x,
            Leaf::Get | Leaf::Take(Usage::Last) => {
                ir::method_call(call(rt("Own"), x.clone()), "take", at, [])
            }
            Leaf::Take(_) => self.moved_or_reborrowed(x, at),
            Leaf::Init(value, None) | Leaf::Assign { value, .. } | Leaf::Write(value) => {
                assign(value)
            }
            Leaf::Init(value, Some(ty)) => {
                let temporary = rt("temporary");
                assign(ir::call(quote!(#temporary::<#ty>), [value]))
            }
            Leaf::Typed(ty) => {
                let any = rt("any");
                self.unreached(assign(parse_quote!(#any::<#ty>())))
            }
            Leaf::AssumeInit => {
                let [any, forget, never] = ["any", "forget", "never"].map(rt);
                parse_quote!(if #any() { #forget(#x); #never() })
            }
            Leaf::Put(value, access) => {
                place(self.after(Some(assign(value)), ir::reference(x.clone(), true)), access, at)
            }
            Leaf::PutRef(value) => {
                let empty = assign(parse_quote!(::core::option::Option::None));
                let room = self.after(Some(empty), ir::reference(x.clone(), true));
                ir::method_call(ir::call(rt("Own"), [room]), "put_ref", at, [value])
            }
            Leaf::Start { future, parentheses, .. } => {
                let convert =
                    if self.plan.contexts.is_some() { "into_child" } else { "into_future" };
                // With the parentheses of the source twin, rustc prints an error in both only once.
                assign(call(rt(convert), ir::parenthesised(future, parentheses)))
            }
            Leaf::Iterate(iterable) => assign(call(rt("into_iter"), iterable)),
            Leaf::Next => call(rt("next"), ir::reference(x, true)),
            Leaf::End => {
                // Without the `let`, a `Copy` value would stay readable. Without the `Option`, a type that has
                // no values would make the rest of the twin unreachable.
                let [any, forget, never] = ["any", "forget", "never"].map(rt);
                let it = &self.it;
                ir::spliced(vec![
                    ir::statement(assign(
                        parse_quote!(match #any() { ::core::option::Option::Some(#it) => #it, _ => #never() }),
                    )),
                    parse_quote!(#forget(#x);),
                    parse_quote!(let mut #x: ();),
                ])
            }
        }
    }

    /// The machine copies the bytes of `place`. For a `&mut` that is a unique reborrow, and for any other
    /// type a move or a copy. So the twin first tells rustc the type, which lets it reborrow.
    pub(super) fn moved_or_reborrowed(&self, place: Expr, at: Span) -> Expr {
        let typed = self.unreached(ir::raw_const(place.clone()));
        ir::method_call(
            ir::call(as_written(self.cx.runtime("own"), at), [typed, place]),
            "take",
            at,
            [],
        )
    }

    /// A value with the type of `code`. The borrow checker skips `code`, since it follows `never()`.
    pub(super) fn unreached(&self, code: Expr) -> Expr {
        let [any, never] = ["any", "never"].map(|item| self.cx.runtime(item));
        parse_quote!(if true { #any() } else { #never(); #code })
    }

    /// Nothing can move out of `*after(..)`. So where the machine may move out of a temporary, the twin
    /// names its local. This takes the value out of `place`, and gives the assignment that has to come first.
    pub(super) fn store_root(&mut self, place: &mut Expr) -> Option<Expr> {
        let Node::Temporary(ir::Temporary { local: Some(local), .. }) =
            *self.cx.node(Place::of(place).root).filter(|_| self.is_twin())?
        else {
            return None;
        };
        let root = ir::root_mut(place);
        let (at, mut value) = (first_span(root), ir::take_operands(root).remove(0));
        self.expr(&mut value, Access::Value);
        *root = self.cx.mention_at(local, Usage::Last, at);
        Some(self.leaf(local, Leaf::Init(value, None), at))
    }

    /// `value`, evaluated after `first` and in the same temporary scope.
    pub(super) fn after(&self, first: Option<Expr>, value: Expr) -> Expr {
        let Some(first) = first else { return value };
        ir::call(self.cx.runtime("after"), [first, value])
    }

    pub(super) fn pinned(&self, borrow: Expr) -> Expr {
        if self.is_twin() {
            return ir::call(self.cx.runtime("pinned"), [borrow]);
        }
        let pin = self.cx.runtime("Pin");
        ir::call(quote!(#pin::new_unchecked), [borrow])
    }

    /// An alias points into the scrutinee or holds the binding, so the twin's may borrow from either.
    pub(super) fn alias(&self, operands: Vec<Expr>) -> Expr {
        let [alias, any] = ["Alias", "any"].map(|item| self.cx.runtime(item));
        match &operands[..] {
            [scrutinee, binding] if self.is_twin() => {
                parse_quote!(if #any() { #alias::borrowing(#scrutinee) } else { #alias::holding(#binding) })
            }
            _ => ir::call(quote!(#alias::new), operands.into_iter().chain([parse_quote!(0)])),
        }
    }
}

/// As [`Speller::after`], for a branch, whose arms each get the expected type.
pub fn within_match(first: Option<Expr>, branch: Expr) -> Expr {
    let Some(first) = first else { return branch };
    ir::match_expr(first, [(parse_quote!(()), branch)])
}

/// The place starts and ends with tokens that count as the user's, so that a panic names their line.
fn place(pointer: Expr, access: Access, at: Span) -> Expr {
    let place = ir::deref(pointer, at);
    if matches!(access, Access::Base | Access::Receiver) {
        ir::parenthesised(place, at)
    } else {
        place
    }
}
