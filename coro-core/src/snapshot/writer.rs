//! The serde `Serializer` that makes a [`Value`].

use alloc::vec::Vec;
use core::any::type_name;

use serde::{Serialize, Serializer, ser};

use super::survey::Survey;
use super::value::{Call, Depth, F32Bits, F64Bits, Value, ValueError};

type Written = Result<Value, ValueError>;

/// The calls that `value` makes. `survey` sees it, and each value inside it.
pub(super) fn write<T: Serialize + ?Sized>(value: &T, survey: &mut Survey) -> Written {
    Writer { survey, depth: Depth::default() }.write(value, 0)
}

struct Writer<'a> {
    survey: &'a mut Survey,
    /// Of the call that comes next.
    depth: Depth,
}

impl<'a> Writer<'a> {
    /// Writes a value that lies inside `levels` more calls.
    fn write<T: Serialize + ?Sized>(&mut self, value: &T, levels: usize) -> Written {
        let depth = self.depth.inside(levels)?;
        // The value's own call is a level too.
        depth.inside(1)?;
        self.survey.see(value);
        value.serialize(Writer { survey: self.survey, depth })
    }

    fn open(self, call: Call) -> Result<Compound<'a>, ValueError> {
        let parts = Vec::new();
        Ok(Compound { writer: self, call, parts, enum_name: None, key: None, is_flattened: false })
    }

    fn open_variant(mut self, name: &'static str, call: Call) -> Result<Compound<'a>, ValueError> {
        self.depth = self.depth.inside(1)?;
        // A variant without parts is a level too.
        self.depth.inside(1)?;
        Ok(Compound { enum_name: Some(name), ..self.open(call)? })
    }
}

/// A call whose parts are still coming.
struct Compound<'a> {
    writer: Writer<'a>,
    call: Call,
    parts: Vec<Value>,
    /// Set if the call is a variant.
    enum_name: Option<&'static str>,
    /// The key of a map that waits for its value.
    key: Option<Value>,
    /// It is a map of unknown length, as a struct with `#[serde(flatten)]` is.
    is_flattened: bool,
}

impl Compound<'_> {
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.parts.push(self.writer.write(value, 1)?);
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), ValueError> {
        self.parts.push(Value::new(Call::Field(name.into()), [self.writer.write(value, 2)?]));
        Ok(())
    }

    fn close_with<T: Serialize + ?Sized>(mut self, value: &T) -> Written {
        self.element(value)?;
        self.close()
    }

    fn close(self) -> Written {
        if matches!(&self.call, Call::Struct(name) if name == "RangeInclusive") {
            self.writer.survey.see_inclusive_range(&self.parts);
        }
        let value = Value::new(self.call, self.parts);
        Ok(match self.enum_name {
            Some(name) => Value::new(Call::Enum(name.into()), [value]),
            None => value,
        })
    }
}

macro_rules! leaves {
    ($($method:ident($($argument:ident: $type:ty)?) => $call:expr,)*) => {$(
        fn $method(self, $($argument: $type)?) -> Written {
            Ok(Value::new($call, []))
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    leaves! {
        serialize_bool(value: bool) => Call::Bool(value),
        serialize_i8(value: i8) => Call::I8(value),
        serialize_i16(value: i16) => Call::I16(value),
        serialize_i32(value: i32) => Call::I32(value),
        serialize_i64(value: i64) => Call::I64(value),
        serialize_i128(value: i128) => Call::I128(value),
        serialize_u8(value: u8) => Call::U8(value),
        serialize_u16(value: u16) => Call::U16(value),
        serialize_u32(value: u32) => Call::U32(value),
        serialize_u64(value: u64) => Call::U64(value),
        serialize_u128(value: u128) => Call::U128(value),
        serialize_f32(value: f32) => Call::F32(F32Bits(value.to_bits())),
        serialize_f64(value: f64) => Call::F64(F64Bits(value.to_bits())),
        serialize_char(value: char) => Call::Char(value),
        serialize_str(value: &str) => Call::Str(value.into()),
        serialize_bytes(value: &[u8]) => Call::Bytes(value.into()),
        serialize_none() => Call::OptionNone,
        serialize_unit() => Call::Unit,
        serialize_unit_struct(name: &'static str) => Call::UnitStruct(name.into()),
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.open(Call::OptionSome)?.close_with(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Written {
        self.open(Call::NewtypeStruct(name.into()))?.close_with(value)
    }

    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Written {
        self.open_variant(name, Call::UnitVariant(variant.into()))?.close()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        self.open_variant(name, Call::NewtypeVariant(variant.into()))?.close_with(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, ValueError> {
        self.open(Call::Seq)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, ValueError> {
        self.open(Call::Tuple)
    }

    fn serialize_tuple_struct(
        self,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.open(Call::TupleStruct(name.into()))
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.open_variant(name, Call::TupleVariant(variant.into()))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Compound<'a>, ValueError> {
        Ok(Compound { is_flattened: length.is_none(), ..self.open(Call::Map)? })
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'a>, ValueError> {
        self.open(Call::Struct(name.into()))
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.open_variant(name, Call::StructVariant(variant.into()))
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($name:ident)?) => $add:ident,)*) => {$(
        impl ser::$trait for Compound<'_> {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Result<(), ValueError> {
                self.$add($($name,)? value)
            }

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => element,
    SerializeTuple::serialize_element() => element,
    SerializeTupleStruct::serialize_field() => element,
    SerializeTupleVariant::serialize_field() => element,
    SerializeStruct::serialize_field(name) => field,
    SerializeStructVariant::serialize_field(name) => field,
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), ValueError> {
        self.key = Some(self.writer.write(key, 2)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        let key = self.key.take().ok_or_else(|| ValueError("a map's value has no key".into()))?;
        let entry = Value::new(Call::Entry, [key, self.writer.write(value, 2)?]);
        self.parts.push(entry);
        // `flatten` hides a struct's name, but only a `RangeInclusive` passes its bounds as references.
        if self.is_flattened && type_name::<T>().starts_with('&') {
            self.writer.survey.see_inclusive_range(&self.parts);
        }
        Ok(())
    }

    fn end(self) -> Written {
        self.close()
    }
}
