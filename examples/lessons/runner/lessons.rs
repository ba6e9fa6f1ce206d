//! The lessons, in the order of their numbers.

pub struct Lesson {
    /// The name of its files, with no extension.
    pub name: &'static str,
    /// What a check says while the exercise is not solved.
    pub hint: &'static str,
}

/// The first is in C.
pub const LESSONS: [Lesson; 14] = [
    Lesson { name: "switch", hint: "What must outlive a suspension belongs in the struct." },
    Lesson {
        name: "by_hand",
        hint: "Each new suspension needs a variant, which holds what is read after it.",
    },
    Lesson {
        name: "by_macro",
        hint: "The two new lines come after the loop, with a suspension between them.",
    },
    Lesson { name: "locals", hint: "A local that was borrowed is kept until its scope ends." },
    Lesson {
        name: "wakers",
        hint: "Whoever returns `Pending` must see to it that the waker is called.",
    },
    Lesson { name: "pinning", hint: "A pinned future cannot move, but a pointer to it can." },
    Lesson { name: "cancel", hint: "Only destructors run when a future is dropped." },
    Lesson {
        name: "scheduler",
        hint: "A woken task becomes the `head`, and the old `head` its `next`.",
    },
    Lesson { name: "reactor", hint: "No new event comes for bytes that have already arrived." },
    Lesson {
        name: "in_place",
        hint: "The suspension goes inside the loop, after the test of `count`.",
    },
    Lesson {
        name: "generators",
        hint: "The first input is the `#[resume]` parameter; `yield_value!` gives the others.",
    },
    Lesson {
        name: "join",
        hint: "`join!` takes any future, even one that awaits two others in turn.",
    },
    Lesson {
        name: "select",
        hint: "A cancelled `next_line` drops its locals, but `self` lives on.",
    },
    Lesson {
        name: "send",
        hint: "`guard` is kept until its scope ends, and `main` must use the worker.",
    },
];
