//! What a machine tells of its locals and its child: as it suspends, and again when a walk reaches it.

use core::any::type_name;
use core::time::Duration;
use std::format;
use std::vec::Vec;

use super::frame::Local;
use super::walk::Walk;
use crate::ResumePoint;
use crate::machine::Show;

/// Is given each local of a suspended machine, oldest first, and then its child.
pub struct Visitor<'a, 'w> {
    pub(super) description: Description,
    /// Without one the machine is just suspending, and none of the user's code may run.
    pub(super) walk: Option<&'a mut Walk<'w>>,
}

/// A suspended machine. It holds no pointer into that, so it can be shown at any time.
#[derive(Clone)]
pub(super) struct Description {
    pub(super) point: ResumePoint,
    pub(super) locals: Vec<Local>,
    pub(super) awaits: Option<&'static str>,
}

impl<'a, 'w> Visitor<'a, 'w> {
    pub(super) fn new(point: ResumePoint, walk: Option<&'a mut Walk<'w>>) -> Self {
        Self { description: Description { point, locals: Vec::new(), awaits: None }, walk }
    }

    /// Adds a local that may be read. The choice is an integer literal: see [`Show`].
    pub fn value<T: Show<Choice>, Choice>(&mut self, name: &'static str, local: &T, _: Choice) {
        let value = local.as_debug().and_then(|local| match &mut self.walk {
            Some(walk) => Some(walk.formatter.text(self.description.point, name, local)),
            None => is_plain::<T>().then(|| format!("{local:?}")),
        });
        self.description.locals.push(Local { name, type_name: type_name::<T>(), value });
    }

    /// Adds a local that may not.
    pub fn type_only<T>(&mut self, name: &'static str, _local: *const T) {
        self.description.locals.push(Local { name, type_name: type_name::<T>(), value: None });
    }

    /// Adds the child.
    pub fn awaits<F>(&mut self, child: &F) {
        self.description.awaits = Some(type_name::<F>());
        if let Some(walk) = &mut self.walk {
            walk.child(child);
        }
    }
}

/// Whether it is a number or the like, whose `Debug` is quick and is none of the user's code.
fn is_plain<T>() -> bool {
    macro_rules! is_among {
        ($($type:ty)*) => { $(typeid::of::<T>() == typeid::of::<$type>())||* };
    }
    is_among!(bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Duration)
}
