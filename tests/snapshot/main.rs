//! Saving a machine as text, and restoring it.

mod changes;
mod damage;
mod depth;
mod edited_types;
mod machines;
mod released;
mod resume;
mod round_trip;
mod stored;
mod values;
