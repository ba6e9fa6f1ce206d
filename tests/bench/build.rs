//! Compiles the C contender.

fn main() {
    println!("cargo::rerun-if-changed=src/bin/resume/switch.c");
    cc::Build::new().file("src/bin/resume/switch.c").compile("switch");
}
