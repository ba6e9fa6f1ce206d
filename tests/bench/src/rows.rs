//! What is measured, against whom, and to what target.

pub struct Row {
    /// What picks the row on the command line.
    pub name: String,
    pub title: String,
    pub unit: Unit,
    pub source: Source,
    pub rounds: usize,
    pub ours: &'static [&'static str],
    pub peers: &'static [&'static str],
    pub target: Option<Target>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Nanoseconds,
    Bytes,
    Instructions,
}

#[derive(Clone, Copy)]
pub enum Source {
    Program { program: Program, work: &'static str, size: u64 },
    ColdBuild,
}

/// One of `bin/`.
#[derive(Clone, Copy, PartialEq)]
pub struct Program {
    pub name: &'static str,
    pub features: &'static str,
    /// It uses unstable features of the compiler.
    pub is_unstable: bool,
}

/// Our cost is to be at most this share of the cheapest of these peers'.
#[derive(Clone, Copy)]
pub struct Target {
    pub at_most: f64,
    pub of: &'static [&'static str],
}

const RESUME: Program = Program { name: "resume", features: "", is_unstable: false };
const STEP: Program = Program { name: "step", features: "", is_unstable: false };
const ITERATE: Program = Program { name: "iterate", features: "", is_unstable: true };
const TASKS: Program = Program { name: "tasks", features: "", is_unstable: false };
const HEAP: Program = Program { name: "heap", features: "", is_unstable: false };
const POOL: Program = Program { name: "pool", features: "io", is_unstable: false };
const ECHO: Program = Program { name: "echo", features: "io", is_unstable: false };

const NATIVE: &[&str] = &["native"];
const TOKIO: &[&str] = &["tokio"];
const WITH_HANDLES: &[&str] = &["tokio", "async-executor", "monoio"];
const SERVERS: &[&str] = &["tokio", "monoio"];

impl Program {
    fn on(self, work: &'static str, size: u64) -> Source {
        Source::Program { program: self, work, size }
    }
}

impl Row {
    fn new(name: &str, title: &str, source: Source, peers: &'static [&'static str]) -> Self {
        let (name, title, unit) = (name.to_owned(), title.to_owned(), Unit::Nanoseconds);
        Self { name, title, unit, source, rounds: 7, ours: &["coro"], peers, target: None }
    }

    fn target(self, at_most: f64, of: &'static [&'static str]) -> Self {
        Self { target: Some(Target { at_most, of }), ..self }
    }

    /// Sizes are the same every time.
    fn in_bytes(self) -> Self {
        Self { unit: Unit::Bytes, rounds: 1, ..self }
    }

    fn ten_times(&self) -> Self {
        let Source::Program { program, work, size } = self.source else {
            unreachable!("only a program has a size")
        };
        Self {
            name: format!("{}-x10", self.name),
            title: format!("{}, ten times as many", self.title.split(',').next().unwrap()),
            source: program.on(work, size * 10),
            rounds: self.rounds.min(3),
            target: None,
            ..*self
        }
    }
}

fn machines() -> Vec<Row> {
    let resume = |body, title, peers| Row {
        unit: Unit::Instructions,
        rounds: 1,
        ..Row::new(&format!("resume-{body}"), title, RESUME.on(body, 100_000), peers)
            .target(1.2, NATIVE)
    };
    let frame = |name, work, title| Row::new(name, title, RESUME.on(work, 1), NATIVE).in_bytes();
    let with_c = &["native", "C"];
    vec![
        resume("copy", "Resume a loop that reads into a buffer and writes it", NATIVE),
        resume("calls", "Resume a loop that awaits a function of its own kind", NATIVE),
        resume("tries", "Resume a loop over ours over a native one, with `?`", NATIVE),
        resume("owns", "Resume a loop with three owned locals", NATIVE),
        resume("matches", "Resume a `match` on an enum with owned payloads", NATIVE),
        resume("selects", "Resume a loop around a `select!`", NATIVE),
        resume("guards", "Resume a loop that holds a `RefCell`'s guard", NATIVE),
        resume("session", "Resume a loop of four awaits, one with retries", NATIVE),
        // Its native twin is an `async gen` block, which only the other program can compile.
        Row {
            source: ITERATE.on("step", 100_000),
            ..resume("stream", "Resume a stream that yields from a buffer", NATIVE)
        },
        resume("holds", "Resume a loop that holds a 4 KiB struct from `new()`", NATIVE),
        resume("large", "Resume a loop that changes a 4 KiB array", with_c),
        resume("count", "Resume a counting loop, by value", with_c),
        resume("nested", "Resume that under 4 nested awaits", with_c),
        frame("frame-copy", "copy-frame", "Frame of the loop that reads and writes"),
        frame("frame-holds", "holds-frame", "Frame of the loop that holds 4 KiB"),
        frame("frame-count", "count-frame", "Frame of the counting loop"),
    ]
}

fn protothreads() -> Vec<Row> {
    let row = |body, title| Row {
        unit: Unit::Instructions,
        rounds: 1,
        ..Row::new(&format!("step-{body}"), title, STEP.on(body, 100_000), &["C"])
            .target(1.5, &["C"])
    };
    vec![
        row("lock", "Step the code lock with a context"),
        row("holder", "Step that in a holder"),
        row("packets", "Step a child that parses 4 lent bytes"),
        row("count", "Step a loop that adds and yields"),
    ]
}

fn generators() -> Vec<Row> {
    let row = |body, title, peers| Row {
        unit: Unit::Instructions,
        rounds: 1,
        ..Row::new(&format!("iterate-{body}"), title, ITERATE.on(body, 100_000), peers)
            .target(1.1, NATIVE)
    };
    let peers = &["native", "genawaiter"];
    vec![
        row("count", "Iterate a counting loop, by value", peers),
        row("words", "Iterate the words of a local `String`, in place", peers),
        row("tree", "Iterate a tree, with a `Vec` as the stack", peers),
        row("stream", "Iterate a stream that awaits before each item", &["native", "async-stream"]),
    ]
}

fn schedulers() -> Vec<Row> {
    let row = |work, size, title, peers| Row::new(work, title, TASKS.on(work, size), peers);
    let yielding = &["embassy", "tokio", "async-executor"];
    let with_channels = &["tokio", "async-executor", "monoio", "embassy"];
    vec![
        row("switch", 1000, "Task switch, 1,000 tasks yielding 1,000 times", yielding)
            .target(0.9, &["embassy"]),
        row("spawn", 100_000, "Spawn and join a task, 100,000 at once", WITH_HANDLES)
            .target(0.6, &["async-executor"]),
        row("channel", 100_000, "Round trip, 100,000 over two channels of 1", with_channels)
            .target(0.4, TOKIO),
        row("timer", 100_000, "CPU a timer, 100,000 sleeps of 1 to 20 ms", WITH_HANDLES)
            .target(0.75, TOKIO),
        Row::new(
            "heap",
            "Heap a parked task, a million parked",
            HEAP.on("park", 1_000_000),
            WITH_HANDLES,
        )
        .in_bytes()
        .target(0.9, &["async-executor"]),
    ]
}

fn threads_and_sockets() -> Vec<Row> {
    let echo = |name, length, connections, title| Row {
        ours: &["coro-epoll", "coro-uring"],
        ..Row::new(name, title, ECHO.on(length, connections), SERVERS)
    };
    let pool =
        |work, size, title| Row::new(&format!("pool-{work}"), title, POOL.on(work, size), TOKIO);
    vec![
        echo("echo-small", "64", 64, "Echo, 64 connections of 64 bytes").target(1.05, SERVERS),
        echo("echo-many", "64", 1000, "Echo, 1,000 connections of 64 bytes"),
        echo("echo-large", "16384", 64, "Echo, 64 connections of 16 KiB"),
        pool("switch", 1000, "Two workers: task switch"),
        pool("spawn", 100_000, "Two workers: spawn and join a task"),
        pool("compute", 2000, "Two workers: a task of 50,000 additions"),
    ]
}

pub fn all() -> Vec<Row> {
    let larger: Vec<_> = schedulers().iter().map(Row::ten_times).collect();
    let build = Row::new("build", "Cold build of the README's example", Source::ColdBuild, TOKIO);
    let build = vec![Row { rounds: 2, ..build }];
    [machines(), protothreads(), generators(), schedulers(), threads_and_sockets(), larger, build]
        .into_iter()
        .flatten()
        .collect()
}
