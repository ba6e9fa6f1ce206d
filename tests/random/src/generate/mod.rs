//! Makes the body of a seed, by choosing among the grammar's rules.

mod expand;
mod locals;

use fastrand::Rng;

use crate::body::{Body, Node, Parameter, Part, Sort};
use crate::edition::Edition;
use crate::form::Form;
use crate::grammar::template::{self, Piece, Types};
use crate::grammar::topics::{self, Topic};
use crate::grammar::{Rule, expressions, faults, signatures, statements};
use crate::print;
use crate::ty::Ty;
use locals::{Limits, Local, Locals};

/// Deeper than this, only rules without further expressions are used.
const MAX_DEPTH: u32 = 6;
const ATTEMPTS: u32 = 12;

/// One body in this many may use the templates marked `$rare`.
const RARITY: u32 = 8;

/// What a body may spend on its topics' shapes after the first: two for a statement, and one for an
/// expression. With few shapes, a refusal seldom hides a fault; with many, they meet each other.
const ALLOWANCES: &[(u32, u32)] = &[(5, 0), (7, 1), (5, 3), (2, 6), (1, 24)];

/// How many statements a body has at its top level. Most are short, since the time to compile grows
/// faster than the length.
const LENGTHS: &[(u32, u32)] = &[(7, 2), (6, 3), (3, 4), (2, 5), (2, 7)];

/// So many bodies in a hundred have one statement and no parameters. Few others have locals simple
/// enough for a machine by value, which the macro prints in another way.
const BARE_PERCENT: u32 = 12;

/// What is given here is not left to the seed.
#[derive(Clone, Copy, Default)]
pub struct Forced {
    pub edition: Option<Edition>,
    pub form: Option<Form>,
    pub topic: Option<&'static Topic>,
}

/// A deliberate mistake that a body has yet to make.
#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    /// A statement from `faults`.
    Planted,
    /// One use of a place that the model forbids. It may turn out harmless.
    Careless,
}

/// Somewhere to `break` to.
#[derive(Clone)]
struct Target {
    label: Option<String>,
    is_loop: bool,
    value: Option<Ty>,
}

/// What holds inside a template, and is restored after it.
#[derive(Clone, Default)]
struct Context {
    depth: u32,
    limits: Limits,
    targets: Vec<Target>,
    /// Whether a jump without a label would reach the last of `targets`.
    may_omit_label: bool,
    /// Whether suspensions are ruled out.
    is_quiet: bool,
    /// Names that an unfinished template will use again, so nothing may shadow them.
    reserved: Vec<String>,
}

struct Generator {
    rng: Rng,
    edition: Edition,
    topics: Vec<&'static Topic>,
    /// A refusal hides all else in a body, so the shapes that risk one are kept to a few bodies.
    allows_rare: bool,
    /// What is left to spend on the topics' shapes.
    allowance: u32,
    form: Form,
    /// It refuses every borrow across a suspension, so such a body is short.
    unpin: bool,
    yields: Option<Ty>,
    returns: Ty,
    locals: Locals,
    context: Context,
    /// How many more rules that nest may be used.
    budget: u32,
    /// Of a hundred expressions, how many are wrapped in a suspension.
    suspension_rate: u32,
    mistake: Option<Mistake>,
    last_number: u32,
}

pub fn generate(seed: u64, forced: Forced) -> Body {
    let mut rng = Rng::with_seed(seed);
    // Drawn even if they are forced, so that forcing what a seed has anyway gives the same body.
    let edition = Edition::ALL[rng.usize(..Edition::ALL.len())];
    let form = forced.form.unwrap_or(*weighted(&mut rng, Form::WEIGHTED));
    let mut topics = Vec::from_iter(topics::ALL);
    rng.shuffle(&mut topics);
    topics.truncate(if rng.u32(..4) == 0 { 2 } else { 1 });
    let mistake = match rng.u32(..100) {
        0..6 => Some(Mistake::Planted),
        6..13 => Some(Mistake::Careless),
        _ => None,
    };
    let topics_at_hand = forced.topic.map_or(topics.clone(), |topic| vec![topic]);
    let unpin = rng.u32(..100) < 15 && !topics_at_hand.iter().any(|topic| topic.compares_addresses);
    if unpin {
        // Most topics borrow across a suspension, which `unpin` refuses.
        match rng.u32(..8) {
            0..3 => topics = vec![&topics::PLAIN],
            3 => topics = vec![&topics::CONTEXTS],
            _ => topics.truncate(1),
        }
    }
    let generator = Generator {
        edition: forced.edition.unwrap_or(edition),
        topics: forced.topic.map_or(topics, |topic| vec![topic]),
        allows_rare: rng.u32(..RARITY) == 0,
        allowance: *weighted(&mut rng, ALLOWANCES),
        form,
        unpin,
        yields: (form != Form::Future).then(|| *weighted(&mut rng, signatures::YIELDS)),
        returns: if form == Form::Stream {
            Ty::Unit
        } else {
            *weighted(&mut rng, signatures::RETURNS)
        },
        locals: Locals::default(),
        context: Context::default(),
        budget: 0,
        suspension_rate: rng.u32(4..28),
        mistake,
        last_number: 0,
        rng,
    };
    generator.body()
}

fn weighted<'a, T>(rng: &mut Rng, choices: &'a [(u32, T)]) -> &'a T {
    let ticket = rng.u32(..choices.iter().map(|(weight, _)| weight).sum::<u32>());
    let mut passed = 0;
    let chosen = choices.iter().find(|(weight, _)| {
        passed += weight;
        passed > ticket
    });
    &chosen.expect("the ticket is below the total").1
}

impl Generator {
    fn body(mut self) -> Body {
        let is_bare = self.chance(BARE_PERCENT);
        let parameters = if is_bare { Vec::new() } else { self.parameters() };
        let input = (self.form == Form::Coroutine).then(|| self.input());
        self.context.reserved.clear();
        let mut parts = vec![Part::Text("{\n".into())];
        let length = match (is_bare, self.unpin) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => *weighted(&mut self.rng, LENGTHS),
        };
        let featured = self.rng.u32(..length);
        for at in 0..length {
            self.budget = self.rng.u32(1..if self.unpin { 5 } else { 9 });
            let statement = (at == featured).then(|| self.featured()).flatten();
            parts.push(Part::Node(statement.unwrap_or_else(|| self.statement())));
        }
        if self.mistake == Some(Mistake::Planted) {
            parts.extend(self.fault().map(Part::Node));
        }
        self.budget = self.rng.u32(1..4);
        if let Some(ending) = self.topical(50, Sort::Statement, Ty::Unit, |topic| topic.endings) {
            parts.push(Part::Node(ending));
            self.context.is_quiet = true;
        }
        if self.returns != Ty::Unit {
            self.budget = self.rng.u32(..5);
            parts.push(Part::Node(self.expression(self.returns)));
        }
        parts.push(Part::Text("\n}".into()));
        let block = Node { sort: Sort::Statement, parts };
        Body {
            debug: self.chance(30),
            is_async: self.chance(50) && self.form.awaits(),
            unpin: self.unpin,
            edition: self.edition,
            topics: self.topics,
            form: self.form,
            parameters,
            input,
            yields: self.yields,
            returns: self.returns,
            block,
        }
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        if self.chance(15) {
            let receiver = self.rng.choice(signatures::RECEIVERS).expect("there are receivers");
            let is_mut = receiver.declaration.starts_with("mut");
            self.locals.all.push(Local::new("self".into(), receiver.ty, is_mut));
            let declaration = receiver.declaration.to_owned();
            parameters.push(Parameter { declaration, argument: receiver.argument });
        }
        let mut rules = Vec::from_iter(signatures::PARAMETERS);
        self.rng.shuffle(&mut rules);
        for rule in &rules[..self.rng.usize(..if self.unpin { 3 } else { 5 })] {
            self.reserve_every_name();
            let mut pieces = template::parse(rule.template, self.types(Ty::Unit));
            pieces.push(Piece::In);
            let Some(node) = self.expand(Sort::Statement, Ty::Unit, &pieces) else { continue };
            parameters.push(Parameter { declaration: print::node(&node), argument: rule.argument });
        }
        parameters
    }

    fn input(&mut self) -> String {
        self.reserve_every_name();
        let input = self.try_rule(Sort::Statement, Ty::Unit, signatures::INPUTS);
        print::node(&input.expect("an input needs no local"))
    }

    /// No two parameters may have the same name.
    fn reserve_every_name(&mut self) {
        self.context.reserved = self.locals.all.iter().map(|local| local.name.clone()).collect();
    }

    /// A statement of a topic, beyond the allowance, so that even a short body has one.
    fn featured(&mut self) -> Option<Node> {
        (0..ATTEMPTS).find_map(|_| {
            let rules = self.rng.choice(&self.topics)?.statements;
            let ty = *weighted(&mut self.rng, statements::TYPES);
            if rules.is_empty() { None } else { self.try_rule(Sort::Statement, ty, rules) }
        })
    }

    fn statement(&mut self) -> Node {
        if self.mistake == Some(Mistake::Planted)
            && self.chance(10)
            && let Some(fault) = self.fault()
        {
            return fault;
        }
        for _ in 0..ATTEMPTS {
            // Most of a topic's statements are long, and hold further ones.
            let share = if self.context.depth == 0 { 25 } else { 8 };
            let ty = *weighted(&mut self.rng, statements::TYPES);
            if let Some(node) = self.topical(share, Sort::Statement, ty, |topic| topic.statements) {
                return node;
            }
            let rules = if self.chance(50) {
                statements::USES
            } else if !self.context.targets.is_empty() && self.chance(20) {
                statements::EXITS
            } else {
                weighted(&mut self.rng, statements::KINDS)
            };
            if let Some(node) = self.try_rule(Sort::Statement, ty, rules) {
                return node;
            }
        }
        Node::text(Sort::Statement, format!("note({});", self.number()))
    }

    fn fault(&mut self) -> Option<Node> {
        self.mistake = None;
        self.budget += 1;
        let own = self.rng.choice(&self.topics)?.faults;
        let rules = if !own.is_empty() && self.chance(50) { own } else { faults::FAULTS };
        let fault = self.try_rule(Sort::Statement, Ty::Unit, rules);
        self.mistake = fault.is_none().then_some(Mistake::Planted);
        fault
    }

    fn expression(&mut self, ty: Ty) -> Node {
        let sort = Sort::Expression(ty);
        for _ in 0..ATTEMPTS {
            // Two branches can have the same type only if it has a name.
            let is_named = ty.spelling().is_some();
            // Closures and futures are rare, so those of a topic must be most of them.
            let share = if ty.borrows_until_dropped() { 70 } else { 15 };
            if let Some(node) = self.topical(share, sort, ty, |topic| topic.expressions_of(ty)) {
                return node;
            }
            let rules = if is_named && self.chance(self.suspension_rate) {
                let yields = self.yields.is_some() && self.chance(60);
                if yields { expressions::YIELDING } else { expressions::SUSPENDING }
            } else if is_named && self.chance(10) {
                expressions::BRANCHING
            } else if !ty.borrows() && self.chance(3) {
                expressions::BREAKING
            } else {
                expressions::of(ty)
            };
            if let Some(node) = self.try_rule(sort, ty, rules) {
                return node;
            }
        }
        Node::simplest(ty, self.number())
    }

    /// So many times in a hundred, tries a rule from a table of one of the body's topics.
    fn topical(
        &mut self,
        percent: u32,
        sort: Sort,
        ty: Ty,
        table: impl Fn(&Topic) -> &'static [Rule],
    ) -> Option<Node> {
        let rules = table(self.rng.choice(&self.topics)?);
        let cost = match sort {
            Sort::Statement => 2,
            // Closures and futures are free, or they would seldom be nested.
            Sort::Expression(_) => u32::from(!ty.borrows_until_dropped()),
        };
        if rules.is_empty() || self.allowance < cost || !self.chance(percent) {
            return None;
        }
        self.allowance -= cost;
        let node = self.try_rule(sort, ty, rules);
        self.allowance += if node.is_none() { cost } else { 0 };
        node
    }

    /// Expands one of `rules`, unless it is too large or needs a local that is not there.
    fn try_rule(&mut self, sort: Sort, ty: Ty, rules: &[Rule]) -> Option<Node> {
        let rule = *weighted(&mut self.rng, rules);
        let suspends = ["await_task!", "yield_now!", "wait_until!", "$pause", "$yield"]
            .iter()
            .any(|word| rule.contains(word));
        if suspends && self.context.is_quiet {
            return None;
        }
        let pieces = template::parse(rule, self.types(ty));
        let cost = u32::from(pieces.iter().any(|piece| piece.recurses()));
        // A statement may overdraw the budget, or large blocks would end in trivial ones.
        let has_block = pieces.contains(&Piece::Statements);
        let is_affordable = cost <= self.budget || sort == Sort::Statement && !has_block;
        if !is_affordable || cost > 0 && self.context.depth >= MAX_DEPTH {
            return None;
        }
        let (locals, budget, mistake) = (self.locals.clone(), self.budget, self.mistake);
        self.budget = budget.saturating_sub(cost);
        let node = self.expand(sort, ty, &pieces);
        if node.is_none() {
            (self.locals, self.budget, self.mistake) = (locals, budget, mistake);
        }
        node
    }

    fn types(&self, wanted: Ty) -> Types {
        Types { wanted, returned: self.returns }
    }

    fn is_enclosed(&self) -> bool {
        self.context.limits.captured.is_some()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::{Forced, generate};
    use crate::print::function;

    #[test]
    fn a_seed_always_gives_the_same_body_and_no_other_seed_does() {
        let sources = || (0..500).map(|seed| function(&generate(seed, Forced::default())));
        assert!(sources().eq(sources()));
        assert_eq!(sources().collect::<HashSet<_>>().len(), 500);
    }
}
