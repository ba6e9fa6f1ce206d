//! Values that log what is done to them.

use std::cell::Cell;
use std::fmt::{self, Debug, Display, Formatter};
use std::hint::black_box;
use std::ops::{Add, AddAssign, Deref, Index};

use crate::world::{called, dropped, flip, fuel, log, next_serial};

/// Counts its uses in a `Cell`, so that a use of a stale copy shows in the log.
pub struct Loud {
    site: u32,
    serial: u32,
    uses: Cell<u32>,
}

/// A new value; `site` tells a reader of the log where in the body it was made.
pub fn loud(site: u32) -> Loud {
    called(format_args!("make {site}"));
    Loud { site, serial: next_serial(), uses: Cell::new(0) }
}

/// A value for a constant.
pub const fn fixed(site: u32) -> Loud {
    Loud { site, serial: 0, uses: Cell::new(0) }
}

/// A value that is never dropped, to borrow from where no local is at hand.
pub fn leaked() -> &'static mut Loud {
    Box::leak(Box::new(loud(0)))
}

pub fn leaked_number() -> &'static mut u32 {
    Box::leak(Box::new(0))
}

impl Loud {
    fn used(&self, how: &str) -> u32 {
        called(format_args!("{how} {self:?}"));
        self.uses.set(self.uses.get() + 1);
        self.site + self.uses.get()
    }

    pub fn peek(&self) -> u32 {
        self.used("peek")
    }

    pub fn peek_with(&self, n: u32) -> u32 {
        self.used("peek_with") + n
    }

    pub fn bump(&mut self, n: u32) -> u32 {
        self.used("bump") + n
    }

    pub fn finish(self) -> u32 {
        self.used("finish")
    }

    pub fn merge(self, _other: Loud) -> Loud {
        self.used("merge");
        self
    }

    pub fn itself(&self) -> &Loud {
        self.used("itself");
        self
    }

    pub fn guard(&self) -> Guard<'_> {
        self.used("guard");
        Guard(self)
    }

    pub fn span(&self) -> SpanGuard<'_> {
        SpanGuard { span: Span { start: 1, end: 2 }, _owner: self.guard() }
    }

    /// A few new values, from an iterator that borrows `self` until it drops.
    pub fn offspring(&self) -> Offspring<'_> {
        Offspring { _parent: self.guard() }
    }
}

impl Drop for Loud {
    fn drop(&mut self) {
        let name = format!("{self:?}");
        // Marks the memory, so that a dangling reference or a second drop shows in the log.
        self.site = 9999;
        black_box(&mut *self);
        dropped(format_args!("{name}"));
    }
}

impl Debug for Loud {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{} used {}", self.site, self.serial, self.uses.get())
    }
}

impl Display for Loud {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.used("display"))
    }
}

impl Clone for Loud {
    fn clone(&self) -> Loud {
        self.used("clone");
        loud(self.site)
    }
}

impl PartialEq for Loud {
    fn eq(&self, other: &Loud) -> bool {
        self.used("eq") % 2 == other.used("eq with") % 2
    }
}

impl Add for Loud {
    type Output = Loud;

    fn add(self, other: Loud) -> Loud {
        other.merge(self)
    }
}

impl AddAssign<u32> for Loud {
    fn add_assign(&mut self, n: u32) {
        self.used(&format!("add {n} to"));
    }
}

impl Index<u32> for Loud {
    type Output = Loud;

    fn index(&self, n: u32) -> &Loud {
        self.used(&format!("index {n} of"));
        self
    }
}

/// Uses what it borrows when it drops, as a lock's guard does.
#[derive(Debug)]
pub struct Guard<'a>(&'a Loud);

impl Deref for Guard<'_> {
    type Target = Loud;

    fn deref(&self) -> &Loud {
        log(format_args!("deref {self:?}"));
        self.0
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        dropped(format_args!("{self:?}"));
    }
}

#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A temporary with a destructor, to copy the base of a struct from.
pub struct SpanGuard<'a> {
    span: Span,
    _owner: Guard<'a>,
}

impl Deref for SpanGuard<'_> {
    type Target = Span;

    fn deref(&self) -> &Span {
        &self.span
    }
}

/// Looks like a constant that could be promoted, but has a destructor.
#[derive(Debug)]
pub struct Marker;

impl Drop for Marker {
    fn drop(&mut self) {
        dropped(format_args!("marker"));
    }
}

/// Has a destructor, yet its constants can be patterns.
#[derive(PartialEq)]
pub struct Code(pub u32);

impl Drop for Code {
    fn drop(&mut self) {
        dropped(format_args!("code {}", self.0));
    }
}

pub struct Offspring<'a> {
    _parent: Guard<'a>,
}

impl Iterator for Offspring<'_> {
    type Item = Loud;

    fn next(&mut self) -> Option<Loud> {
        supply(0)
    }
}

#[derive(Debug)]
pub struct Pair {
    pub left: Loud,
    pub right: Loud,
    pub count: u32,
}

#[derive(Debug)]
pub enum Shape {
    Empty,
    One(Loud),
    Two { first: Loud, second: Loud },
}

pub struct Holder<'a> {
    pub held: &'a Loud,
}

/// The error of a generated function. `?` converts a `Loud` to it.
#[derive(Debug)]
pub struct Fault(pub Loud);

impl From<Loud> for Fault {
    fn from(cause: Loud) -> Fault {
        cause.used("convert");
        Fault(cause)
    }
}

pub fn eat(value: Loud) -> u32 {
    value.used("eat")
}

pub fn eat_both(first: Loud, second: Loud) -> u32 {
    first.used("eat") + second.used("eat")
}

pub fn pass(value: Loud) -> Loud {
    value.used("pass");
    value
}

pub fn keep_first<A, B>(first: A, _second: B) -> A {
    first
}

pub fn keep_second<A, B>(_first: A, second: B) -> B {
    second
}

pub fn look(value: &Loud, n: u32) -> u32 {
    value.used("look") + n
}

pub fn edit(value: &mut Loud, n: u32) -> u32 {
    value.used("edit") + n
}

pub fn either<'a>(first: &'a Loud, second: &'a Loud) -> &'a Loud {
    if flip() { first } else { second }
}

pub fn measure(text: &str, n: u32) -> u32 {
    called(format_args!("measure {text:?}"));
    text.len() as u32 + n
}

pub fn apply(mut function: impl FnMut(u32) -> u32, n: u32) -> u32 {
    function(n) + function(1)
}

pub fn maybe(value: Loud) -> Option<Loud> {
    (flip() || flip()).then_some(value)
}

pub fn attempt(value: Loud) -> Result<Loud, Loud> {
    if flip() || flip() { Ok(value) } else { Err(value) }
}

/// A new value for as long as there is fuel.
pub fn supply(site: u32) -> Option<Loud> {
    fuel().then(|| loud(site))
}
