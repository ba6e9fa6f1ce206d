//! Locals, and what the source says of their types.

use syn::Ident;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalId(pub(super) usize);

pub struct Local {
    pub name: Ident,
    pub origin: Origin,
    pub is_mutable: bool,
    pub hint: TypeHint,
    /// It is spelled like a type that is neither a reference nor a number.
    pub is_owned: bool,
    /// Set if it is a `&` to a string or a slice.
    pub pointee: Option<Pointee>,
    pub references: References,
}

/// The references that a type is spelled as having. Each variant allows those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum References {
    /// It has no lifetime, as a number or a `String`.
    None,
    /// No `&mut` can be had from it unless the local is `mut`, as from a `&T`, a `Vec` or an `Rc`.
    Shared,
    /// A field of it may be a `&mut`.
    MutInField,
    /// It may itself be a `&mut`, or a `Box` of one.
    Mut,
    /// It is a `&'a mut`, which a method that takes `&'a mut self` keeps borrowed for good.
    NamedMut,
}

/// A type behind a `&` whose own methods are known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pointee {
    /// A literal, or else spelled `str`.
    Str,
    Slice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Parameter,
    /// `&self`, and in place any other parameter of a type `&T`. It never changes and has no destructor,
    /// so the step captures it under its own name.
    Captured,
    /// A parameter marked `#[context]`. It is in no scope, since the machine never keeps it. In place it
    /// has a slot that lies over the caller's value.
    Context,
    /// A binding in the body.
    Binding,
    /// That of a `for` loop.
    Iterator,
    /// A part of an expression that was evaluated before a suspension.
    Operand,
    /// A value that Rust would keep to the end of its statement or block.
    Temporary,
    /// An awaited future.
    Child,
    /// What a pattern left of another local.
    Remainder,
    /// A value on its way from one generated statement to the next.
    Output,
}

impl Origin {
    /// Its type is written in full.
    pub fn is_parameter(self) -> bool {
        matches!(self, Self::Parameter | Self::Captured | Self::Context)
    }

    pub fn is_written(self) -> bool {
        self.is_parameter() || self == Self::Binding
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeHint {
    Unknown,
    /// Certainly `&T`.
    SharedRef,
    /// Certainly `&mut T`.
    MutRef,
    /// Certainly a number, a `bool` or a `char`.
    Scalar,
    /// Spelled like one.
    LikeScalar,
    /// Spelled like a `String`, a `Vec`, a range or `chars()`.
    LikeContainer,
    /// Spelled like another type of a few words.
    LikeSmall,
}

impl TypeHint {
    pub fn is_reference(self) -> bool {
        matches!(self, Self::SharedRef | Self::MutRef)
    }

    pub fn is_copy(self) -> bool {
        matches!(self, Self::SharedRef | Self::Scalar)
    }
}

/// One appearance of a local's name.
#[derive(Clone, Copy)]
pub struct Mention {
    pub local: LocalId,
    /// For a binding, that of the place which its pattern is matched with.
    pub usage: Usage,
}

/// Whether the named place is needed afterwards. If it is, this use cannot be a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Again,
    /// Unless a call or a macro in between never returns, or only other fields are needed.
    MaybeLast,
    Last,
}
