//! The types that generated expressions have.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Unit,
    Num,
    Bool,
    Loud,
    Option,
    Result,
    Pair,
    Tuple,
    Shape,
    Boxed,
    List,
    Array,
    Text,
    /// `&Loud`, good for as long as the locals that it borrows.
    Ref,
    /// `&Loud`, perhaps of a temporary, so good only within its statement.
    View,
    /// `&mut Loud`.
    Mut,
    /// `&mut u32`.
    Counter,
    Str,
    Guard,
    Holder,
    /// `impl FnMut(u32) -> u32`.
    Closure,
    /// `impl FnOnce() -> u32`.
    Once,
    /// `impl Future<Output = u32>`.
    Future,
    /// `Box<dyn Fn() -> u32>`, which is only ever yielded.
    Job,
    /// `self`, `&self` and `&mut self`.
    Host,
    HostRef,
    HostMut,
}

/// A place inside a local.
pub struct Projection {
    /// The place, with `@` for the local's name.
    pub path: &'static str,
    pub ty: Ty,
}

impl Ty {
    /// The type that a template calls `name`.
    pub fn named(name: &str) -> Option<Ty> {
        Some(match name {
            "unit" => Ty::Unit,
            "num" => Ty::Num,
            "bool" => Ty::Bool,
            "loud" => Ty::Loud,
            "option" => Ty::Option,
            "result" => Ty::Result,
            "pair" => Ty::Pair,
            "tuple" => Ty::Tuple,
            "shape" => Ty::Shape,
            "boxed" => Ty::Boxed,
            "list" => Ty::List,
            "array" => Ty::Array,
            "text" => Ty::Text,
            "ref" => Ty::Ref,
            "view" => Ty::View,
            "mut" => Ty::Mut,
            "counter" => Ty::Counter,
            "str" => Ty::Str,
            "guard" => Ty::Guard,
            "holder" => Ty::Holder,
            "closure" => Ty::Closure,
            "once" => Ty::Once,
            "future" => Ty::Future,
            _ => return None,
        })
    }

    /// How the type is written, if it can be.
    pub fn spelling(self) -> Option<&'static str> {
        Some(match self {
            Ty::Unit => "()",
            Ty::Num => "u32",
            Ty::Bool => "bool",
            Ty::Loud => "Loud",
            Ty::Option => "Option<Loud>",
            Ty::Result => "Result<Loud, Fault>",
            Ty::Pair => "Pair",
            Ty::Tuple => "(Loud, u32)",
            Ty::Shape => "Shape",
            Ty::Boxed => "Box<Loud>",
            Ty::List => "Vec<Loud>",
            Ty::Text => "String",
            Ty::Ref => "&Loud",
            Ty::Mut => "&mut Loud",
            Ty::Counter => "&mut u32",
            Ty::Str => "&str",
            Ty::Guard => "Guard<'_>",
            Ty::Array => "[u32;3]",
            Ty::Job => "Box<dyn Fn() -> u32>",
            _ => return None,
        })
    }

    /// An expression of this type that needs no local, with `@` for a number.
    pub fn simplest(self) -> &'static str {
        match self {
            Ty::Unit => "()",
            Ty::Num => "@",
            Ty::Bool => "flip()",
            Ty::Loud => "loud(@)",
            Ty::Option => "maybe(loud(@))",
            Ty::Result => "attempt(loud(@)).map_err(Fault)",
            Ty::Pair => "Pair { left: loud(@), right: loud(@), count: @ }",
            Ty::Tuple => "(loud(@), @)",
            Ty::Shape => "Shape::One(loud(@))",
            Ty::Boxed => "Box::new(loud(@))",
            Ty::List => "vec![loud(@)]",
            Ty::Array => "[@, 2, 3]",
            Ty::Text => "String::from(\"t@\")",
            Ty::Ref | Ty::View => "&*leaked()",
            Ty::Mut => "leaked()",
            Ty::Counter => "leaked_number()",
            Ty::Str => "\"s@\"",
            Ty::Guard => "leaked().guard()",
            Ty::Holder => "Holder { held: leaked() }",
            Ty::Closure => "note",
            Ty::Once => "|| note(@)",
            Ty::Future => "later(@)",
            Ty::Job => "Box::new(|| note(@))",
            Ty::Host | Ty::HostRef | Ty::HostMut => unreachable!("only `self` is a {self:?}"),
        }
    }

    pub fn is_copy(self) -> bool {
        matches!(self, Ty::Unit | Ty::Num | Ty::Bool | Ty::Array | Ty::Ref | Ty::Str)
    }

    /// Whether a value may hold a borrow of a local.
    pub fn borrows(self) -> bool {
        let is_reference = matches!(self, Ty::Ref | Ty::View | Ty::Mut | Ty::Counter | Ty::Str);
        is_reference || self == Ty::Holder || self.borrows_until_dropped()
    }

    pub fn borrows_until_dropped(self) -> bool {
        matches!(self, Ty::Guard | Ty::Closure | Ty::Once | Ty::Future)
    }

    /// Whether the places inside a local of this type can be changed, given how it was declared.
    pub fn is_editable_inside(self, declared_mut: bool) -> bool {
        match self {
            Ty::Mut | Ty::Counter | Ty::HostMut => true,
            Ty::Ref | Ty::Guard | Ty::Holder | Ty::HostRef => false,
            _ => declared_mut,
        }
    }

    pub fn projections(self) -> Vec<Projection> {
        let places: &[_] = match self {
            Ty::Pair => &[("@.left", Ty::Loud), ("@.right", Ty::Loud), ("@.count", Ty::Num)],
            Ty::Tuple => &[("@.0", Ty::Loud), ("@.1", Ty::Num)],
            Ty::Boxed | Ty::Ref | Ty::Mut | Ty::Guard => &[("*@", Ty::Loud)],
            Ty::List => &[("@[0]", Ty::Loud)],
            Ty::Array => &[("@[1]", Ty::Num)],
            Ty::Counter => &[("*@", Ty::Num)],
            Ty::Holder => &[("*@.held", Ty::Loud)],
            Ty::Host | Ty::HostRef | Ty::HostMut => &[("@.item", Ty::Loud), ("@.count", Ty::Num)],
            _ => &[],
        };
        places.iter().map(|&(path, ty)| Projection { path, ty }).collect()
    }
}
