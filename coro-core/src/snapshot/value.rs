//! What a local serialises to: a tree of the calls that it makes of a serde `Serializer`.
//!
//! ```text
//! Order { coupon: Some(20) }  →  [Struct("Order"), Field("coupon"), OptionSome, U32(20), End]
//! ```
//!
//! The text lists the calls without nesting them, so that no value is too deep for RON.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::{self, Vec};
use core::fmt::{self, Debug, Display};

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// The most calls that may lie inside one another. It bounds the stack of every walk over a value.
const MOST_LEVELS: usize = 512;

/// The name of a type, a field or a variant.
pub(super) type Name = Cow<'static, str>;

/// One call. These variants are the stored format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Call {
    Bool(bool),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    I128(i128),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    U128(u128),
    F32(F32Bits),
    F64(F64Bits),
    Char(char),
    Str(Box<str>),
    Bytes(Box<[u8]>),
    OptionNone,
    OptionSome,
    Unit,
    UnitStruct(Name),
    NewtypeStruct(Name),
    Seq,
    Tuple,
    TupleStruct(Name),
    /// Its parts are each an `Entry`.
    Map,
    /// Its parts are a key and a value.
    Entry,
    /// Its parts are each a `Field`.
    Struct(Name),
    Field(Name),
    /// Its part is one of the four variants below.
    Enum(Name),
    UnitVariant(Name),
    NewtypeVariant(Name),
    TupleVariant(Name),
    StructVariant(Name),
    /// Follows the last part of a call that may have any number. Only the text has it.
    End,
}

impl Call {
    /// How many parts it has, if that is fixed.
    fn part_count(&self) -> Option<usize> {
        match self {
            Self::Seq | Self::Tuple | Self::TupleStruct(_) | Self::Map | Self::Struct(_) => None,
            Self::TupleVariant(_) | Self::StructVariant(_) => None,
            Self::Entry => Some(2),
            Self::OptionSome | Self::NewtypeStruct(_) | Self::NewtypeVariant(_) => Some(1),
            Self::Field(_) | Self::Enum(_) => Some(1),
            _ => Some(0),
        }
    }

    pub(super) fn variant_name(&self) -> Option<&str> {
        match self {
            Self::UnitVariant(name) | Self::NewtypeVariant(name) => Some(name),
            Self::TupleVariant(name) | Self::StructVariant(name) => Some(name),
            _ => None,
        }
    }
}

/// For an error message, so a long string is cut short.
impl Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{:.80}`", format!("{self:?}"))
    }
}

macro_rules! float_bits {
    ($name:ident, $float:ty, $bits:ty) => {
        /// A float that compares by its bits. Its text is decimal, but that of a NaN gives the bits.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub(super) struct $name(pub(super) $bits);

        impl Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                match <$float>::from_bits(self.0) {
                    float if float.is_nan() => write!(formatter, "NaN {:x}", self.0),
                    float => write!(formatter, "{float:?}"),
                }
            }
        }

        impl From<$name> for String {
            fn from(float: $name) -> Self {
                format!("{float:?}")
            }
        }

        impl TryFrom<String> for $name {
            type Error = ValueError;

            fn try_from(text: String) -> Result<Self, ValueError> {
                let bits = match text.strip_prefix("NaN ") {
                    Some(hex) => <$bits>::from_str_radix(hex, 16).ok(),
                    None => text.parse().ok().map(<$float>::to_bits),
                };
                bits.map(Self).ok_or_else(|| ValueError(format!("`{text}` is not a float")))
            }
        }
    };
}
float_bits!(F32Bits, f32, u32);
float_bits!(F64Bits, f64, u64);

/// A call, with the calls inside it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value {
    pub(super) call: Call,
    pub(super) parts: Box<[Value]>,
}

impl Value {
    pub(super) fn new(call: Call, parts: impl Into<Box<[Self]>>) -> Self {
        Self { call, parts: parts.into() }
    }

    /// The name of a field. A struct with `#[serde(flatten)]` is a map, so a key may be one.
    pub(super) fn field_name(&self) -> Option<&str> {
        match (&self.call, &*self.parts) {
            (Call::Field(name), _) => Some(name),
            (Call::Entry, [Self { call: Call::Str(name), .. }, _]) => Some(name),
            _ => None,
        }
    }

    /// What a field or an entry holds.
    pub(super) fn content(&self) -> &Self {
        self.parts.last().unwrap_or(self)
    }

    fn write_calls<S: SerializeSeq>(&self, calls: &mut S) -> Result<(), S::Error> {
        calls.serialize_element(&self.call)?;
        for part in &self.parts {
            part.write_calls(calls)?;
        }
        if self.call.part_count().is_none() {
            calls.serialize_element(&Call::End)?;
        }
        Ok(())
    }

    fn from_calls(calls: &mut vec::IntoIter<Call>, depth: Depth) -> Result<Self, ValueError> {
        let call = calls.next().filter(|call| *call != Call::End);
        let call = call.ok_or_else(|| ValueError("a value lacks a part".into()))?;
        let (inner, mut parts) = (depth.inside(1)?, Vec::new());
        while match call.part_count() {
            Some(count) => parts.len() < count,
            None => calls.as_slice().first() != Some(&Call::End),
        } {
            parts.push(Self::from_calls(calls, inner)?);
        }
        if call.part_count().is_none() {
            calls.next();
        }
        Ok(Self::new(call, parts))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut calls = serializer.serialize_seq(None)?;
        self.write_calls(&mut calls)?;
        calls.end()
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut calls = Vec::deserialize(deserializer)?.into_iter();
        let value = Self::from_calls(&mut calls, Depth::default()).map_err(de::Error::custom)?;
        match calls.next() {
            None => Ok(value),
            Some(call) => Err(de::Error::custom(format!("{call} follows the end of a value"))),
        }
    }
}

/// The number of calls around a place in a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth(usize);

impl Depth {
    /// The depth inside `levels` more calls.
    pub(super) fn inside(self, levels: usize) -> Result<Self, ValueError> {
        if self.0 + levels > MOST_LEVELS {
            return Err(ValueError(format!("a value nests more than {MOST_LEVELS} levels deep")));
        }
        Ok(Self(self.0 + levels))
    }
}

/// Why a value was not written or not read. The caller adds which local it is.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct ValueError(pub(super) String);

impl ser::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self(reason.to_string())
    }
}

impl de::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self(reason.to_string())
    }
}
