//! What a crate promises, one fact a line. An addition that breaks no user only adds lines.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use rustdoc_types::{
    Attribute, Crate, FORMAT_VERSION, Id, Item, ItemEnum, StructKind, VariantKind,
};
use serde_json::Value;
use tempfile::NamedTempFile;

/// The auto traits that stable Rust can name.
const AUTO_TRAITS: [&str; 5] = ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"];

/// The listing of the crate in a file of rustdoc's JSON, which has no hidden items.
pub(crate) fn of(json: &str) -> Result<BTreeSet<String>> {
    let mut krate = read(json).with_context(|| json.to_owned())?;
    forget_modules(&mut krate);
    forget_private_tuples(&mut krate);
    let file = NamedTempFile::new()?;
    fs::write(&file, serde_json::to_vec(&krate)?)?;
    let api = public_api::Builder::from_rustdoc_json(file.path())
        .omit_blanket_impls(true)
        .build()?;

    let unpromised: HashSet<_> = (krate.index.values())
        .flat_map(|item| unpromised(item, &krate))
        .collect();
    let mut lines = BTreeSet::new();
    for public in api.items().filter(|item| !unpromised.contains(&item.id())) {
        let facts = facts(&krate.index[&public.id()], &krate);
        lines.extend(facts.iter().map(|fact| format!("{public} {fact}")));
        lines.insert(public.to_string());
    }
    Ok(lines)
}

fn read(json: &str) -> Result<Crate> {
    let value: Value = serde_json::from_slice(&fs::read(json)?)?;
    let format = &value["format_version"];
    ensure!(
        *format == FORMAT_VERSION,
        "rustdoc writes format {format}, not {FORMAT_VERSION}: update .ci/api/Cargo.toml"
    );
    Ok(serde_json::from_value(value)?)
}

/// Another crate's type is named by where it is defined, which is often a private module.
fn forget_modules(krate: &mut Crate) {
    for summary in krate.paths.values_mut() {
        if summary.path.len() > 2 {
            summary.path.drain(1..summary.path.len() - 1);
        }
    }
}

/// No user can tell whether a struct's private fields have names, or how many there are.
fn forget_private_tuples(krate: &mut Crate) {
    for item in krate.index.values_mut() {
        if let ItemEnum::Struct(body) = &mut item.inner
            && let StructKind::Tuple(fields) = &body.kind
            && !fields.is_empty()
            && fields.iter().all(Option::is_none)
        {
            body.kind = StructKind::Plain {
                fields: Vec::new(),
                has_stripped_fields: true,
            };
        }
    }
}

/// The parts of a trait's impl that no user relies on: that an auto trait is absent, and the
/// methods, which the trait decides.
fn unpromised(item: &Item, krate: &Crate) -> Vec<Id> {
    let ItemEnum::Impl(block) = &item.inner else {
        return Vec::new();
    };
    let Some(name) = &block.trait_ else {
        return Vec::new();
    };
    if block.is_negative || block.is_synthetic && !AUTO_TRAITS.contains(&name.path.as_str()) {
        return vec![item.id];
    }
    let methods = members(&block.items, krate);
    let methods = methods.filter(|member| matches!(member.inner, ItemEnum::Function(_)));
    methods.map(|method| method.id).collect()
}

/// What a signature does not show: the sets that a user's match, literal or impl spells out in
/// full, and so cannot grow.
fn facts(item: &Item, krate: &Crate) -> Vec<String> {
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return Vec::new();
    }
    let only = |ids| vec![format!("has only {{{}}}", names(members(ids, krate)))];
    match &item.inner {
        ItemEnum::Enum(body) if !body.has_stripped_variants => only(&body.variants),
        ItemEnum::Struct(body) => match &body.kind {
            StructKind::Unit => vec!["is a unit".to_owned()],
            StructKind::Plain {
                fields,
                has_stripped_fields: false,
            } => only(fields),
            _ => Vec::new(),
        },
        ItemEnum::Variant(body) => match &body.kind {
            VariantKind::Plain => vec!["is a unit".to_owned()],
            VariantKind::Struct {
                fields,
                has_stripped_fields: false,
            } => only(fields),
            _ => Vec::new(),
        },
        ItemEnum::Trait(body) => {
            let required = members(&body.items, krate).filter(|member| is_required(member));
            let mut facts = vec![format!("requires only {{{}}}", names(required))];
            facts.extend(body.is_dyn_compatible.then(|| "can be dyn".to_owned()));
            facts
        }
        _ => Vec::new(),
    }
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}

fn members<'a>(ids: &'a [Id], krate: &'a Crate) -> impl Iterator<Item = &'a Item> {
    ids.iter().filter_map(|id| krate.index.get(id))
}

fn names<'a>(items: impl Iterator<Item = &'a Item>) -> String {
    let mut names: Vec<_> = items.filter_map(|item| item.name.as_deref()).collect();
    names.sort_unstable();
    names.join(", ")
}
