use std::process::{Command, Output};

fn parallel(limit: &str) -> Output {
    // With the features of this test, so that the library is not built again.
    let features = if cfg!(feature = "net") { "threads,net" } else { "threads" };
    Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--features", features, "--example", "parallel", "--", limit])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo should start")
}

#[test]
fn parallel_counts_the_same_on_one_worker_and_two() {
    let output = parallel("100004");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let [one, two, speed_up] = *printed.lines().collect::<Vec<_>>() else { panic!("{printed}") };
    // There are 9,592 below 100,000, and 100,003 is one more.
    assert!(one.starts_with("workers: 1, primes below 100004: 9593, "), "{one}");
    assert!(two.starts_with("workers: 2, primes below 100004: 9593, "), "{two}");
    assert!(speed_up.starts_with("speed-up: "), "{speed_up}");
}

#[test]
fn parallel_refuses_what_is_not_a_number() {
    let output = parallel("many");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("usage: parallel [LIMIT]"));
}
