//! Reads types from one DWARF unit: their names, sizes, members and variants.

use std::collections::HashMap;

use anyhow::{Context, Result};
use gimli::{AttributeValue, DwAt, DwTag, Reader as _, UnitOffset};

use super::objects::{Entry, Reader, Unit};
use super::type_names::without_paths;
use crate::rustc::layout::{Field, Role};

pub struct Types<'u, 'a> {
    pub unit: Unit<'u, 'a>,
    /// The paths of closures and coroutines, whose own names say nothing.
    pub anonymous: HashMap<UnitOffset, String>,
}

/// An enum or a coroutine.
pub struct EnumParts {
    pub discriminant: Option<Field>,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub name: String,
    /// An index into the unit's line table.
    pub file: Option<u64>,
    pub line: usize,
    /// The struct that has its fields.
    pub ty: UnitOffset,
}

impl<'a> Types<'_, 'a> {
    pub fn children(&self, parent: UnitOffset, tag: DwTag) -> Result<Vec<Entry<'a>>> {
        let mut tree = self.unit.entries_tree(Some(parent))?;
        let (mut children, mut found) = (tree.root()?.children(), Vec::new());
        while let Some(child) = children.next()? {
            found.extend((child.entry().tag() == tag).then(|| child.entry().clone()));
        }
        Ok(found)
    }

    /// In the order of their declaration.
    pub fn fields(&self, ty: UnitOffset) -> Result<Vec<Field>> {
        self.children(ty, gimli::DW_TAG_member)?.iter().map(|member| self.field(member)).collect()
    }

    /// A member or a variable, as a plain local.
    pub fn field(&self, member: &Entry<'a>) -> Result<Field> {
        let ty = type_of(member)?;
        let full_type = self.name(ty)?;
        Ok(Field {
            name: name(self.unit, member)?,
            ty: without_paths(&full_type),
            full_type,
            child: None,
            offset: number(member, gimli::DW_AT_data_member_location).unwrap_or(0),
            bytes: self.bytes(ty)?,
            role: Role::Local,
        })
    }

    pub fn enum_parts(&self, ty: UnitOffset) -> Result<Option<EnumParts>> {
        let Some(part) = self.children(ty, gimli::DW_TAG_variant_part)?.pop() else {
            return Ok(None);
        };
        let discriminant = self.fields(part.offset())?.pop();
        let discriminant = discriminant.map(|field| Field { role: Role::Discriminant, ..field });
        let mut variants = Vec::new();
        for variant in self.children(part.offset(), gimli::DW_TAG_variant)? {
            for member in self.children(variant.offset(), gimli::DW_TAG_member)? {
                let ty = type_of(&member)?;
                variants.push(Variant {
                    name: self.name(ty)?,
                    file: number(&member, gimli::DW_AT_decl_file),
                    line: number(&member, gimli::DW_AT_decl_line).unwrap_or(0) as usize,
                    ty,
                });
            }
        }
        Ok(Some(EnumParts { discriminant, variants }))
    }

    pub fn name(&self, ty: UnitOffset) -> Result<String> {
        if let Some(path) = self.anonymous.get(&ty) {
            return Ok(path.clone());
        }
        let entry = self.unit.entry(ty)?;
        match entry.tag() {
            gimli::DW_TAG_array_type => {
                Ok(format!("[{}; {}]", self.name(type_of(&entry)?)?, self.length(ty)?))
            }
            _ => name(self.unit, &entry),
        }
    }

    pub fn bytes(&self, ty: UnitOffset) -> Result<u64> {
        let entry = self.unit.entry(ty)?;
        match (number(&entry, gimli::DW_AT_byte_size), entry.tag()) {
            (Some(bytes), _) => Ok(bytes),
            (_, gimli::DW_TAG_pointer_type) => Ok(self.unit.encoding().address_size.into()),
            (_, gimli::DW_TAG_array_type) => Ok(self.bytes(type_of(&entry)?)? * self.length(ty)?),
            _ => reference(&entry).map_or(Ok(0), |inner| self.bytes(inner)),
        }
    }

    fn length(&self, array: UnitOffset) -> Result<u64> {
        let range = self.children(array, gimli::DW_TAG_subrange_type)?.pop();
        Ok(range.and_then(|range| number(&range, gimli::DW_AT_count)).unwrap_or(0))
    }
}

/// Empty if it has none.
pub fn name<'a>(unit: Unit<'_, 'a>, entry: &Entry<'a>) -> Result<String> {
    entry.attr_value(gimli::DW_AT_name).map_or(Ok(String::new()), |value| string(unit, value))
}

pub fn string<'a>(unit: Unit<'_, 'a>, value: AttributeValue<Reader<'a>>) -> Result<String> {
    Ok(unit.attr_string(value)?.to_string_lossy()?.into_owned())
}

pub fn number(entry: &Entry, attribute: DwAt) -> Option<u64> {
    match entry.attr_value(attribute)? {
        AttributeValue::FileIndex(index) => Some(index),
        value => value.udata_value(),
    }
}

/// The entry's type, if it has one.
pub fn reference(entry: &Entry) -> Option<UnitOffset> {
    match entry.attr_value(gimli::DW_AT_type)? {
        AttributeValue::UnitRef(offset) => Some(offset),
        _ => None,
    }
}

pub fn type_of(entry: &Entry) -> Result<UnitOffset> {
    reference(entry).context("an entry has no type in its own unit, as after LTO")
}
