//! The text format: each function's outline, its states, and then any other code that was asked for.

use std::fmt::{self, Display, Formatter};

use crate::Code;
use crate::machine::{
    Machine, OUTLINE_KEY, drop_order, is_label, one_line, place, waits_on, why_kept, why_room,
};

pub struct Text<'a>(pub &'a [Machine], pub Code);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, machine) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_heading(out, machine)?;
            write!(out, "\n-- Outline\n{OUTLINE_KEY}\n\n{}", machine.outline.text)?;
            write_states(out, machine)?;
            for stage in &machine.stages {
                write!(out, "\n-- {}\n\n{}", stage.heading, stage.code.text)?;
            }
            match (self.1, &machine.expansion) {
                (Code::Outline, _) if machine.stages.is_empty() && index + 1 == self.0.len() => {
                    writeln!(out, "\nFor the real expansion, add --expand.")?
                }
                (Code::Outline, _) | (_, None) => {}
                (Code::Folded, Some(expansion)) => write!(
                    out,
                    "\n-- Expansion; --expand=all unfolds it\n\n{}",
                    expansion.folded()
                )?,
                (Code::All, Some(expansion)) => {
                    write!(out, "\n-- Expansion\n\n{}", expansion.text)?
                }
            }
        }
        Ok(())
    }
}

fn write_heading(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    writeln!(out, "== {} ({}:{})", machine.path, machine.file, machine.source.first_line)?;
    writeln!(out, "{}", machine.form)?;
    for note in &machine.notes {
        writeln!(out, "Note: {note}")?;
    }
    for block in &machine.blocks {
        writeln!(
            out,
            "Note: Line {} makes a future with a machine of its own: {}",
            block.line, block.path
        )?;
    }
    Ok(())
}

fn write_states(out: &mut Formatter, machine: &Machine) -> fmt::Result {
    writeln!(out, "\n-- States")?;
    for arm in &machine.arms {
        writeln!(out, "\n{}, {}", arm.name, place(arm.line, &one_line(&arm.text)))?;
        writeln!(out, "    waits on  {}", waits_on(arm))?;
        if arm.kept.is_empty() {
            writeln!(out, "    keeps     nothing")?;
        }
        for (index, kept) in arm.kept.iter().enumerate() {
            let heading = if index == 0 { "keeps" } else { "" };
            writeln!(out, "    {heading:8}  {}: {}", kept.name, why_kept(kept))?;
        }
        for room in &arm.rooms {
            writeln!(out, "    room for  {}: {}", room.name, why_room(room))?;
        }
        if !is_label(arm) {
            writeln!(out, "    on drop   {}", drop_order(arm))?;
        }
        writeln!(out, "    goes to   {}", machine.target_names(arm))?;
    }
    Ok(())
}
