//! Compiles the C contenders.

fn main() {
    let sources = ["src/bin/resume/switch.c", "src/bin/step/protothreads.c"];
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    cc::Build::new().files(sources).compile("contenders");
}
