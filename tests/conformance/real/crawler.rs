//! A breadth-first crawler follows links and redirects over a mock site, up to a depth.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::collections::{BTreeSet, VecDeque};

enum Page {
    Links(&'static str),
    Redirect(&'static str),
    Missing,
}

#[async_fn]
fn get(path: &str) -> Page {
    yield_now!();
    match path {
        "/" => Page::Links("/docs /old /gone"),
        "/docs" => Page::Links("/ /docs/api /loop"),
        "/docs/api" => Page::Links("/too-deep"),
        "/old" => Page::Redirect("/docs"),
        "/loop" => Page::Redirect("/loop"),
        _ => Page::Missing,
    }
}

#[async_fn]
fn crawl(start: &str, max_depth: u32) -> (BTreeSet<String>, Vec<String>) {
    let mut seen = BTreeSet::from([start.to_owned()]);
    let mut broken = Vec::new();
    let mut queue = VecDeque::from([(start.to_owned(), 0)]);
    'pages: while let Some((path, depth)) = queue.pop_front() {
        let mut location = path.as_str();
        let mut hops = 0;
        let links = loop {
            match await_task!(get(location)) {
                Page::Links(links) => break links,
                Page::Redirect(to) if hops < 2 => (location, hops) = (to, hops + 1),
                _ => {
                    broken.push(path);
                    continue 'pages;
                }
            }
        };
        println!("{path} at depth {depth} via {location}");
        for link in links.split(' ').filter(|_| depth < max_depth) {
            if seen.insert(link.to_owned()) {
                yield_now!();
                queue.push_back((link.to_owned(), depth + 1));
            }
        }
    }
    (seen, broken)
}

pub fn main() {
    run(crawl("/", 2));
}
