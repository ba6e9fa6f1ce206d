//! Saves a suspended machine as text, and restores it, in this process or in another.
//!
//! ```
//! use coro_core::{generator, snapshot, yield_value};
//!
//! #[generator(yields = u32, serde)]
//! fn squares(count: u32) {
//!     for number in 1..=count {
//!         yield_value!(number * number);
//!     }
//! }
//!
//! let mut first = squares(3);
//! assert_eq!(first.next(), Some(1));
//! let text = snapshot::save(&first)?;
//!
//! assert!(snapshot::restore(squares, &text)?.eq([4, 9]));
//! # Ok::<(), snapshot::Error>(())
//! ```
//!
//! A snapshot holds the locals and the awaited child, and is tied to the tokens of their functions.
//! It also names the types, fields and variants in the locals. It knows nothing of statics, or of
//! other functions.

mod checked;
mod compare;
mod error;
mod reader;
mod record;
mod survey;
mod text;
mod untagged;
mod value;
mod writer;

use alloc::boxed::Box;
use alloc::string::String;
use core::pin::Pin;

pub use error::Error;
pub(crate) use record::{Field, Record, Saved};

use crate::Generator;
use crate::protothread::NeedsContext;

/// The machine of a function that has `serde` in its attribute.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine that can be saved",
    note = "write `serde` in its function's attribute, as in `#[async_fn(serde)]`",
    note = "for a machine under `pin!`, pass `&*machine`"
)]
pub trait Snapshot: Sized {
    #[doc(hidden)]
    fn to_record(&self) -> Result<Record, Error>;

    #[doc(hidden)]
    fn from_record(record: Record) -> Result<Self, Error>;
}

impl<M: Snapshot> Snapshot for Generator<M> {
    fn to_record(&self) -> Result<Record, Error> {
        self.machine.to_record()
    }

    fn from_record(record: Record) -> Result<Self, Error> {
        M::from_record(record).map(Self::new)
    }
}

impl<M: Snapshot> Snapshot for NeedsContext<M> {
    fn to_record(&self) -> Result<Record, Error> {
        self.machine.to_record()
    }

    fn from_record(record: Record) -> Result<Self, Error> {
        M::from_record(record).map(Self::new)
    }
}

impl<M: Snapshot> Snapshot for Pin<Box<M>> {
    fn to_record(&self) -> Result<Record, Error> {
        M::to_record(self)
    }

    fn from_record(record: Record) -> Result<Self, Error> {
        M::from_record(record).map(Box::pin)
    }
}

/// A function of up to twelve parameters. It names the type of its machine, which code cannot.
pub trait MachineFn<Args> {
    /// What it returns.
    type Machine;
}

macro_rules! machine_fn {
    ($($first:ident $($rest:ident)*)?) => {
        impl<Function, M, $($first, $($rest),*)?> MachineFn<($($first, $($rest),*)?)> for Function
        where
            Function: FnOnce($($first, $($rest),*)?) -> M,
        {
            type Machine = M;
        }
        $(machine_fn!($($rest)*);)?
    };
}
machine_fn!(A B C D E F G H I J K L);

/// The text from which [`restore`] makes a machine that goes on as this one would.
///
/// To prove that, it restores a copy of each local, compares the two, and drops the copy.
///
/// # Errors
///
/// If the machine has panicked, or a local would not come back as it is, or nests too deeply.
pub fn save(machine: &impl Snapshot) -> Result<String, Error> {
    text::write(&machine.to_record()?)
}

/// The machine that was saved as `text`. The function is not called: it only gives the type.
///
/// A restored future has no waker yet: poll it, or spawn it.
///
/// # Errors
///
/// If the text is damaged, or is not of this function and these types as they now stand.
/// See [`Error`].
pub fn restore<F, Args>(_function: F, text: &str) -> Result<F::Machine, Error>
where
    F: MachineFn<Args, Machine: Snapshot>,
{
    Snapshot::from_record(text::read(text)?)
}
