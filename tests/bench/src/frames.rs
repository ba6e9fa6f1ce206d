//! Frame sizes over the conformance cases, against native `async fn`.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{build_conformance, output_of, text_of};
use crate::figures::Spread;

pub const NAME: &str = "frame-cases";

struct Case {
    name: String,
    ours: u32,
    native: u32,
}

impl Case {
    fn ratio(&self) -> f64 {
        f64::from(self.ours) / f64::from(self.native)
    }
}

/// The largest future that one build of a case hands to `tests/conformance/support.rs`, if any.
fn largest_frame(tests: &Path, case: &str, side: &str) -> Result<Option<u32>> {
    let mut command = Command::new(tests);
    command.args(["--exact", case, "--nocapture"]);
    command.env("CORO_CONFORMANCE_SIDE", side).env("CORO_FRAME_SIZES", "1");
    let printed = String::from_utf8(output_of(&mut command)?.stderr)?;
    Ok(printed.lines().filter_map(|line| line.strip_prefix("frame: ")?.parse().ok()).max())
}

pub fn summary() -> Result<String> {
    let tests = build_conformance()?;
    let list = text_of(Command::new(&tests).args(["--list", "::"]))?;
    let mut cases = Vec::new();
    for name in list.lines().filter_map(|line| line.strip_suffix(": test")) {
        let ours = largest_frame(&tests, name, "lowered")?;
        if let (Some(ours), Some(native)) = (ours, largest_frame(&tests, name, "native")?) {
            cases.push(Case { name: name.replace("::", "/"), ours, native });
        }
    }
    ensure!(!cases.is_empty(), "no conformance case reported a frame");
    cases.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let worst = &cases[cases.len() - 1];
    Ok(format!(
        "Over {} conformance cases, our frame is {:.2} of native's at the median, and no larger in \
         {}. The worst is `{}`, at {:.2}: {} bytes against {}.",
        cases.len(),
        Spread::of(cases.iter().map(Case::ratio)).median,
        cases.iter().filter(|case| case.ours <= case.native).count(),
        worst.name,
        worst.ratio(),
        worst.ours,
        worst.native,
    ))
}
