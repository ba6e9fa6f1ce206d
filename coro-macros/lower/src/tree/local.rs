//! Locals, and what the source shows about their types.

use std::ops::{Index, IndexMut};

use syn::Ident;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalId(pub usize);

/// One binding. Two that share a name are two locals.
#[derive(Clone)]
pub struct Local {
    pub name: Ident,
    pub origin: Origin,
    pub shape: Shape,
    pub mutable: bool,
    pub by_ref: bool,
    /// Known to be costly to move.
    pub large: bool,
    /// Its written type is a name without lifetimes, so passing it on is taken for no reborrow.
    pub is_named_value: bool,
    /// The annotation of a generated local.
    pub ty: Option<syn::Type>,
    /// Generated locals that take over this one's value, or parts of it, and drop in its place.
    pub heirs: Vec<LocalId>,
    pub is_heir: bool,
    /// Its pattern leaves parts behind that we cannot name, so it must not move anything.
    pub must_not_move: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    User,
    /// Gets its value where it is declared: an operand evaluated early, or an iterator.
    Operand,
    Iterator,
    Child,
    /// Gets its value later, once: the value of a branch, or an heir.
    Late,
    /// A temporary that something borrows. It always has a slot.
    Temporary,
}

impl Origin {
    pub fn is_mutable(self) -> bool {
        self == Self::Iterator
    }
}

/// All that a macro can know about a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A number, a `bool` or a `char`.
    Scalar,
    /// An array or a tuple of scalars.
    Copy,
    SharedRef,
    /// A `&str`.
    Str,
    MutRef,
    /// A range of scalars, which is not `Copy`.
    Range,
    /// A `String`.
    Text,
    /// A `Vec` or another standard collection.
    Collection,
    /// A `Box`, an `Rc` or an `Arc`.
    Pointer,
    Unknown,
}

impl Shape {
    pub fn is_copy(self) -> bool {
        matches!(self, Self::Scalar | Self::Copy | Self::SharedRef | Self::Str)
    }

    pub fn is_owned(self) -> bool {
        matches!(self, Self::Text | Self::Collection | Self::Pointer)
    }

    pub fn may_need_drop(self) -> bool {
        self.is_owned() || self == Self::Unknown
    }

    /// Whether the value may lead to a `Deref` of the user's.
    pub fn may_deref(self) -> bool {
        matches!(self, Self::SharedRef | Self::MutRef | Self::Pointer | Self::Unknown)
    }

    /// Whether a method that takes `self` would move the value.
    pub fn may_be_consumed(self) -> bool {
        !self.is_copy() && self != Self::MutRef
    }

    /// Whether no borrow can be stored in the value.
    pub fn is_plain_data(self) -> bool {
        matches!(self, Self::Scalar | Self::Copy | Self::Range | Self::Text)
    }
}

impl Local {
    pub fn new(name: Ident, origin: Origin) -> Self {
        Self {
            name,
            origin,
            shape: Shape::Unknown,
            mutable: false,
            by_ref: false,
            large: false,
            is_named_value: false,
            ty: None,
            heirs: Vec::new(),
            is_heir: false,
            must_not_move: false,
        }
    }
}

#[derive(Default)]
pub struct Locals(Vec<Local>);

impl Locals {
    pub fn add(&mut self, local: Local) -> LocalId {
        self.0.push(local);
        LocalId(self.0.len() - 1)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = LocalId> + use<> {
        (0..self.0.len()).map(LocalId)
    }

    pub fn forbid_moves(&mut self, bindings: &[LocalId]) {
        bindings.iter().for_each(|&binding| self[binding].must_not_move = true);
    }

    /// What comes into scope with `bindings`, oldest first: each one, then its heirs.
    pub fn with_heirs(&self, bindings: &[LocalId]) -> Vec<LocalId> {
        let mut all = Vec::new();
        for &binding in bindings {
            all.push(binding);
            all.extend(self.with_heirs(&self[binding].heirs));
        }
        all
    }
}

impl Index<LocalId> for Locals {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.0[id.0]
    }
}

impl IndexMut<LocalId> for Locals {
    fn index_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.0[id.0]
    }
}
