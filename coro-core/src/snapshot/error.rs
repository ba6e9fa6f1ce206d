//! What can go wrong with a snapshot.

use alloc::string::String;

/// Why a machine was not saved, or not restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text does not start with a snapshot's header.
    #[error("this is not a snapshot: it does not start with `coro-snapshot` and a version")]
    NotASnapshot,
    /// It is in a format that this release does not read.
    #[error("the snapshot has version {version} of the format, which this program cannot read")]
    UnknownVersion {
        /// As the header gives it.
        version: u32,
    },
    /// It was cut short or altered.
    #[error("the snapshot is damaged: it does not match its checksum")]
    Damaged,
    /// The checksum is right, but the text is no state of the function, or nests too deeply.
    #[error("the snapshot is malformed: {reason}")]
    Malformed {
        /// What was found.
        reason: String,
    },
    /// Another function made it.
    #[error("the snapshot is of `{found}`, not of `{expected}`")]
    OtherFunction {
        /// The function that was to be restored.
        expected: String,
        /// The one that was saved.
        found: String,
    },
    /// The function, or that of a machine inside it, has been edited.
    #[error("`{function}` has changed since the snapshot was made")]
    Changed {
        /// The one that was edited.
        function: String,
    },
    /// A local would not come back as it was, or what was saved does not fit its type.
    #[error("the local `{local}` of `{function}` does not fit a snapshot: {reason}")]
    Local {
        /// The function that keeps it.
        function: String,
        /// Its name in the snapshot.
        local: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The machine has lost its locals.
    #[error("`{function}` has panicked, so there is nothing to save")]
    Panicked {
        /// The one that panicked.
        function: String,
    },
}
