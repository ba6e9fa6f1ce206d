//! What is saved of one machine. A machine inside it is a record among its locals.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use core::borrow::Borrow;

use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::value::Value;
use super::{Error, Snapshot, checked};
use crate::ResumePoint;
use crate::machine::Codec;

/// The most machines that may lie inside one another. RON has to be able to read that many.
pub(super) const MOST_MACHINES: usize = 32;

/// A state, with its locals. These fields are the stored format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record<Local = Saved> {
    function: String,
    fingerprint: String,
    state: String,
    locals: BTreeMap<String, Local>,
}

/// A local of a record.
#[derive(Serialize, Deserialize)]
pub enum Saved {
    Value(Value),
    Machine(Record),
    /// The RON of either. Only the local's type says which, and the text names no types.
    #[serde(skip)]
    Version1(Box<RawValue>),
}

/// A record of version 1 of the format.
pub(super) type Version1 = Record<Box<RawValue>>;

impl From<Version1> for Record {
    fn from(Record { function, fingerprint, state, locals }: Version1) -> Self {
        let locals = locals.into_iter().map(|(name, text)| (name, Saved::Version1(text))).collect();
        Self { function, fingerprint, state, locals }
    }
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
            self.locals.remove(local).ok_or_else(|| field.error("it is missing"))?,
            field,
        )
    }

    /// The longest chain of machines that starts with this one.
    fn depth(&self) -> usize {
        let depths = self.locals.values().map(|local| match local {
            Saved::Machine(record) => record.depth(),
            Saved::Value(_) | Saved::Version1(_) => 0,
        });
        1 + depths.max().unwrap_or(0)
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
    /// `Restored` is the type that will read the value.
    pub(crate) fn write<T, Restored>(self, value: &T) -> Result<Saved, Error>
    where
        T: Serialize + ?Sized,
        Restored: DeserializeOwned + Borrow<T>,
    {
        checked::save::<T, Restored>(value).map(Saved::Value).map_err(|error| self.error(error))
    }

    pub(crate) fn read<T: Serialize + DeserializeOwned>(self, saved: Saved) -> Result<T, Error> {
        match saved {
            Saved::Value(value) => checked::restore(value).map_err(|error| self.error(error)),
            Saved::Machine(_) => Err(self.error("it was saved as a machine")),
            Saved::Version1(text) => self.parse(&text),
        }
    }

    pub(crate) fn write_machine(self, machine: &impl Snapshot) -> Result<Saved, Error> {
        let record = machine.to_record()?;
        if record.depth() >= MOST_MACHINES {
            return Err(self.error(format!("machines nest more than {MOST_MACHINES} deep")));
        }
        Ok(Saved::Machine(record))
    }

    pub(crate) fn read_machine<M: Snapshot>(self, saved: Saved) -> Result<M, Error> {
        M::from_record(match saved {
            Saved::Value(_) => return Err(self.error("it was not saved as a machine")),
            Saved::Machine(record) => record,
            Saved::Version1(text) => self.parse::<Version1>(&text)?.into(),
        })
    }

    fn parse<T: DeserializeOwned>(self, text: &RawValue) -> Result<T, Error> {
        text.into_rust().map_err(|error| self.error(error.code))
    }

    fn error(self, reason: impl ToString) -> Error {
        let (function, local) = (self.function.into(), self.local.into());
        Error::Local { function, local, reason: reason.to_string() }
    }
}
