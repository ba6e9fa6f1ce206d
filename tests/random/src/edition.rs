//! The editions that a body can be compiled in.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edition(u16);

impl Edition {
    /// 2015 has no `async`, and so no oracle.
    pub const ALL: [Edition; 3] = [Edition(2018), Edition(2021), Edition::LATEST];
    pub const LATEST: Edition = Edition(2024);
}

impl Display for Edition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Edition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Edition, Self::Err> {
        let edition = Edition::ALL.into_iter().find(|edition| edition.to_string() == text);
        edition.ok_or("the editions are 2018, 2021 and 2024")
    }
}
