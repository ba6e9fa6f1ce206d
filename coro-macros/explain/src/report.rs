//! The machines of one file.

use anyhow::{Error, Result, anyhow, ensure};
use clap::ValueEnum;

use crate::find::Function;
use crate::machine::{Machine, Refusal};
use crate::page::{Articles, Page};
use crate::{Diagnostic, Pass, Source, graph, text};

/// How to show the machines.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The outline, then the states
    Text,
    /// A Mermaid flowchart
    Mermaid,
    /// A Graphviz graph
    Dot,
    /// One offline page, with the source, a diagram, the outline and the expansion
    Html,
}

/// How much code the text format shows.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Code {
    /// Only the outline
    #[value(skip)]
    Outline,
    /// The expansion, with its plumbing folded
    Folded,
    /// The whole expansion
    All,
}

/// The functions of a file that could be explained, and why the others could not.
pub struct Report {
    title: String,
    pub(crate) machines: Vec<Machine>,
    pub(crate) refusals: Vec<Refusal>,
    code: Code,
}

impl Report {
    /// Explains each async function that answers to `wanted`, or all of them. It is an error if
    /// not even one can be explained.
    pub fn new(source: &Source, wanted: Option<&str>, stages: Option<Pass>) -> Result<Self> {
        let report = Self::with_refusals(source, wanted, stages)?;
        ensure!(!report.machines.is_empty(), report.failures().join("\n"));
        Ok(report)
    }

    /// As [`Report::new`], even if every function is refused. A syntax error is a [`Diagnostic`].
    pub fn with_refusals(
        source: &Source,
        wanted: Option<&str>,
        stages: Option<Pass>,
    ) -> Result<Self> {
        let functions = Function::all_in(&source.parse()?);
        let (mut machines, mut refusals) = (Vec::new(), Vec::new());
        for function in Function::answering(&functions, wanted) {
            if let Some(tokens) = &function.tokens {
                match Machine::new(source, function, tokens, stages) {
                    Ok(machine) => machines.push(machine),
                    Err(refusal) => refusals.push(refusal),
                }
            }
        }
        if machines.is_empty() && refusals.is_empty() {
            return Err(nothing_found(source, &functions, wanted));
        }
        Ok(Self {
            title: source.path.display().to_string(),
            machines,
            refusals,
            code: Code::Outline,
        })
    }

    /// Makes the text show more than the outline.
    pub fn showing(self, code: Code) -> Self {
        Self { code, ..self }
    }

    /// Why each function that was left out was.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.refusals.iter().flat_map(|refusal| refusal.causes.clone()).collect()
    }

    /// The part of the page that shows the functions.
    pub fn articles(&self) -> String {
        Articles { machines: &self.machines, refusals: &self.refusals, layouts: &[] }.to_string()
    }

    /// A message, with its place, for each function that was left out.
    pub fn failures(&self) -> Vec<String> {
        self.refusals.iter().map(Refusal::to_string).collect()
    }

    /// The whole output.
    pub fn render(&self, format: Format) -> String {
        let Self { title, machines, refusals, .. } = self;
        match format {
            Format::Text => text::Text(machines, self.code).to_string(),
            Format::Mermaid => graph::Mermaid(machines).to_string(),
            Format::Dot => graph::Dot(machines).to_string(),
            Format::Html => Page {
                title,
                articles: Articles { machines, refusals, layouts: &[] },
                notices: &[],
                recording: None,
            }
            .to_string(),
        }
    }
}

pub(crate) fn nothing_found(
    source: &Source,
    functions: &[Function],
    wanted: Option<&str>,
) -> Error {
    let file = source.path.display();
    let explainable = functions.iter().filter(|function| function.tokens.is_some());
    let paths = Vec::from_iter(explainable.map(Function::path));
    let Some(wanted) = wanted.filter(|_| !paths.is_empty()) else {
        return anyhow!(
            "{file}: nothing to explain: no function or block is `async`, or has `#[async_fn]` or `#[generator]`"
        );
    };
    if let Some(plain) = functions.iter().find(|function| function.answers_to(wanted)) {
        let place = source.place(plain.name_span.start());
        return anyhow!(
            "{place}: `{wanted}` is not `async` and has no `#[async_fn]`, `#[generator]` or `async` block"
        );
    }
    let hint = match Pass::from_str(wanted, false) {
        Ok(_) => format!(". For the pass, write `--stage={wanted}`"),
        Err(_) => String::new(),
    };
    anyhow!("{file}: no function is named `{wanted}`; it has {}{hint}", paths.join(", "))
}
