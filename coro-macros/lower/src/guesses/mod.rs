//! Everything that the compiler concludes from how a name is spelled.
//!
//! A macro sees neither types nor what a name means. So each guess here says what makes it safe:
//! code that fails to compile if the guess is wrong, or that the result is the same either way.

mod combinators;
mod definitions;
mod macros;
mod methods;
mod names;
mod operators;
mod patterns;
mod references;
mod source_file;
mod surroundings;
mod types;

pub use combinators::*;
pub use definitions::*;
pub use macros::*;
pub use methods::*;
pub use names::*;
pub use operators::*;
pub use patterns::*;
pub use references::*;
pub use surroundings::*;
pub use types::*;

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
