//! Machines that are stepped by hand, their holders, and `wait_until!`.

#![forbid(unsafe_code)]

mod context;
mod fit;
mod holders;
mod shared;
mod step;
mod wait_until;
