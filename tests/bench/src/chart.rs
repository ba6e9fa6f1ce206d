//! Draws the ratios as bars that start at 1, on a scale where half and double are equally long.

use crate::figures::Figure;

const WIDTH: usize = 900;
const LINE: usize = 22;
const TOP: usize = 64;
const TITLES_END: f64 = 310.0;
const PAR: f64 = 590.0;
const DOUBLING: f64 = 64.0;
const TICKS: [f64; 7] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0];

fn x(ratio: f64) -> f64 {
    (PAR + DOUBLING * ratio.clamp(TICKS[0], TICKS[TICKS.len() - 1]).log2()).round()
}

fn bar(index: usize, Figure { title, best_peer, ratio, .. }: &Figure) -> String {
    let middle = TOP + index * LINE + LINE / 2;
    let colour = if ratio.median <= 1.0 { "#4a90d9" } else { "#e8833a" };
    let (end, least, most) = (x(ratio.median), x(ratio.least), x(ratio.most));
    let (baseline, label, median) = (middle + 4, x(f64::MAX) + 16.0, ratio.median);
    format!(
        r##"<text x="{TITLES_END}" y="{baseline}" text-anchor="end">{title}</text>
<path d="M{PAR} {middle}H{end}" stroke="{colour}" stroke-width="14"/>
<path d="M{least} {middle}H{most}" stroke="#222"/>
<text x="{label}" y="{baseline}">{median:.2} of {best_peer}</text>
"##
    )
}

pub fn draw(figures: &[Figure]) -> String {
    let bottom = TOP + figures.len() * LINE;
    let tick = |ratio: f64| {
        let (x, baseline) = (x(ratio), TOP - 8);
        let colour = if ratio == 1.0 { "#222" } else { "#ddd" };
        let label = if ratio < 1.0 { format!("1/{}", ratio.recip()) } else { ratio.to_string() };
        format!(
            r#"<path d="M{x} {TOP}V{bottom}" stroke="{colour}"/>
<text x="{x}" y="{baseline}" text-anchor="middle">{label}</text>
"#
        )
    };
    let ticks: String = TICKS.into_iter().map(tick).collect();
    let bars: String = figures.iter().enumerate().map(|(at, figure)| bar(at, figure)).collect();
    let height = bottom + 12;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
<text x="16" y="26" font-size="15">coro's cost against the best peer. Left of 1 is cheaper; thin lines span the rounds.</text>
{ticks}{bars}</svg>
"##
    )
}
