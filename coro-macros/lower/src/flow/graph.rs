//! A control-flow graph with one event in each node, and the loop that solves a problem on it.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use crate::tree::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub usize);

pub enum Event {
    Nothing,
    /// The local comes into scope, without a value.
    Declare(LocalId),
    /// It gets a value. The site is that of an assignment or a pattern.
    Init {
        local: LocalId,
        site: Option<SiteId>,
    },
    Use {
        local: LocalId,
        site: Option<SiteId>,
        effect: Effect,
        loan: Option<Loan>,
    },
    /// A pattern has taken all of it.
    Take(LocalId),
    /// A pattern has matched.
    Matched(SiteId),
    Boundary {
        scope: Vec<LocalId>,
    },
}

/// What a use does to the local's value, if it is the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Moves or copies it.
    Passes,
    /// Moves it, and it is known not to be `Copy`.
    Moves,
    /// Calls a method that may take `self`.
    MayConsume,
}

/// A borrow that may outlast its statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loan {
    /// Of the local itself.
    Storage,
    /// Of the local itself, and plainly not mutable.
    Shared,
    /// Of what the local points at, if it is a `&mut`.
    Pointee,
}

impl Event {
    pub fn local(&self) -> Option<LocalId> {
        match *self {
            Self::Declare(local) | Self::Take(local) => Some(local),
            Self::Init { local, .. } | Self::Use { local, .. } => Some(local),
            _ => None,
        }
    }

    pub fn site(&self) -> Option<SiteId> {
        match *self {
            Self::Init { site, .. } | Self::Use { site, .. } => site,
            Self::Matched(site) => Some(site),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

struct Node {
    event: Event,
    before: Vec<NodeId>,
    after: Vec<NodeId>,
}

#[derive(Default)]
pub struct Graph(Vec<Node>);

impl Graph {
    pub fn add(&mut self, event: Event) -> NodeId {
        self.0.push(Node { event, before: Vec::new(), after: Vec::new() });
        NodeId(self.0.len() - 1)
    }

    pub fn link(&mut self, from: NodeId, to: NodeId) {
        self.0[from.0].after.push(to);
        self.0[to.0].before.push(from);
    }

    pub fn events(&self) -> impl Iterator<Item = (NodeId, &Event)> {
        self.0.iter().enumerate().map(|(index, node)| (NodeId(index), &node.event))
    }

    /// For each node, the locals of which something is true on some path that flows into it.
    pub fn solve(
        &self,
        direction: Direction,
        locals: usize,
        transfer: &dyn Fn(NodeId, &Event, &mut FixedBitSet),
    ) -> Vec<FixedBitSet> {
        let mut sets = vec![FixedBitSet::with_capacity(locals); self.0.len()];
        let mut stale: BTreeSet<_> = (0..self.0.len()).map(NodeId).collect();
        let mut outflow = FixedBitSet::with_capacity(locals);
        let forward = direction == Direction::Forward;
        while let Some(id) = if forward { stale.pop_first() } else { stale.pop_last() } {
            let node = &self.0[id.0];
            outflow.clone_from(&sets[id.0]);
            transfer(id, &node.event, &mut outflow);
            for &next in if forward { &node.after } else { &node.before } {
                if !outflow.is_subset(&sets[next.0]) {
                    sets[next.0].union_with(&outflow);
                    stale.insert(next);
                }
            }
        }
        sets
    }
}
