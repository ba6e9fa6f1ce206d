//! Programs that must not compile, each with the errors that its author sees.

#[test]
fn errors_are_as_recorded() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
