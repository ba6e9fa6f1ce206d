//! What rustc really built: the layout of each future, from the DWARF of a debug build.
//!
//! Only `measure` runs cargo and reads files, so the rest also builds for WebAssembly.

pub mod causes;
pub mod layout;
#[cfg(not(target_family = "wasm"))]
pub mod measure;
mod render;
pub mod text;
