//! Functions that cannot be saved, each with the errors that its author sees.
//!
//! They are here because trybuild passes on no features of a package without a library.

#![cfg(feature = "serde")]

#[test]
fn errors_are_as_recorded() {
    trybuild::TestCases::new().compile_fail("tests/unsavable/*.rs");
}
