//! The serde `Deserializer` that makes a typed value from a [`Value`].
//!
//! It offers what was written, whatever is asked for. Whether all of it arrived is for `compare` to say.

use alloc::format;
use core::cell::Cell;
use core::marker::PhantomData;
use core::slice;

use serde::Deserializer;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::untagged::UntaggedTypes;
use super::value::{Call, Value, ValueError};

/// Adds to `untagged` the types that choose their variant by what they find.
pub(super) fn read<T: DeserializeOwned>(
    value: &Value,
    untagged: &UntaggedTypes,
) -> Result<T, ValueError> {
    read_seed(PhantomData, value, untagged)
}

fn read_seed<'de, S: DeserializeSeed<'de>>(
    seed: S,
    value: &'de Value,
    untagged: &UntaggedTypes,
) -> Result<S::Value, ValueError> {
    let takes_any = Cell::new(false);
    let result = seed.deserialize(Reader { value, untagged, takes_any: &takes_any });
    if takes_any.get() {
        untagged.add::<S::Value>();
    }
    result
}

#[derive(Clone, Copy)]
struct Reader<'de, 'a> {
    value: &'de Value,
    untagged: &'a UntaggedTypes,
    /// Set once the seed's type has called `deserialize_any`.
    takes_any: &'a Cell<bool>,
}

impl<'de, 'a> Reader<'de, 'a> {
    fn at(self, value: &'de Value) -> Self {
        Self { value, ..self }
    }

    fn parts(self) -> Parts<'de, 'a> {
        Parts { rest: self.value.parts.iter(), pending: None, untagged: self.untagged }
    }

    /// The calls without parts are in a function of their own, which keeps the recursive frame small.
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let content = self.at(self.value.content());
        match &self.value.call {
            Call::OptionSome => visitor.visit_some(content),
            Call::NewtypeStruct(_) => visitor.visit_newtype_struct(content),
            Call::Seq | Call::Tuple | Call::TupleStruct(_) | Call::TupleVariant(_) => {
                visitor.visit_seq(self.parts())
            }
            Call::Map | Call::Struct(_) | Call::StructVariant(_) => visitor.visit_map(self.parts()),
            // serde buffers the content of a tagged enum, and then takes a variant as JSON has it.
            Call::Enum(_) => match &content.value.call {
                Call::UnitVariant(name) => visitor.visit_borrowed_str(name),
                _ => visitor.visit_map(self.parts()),
            },
            call => visit_leaf(call, visitor),
        }
    }
}

fn visit_leaf<'de, V: Visitor<'de>>(call: &'de Call, visitor: V) -> Result<V::Value, ValueError> {
    match call {
        Call::Bool(value) => visitor.visit_bool(*value),
        Call::I8(value) => visitor.visit_i8(*value),
        Call::I16(value) => visitor.visit_i16(*value),
        Call::I32(value) => visitor.visit_i32(*value),
        Call::I64(value) => visitor.visit_i64(*value),
        Call::I128(value) => visitor.visit_i128(*value),
        Call::U8(value) => visitor.visit_u8(*value),
        Call::U16(value) => visitor.visit_u16(*value),
        Call::U32(value) => visitor.visit_u32(*value),
        Call::U64(value) => visitor.visit_u64(*value),
        Call::U128(value) => visitor.visit_u128(*value),
        Call::F32(bits) => visitor.visit_f32(f32::from_bits(bits.0)),
        Call::F64(bits) => visitor.visit_f64(f64::from_bits(bits.0)),
        Call::Char(value) => visitor.visit_char(*value),
        Call::Str(value) => visitor.visit_borrowed_str(value),
        Call::Bytes(value) => visitor.visit_borrowed_bytes(value),
        Call::OptionNone => visitor.visit_none(),
        Call::Unit | Call::UnitStruct(_) => visitor.visit_unit(),
        call => Err(misplaced(call)),
    }
}

fn misplaced(call: &Call) -> ValueError {
    ValueError(format!("{call} is out of place"))
}

macro_rules! visit_what_is_there {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $(_: $argument,)*
            visitor: V,
        ) -> Result<V::Value, ValueError> {
            self.visit(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de, '_> {
    type Error = ValueError;

    visit_what_is_there! {
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_identifier()
        deserialize_seq() deserialize_tuple(usize) deserialize_map()
        deserialize_unit_struct(&'static str) deserialize_newtype_struct(&'static str)
        deserialize_tuple_struct(&'static str, usize)
        deserialize_struct(&'static str, &'static [&'static str])
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.takes_any.set(true);
        self.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let variant = self.at(self.value.content());
        match variant.value.call.variant_name() {
            // `#[serde(other)]` would take any name. A handwritten type may list none.
            Some(name) if !variants.is_empty() && !variants.contains(&name) => {
                Err(de::Error::unknown_variant(name, variants))
            }
            Some(_) => visitor.visit_enum(variant),
            None => self.visit(visitor),
        }
    }
}

impl<'de> de::EnumAccess<'de> for Reader<'de, '_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self), ValueError> {
        Ok((read_name(seed, &self.value.call)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'de, '_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        read_seed(seed, self.value.content(), self.untagged)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, ValueError> {
        self.visit(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.visit(visitor)
    }
}

/// Reads the name of a field or of a variant.
fn read_name<'de, S: DeserializeSeed<'de>>(
    seed: S,
    call: &'de Call,
) -> Result<S::Value, ValueError> {
    let name = if let Call::Field(name) = call { Some(&**name) } else { call.variant_name() };
    seed.deserialize(BorrowedStrDeserializer::new(name.ok_or_else(|| misplaced(call))?))
}

/// The parts of a call, as a sequence or as a map.
struct Parts<'de, 'a> {
    rest: slice::Iter<'de, Value>,
    /// The value of the key that was read last.
    pending: Option<&'de Value>,
    untagged: &'a UntaggedTypes,
}

impl<'de> de::SeqAccess<'de> for Parts<'de, '_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        let Some(element) = self.rest.next() else { return Ok(None) };
        read_seed(seed, element, self.untagged).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

impl<'de> de::MapAccess<'de> for Parts<'de, '_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        let Some(part) = self.rest.next() else { return Ok(None) };
        self.pending = Some(match part.call {
            Call::TupleVariant(_) | Call::StructVariant(_) => part,
            _ => part.content(),
        });
        match (&part.call, &*part.parts) {
            (Call::Entry, [key, _]) => read_seed(seed, key, self.untagged).map(Some),
            (call, _) => read_name(seed, call).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        let value = self.pending.take();
        let value = value.ok_or_else(|| ValueError("a value was read before its key".into()))?;
        read_seed(seed, value, self.untagged)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}
