//! Turns a row's samples into ratios, and those into a line of the table.

use crate::rows::{Row, Unit};

pub const HEADING: &str = "\
| Work | coro | Peers, best first | Ratio to the best (spread) | Target |
| --- | --- | --- | --- | --- |";

/// One contender's cost in each round.
pub struct Series {
    pub contender: &'static str,
    pub costs: Vec<f64>,
}

impl Series {
    fn median(&self) -> f64 {
        Spread::of(self.costs.iter().copied()).median
    }

    /// Divides the two figures that the table shows. The spread pairs the samples by round.
    fn ratio_to(&self, peer: &Series) -> Spread {
        let by_round = self.costs.iter().zip(&peer.costs).map(|(ours, theirs)| ours / theirs);
        Spread { median: self.median() / peer.median(), ..Spread::of(by_round) }
    }
}

pub struct Spread {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        Self { least: values[0], median, most: values[last] }
    }
}

/// One of our contenders against the best peer of its row.
pub struct Figure {
    pub title: String,
    pub best_peer: &'static str,
    pub ratio: Spread,
    /// The ratio to native, if the row counts a resume.
    pub resume: Option<f64>,
    pub table_line: String,
}

impl Unit {
    fn show(self, cost: f64) -> String {
        match self {
            Self::Bytes => format!("{cost:.0} B"),
            Self::Instructions => format!("{cost:.1} instructions"),
            Self::Nanoseconds if cost < 100.0 => format!("{cost:.1} ns"),
            Self::Nanoseconds if cost < 1e3 => format!("{cost:.0} ns"),
            Self::Nanoseconds if cost < 1e8 => format!("{:.2} µs", cost / 1e3),
            Self::Nanoseconds => format!("{:.2} s", cost / 1e9),
        }
    }
}

fn verdict(row: &Row, ours: &Series, peers: &[Series]) -> Option<String> {
    let target = row.target?;
    let peer = peers.iter().find(|peer| target.of.contains(&peer.contender))?;
    let ratio = ours.ratio_to(peer).median;
    let verdict = if ratio <= target.at_most { "met" } else { "**missed**" };
    Some(format!("{:?} of {}: {verdict}, {ratio:.2}", target.at_most, peer.contender))
}

pub fn figures(row: &Row, series: Vec<Series>) -> Vec<Figure> {
    let (ours, mut peers): (Vec<_>, Vec<_>) =
        series.into_iter().partition(|series| row.ours.contains(&series.contender));
    peers.sort_by(|a, b| a.median().total_cmp(&b.median()));
    let show_peer = |peer: &Series| format!("{} {}", peer.contender, row.unit.show(peer.median()));
    let all_peers = peers.iter().map(show_peer).collect::<Vec<_>>().join(", ");

    let figure = |ours: &Series| {
        let title = match ours.contender.strip_prefix("coro-") {
            Some(driver) => format!("{}, on {driver}", row.title),
            None => row.title.clone(),
        };
        let ratio = ours.ratio_to(&peers[0]);
        let spread = match ours.costs.len() {
            1 => String::new(),
            _ => format!(" ({:.2} to {:.2})", ratio.least, ratio.most),
        };
        let table_line = format!(
            "| {title} | {} | {all_peers} | {:.2}{spread} | {} |",
            row.unit.show(ours.median()),
            ratio.median,
            verdict(row, ours, &peers).unwrap_or_default(),
        );
        let native = peers.iter().find(|peer| peer.contender == "native");
        let resume =
            native.filter(|_| row.name.starts_with("resume-")).map(|it| ours.ratio_to(it).median);
        Figure { title, best_peer: peers[0].contender, ratio, resume, table_line }
    };
    ours.iter().map(figure).collect()
}

/// The median and the worst of the rows that count a resume, if any ran.
pub fn resume_summary(figures: &[Figure]) -> Option<String> {
    let ratios: Vec<_> = figures.iter().filter_map(|figure| figure.resume).collect();
    let bodies = ratios.len();
    let Spread { median, most, .. } = (bodies > 0).then(|| Spread::of(ratios.into_iter()))?;
    Some(format!(
        "Over {bodies} bodies, a resume takes {median:.2} of native's instructions at the median, \
         and {most:.2} at worst."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_to_the_best_peer_and_the_target_to_the_named_one() {
        let row = crate::rows::all().into_iter().find(|row| row.name == "spawn").unwrap();
        let series = |contender, costs: [f64; 3]| Series { contender, costs: costs.into() };
        let samples = vec![
            series("coro", [10.0, 30.0, 20.0]),
            series("async-executor", [25.0, 25.0, 60.0]),
            series("monoio", [10.0, 10.0, 10.0]),
        ];
        assert!(figures(&row, samples)[0].table_line.ends_with(
            "| 20.0 ns | monoio 10.0 ns, async-executor 25.0 ns | 2.00 (1.00 to 3.00) \
             | 0.6 of async-executor: **missed**, 0.80 |"
        ));
    }
}
