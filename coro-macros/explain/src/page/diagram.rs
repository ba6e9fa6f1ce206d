//! Draws a machine as SVG: one column in source order, so that it stays narrow however it branches.
//!
//! An edge to the next node is a straight arrow. Any other runs in a lane beside the column, on the
//! right if it leads down and on the left if it leads back. Edges to one node share their lane.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use html_escape::{encode_double_quoted_attribute as encode_attribute, encode_text};
use unicode_width::UnicodeWidthStr;

use crate::machine::{Edge, Machine, is_label, shortened};

const LONGEST_NAME: usize = 28;
/// The page's font size. The drawing scales with it.
const EM: f64 = 16.0;
const COLUMN_WIDTH: f64 = 0.61 * EM;
const NODE_HEIGHT: f64 = 24.0;
const ROW_HEIGHT: f64 = 38.0;
const LANE_WIDTH: f64 = 14.0;
/// Edges arrive this far above a node's middle, and leave this far below it.
const PORT_OFFSET: f64 = 5.0;
const CORNER: f64 = 5.0;
const MARGIN: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Left = -1,
    Right = 1,
}

/// The edges that reach one node from one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bundle {
    side: Side,
    to: usize,
}

impl Bundle {
    /// `None` for a straight arrow.
    fn of(&Edge { from, to, .. }: &Edge) -> Option<Self> {
        (to != from + 1)
            .then_some(Self { side: if to > from { Side::Right } else { Side::Left }, to })
    }
}

fn middle_of(node: usize) -> f64 {
    node as f64 * ROW_HEIGHT
}

/// Counted outwards from 1. Short bundles go inside, so that few lines cross.
fn assign_lanes(machine: &Machine) -> BTreeMap<Bundle, usize> {
    let mut extents = BTreeMap::<Bundle, Range<f64>>::new();
    for edge in machine.edges() {
        let Some(bundle) = Bundle::of(&edge) else { continue };
        let (departure, arrival) =
            (middle_of(edge.from) + PORT_OFFSET, middle_of(edge.to) - PORT_OFFSET);
        let extent = extents.entry(bundle).or_insert(arrival..arrival);
        *extent = extent.start.min(departure)..extent.end.max(departure);
    }
    let mut extents = Vec::from_iter(extents);
    extents.sort_by(|(_, a), (_, b)| (a.end - a.start).total_cmp(&(b.end - b.start)));
    let mut lanes = BTreeMap::new();
    for (index, (bundle, extent)) in extents.iter().enumerate() {
        let overlaps = |(other, span): &&(Bundle, Range<f64>)| {
            other.side == bundle.side && span.start < extent.end && extent.start < span.end
        };
        let inside = extents[..index].iter().filter(overlaps).map(|(other, _)| lanes[other]).max();
        lanes.insert(*bundle, inside.unwrap_or(0) + 1);
    }
    lanes
}

pub struct Diagram<'a>(pub &'a Machine);

impl Display for Diagram<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let machine = self.0;
        let nodes = 0..machine.arms.len() + usize::from(machine.can_finish());
        let columns =
            nodes.clone().map(|index| shortened(machine.name_at(index), LONGEST_NAME).width());
        let half_width = (columns.max().unwrap_or(0) as f64 * COLUMN_WIDTH + EM) / 2.0;
        let lanes = assign_lanes(machine);
        let distance = |lane: usize| half_width + PORT_OFFSET + lane as f64 * LANE_WIDTH;
        let [left, right] = [Side::Left, Side::Right].map(|side| {
            let used =
                lanes.iter().filter(|(bundle, _)| bundle.side == side).map(|(_, lane)| *lane);
            distance(used.max().unwrap_or(0)) + MARGIN
        });
        let top = NODE_HEIGHT / 2.0 + MARGIN;
        let (width, height) = (left + right, middle_of(nodes.len() - 1) + 2.0 * top);
        writeln!(
            out,
            "<svg viewBox=\"-{left:.0} -{top} {width:.0} {height}\" style=\"--width:{:.1}rem;--height:{:.1}rem\">",
            width / EM,
            height / EM,
        )?;
        for edge in machine.edges() {
            let path = match Bundle::of(&edge) {
                Some(bundle) => around(&edge, bundle.side, half_width, distance(lanes[&bundle])),
                None => format!(
                    "M0,{} v{}",
                    middle_of(edge.from) + NODE_HEIGHT / 2.0,
                    ROW_HEIGHT - NODE_HEIGHT
                ),
            };
            let (class, from) = (if edge.is_jump { "edge jump" } else { "edge" }, edge.from);
            writeln!(
                out,
                "<path class=\"{class}\" data-arm=\"{from}\" marker-end=\"url(#head)\" d=\"{path}\"/>"
            )?;
        }
        nodes.into_iter().try_for_each(|index| write_node(out, machine, index, half_width))?;
        writeln!(out, "</svg>")
    }
}

/// Its corners are round, so that a line which joins a lane differs from one that crosses it.
fn around(edge: &Edge, side: Side, half_width: f64, distance: f64) -> String {
    let sign = f64::from(side as i8);
    let (near, far, corner) = (sign * half_width, sign * distance, sign * CORNER);
    let (start, end) = (middle_of(edge.from) + PORT_OFFSET, middle_of(edge.to) - PORT_OFFSET);
    format!(
        "M{near:.1},{start} H{:.1} q{corner},0 {corner},{corner} V{} q0,{corner} {},{corner} H{near:.1}",
        far - corner,
        end - corner,
        -corner,
    )
}

fn write_node(
    out: &mut Formatter,
    machine: &Machine,
    index: usize,
    half_width: f64,
) -> fmt::Result {
    let (name, arm) = (machine.name_at(index), machine.arms.get(index));
    let class = arm.map_or("end", |arm| if is_label(arm) { "label" } else { "state" });
    writeln!(
        out,
        "<g class=\"node {class}\" data-arm=\"{index}\" tabindex=\"0\" role=\"button\" \
         aria-label=\"{}\" transform=\"translate(0 {})\">\
         <rect x=\"-{half_width:.1}\" y=\"-{}\" width=\"{:.1}\" height=\"{NODE_HEIGHT}\"/>\
         <text y=\"5.5\">{}</text></g>",
        encode_attribute(name),
        middle_of(index),
        NODE_HEIGHT / 2.0,
        2.0 * half_width,
        encode_text(&shortened(name, LONGEST_NAME)),
    )
}
