//! Saving a machine as text, and restoring it.

mod changes;
mod damage;
mod machines;
mod resume;
mod stored;
mod values;
