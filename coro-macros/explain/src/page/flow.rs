//! A function's flow as JSON, for `stepper.js`, which describes the format.

use coro_lower::{ArmKind, FlowLocal, Instruction};
use serde_json::{Value, json};

use crate::machine::{Machine, one_line, quoted, shortened, waits_on};

const LONGEST_QUESTION: usize = 120;

pub fn flow_of(machine: &Machine) -> Value {
    let local = |local: &FlowLocal| {
        let meaning = local.meaning.as_deref().map(one_line).or(local.holds.as_ref().map(quoted));
        json!({ "name": local.name, "meaning": meaning, "mayHaveDestructor": local.may_have_destructor })
    };
    json!({
        "locals": Vec::from_iter(machine.flow.locals.iter().map(local)),
        "instructions": Vec::from_iter(machine.flow.instructions.iter().map(|it| instruction(it, machine))),
    })
}

fn instruction(instruction: &Instruction<usize, usize>, machine: &Machine) -> Value {
    let short = |text: &str| shortened(&one_line(text), LONGEST_QUESTION);
    match instruction {
        Instruction::Line(line) => json!({ "kind": "line", "line": line }),
        Instruction::Start(local) => json!({ "kind": "start", "local": local }),
        Instruction::Borrow(_) => json!({ "kind": "borrow" }),
        Instruction::Move(local) => json!({ "kind": "move", "local": local }),
        Instruction::Drop(local) => json!({ "kind": "end", "locals": [local] }),
        Instruction::MayMove(local) => json!({ "kind": "mayMove", "local": local }),
        Instruction::End(locals) => json!({ "kind": "end", "locals": locals }),
        Instruction::Jump(to) => json!({ "kind": "jump", "to": to }),
        Instruction::Branch { line, question, choices } => {
            let choices =
                choices.iter().map(|it| json!({ "label": short(&it.label), "to": it.start }));
            json!({ "kind": "branch", "line": line, "question": short(question), "choices": Vec::from_iter(choices) })
        }
        Instruction::Suspend { state, in_scope } => {
            let arm = &machine.arms[*state];
            json!({
                "kind": "suspend",
                "arm": state,
                "state": arm.name,
                "line": arm.line,
                "awaits": matches!(arm.kind, ArmKind::Await { .. }).then(|| waits_on(arm)),
                "locals": in_scope,
                "linesLeft": arm.lines_left,
            })
        }
        Instruction::Return => json!({ "kind": "return", "arm": machine.finished() }),
        Instruction::Panic => json!({ "kind": "panic" }),
    }
}
