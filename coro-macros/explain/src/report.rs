//! The machines of one file.

use anyhow::{Error, Result, anyhow, ensure};
use clap::ValueEnum;

use crate::find::Function;
use crate::machine::Machine;
use crate::page::Page;
use crate::{Pass, Source, graph, text};

/// How to show the machines.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The states, then the expansion
    Text,
    /// A Mermaid flowchart
    Mermaid,
    /// A Graphviz graph
    Dot,
    /// One offline page, with the source, a diagram and the expansion
    Html,
}

/// The functions of a file that could be explained, and why the others could not.
pub struct Report {
    title: String,
    pub(crate) machines: Vec<Machine>,
    failures: Vec<Error>,
}

impl Report {
    /// Explains each async function that answers to `wanted`, or all of them. It is an error if
    /// not even one can be explained.
    pub fn new(source: &Source, wanted: Option<&str>, stages: Option<Pass>) -> Result<Self> {
        let functions = Function::all_in(&source.parse()?);
        let (mut machines, mut failures) = (Vec::new(), Vec::new());
        for function in &functions {
            if let Some(tokens) = &function.tokens
                && wanted.is_none_or(|wanted| function.answers_to(wanted))
            {
                match Machine::new(source, function, tokens, stages) {
                    Ok(machine) => machines.push(machine),
                    Err(failure) => failures.push(failure),
                }
            }
        }
        if machines.is_empty() && failures.is_empty() {
            return Err(nothing_found(source, &functions, wanted));
        }
        let report = Self { title: source.path.display().to_string(), machines, failures };
        ensure!(!report.machines.is_empty(), report.failures().join("\n"));
        Ok(report)
    }

    /// A message, with its place, for each function that was left out.
    pub fn failures(&self) -> Vec<String> {
        self.failures.iter().map(Error::to_string).collect()
    }

    /// The whole output.
    pub fn render(&self, format: Format) -> String {
        let Self { title, machines, .. } = self;
        match format {
            Format::Text => text::Text(machines).to_string(),
            Format::Mermaid => graph::Mermaid(machines).to_string(),
            Format::Dot => graph::Dot(machines).to_string(),
            Format::Html => {
                Page { title, machines, notices: &self.failures(), recording: None }.to_string()
            }
        }
    }
}

pub(crate) fn nothing_found(source: &Source, functions: &[Function], wanted: Option<&str>) -> Error {
    let file = source.path.display();
    let explainable = functions.iter().filter(|function| function.tokens.is_some());
    let paths = Vec::from_iter(explainable.map(Function::path));
    let Some(wanted) = wanted.filter(|_| !paths.is_empty()) else {
        return anyhow!(
            "{file}: nothing to explain: no function with a body is `async`, or has `#[async_fn]` or `#[generator]`"
        );
    };
    if let Some(plain) = functions.iter().find(|function| function.answers_to(wanted)) {
        let place = source.place(plain.name_span.start());
        return anyhow!(
            "{place}: `{wanted}` is not `async` and has no `#[async_fn]` or `#[generator]`"
        );
    }
    let hint = match Pass::from_str(wanted, false) {
        Ok(_) => format!(". For the pass, write `--stage={wanted}`"),
        Err(_) => String::new(),
    };
    anyhow!("{file}: no function is named `{wanted}`; it has {}{hint}", paths.join(", "))
}
