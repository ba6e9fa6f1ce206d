//! What is saved of one machine. A machine inside it is a record among its locals.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};

use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Error;
use crate::ResumePoint;
use crate::machine::Codec;

/// A state, with its locals as text. These fields are the stored format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    function: String,
    fingerprint: String,
    state: String,
    locals: BTreeMap<String, Box<RawValue>>,
}

impl Record {
    pub(crate) fn new(point: ResumePoint, fingerprint: u64) -> Self {
        Self {
            function: point.function.into(),
            fingerprint: hex(fingerprint),
            state: point.state.into(),
            locals: BTreeMap::new(),
        }
    }

    /// Adds a local.
    pub fn save<T>(&mut self, local: &str, value: &T, codec: Codec<T>) -> Result<(), Error> {
        let saved = (codec.save)(value, Field { function: &self.function, local })?;
        self.locals.insert(local.into(), saved);
        Ok(())
    }

    /// Takes a local out.
    pub fn restore<T>(&mut self, local: &str, codec: Codec<T>) -> Result<T, Error> {
        let field = Field { function: &self.function, local };
        (codec.restore)(
            &self.locals.remove(local).ok_or_else(|| field.error("it is missing"))?,
            field,
        )
    }

    /// Checks whose record this is, and that `restore` takes every local.
    pub(crate) fn into_state<State>(
        mut self,
        function: &str,
        fingerprint: u64,
        restore: impl Fn(&str, &mut Self) -> Result<Option<State>, Error>,
    ) -> Result<State, Error> {
        if self.function != function {
            return Err(Error::OtherFunction { expected: function.into(), found: self.function });
        }
        if self.fingerprint != hex(fingerprint) {
            return Err(Error::Changed { function: self.function });
        }
        let name = self.state.clone();
        let reason = match (restore(&name, &mut self)?, self.locals.keys().next()) {
            (Some(state), None) => return Ok(state),
            (Some(_), Some(local)) => format!("`{function}` keeps no `{local}` in `{name}`"),
            (None, _) => format!("`{function}` cannot be restored to a state `{name}`"),
        };
        Err(Error::Malformed { reason })
    }
}

fn hex(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}

/// A local of a record, which an error has to name.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    function: &'a str,
    local: &'a str,
}

impl Field<'_> {
    pub(crate) fn write(self, value: &impl Serialize) -> Result<Box<RawValue>, Error> {
        RawValue::from_rust(value).map_err(|error| self.error(error))
    }

    pub(crate) fn read<T: DeserializeOwned>(self, saved: &RawValue) -> Result<T, Error> {
        saved.into_rust().map_err(|error| self.error(error.code))
    }

    pub(crate) fn error(self, reason: impl ToString) -> Error {
        let (function, local) = (self.function.into(), self.local.into());
        Error::Local { function, local, reason: reason.to_string() }
    }
}
