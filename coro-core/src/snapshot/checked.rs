//! Goes between a typed value and its calls, and fails rather than lose anything on the way.

use alloc::format;
use core::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::compare::{Tolerance, compare};
use super::reader::read;
use super::survey::Survey;
use super::untagged::UntaggedTypes;
use super::value::{Value, ValueError};
use super::writer::write;

/// The calls of `value`, once a `Restored` that is read from them has made the same.
pub(super) fn save<T, Restored>(value: &T) -> Result<Value, ValueError>
where
    T: Serialize + ?Sized,
    Restored: DeserializeOwned + Borrow<T>,
{
    let (mut survey, untagged) = (Survey::default(), UntaggedTypes::default());
    let saved = write(value, &mut survey)?;
    survey.refuse_lossy()?;
    let restored: Restored = read(&saved, &untagged)
        .map_err(|error| ValueError(format!("it could not be restored: {error}")))?;
    let mut restored_survey = Survey::of_variants(untagged.clone());
    let mut restored = write(restored.borrow(), &mut restored_survey)?;
    if saved != restored {
        // The comparison may sort what it is given.
        compare(&mut saved.clone(), &mut restored, Tolerance::None)?;
    }
    if !untagged.is_empty() {
        let mut survey = Survey::of_variants(untagged);
        write(value, &mut survey)?;
        if survey.into_variants() != restored_survey.into_variants() {
            let reason =
                "an untagged enum would come back as another variant that is written alike";
            return Err(ValueError(reason.into()));
        }
    }
    Ok(saved)
}

/// The value that was saved. Its type may have been edited since, so it has to make those calls again.
pub(super) fn restore<T: Serialize + DeserializeOwned>(mut saved: Value) -> Result<T, ValueError> {
    let restored = read(&saved, &UntaggedTypes::default())?;
    compare(&mut saved, &mut write(&restored, &mut Survey::default())?, Tolerance::EditedTypes)?;
    Ok(restored)
}
