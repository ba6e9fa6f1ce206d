//! What a machine tells of its locals and its child: as it suspends, and again when a walk reaches it.

use core::any::type_name;
use core::fmt::Debug;
use std::boxed::Box;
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
pub(super) struct Description {
    pub(super) point: ResumePoint,
    pub(super) locals: Vec<Described>,
    pub(super) awaits: Option<&'static str>,
}

pub(super) struct Described {
    local: Local,
    /// A number or the like. Copying it is cheaper than formatting it.
    copy: Option<Box<dyn Debug + Send>>,
}

impl<'a, 'w> Visitor<'a, 'w> {
    pub(super) fn new(point: ResumePoint, walk: Option<&'a mut Walk<'w>>) -> Self {
        Self { description: Description { point, locals: Vec::new(), awaits: None }, walk }
    }

    /// Adds a local that may be read. The choices are integer literals: see [`Show`].
    pub fn value<T: Show<A> + Plain<B>, A, B>(&mut self, name: &'static str, local: &T, _: (A, B)) {
        let readable = Option::zip(self.walk.as_mut(), local.as_debug());
        let value =
            readable.map(|(walk, it)| walk.formatter.text(self.description.point, name, it));
        let (local, copy) = (Local { name, type_name: type_name::<T>(), value }, local.copied());
        self.description.locals.push(Described { local, copy });
    }

    /// Adds a local that may not.
    pub fn type_only<T>(&mut self, name: &'static str, _local: *const T) {
        let local = Local { name, type_name: type_name::<T>(), value: None };
        self.description.locals.push(Described { local, copy: None });
    }

    /// Adds the child.
    pub fn awaits<F>(&mut self, child: &F) {
        self.description.awaits = Some(type_name::<F>());
        if let Some(walk) = &mut self.walk {
            walk.child(child);
        }
    }
}

impl Description {
    pub(super) fn locals(&self) -> Vec<Local> {
        let local = |Described { local, copy }: &Described| {
            let copied = || copy.as_ref().map(|copy| format!("{copy:?}"));
            Local { value: local.value.clone().or_else(copied), ..*local }
        };
        self.locals.iter().map(local).collect()
    }
}

/// As [`Show`], for the small standard types.
pub trait Plain<Choice> {
    /// `None` for any other type.
    fn copied(&self) -> Option<Box<dyn Debug + Send>> {
        None
    }
}

impl<T> Plain<u8> for T {}

macro_rules! plain {
    ($($type:ty)*) => {$(
        impl Plain<i32> for $type {
            fn copied(&self) -> Option<Box<dyn Debug + Send>> {
                Some(Box::new(*self))
            }
        }
    )*};
}
plain!(bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize core::time::Duration);
