//! Draws an await tree as text.

use core::fmt::{self, Display, Write};
use std::collections::BTreeMap;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::names::{short_type, task_name};
use super::{Branch, BranchId, Branches, Frame, Joins};
use crate::ResumePoint;

/// Each frame is indented further, so a deep recursion would fill the screen with margins.
const MAX_DEPTH: usize = 100;

/// Writes what a task's own future waits for, with `margin` before each line.
pub(super) fn write_tree(
    f: &mut fmt::Formatter<'_>,
    frames: &[Frame],
    joins: &Joins,
    branches: Option<&Branches>,
    margin: &str,
) -> fmt::Result {
    write_items(f, &awaited_items(frames, None, joins, branches, 0), margin)
}

/// A line of the drawing, with what hangs from it.
#[derive(Default)]
struct Item {
    heading: String,
    locals: Vec<String>,
    below: Vec<Item>,
}

fn write_items(f: &mut fmt::Formatter<'_>, items: &[Item], margin: &str) -> fmt::Result {
    for (index, Item { heading, locals, below }) in items.iter().enumerate() {
        let (corner, trunk) =
            if index + 1 == items.len() { ("└─", "   ") } else { ("├─", "│  ") };
        writeln!(f, "{margin}{corner} {}", OneLine(heading))?;
        let margin = [margin, trunk].concat();
        let trunk = if below.is_empty() { "  " } else { "│ " };
        locals.iter().try_for_each(|local| writeln!(f, "{margin}{trunk} {}", OneLine(local)))?;
        write_items(f, below, &margin)?;
    }
    Ok(())
}

/// The frames that are not drawn yet, by their branch.
type Unplaced<'a> = BTreeMap<Option<BranchId>, Vec<&'a Frame>>;

/// The machines that an await has polled, and then its combinator or its leaf.
fn awaited_items(
    frames: &[Frame],
    awaits: Option<&str>,
    joins: &Joins,
    branches: Option<&Branches>,
    depth: usize,
) -> Vec<Item> {
    let mut unplaced = Unplaced::new();
    frames.iter().for_each(|frame| unplaced.entry(frame.branch).or_default().push(frame));
    let mut items = take_frames(&mut unplaced, None, depth);
    if let Some(branches) = branches {
        let mut below = branch_items(branches, &mut unplaced, depth);
        // These are in branches that are not listed.
        below.extend(unplaced.into_values().flatten().map(|frame| frame_item(frame, depth)));
        let heading = branches.combinator.to_string() + &joined(joins);
        items.push(Item { heading, below, ..Item::default() });
        return items;
    }
    items.extend(unplaced.into_values().flatten().map(|frame| frame_item(frame, depth)));
    let leaf = awaits.filter(|_| frames.is_empty());
    let leaf = leaf.or((!joins.tasks.is_empty()).then_some("JoinHandle"));
    items.extend(
        leaf.map(|leaf| Item { heading: task_name(leaf) + &joined(joins), ..Item::default() }),
    );
    items
}

fn take_frames(unplaced: &mut Unplaced<'_>, branch: Option<BranchId>, depth: usize) -> Vec<Item> {
    unplaced.remove(&branch).into_iter().flatten().map(|frame| frame_item(frame, depth)).collect()
}

fn frame_item(frame: &Frame, depth: usize) -> Item {
    if depth == MAX_DEPTH {
        return Item { heading: "…".into(), ..Item::default() };
    }
    let locals = frame.locals.iter().map(|local| match &local.value {
        Some(value) => format!("{} = {value}", local.name),
        None => format!("{}: {}", local.name, short_type(local.type_name)),
    });
    Item {
        heading: DisplayPoint(&frame.point).to_string(),
        locals: locals.collect(),
        below: awaited_items(
            &frame.children,
            frame.awaits,
            &frame.joins,
            frame.branches.as_ref(),
            depth + 1,
        ),
    }
}

fn branch_items(branches: &Branches, unplaced: &mut Unplaced<'_>, depth: usize) -> Vec<Item> {
    let mut items = Vec::new();
    for Branch { id, source, awaits, joins, branches } in &branches.listed {
        let mut below = take_frames(unplaced, Some(*id), depth);
        below.extend(branches.iter().flat_map(|inner| branch_items(inner, unplaced, depth)));
        let name = branches.as_ref().map_or_else(|| task_name(awaits), |it| it.combinator.into());
        let heading = match source {
            Some(source) if below.is_empty() => format!("{source}: {name}"),
            Some(source) => source.clone(),
            None => name,
        };
        items.push(Item { heading: heading + &joined(joins), below, ..Item::default() });
    }
    let more = (branches.more > 0).then(|| format!("{} more branches", branches.more));
    items.extend(more.map(|heading| Item { heading, ..Item::default() }));
    items
}

/// As in ` for task 2, task 3`.
fn joined(Joins { tasks, more }: &Joins) -> String {
    let tasks = Vec::from_iter(tasks.iter().map(|task| format!("task {task}"))).join(", ");
    match more {
        _ if tasks.is_empty() => tasks,
        0 => format!(" for {tasks}"),
        more => format!(" for {tasks} and {more} more"),
    }
}

/// A resume point, as dumps and traces show it.
pub(super) struct DisplayPoint<'a>(pub(super) &'a ResumePoint);

impl Display for DisplayPoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ResumePoint { function, state, file, line, .. } = self.0;
        write!(f, "{function} in {state}, {}:{line}", OneLine(file))
    }
}

/// Text that cannot break the line, reorder it or steer a terminal. A `Debug` may write anything.
pub(super) struct OneLine<'a>(pub(super) &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            let steers = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            match steers || character.is_control() {
                true => write!(f, "{}", character.escape_default()),
                false => f.write_char(character),
            }
        })
    }
}
