//! Lets locals that are never in scope together share room.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::tree::LocalId;

pub enum Layout {
    One(LocalId),
    SideBySide(Box<[Layout; 2]>),
    Overlapping(Box<[Layout; 2]>),
}

pub struct Tenant {
    local: LocalId,
    stay: Range<usize>,
}

impl Tenant {
    pub fn new(local: LocalId, lifetimes: &BTreeMap<LocalId, Range<usize>>) -> Self {
        Self { local, stay: lifetimes.get(&local).cloned().unwrap_or(0..usize::MAX) }
    }
}

impl Layout {
    pub fn of(mut tenants: Vec<Tenant>) -> Option<Self> {
        tenants.sort_by_key(|tenant| tenant.stay.start);
        let mut groups: Vec<Vec<Tenant>> = Vec::new();
        let mut busy_until = 0;
        for tenant in tenants {
            let end = tenant.stay.end;
            match groups.last_mut() {
                Some(group) if tenant.stay.start < busy_until => group.push(tenant),
                _ => groups.push(vec![tenant]),
            }
            busy_until = busy_until.max(end);
        }
        balance(groups.into_iter().filter_map(Self::of_group).collect(), Self::Overlapping)
    }

    /// Those who stay to the end get room of their own. The others may still take turns.
    fn of_group(group: Vec<Tenant>) -> Option<Self> {
        let last = group.iter().map(|tenant| tenant.stay.end).max()?;
        let (staying, leaving): (Vec<_>, _) =
            group.into_iter().partition(|tenant| tenant.stay.end == last);
        let own = staying.into_iter().map(|tenant| Self::One(tenant.local));
        balance(own.chain(Self::of(leaving)).collect(), Self::SideBySide)
    }
}

/// A balanced tree keeps the type shallow.
fn balance(mut parts: Vec<Layout>, pair: fn(Box<[Layout; 2]>) -> Layout) -> Option<Layout> {
    if parts.len() <= 1 {
        return parts.pop();
    }
    let second = parts.split_off(parts.len() / 2);
    Some(pair(Box::new([balance(parts, pair)?, balance(second, pair)?])))
}
