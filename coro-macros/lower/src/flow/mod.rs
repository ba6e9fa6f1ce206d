//! Data flow: which locals are read again, hold a value, or are borrowed.
//!
//! It runs twice. On the source tree it tells the early passes which uses are last, and whether a
//! boundary lies ahead. On the cut arms it tells [`storage`](crate::storage) what each state keeps.
//! A boundary is where one arm ends and another begins: a suspension, a loop head or a join.

mod build;
mod graph;
mod loans;

pub use graph::Event;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::cut::Arm;
use crate::tree::*;
use graph::{Direction, Effect, Graph, Loan, NodeId};

pub struct Facts {
    graph: Graph,
    sites: BTreeMap<SiteId, NodeId>,
    live: Vec<FixedBitSet>,
    named: Vec<FixedBitSet>,
    held_ahead: Vec<FixedBitSet>,
    full: Vec<FixedBitSet>,
    empty: Vec<FixedBitSet>,
    borrowed: Vec<FixedBitSet>,
    shared: Vec<FixedBitSet>,
    reborrowed: Vec<FixedBitSet>,
}

/// What may be true of one local at one boundary.
#[derive(Clone, Copy)]
pub struct Status {
    /// Its value is read again.
    pub live: bool,
    /// It is read or assigned again.
    pub named: bool,
    /// On some path here it has a value.
    pub full: bool,
    /// On some path here it has none.
    pub empty: bool,
    /// Something may point at it.
    pub borrowed: bool,
    /// It may be a `&mut`, and something may point through it.
    pub reborrowed: bool,
    /// One of those borrows may be mutable.
    pub lent_mutably: bool,
}

pub struct Boundary<'a> {
    pub scope: &'a [LocalId],
    node: NodeId,
}

impl Facts {
    pub fn of_source(body: &Body, cx: &Context) -> Self {
        Self::solve(build::source(body, cx), cx.locals.count())
    }

    pub fn of_arms(arms: &[Arm], cx: &Context) -> Self {
        Self::solve(build::arms(arms, cx), cx.locals.count())
    }

    fn solve(graph: Graph, count: usize) -> Self {
        let backward = |transfer: &dyn Fn(&Event, &mut FixedBitSet)| {
            graph.solve(Direction::Backward, count, &|_, event, set| transfer(event, set))
        };
        let live = backward(&|event, set| match *event {
            Event::Use { local, .. } => set.insert(local.0),
            Event::Declare(local) | Event::Init { local, .. } => set.remove(local.0),
            _ => {}
        });
        let named = backward(&|event, set| match *event {
            Event::Use { local, .. } | Event::Init { local, .. } => set.insert(local.0),
            Event::Declare(local) => set.remove(local.0),
            _ => {}
        });
        let held_ahead = backward(&|event, set| match event {
            Event::Boundary { scope } => set.extend(scope.iter().map(|local| local.0)),
            Event::Declare(local) | Event::Init { local, .. } => set.remove(local.0),
            _ => {}
        });

        // Passing a local by value moves it, unless it is read again: then it was `Copy`.
        let forward = |transfer: &dyn Fn(&Event, bool) -> Option<bool>| {
            graph.solve(Direction::Forward, count, &|node, event, set| {
                if let Some(local) = event.local()
                    && let Some(bit) = transfer(event, !live[node.0].contains(local.0))
                {
                    set.set(local.0, bit);
                }
            })
        };
        let full = forward(&|event, last| match event {
            Event::Init { .. } => Some(true),
            Event::Declare(_) | Event::Take(_) => Some(false),
            Event::Use { effect: Effect::Passes | Effect::Moves, .. } if last => Some(false),
            _ => None,
        });
        let empty = forward(&|event, last| match event {
            Event::Init { .. } => Some(false),
            Event::Declare(_) | Event::Take(_) => Some(true),
            Event::Use { effect, .. } if last && *effect != Effect::Reads => Some(true),
            _ => None,
        });
        let loaned = |kind| {
            forward(&|event, last| match event {
                Event::Declare(_) | Event::Init { .. } => Some(false),
                Event::Use { effect: Effect::Moves, .. } if last => Some(false),
                Event::Use { loan, .. } if *loan == Some(kind) => Some(true),
                _ => None,
            })
        };
        let [borrowed, shared, reborrowed] =
            [Loan::Storage, Loan::Shared, Loan::Pointee].map(loaned);
        let sites = graph.events().filter_map(|(node, event)| Some((event.site()?, node)));
        let sites = sites.collect();
        Self { graph, sites, live, named, held_ahead, full, empty, borrowed, shared, reborrowed }
    }

    fn after(&self, sets: &[FixedBitSet], site: SiteId, local: LocalId) -> Option<bool> {
        Some(sets[self.sites.get(&site)?.0].contains(local.0))
    }

    /// Whether no path from `site` reads `local`. Inside a closure, nothing is known.
    pub fn is_dead(&self, site: SiteId, local: LocalId) -> bool {
        self.after(&self.live, site, local) == Some(false)
    }

    pub fn is_named_after(&self, site: SiteId, local: LocalId) -> bool {
        self.after(&self.named, site, local) == Some(true)
    }

    /// Whether what `local` holds at `site` may still be in scope at a boundary.
    pub fn is_held_ahead(&self, site: SiteId, local: LocalId) -> bool {
        self.after(&self.held_ahead, site, local) == Some(true)
    }

    pub fn mark_last_uses(&self, block: &mut Block) {
        block.for_each_child_mut(&mut |expr, _| {
            expr.for_each_mention(&mut |mention| {
                mention.last = self.is_dead(mention.site, mention.local);
            });
        });
    }

    /// The locals that get a value which no path reads.
    pub fn given_unread_values(&self) -> impl Iterator<Item = LocalId> {
        self.graph.events().filter_map(|(node, event)| match *event {
            Event::Init { local, .. } if !self.live[node.0].contains(local.0) => Some(local),
            _ => None,
        })
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.graph.events().map(|(_, event)| event)
    }

    /// After the cut, there is one for each arm but the first, in order.
    pub fn boundaries(&self) -> impl Iterator<Item = Boundary<'_>> {
        self.graph.events().filter_map(|(node, event)| match event {
            Event::Boundary { scope } => Some(Boundary { scope, node }),
            _ => None,
        })
    }

    pub fn status(&self, boundary: &Boundary<'_>, local: LocalId) -> Status {
        let at = |sets: &[FixedBitSet]| sets[boundary.node.0].contains(local.0);
        Status {
            live: at(&self.live),
            named: at(&self.named),
            full: at(&self.full),
            empty: at(&self.empty),
            borrowed: at(&self.borrowed) || at(&self.shared),
            reborrowed: at(&self.reborrowed),
            lent_mutably: at(&self.borrowed) || at(&self.reborrowed),
        }
    }
}

impl Status {
    /// Whether a state has to hold the local.
    pub fn is_kept(self, local: &Local) -> bool {
        let is_declared_again = local.origin == Origin::Late && !self.full;
        (self.named && !is_declared_again) || (self.full && local.shape.may_need_drop())
    }
}
