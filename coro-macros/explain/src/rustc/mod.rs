//! What rustc really built: the layout of each future, from the DWARF of a debug build.
//!
//! Only `measure` runs cargo and reads files, so the rest also builds for WebAssembly.

pub mod causes;
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "only `measure` makes layouts"))]
pub mod layout;
#[cfg(not(target_family = "wasm"))]
pub mod measure;
mod render;
pub mod text;
