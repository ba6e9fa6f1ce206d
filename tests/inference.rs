//! The examples of `docs/inference.md`: each trick with which an expansion asks rustc about a type.

use std::cell::Cell;
use std::marker::PhantomData;

#[test]
#[expect(unreachable_code)]
fn dead_code_links_types() {
    fn link<T>(_: PhantomData<T>, _: T) {}
    fn size<T>(_: PhantomData<T>) -> usize {
        size_of::<T>()
    }

    let (layout, local) = (PhantomData, String::new());
    assert_eq!(size(layout), size_of::<String>());
    drop(local);
    return;
    // `local` has moved, and still gives `layout` its type.
    link(layout, local);
}

#[test]
#[expect(drop_bounds)]
fn ambiguity_rejects_a_trait() {
    trait HasNoDrop<Which> {}
    impl<T> HasNoDrop<()> for T {}
    impl<T: Drop> HasNoDrop<u8> for T {}
    fn destructured<T: HasNoDrop<Which>, Which>(value: T) -> T {
        value
    }

    assert_eq!(destructured(Some(1)), Some(1));
}

#[test]
#[allow(unreachable_code, clippy::diverging_sub_expression)]
fn a_guard_names_a_place() {
    let pointer = &String::from("kept");
    let address = 'view: {
        match *pointer {
            name if (break 'view &raw const name) => unreachable!(),
            _ => unreachable!(),
        }
    };
    assert_eq!(address, &raw const *pointer);
}

#[test]
fn a_closure_shows_what_a_call_consumes() {
    trait Verdict<const CONSUMES: bool> {}
    impl<F: Send> Verdict<true> for F {}
    impl<F: FnMut() -> u8> Verdict<false> for F {}
    fn consumes<const CONSUMES: bool>(_probe: impl Verdict<CONSUMES>) -> bool {
        CONSUMES
    }

    let cell = Cell::new(1_u8);
    assert!(!consumes(|| cell.get()));
    assert!(consumes(|| cell.into_inner()));
}

#[test]
fn an_inherent_method_wins_if_it_applies() {
    struct Question<T>(T);
    impl<T: Copy> Question<T> {
        fn is_copy(&self) -> bool {
            true
        }
    }
    trait Otherwise {
        fn is_copy(&self) -> bool {
            false
        }
    }
    impl<T> Otherwise for Question<T> {}

    assert!(Question(1).is_copy());
    assert!(!Question(String::new()).is_copy());
}

#[test]
fn a_literal_picks_an_impl() {
    trait Answer<Choice> {
        const IS_COPY: bool;
    }
    impl<T: Copy> Answer<i32> for T {
        const IS_COPY: bool = true;
    }
    impl<T> Answer<u8> for T {
        const IS_COPY: bool = false;
    }
    fn is_copy<T: Answer<Choice>, Choice>(_: &T, _: Choice) -> bool {
        T::IS_COPY
    }

    let mut later = None;
    assert!(!is_copy(&later, 0));
    later.replace(String::new());
    assert!(is_copy(&'a', 0));
}
