//! Draws a machine as SVG. The `layout` crate places the nodes and routes the edges.

use std::fmt::{self, Display, Formatter};

use html_escape::{encode_double_quoted_attribute as encode_attribute, encode_text};
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use unicode_width::UnicodeWidthStr;

use crate::machine::{Edge, Machine, is_label, shortened};

/// Layout takes more than linear time, and nobody could read a larger drawing.
const MOST_NODES: usize = 40;
const MOST_EDGES: usize = 80;
/// The search for fewer crossings is the slowest part.
const MOST_UNTANGLED_EDGES: usize = 40;
const LONGEST_NAME: usize = 28;
/// The page's font size. The drawing scales with it.
const EM: f64 = 16.0;
const COLUMN_WIDTH: f64 = 0.61 * EM;
const NODE_HEIGHT: f64 = 28.0;
const GAP: Point = Point { x: 20.0, y: 23.0 };
const LOOP_REACH: f64 = 36.0;
const MARGIN: f64 = 8.0;

pub struct Diagram<'a>(pub &'a Machine);

impl Display for Diagram<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let machine = self.0;
        let nodes = 0..machine.arms.len() + usize::from(machine.can_finish());
        if nodes.len() > MOST_NODES || machine.edges().count() > MOST_EDGES {
            writeln!(
                out,
                "<p>Too large to draw here; <code>--format dot</code> has no limit.</p>"
            )?;
            for index in nodes {
                let name = encode_text(machine.name_at(index));
                writeln!(out, "<button class=\"node\" data-arm=\"{index}\">{name}</button>")?;
            }
            return Ok(());
        }

        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let handles = Vec::from_iter(nodes.map(|index| graph.add_node(element(machine, index))));
        for Edge { from, to, is_jump } in machine.edges().filter(|edge| edge.from != edge.to) {
            // A caption gives an edge a lane of its own, apart from the one that comes back.
            let is_mutual = machine.arms.get(to).is_some_and(|arm| arm.next.contains(&from));
            let mut arrow = Arrow::simple(if is_mutual { " " } else { "" });
            if is_jump {
                arrow.line_style = LineStyleKind::Dashed;
            }
            graph.add_edge(arrow, handles[from], handles[to]);
        }
        // What follows a loop goes below its body, as in the source. That keeps the drawing narrow.
        for (index, pair) in handles.windows(2).enumerate() {
            if machine.targets(&machine.arms[index]).iter().all(|&to| to <= index) {
                graph.add_edge(Arrow::invisible(), pair[0], pair[1]);
            }
        }
        let mut canvas = Canvas::default();
        let skips_untangling = machine.edges().count() > MOST_UNTANGLED_EDGES;
        graph.do_it(false, skips_untangling, false, &mut canvas);
        for edge in machine.edges().filter(|edge| edge.from == edge.to) {
            canvas.draw_loop(graph.pos(handles[edge.from]), edge.is_jump);
        }

        let corner = |pick: fn(f64, f64) -> f64| {
            let pick = |a: Point, b: Point| Point::new(pick(a.x, b.x), pick(a.y, b.y));
            canvas.extent.iter().copied().reduce(pick).unwrap_or(Point::zero())
        };
        let origin = corner(f64::min).sub(Point::splat(MARGIN));
        let size = corner(f64::max).add(Point::splat(MARGIN)).sub(origin);
        writeln!(
            out,
            "<svg viewBox=\"{:.0} {:.0} {:.0} {:.0}\" style=\"--width:{:.1}rem;--height:{:.1}rem\">\n{}",
            origin.x,
            origin.y,
            size.x,
            size.y,
            size.x / EM,
            size.y / EM,
            canvas.edges
        )?;
        for (index, &handle) in handles.iter().enumerate() {
            write_node(out, machine, index, graph.pos(handle))?;
        }
        writeln!(out, "</svg>")
    }
}

fn element(machine: &Machine, index: usize) -> Element {
    let columns = shortened(machine.name_at(index), LONGEST_NAME).width().max(8);
    let size = Point::new(columns as f64 * COLUMN_WIDTH + EM, NODE_HEIGHT);
    // An element is told which way its own content runs, which is across the graph's direction.
    let mut element = Element::create(
        ShapeKind::new_box(""),
        StyleAttr::simple(),
        Orientation::LeftToRight,
        size,
    );
    let has_loop = machine.arms.get(index).is_some_and(|arm| arm.next.contains(&index));
    let room = if has_loop { GAP.add(Point::new(2.0 * LOOP_REACH, 0.0)) } else { GAP };
    element.pos = Position::new(Point::zero(), size, Point::zero(), room);
    element
}

fn write_node(out: &mut Formatter, machine: &Machine, index: usize, at: Position) -> fmt::Result {
    let (Point { x, y }, Point { x: width, y: height }) = (at.center(), at.size(false));
    let (name, arm) = (machine.name_at(index), machine.arms.get(index));
    let class = arm.map_or("end", |arm| if is_label(arm) { "label" } else { "state" });
    writeln!(
        out,
        "<g class=\"node {class}\" data-arm=\"{index}\" tabindex=\"0\" role=\"button\" \
         aria-label=\"{}\" transform=\"translate({x:.1} {y:.1})\">\
         <rect x=\"{:.1}\" y=\"{:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"/>\
         <text y=\"5.5\">{}</text>",
        encode_attribute(name),
        -width / 2.0,
        -height / 2.0,
        encode_text(&shortened(name, LONGEST_NAME)),
    )?;
    writeln!(out, "</g>")
}

/// Takes the edges from the layout. The nodes are written afterwards, with their own markup.
#[derive(Default)]
struct Canvas {
    edges: String,
    /// Points that the view must include.
    extent: Vec<Point>,
}

impl Canvas {
    /// An edge from a node to itself, which the layout would draw as a knot.
    fn draw_loop(&mut self, node: Position, is_dashed: bool) {
        let side = node.center().add(Point::new(node.size(false).x / 2.0, 0.0));
        let at = |x, y| side.add(Point::new(x, y * NODE_HEIGHT));
        let pull = 2.0 * LOOP_REACH;
        let path = [(at(0.0, 0.25), at(pull, 1.3)), (at(pull, -1.3), at(0.0, -0.25))];
        self.draw_arrow(&path, is_dashed, (false, true), &StyleAttr::simple(), None, "");
    }
}

impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        corner: Point,
        size: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.extent.extend([corner, corner.add(size)]);
    }

    /// The first pair is the start and its control point; each other is a control point and an end.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        is_dashed: bool,
        (is_reversed, _): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let mut data = String::new();
        for (index, &(a, b)) in path.iter().enumerate() {
            // The layout's control points suit wider gaps than ours, and would overshoot.
            let halfway = a.add(b).scale(0.5);
            let (a, b) = if index == 0 { (a, halfway) } else { (halfway, b) };
            let (before, between) = [("M", " C"), (" ", " "), (" S", " ")][index.min(2)];
            data += &format!("{before}{:.1},{:.1}{between}{:.1},{:.1}", a.x, a.y, b.x, b.y);
            self.extent.extend([a, b]);
        }
        let class = if is_dashed { "edge jump" } else { "edge" };
        let head = if is_reversed { "marker-start" } else { "marker-end" };
        self.edges += &format!("<path class=\"{class}\" {head}=\"url(#head)\" d=\"{data}\"/>\n");
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
