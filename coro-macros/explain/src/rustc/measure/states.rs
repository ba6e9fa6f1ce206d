//! Turns the variants of a coroutine, or the members of one of our machines, into states.

use anyhow::Result;
use gimli::{Operation, UnitOffset};

use super::members::{EnumParts, Types, number, reference, type_of};
use super::objects::Entry;
use super::type_names::without_paths;
use crate::rustc::layout::{Field, Origin, Role, State, StateKind};

/// rustc's name for the future that an `.await` polls.
const AWAITEE: &str = "__awaitee";
/// What rustc puts before the name of a local that a block borrows.
const BORROWED_PREFIX: &str = "_ref__";

/// A variable of a coroutine's resume function that lies in the coroutine.
struct Variable {
    field: Field,
    line: usize,
    /// The lexical blocks around it, outermost first.
    scope: Vec<UnitOffset>,
}

/// `Returned` and `Panicked` are left out: they keep nothing.
pub fn of_coroutine(
    types: &Types,
    parts: &EnumParts,
    origin: Origin,
    resume: Option<UnitOffset>,
) -> Result<Vec<State>> {
    let [unresumed, _returned, _panicked, suspends @ ..] = &parts.variants[..] else {
        return Ok(Vec::new());
    };
    let variables = resume.map(|resume| variables(types, resume)).transpose()?.unwrap_or_default();
    let members = types.fields(unresumed.ty)?;
    let upvar_count = members.len();
    let (mut upvars, lost_upvars) = without_repeats(members);
    for upvar in &mut upvars {
        upvar.role = Role::Upvar;
        upvar.name = upvar.name.trim_start_matches(BORROWED_PREFIX).to_owned();
    }
    let state = |name: &str, kind, line| State {
        name: name.to_owned(),
        kind,
        line,
        fields: upvars.iter().chain(&parts.discriminant).cloned().collect(),
        undescribed: lost_upvars.clone(),
    };
    // A later `let` may have an argument's name and type too.
    let is_in_body = |local: &Field| {
        variables.iter().any(|it| is_same(&it.field, local) && it.line > unresumed.line)
    };
    let is_moved_upvar = |local: &Field| {
        let is_source = |upvar: &Field| upvar.name == local.name && upvar.ty == local.ty;
        origin != Origin::AsyncBlock && upvars.iter().any(is_source) && !is_in_body(local)
    };
    let mut states = vec![state(&unresumed.name, StateKind::Unresumed, Some(unresumed.line))];
    for variant in suspends {
        let line = (variant.file == unresumed.file).then_some(variant.line);
        let mut state = state(&variant.name, StateKind::Suspend, line);
        // The upvars follow the locals, where each may be lost as a repeat.
        let mut members = types.fields(variant.ty)?;
        members.truncate(members.len().saturating_sub(upvar_count));
        let (locals, lost) = without_repeats(members);
        for local in locals {
            let role = if is_moved_upvar(&local) { Role::MovedUpvar } else { role(&local) };
            state.fields.push(Field { role, ..local });
        }
        state.undescribed.extend(lost);
        describe_shadowed(&mut state, variant.line, &variables);
        states.push(state);
    }
    states.iter_mut().for_each(|state| state.fields.sort_by_key(|field| field.offset));
    Ok(states)
}

/// LLVM replaces a member by the first one of the same name, so a repeat has lost its type and
/// its offset. Gives the members that can be trusted, and the names of the rest.
fn without_repeats(members: Vec<Field>) -> (Vec<Field>, Vec<String>) {
    let (mut firsts, mut repeats) = (Vec::<Field>::new(), Vec::new());
    for member in members {
        if firsts.iter().any(|first| first.name == member.name) {
            repeats.push(member.name);
        } else {
            firsts.push(member);
        }
    }
    (firsts, repeats)
}

fn role(local: &Field) -> Role {
    let is_unnamed = local.name.strip_prefix("__").is_some_and(|n| n.parse::<u32>().is_ok());
    match local.name.as_str() {
        AWAITEE => Role::Awaitee,
        _ if is_unnamed && local.ty == "bool" => Role::DropFlag,
        _ if is_unnamed => Role::Temporary,
        _ => Role::Local,
    }
}

fn is_same(a: &Field, b: &Field) -> bool {
    (&a.name, &a.ty, a.offset) == (&b.name, &b.ty, b.offset)
}

/// Finds the repeated locals among the variables that are in scope at the await on `line`. Where
/// more of them fit than the state keeps, it does not guess.
fn describe_shadowed(state: &mut State, line: usize, variables: &[Variable]) {
    let is_known = |state: &State, field: &Field| state.fields.iter().any(|f| is_same(f, field));
    let awaitees = variables.iter().filter(|it| it.field.name == AWAITEE && it.line <= line);
    let awaitee = awaitees.filter(|it| is_known(state, &it.field)).max_by_key(|it| it.line);
    let Some(awaitee) = awaitee else { return };
    for name in state.undescribed.clone() {
        let fitting =
            Vec::from_iter(variables.iter().filter(|Variable { field, scope, .. }| {
                field.name == name
                    && awaitee.scope.starts_with(scope)
                    && !is_known(state, field)
                    && !state.fields.iter().any(|known| known.overlaps(field))
            }));
        if fitting.len() == state.undescribed.iter().filter(|lost| **lost == name).count() {
            state.fields.extend(fitting.into_iter().map(|variable| variable.field.clone()));
            state.undescribed.retain(|lost| *lost != name);
        }
    }
}

fn variables(types: &Types, resume: UnitOffset) -> Result<Vec<Variable>> {
    let (mut found, mut scopes) = (Vec::new(), vec![vec![resume]]);
    while let Some(scope) = scopes.pop() {
        let block = scope[scope.len() - 1];
        for entry in types.children(block, gimli::DW_TAG_variable)? {
            if let (Some(offset), Some(_)) =
                (offset_in_coroutine(types, &entry)?, reference(&entry))
            {
                let line = number(&entry, gimli::DW_AT_decl_line).unwrap_or(0) as usize;
                let field = Field { offset, ..types.field(&entry)? };
                found.push(Variable { field, line, scope: scope.clone() });
            }
        }
        for inner in types.children(block, gimli::DW_TAG_lexical_block)? {
            scopes.push([&scope[..], &[inner.offset()]].concat());
        }
    }
    Ok(found)
}

/// Such a variable is reached through the pointer to the coroutine, which is on the stack.
fn offset_in_coroutine(types: &Types, variable: &Entry) -> Result<Option<u64>> {
    let location = variable.attr_value(gimli::DW_AT_location).and_then(|at| at.exprloc_value());
    let Some(location) = location else { return Ok(None) };
    let (mut operations, mut offset) = (location.operations(types.unit.encoding()), None);
    while let Some(operation) = operations.next()? {
        offset = match operation {
            Operation::Deref { .. } => Some(0),
            Operation::PlusConstant { value } => offset.map(|offset| offset + value),
            _ => None,
        };
    }
    Ok(offset)
}

/// By value, a machine has a variant for each state. Any other frame has the same fields in all.
pub fn of_machine(types: &Types, ty: UnitOffset) -> Result<Vec<State>> {
    let type_name = types.name(ty)?;
    // `Generator` only wraps its machine.
    if let [machine] = &types.children(ty, gimli::DW_TAG_member)?[..]
        && type_name.starts_with("Generator<")
    {
        return of_machine(types, type_of(machine)?);
    }
    let (mut shared, mut by_value) = (Vec::new(), None);
    for member in types.children(ty, gimli::DW_TAG_member)? {
        let field = types.field(&member)?;
        let is_state = type_name.starts_with("ByValue<") && field.name == "state";
        match types.enum_parts(type_of(&member)?)? {
            Some(parts) if is_state => by_value = Some((parts, field.offset)),
            _ if field.bytes == 0 => {}
            _ if type_name.starts_with("InPlace<") => shared.push(in_place(field)),
            _ => shared.push(field),
        }
    }
    let state = |name: &str, kind, mut fields: Vec<Field>| {
        fields.sort_by_key(|field| field.offset);
        State { name: name.to_owned(), kind, line: None, fields, undescribed: Vec::new() }
    };
    let Some((parts, start)) = by_value else {
        if !type_name.starts_with("InPlace<") {
            // The members of a `Box`, say, would tell the reader nothing.
            let bytes = types.bytes(ty)?;
            let (name, ty) = ("frame".to_owned(), without_paths(&type_name));
            let (full_type, role) = (type_name, Role::Local);
            shared = vec![Field { name, ty, full_type, child: None, offset: 0, bytes, role }];
        }
        return Ok(vec![state("Every state", StateKind::Every, shared)]);
    };
    let mut states = Vec::new();
    for variant in parts.variants.iter().filter(|v| !matches!(&*v.name, "Finished" | "Panicked")) {
        let own = types.fields(variant.ty)?.into_iter().chain(parts.discriminant.clone());
        let own = own.map(|field| Field { offset: start + field.offset, ..field });
        states.push(state(&variant.name, StateKind::Variant, own.chain(shared.clone()).collect()));
    }
    Ok(states)
}

/// Names a member of `InPlace` by its job, and its type without the cell around it.
fn in_place(field: Field) -> Field {
    let mut ty = field.ty.as_str();
    for wrapper in ["UnsafeCell<", "MaybeUninit<"] {
        ty = ty.strip_prefix(wrapper).and_then(|ty| ty.strip_suffix('>')).unwrap_or(ty);
    }
    let role = match field.name.as_str() {
        "state" => Role::Discriminant,
        "flags" => Role::DropFlag,
        // The step captures the parameters that are shared references.
        "args" | "step" => Role::Upvar,
        _ => Role::Local,
    };
    Field { ty: ty.to_owned(), role, ..field }
}
