//! The text format: each function's states, then its code.

use std::fmt::{self, Display, Formatter};

use crate::machine::{Machine, one_line, place, waits_on};

pub struct Text<'a>(pub &'a [Machine]);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, machine) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_states(out, machine)?;
            for stage in &machine.stages {
                write!(out, "\n-- {}\n\n{}", stage.heading, stage.code)?;
            }
            if machine.stages.is_empty() {
                write!(out, "\n-- Expansion\n\n{}", machine.expansion)?;
            }
        }
        Ok(())
    }
}

fn write_states(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    writeln!(out, "== {} ({}:{})", machine.path, machine.file, machine.source.first_line)?;
    writeln!(out, "{}", machine.form)?;
    for note in &machine.notes {
        writeln!(out, "Note: {note}")?;
    }
    for arm in &machine.arms {
        writeln!(out, "\n{}, {}", arm.name, place(arm.line, &one_line(&arm.text)))?;
        writeln!(out, "    waits on  {}", waits_on(arm))?;
        if arm.kept.is_empty() {
            writeln!(out, "    keeps     nothing")?;
        }
        for (index, kept) in arm.kept.iter().enumerate() {
            let heading = if index == 0 { "keeps" } else { "" };
            writeln!(out, "    {heading:8}  {}: {}", kept.name, kept.why)?;
        }
        writeln!(out, "    goes to   {}", machine.target_names(arm))?;
    }
    Ok(())
}
