//! Compares the calls that were saved with those that the restored value makes.
//!
//! A sequence or a map may come back in another order. A `HashSet` does, and makes the same calls as a
//! `Vec`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::collections::{HashMap, HashSet};

use super::value::{Call, Value, ValueError};

/// What else the restored value may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tolerance {
    /// Nothing, since the types are those that were saved.
    None,
    /// What `#[serde(default)]` and `alias` mean: it may have more fields, and a field or a variant may
    /// have a new name if it holds what the old one held.
    EditedTypes,
}

/// Fails with the first difference. Either value may be left in another order.
pub(super) fn compare(
    saved: &mut Value,
    restored: &mut Value,
    tolerance: Tolerance,
) -> Result<(), ValueError> {
    Comparison { tolerance, is_sorted: false }.values(saved, restored).map_err(ValueError)
}

#[derive(Clone, Copy)]
struct Comparison {
    tolerance: Tolerance,
    /// The values have been sorted throughout, so no other order is left to try.
    is_sorted: bool,
}

/// The error says how the values differ.
type Outcome = Result<(), String>;

impl Comparison {
    fn values(self, saved: &mut Value, restored: &mut Value) -> Outcome {
        if saved.call != restored.call && !self.is_renamed_variant(&saved.call, &restored.call) {
            return Err(format!("{} would come back as {}", saved.call, restored.call));
        }
        let outcome = self.parts(saved, restored);
        if outcome.is_ok() || self.is_sorted || !matches!(saved.call, Call::Seq | Call::Map) {
            return outcome;
        }
        sort(saved);
        sort(restored);
        let sorted = Self { is_sorted: true, ..self }.parts(saved, restored);
        // Sorting pairs the entries of a map by their keys, but may pair unrelated items of a `Vec`.
        if saved.call == Call::Map { sorted } else { sorted.or(outcome) }
    }

    /// The reader has refused a name that the enum does not list, so a new name comes from an `alias`.
    fn is_renamed_variant(self, saved: &Call, restored: &Call) -> bool {
        self.tolerance == Tolerance::EditedTypes
            && saved.variant_name().is_some()
            && core::mem::discriminant(saved) == core::mem::discriminant(restored)
    }

    fn parts(self, saved: &mut Value, restored: &mut Value) -> Outcome {
        let has_fields = matches!(saved.call, Call::Struct(_) | Call::StructVariant(_) | Call::Map)
            && saved.parts.iter().all(|part| part.field_name().is_some());
        let names = saved.parts.iter().map(Value::field_name);
        if has_fields && !names.eq(restored.parts.iter().map(Value::field_name)) {
            return self.fields(saved, restored);
        }
        let (count, restored_count) = (saved.parts.len(), restored.parts.len());
        if count != restored_count {
            let call = &saved.call;
            return Err(format!("{call} of {count} would come back with {restored_count}"));
        }
        for (saved, restored) in saved.parts.iter_mut().zip(&mut restored.parts) {
            self.values(saved, restored)?;
        }
        Ok(())
    }

    /// Pairs the fields by their names, and then those that are left by their order.
    fn fields(self, saved: &mut Value, restored: &mut Value) -> Outcome {
        let mut lost = Vec::new();
        let partners = partners(&saved.parts, &restored.parts);
        for (field, partner) in saved.parts.iter_mut().zip(&partners) {
            match *partner {
                Some(index) => self.values(field, &mut restored.parts[index])?,
                None => lost.push(field),
            }
        }
        let paired = HashSet::<usize>::from_iter(partners.into_iter().flatten());
        let added = restored.parts.iter_mut().enumerate();
        let mut added = added.filter(|(index, _)| !paired.contains(index)).map(|(_, field)| field);
        let is_tolerant = self.tolerance == Tolerance::EditedTypes;
        for field in lost {
            if !(is_tolerant && added.any(|other| self.holds_the_same(field, other))) {
                return Err(describe(field, &saved.call, "would be lost"));
            }
        }
        match added.next() {
            Some(field) if !is_tolerant => Err(describe(field, &saved.call, "would be added")),
            _ => Ok(()),
        }
    }

    fn holds_the_same(self, saved: &mut Value, restored: &mut Value) -> bool {
        let contents = saved.parts.last_mut().zip(restored.parts.last_mut());
        contents.is_some_and(|(saved, restored)| self.values(saved, restored).is_ok())
    }
}

/// For each saved field, the index of the restored field of that name. A name may occur twice.
fn partners(saved: &[Value], restored: &[Value]) -> Vec<Option<usize>> {
    let mut indices = HashMap::<_, Vec<_>>::new();
    for (index, field) in restored.iter().enumerate().rev() {
        indices.entry(field.field_name()).or_default().push(index);
    }
    saved.iter().map(|field| indices.get_mut(&field.field_name())?.pop()).collect()
}

fn describe(field: &Value, owner: &Call, fate: &str) -> String {
    let name = field.field_name().map(|name| format!("`{name:.80}`"));
    format!("{} of {owner} {fate}", name.as_deref().unwrap_or("an entry"))
}

fn sort(value: &mut Value) {
    value.parts.iter_mut().for_each(sort);
    if matches!(value.call, Call::Seq | Call::Map) {
        value.parts.sort_unstable();
    }
}
