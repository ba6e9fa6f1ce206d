//! A machine by value as a [`Snapshot`], for `#[async_fn(serde)]`.

use core::mem;

use crate::machine::point::resume_point;
use crate::machine::{ByValue, Protocol, States};
use crate::snapshot::{Error, Record, Snapshot};

/// The state of a function that has `serde`.
///
/// # Safety
///
/// The closures of every [`ByValue`] with this state capture nothing.
pub unsafe trait SavableStates: States {
    /// A hash of the function's tokens.
    const FINGERPRINT: u64;
}

/// The closures that go between a state and its record.
#[derive(Clone, Copy)]
pub struct SavedBy<Save, Restore> {
    pub(crate) save: Save,
    /// Gives `None` if no state has the name.
    pub(crate) restore: Restore,
}

impl<State, Step, T, P, Fork, Shows, Save, Restore> Snapshot
    for ByValue<State, Step, T, P, Fork, Shows, SavedBy<Save, Restore>>
where
    State: SavableStates,
    Step: Copy,
    P: Protocol,
    Fork: Copy,
    Shows: Copy + crate::machine::ShowsState<State>,
    Save: Copy + Fn(&State, &mut Record) -> Result<(), Error>,
    Restore: Copy + Fn(&str, &mut Record) -> Result<Option<State>, Error>,
{
    fn to_record(&self) -> Result<Record, Error> {
        let point = resume_point(&self.state);
        if point.state == "Panicked" {
            return Err(Error::Panicked { function: point.function.into() });
        }
        let mut record = Record::new(point, State::FINGERPRINT);
        (self.saves.save)(&self.state, &mut record)?;
        Ok(record)
    }

    fn from_record(record: Record) -> Result<Self, Error> {
        // SAFETY: each is `()` or made of closures that capture nothing, as `SavableStates` promises.
        let (step, fork, shows, saves): (_, _, _, SavedBy<Save, Restore>) = unsafe { conjure() };
        let state = record.into_state(State::FUNCTION.0, State::FINGERPRINT, saves.restore)?;
        Ok(Self::from_parts(state, step, fork, shows, saves))
    }
}

/// Makes closures from their type, since a restore has no machine to copy them from.
///
/// # Safety
///
/// `F` holds only `()` and closures that capture nothing.
unsafe fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "a closure of a saved machine captures something") };
    // SAFETY: such a type has exactly one value, which has no bytes and stands for no proof.
    unsafe { mem::zeroed() }
}
