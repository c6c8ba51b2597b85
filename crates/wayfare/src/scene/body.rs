//! `body`, `hit`, `separate` and `flock`.

use std::collections::BTreeMap;

use anyhow::Result;
use ecs_crowd::{Collider, Flock, Layers, Separate, Shot, Walls};
use ecs_motion::KnockBack;
use spawn::{Profile, SpawnerId};

use super::Stage;
use super::document::{Item, Table};
use super::navigate::NEEDS_GRID;

pub(super) const KEYS: &[&str] = &["body", "hit", "separate", "flock"];
const BODY_KEYS: &[&str] = &["radius", "layer", "walls"];
const HIT_KEYS: &[&str] = &["layers", "limit", "kills", "push"];

/// Every body's layer. Only those that are hit or that flock take one of the 32 bits.
pub(super) fn layers(spawners: &[Table<'_>]) -> Result<BTreeMap<String, Layers>> {
    let mut layers: BTreeMap<String, Layers> = BTreeMap::new();
    let mut sought: Vec<Item<'_>> = Vec::new();
    for spawner in spawners
        .iter()
        .filter(|spawner| spawner.get("body").is_some())
    {
        let name = layer_of(spawner)?;
        layers.insert(name.text()?.to_owned(), Layers::NONE);
        sought.extend(spawner.get("flock").map(|_| name));
        if let Some(hit) = spawner.get("hit") {
            sought.extend(hit.table(HIT_KEYS)?.list("layers")?);
        }
    }
    let mut bits = (0..u32::BITS).map(Layers::nth);
    for item in sought {
        if *item.find(item.text()?, "layer", &layers)? == Layers::NONE {
            let past = || item.error("past the limit of 32 layers that are hit or that flock");
            layers.insert(item.text()?.to_owned(), bits.next().ok_or_else(past)?);
        }
    }
    Ok(layers)
}

/// The layers whose bodies some hit knocks back.
pub(super) fn pushed(spawners: &[Table<'_>], stage: &Stage<'_>) -> Result<Layers> {
    let mut pushed = Layers::NONE;
    for spawner in spawners
        .iter()
        .filter(|spawner| spawner.get("body").is_some())
    {
        let hit = spawner.read("hit", |item| item.table(HIT_KEYS))?;
        if let Some(hit) = hit.filter(|hit| hit.get("push").is_some()) {
            pushed = pushed | hit_layers(&hit, stage)?;
        }
    }
    Ok(pushed)
}

fn hit_layers(hit: &Table<'_>, stage: &Stage<'_>) -> Result<Layers> {
    let (names, mut layers) = (hit.need("layers")?, Layers::NONE);
    for name in names.list()? {
        layers = layers | stage.layers[name.text()?];
    }
    names.ensure(layers != Layers::NONE, "name at least one layer")?;
    Ok(layers)
}

/// The item that names the layer of a spawner's body.
fn layer_of<'a>(spawner: &Table<'a>) -> Result<Item<'a>> {
    let body = spawner.need("body")?.table(BODY_KEYS)?;
    Ok(body.get("layer").unwrap_or(spawner.need("name")?).clone())
}

pub(super) fn add(
    mut profile: Profile,
    spawner: &Table<'_>,
    id: SpawnerId,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let needs = |item: &Item<'_>, key: &str| {
        item.ensure(
            spawner.get(key).is_some(),
            format_args!("this needs `{key}`"),
        )
    };
    if let Some(item) = spawner.get("body") {
        let radius = item.table(BODY_KEYS)?.need("radius")?.amount()?;
        let layer = stage.layers[layer_of(spawner)?.text()?];
        profile = profile.with_component(Collider::new(radius).on(layer));
        if layer != Layers::NONE && stage.pushed | layer == stage.pushed {
            profile = profile.with_component(KnockBack::default());
        }
        profile = item.table(BODY_KEYS)?.apply(
            profile,
            "walls",
            |item| walls(item, spawner, stage),
            Profile::with_component,
        )?;
        if stage.grid.is_some() && spawner.get("move").is_some() {
            stage.simulation.crowd.get_or_insert_default();
        }
    }
    if let Some(item) = spawner.get("hit") {
        needs(item, "body")?;
        profile = profile.with_component(shot(item, stage)?);
        let push = item.table(HIT_KEYS)?.read("push", Item::amount)?;
        (stage.simulation.script.pushes.0).extend(push.map(|distance| (id, distance)));
    }
    let separate = spawner.read("separate", separate)?.flatten();
    if let Some((item, separate)) = spawner.get("separate").zip(separate) {
        needs(item, "body")?;
        if separate != Separate::unpushed() {
            let cause = "this needs `move`; a body that only pushes has `{ pushed = false }`";
            item.ensure(spawner.get("move").is_some(), cause)?;
        }
        profile = profile.with_component(separate);
    }
    if let Some(item) = spawner.get("flock") {
        needs(item, "body")?;
        needs(item, "move")?;
        profile = profile.with_component(flock(item)?);
    }
    if separate.is_some() || spawner.get("hit").or(spawner.get("flock")).is_some() {
        stage.simulation.crowd.get_or_insert_default();
    }
    Ok(profile)
}

fn walls(item: &Item<'_>, spawner: &Table<'_>, stage: &Stage<'_>) -> Result<Walls> {
    let walls = item.word(&[
        ("slide", Walls::Slide),
        ("finish", Walls::Finish),
        ("ignore", Walls::Ignore),
    ])?;
    let hits_through = walls == Walls::Ignore && spawner.get("hit").is_some();
    item.ensure(stage.grid.is_some(), NEEDS_GRID)?;
    item.ensure(
        hits_through || spawner.get("move").is_some(),
        "this needs `move`",
    )?;
    Ok(walls)
}

fn shot(item: &Item<'_>, stage: &Stage<'_>) -> Result<Shot> {
    let table = item.table(HIT_KEYS)?;
    let layers = hit_layers(&table, stage)?;
    let shot = match table.read("limit", |item| item.count(1))? {
        Some(limit) => Shot::limited(layers, limit),
        None => Shot::piercing(layers),
    };
    Ok(if table.flag("kills")? {
        shot.with_kills()
    } else {
        shot
    })
}

fn separate(item: &Item<'_>) -> Result<Option<Separate>> {
    if let Some(separates) = item.value().as_bool() {
        return Ok(separates.then(Separate::new));
    }
    item.ensure(
        item.value().is_table(),
        "expected true, false or a table such as { mass = 3 }",
    )?;
    let table = item.table(&["mass", "pushed"])?;
    if table.read("pushed", Item::boolean)? == Some(false) {
        table.forbid(&["mass"], "pushed = false")?;
        return Ok(Some(Separate::unpushed()));
    }
    (table.apply(Separate::new(), "mass", Item::positive, Separate::with_mass)).map(Some)
}

fn flock(item: &Item<'_>) -> Result<Flock> {
    let table = item.table(&["range", "align", "cohere"])?;
    let flock = Flock::new(table.need("range")?.amount()?);
    let flock = table.apply(flock, "align", Item::amount, Flock::with_alignment)?;
    table.apply(flock, "cohere", Item::amount, Flock::with_cohesion)
}
