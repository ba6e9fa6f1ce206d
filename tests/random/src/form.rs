//! The kinds of function that a body can belong to.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::ty::Ty;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Future,
    Generator,
    /// A generator with `resumes`.
    Coroutine,
    Stream,
}

impl Form {
    pub const WEIGHTED: &[(u32, Form)] =
        &[(3, Form::Future), (1, Form::Generator), (1, Form::Coroutine), (1, Form::Stream)];

    pub fn awaits(self) -> bool {
        matches!(self, Form::Future | Form::Stream)
    }

    /// The type of a `yield_value!`.
    pub fn resumes(self) -> Ty {
        if self == Form::Coroutine { Ty::Loud } else { Ty::Unit }
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Form {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Form, Self::Err> {
        let mut forms = Form::WEIGHTED.iter().map(|&(_, form)| form);
        forms
            .find(|form| form.to_string() == name)
            .ok_or("the forms are future, generator, coroutine and stream")
    }
}
