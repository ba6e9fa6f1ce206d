//! The enums: `State` for where a machine can rest, and `Label` for where it can jump.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use crate::cut::{Arm, Point};
use crate::names::camel_case;
use crate::normalise::Wait;
use crate::signature::Signature;
use crate::storage::Storage;
use crate::tree::*;

pub struct Variants<'a> {
    arms: &'a [Arm],
    storage: &'a Storage,
    state: Ident,
    label: Ident,
    /// One for each arm.
    names: Vec<Ident>,
    /// A macro sees no types, so each kept local has a type parameter.
    types: BTreeMap<Field, Ident>,
    /// Where each arm first names each local.
    mentions: BTreeMap<LocalId, BTreeMap<PointId, Span>>,
}

/// A parameter arrives as a plain value, so in a slot it has a second type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    local: LocalId,
    is_pinned: bool,
}

impl Field {
    fn new(local: LocalId, at: PointId, storage: &Storage) -> Self {
        Self { local, is_pinned: at.0 > 0 && storage.slots.contains_key(&local) }
    }
}

/// Hands out names, and numbers those that are asked for again.
struct Numbering(BTreeSet<String>);

impl Numbering {
    fn unique(&mut self, wanted: &str) -> Ident {
        let starts_well = wanted.starts_with(unicode_ident::is_xid_start);
        let wanted = if starts_well { wanted.to_owned() } else { format!("T{wanted}") };
        let (mut name, mut number) = (wanted.clone(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        Ident::new(&name, Span::call_site())
    }
}

impl<'a> Variants<'a> {
    pub fn new(arms: &'a [Arm], storage: &'a Storage, cx: &mut Context) -> Self {
        let (state, label) = (cx.names.fresh("State"), cx.names.fresh("Label"));
        let names = arm_names(arms);
        let mut numbering = Numbering(
            [state.to_string(), label.to_string(), "States".into(), "Self".into()].into(),
        );
        let mut types = BTreeMap::new();
        for (index, (arm, kept)) in arms.iter().zip(&storage.kept).enumerate() {
            for &id in kept {
                let field = Field::new(id, PointId(index), storage);
                types.entry(field).or_insert_with(|| {
                    let name = match &arm.point {
                        Point::Resume(Wait { child, subject, .. }) if *child == Some(id) => {
                            subject.clone()
                        }
                        _ => storage.name(id, &cx.locals).to_string(),
                    };
                    let prefix = if field.is_pinned { "Pinned" } else { "" };
                    numbering.unique(&format!("{prefix}{}", camel_case(&name)))
                });
            }
        }
        let mut mentions = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (index, arm) in arms.iter().enumerate() {
            arm.body.for_each_child(&mut |expr, access| {
                expr.for_each_use(access, &mut |Use { mention, .. }| {
                    mentions
                        .entry(mention.local)
                        .or_default()
                        .entry(PointId(index))
                        .or_insert(mention.ident.span());
                });
            });
        }
        Self { arms, storage, state, label, names, types, mentions }
    }

    pub fn point(&self, id: PointId) -> &Point {
        &self.arms[id.0].point
    }

    pub fn name(&self, id: PointId) -> &Ident {
        &self.names[id.0]
    }

    pub fn state(&self) -> &Ident {
        &self.state
    }

    pub fn has_labels(&self) -> bool {
        self.arms.iter().any(|arm| !arm.point.is_state())
    }

    pub fn path(&self, id: PointId) -> TokenStream {
        let (owner, name) =
            (if self.point(id).is_state() { &self.state } else { &self.label }, self.name(id));
        quote!(#owner::#name)
    }

    /// Fields drop from first to last. So the newest local comes first, except that a future which
    /// was never polled drops its arguments in order.
    fn fields(&self, id: PointId) -> Vec<LocalId> {
        let mut fields = self.storage.kept[id.0].clone();
        if id.0 > 0 {
            fields.reverse();
        }
        fields
    }

    fn with_fields(head: TokenStream, fields: impl Iterator<Item = TokenStream>) -> TokenStream {
        let fields: Vec<_> = fields.collect();
        if fields.is_empty() { head } else { quote!(#head { #(#fields),* }) }
    }

    pub fn start(&self, locals: &Locals) -> TokenStream {
        let field = |id| match (self.storage.renamed.get(&id), &locals[id].name) {
            (Some(renamed), written) => quote!(#renamed: #written),
            (None, written) => quote!(#written),
        };
        Self::with_fields(self.path(PointId(0)), self.fields(PointId(0)).into_iter().map(field))
    }

    /// If the user has moved a local that is still needed, rustc objects to its field here. So
    /// the field stands at the use that needs it.
    pub fn value(&self, id: PointId, cx: &Context) -> TokenStream {
        let field = |local| {
            let mut name = self.storage.name(local, &cx.locals).clone();
            if let Some((_, next_use)) =
                self.mentions.get(&local).and_then(|uses| uses.range(id..).next())
            {
                name.set_span(name.span().located_at(*next_use));
            }
            if self.storage.rests(local, id, &cx.locals) {
                quote!(#name: #name.rest())
            } else {
                quote!(#name)
            }
        };
        Self::with_fields(self.path(id), self.fields(id).into_iter().map(field))
    }

    /// Bindings drop from last to first, so the oldest local comes first.
    pub fn pattern(&self, id: PointId, cx: &Context) -> TokenStream {
        let binding = |&local: &LocalId| {
            let is_mutable = cx.locals[local].mutable && !self.storage.slots.contains_key(&local);
            let (mutability, name) =
                (is_mutable.then(|| quote!(mut)), self.storage.name(local, &cx.locals));
            quote!(#mutability #name)
        };
        let pattern = Self::with_fields(self.path(id), self.storage.kept[id.0].iter().map(binding));
        self.as_next(if self.point(id).is_state() { "Resume" } else { "Goto" }, pattern, cx)
    }

    pub fn ended(&self, cx: &Context) -> TokenStream {
        let state = &self.state;
        self.as_next("Resume", quote!(#state::Finished | #state::Panicked), cx)
    }

    fn as_next(&self, kind: &'static str, pattern: TokenStream, cx: &Context) -> TokenStream {
        if !self.has_labels() {
            return pattern;
        }
        let kind = cx.names.runtime(kind);
        quote!(#kind(#pattern))
    }

    pub fn declarations(&self, signature: &Signature, cx: &Context) -> TokenStream {
        let Self { state, label, .. } = self;
        let (states, labels): (Vec<_>, Vec<_>) =
            (0..self.arms.len()).map(PointId).partition(|&id| self.point(id).is_state());
        let (generics, variants) = (self.generics(&states), self.variants(&states, &cx.locals));
        let labels = (!labels.is_empty()).then(|| {
            let (generics, variants) = (self.generics(&labels), self.variants(&labels, &cx.locals));
            quote!(enum #label #generics { #variants })
        });
        let states_trait = cx.names.runtime("States");
        cx.names.import_trait("States");
        let function = signature.name.unraw().to_string();
        let lines = states.iter().map(|&id| {
            let source = if let Point::Resume(wait) = self.point(id) {
                &wait.source
            } else {
                &signature.source
            };
            let (name, line) = (self.name(id).to_string(), Literal::usize_unsuffixed(source.line));
            quote!((#name, #line))
        });
        quote! {
            enum #state #generics { #variants Finished, Panicked }
            #labels
            impl #generics #states_trait for #state #generics {
                const FUNCTION: &str = #function;
                const FILE: &str = ::core::file!();
                const LINES: &[(&str, u32)] = &[#(#lines),*];
                const FINISHED: fn() -> Self = || Self::Finished;
                const PANICKED: fn() -> Self = || Self::Panicked;
            }
        }
    }

    fn generics(&self, points: &[PointId]) -> Option<TokenStream> {
        let mut seen = BTreeSet::new();
        let fields = points.iter().flat_map(|&at| {
            self.storage.kept[at.0].iter().map(move |&id| Field::new(id, at, self.storage))
        });
        let types: Vec<_> =
            fields.map(|field| &self.types[&field]).filter(|&ty| seen.insert(ty)).collect();
        (!types.is_empty()).then(|| quote!(<#(#types),*>))
    }

    fn variants(&self, points: &[PointId], locals: &Locals) -> TokenStream {
        let field = |id, at| {
            // The user's span would draw warnings about the name a second time.
            let mut name = self.storage.name(id, locals).clone();
            name.set_span(Span::call_site());
            let ty = &self.types[&Field::new(id, at, self.storage)];
            quote!(#name: #ty)
        };
        let variant = |&id: &PointId| {
            let (doc, name) = (describe(self.point(id)).into_iter(), self.name(id));
            let variant = Self::with_fields(
                quote!(#name),
                self.fields(id).into_iter().map(|local| field(local, id)),
            );
            quote!(#(#[doc = #doc])* #variant,)
        };
        points.iter().map(variant).collect()
    }
}

/// The variant of each arm.
pub fn arm_names(arms: &[Arm]) -> Vec<Ident> {
    let mut numbering = Numbering(BTreeSet::new());
    arms.iter().map(|arm| numbering.unique(&variant_name(&arm.point))).collect()
}

fn variant_name(point: &Point) -> String {
    let keyword = |source: &Source| {
        camel_case(source.text.split(|c: char| !c.is_alphabetic()).next().unwrap_or("loop"))
    };
    match point {
        Point::Start => "Start".to_owned(),
        Point::Resume(Wait { child: None, .. }) => "AfterYield".to_owned(),
        Point::Resume(Wait { subject, .. }) => format!("Awaiting{}", camel_case(subject)),
        Point::LoopHead(source) => keyword(source),
        Point::AfterLoop(source) => format!("After{}", keyword(source)),
        Point::Join => "Join".to_owned(),
    }
}

fn describe(point: &Point) -> Option<String> {
    match point {
        Point::Resume(Wait { source, .. }) | Point::LoopHead(source) => {
            Some(format!(" line {}: `{}`", source.line, source.text))
        }
        Point::AfterLoop(source) => Some(format!(" After the loop on line {}.", source.line)),
        Point::Start | Point::Join => None,
    }
}
