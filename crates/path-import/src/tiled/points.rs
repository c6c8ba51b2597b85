//! Routes through point objects: by their links, or else in their layer's order.

use std::collections::{BTreeMap, BTreeSet};

use path_core::Vec2;
use serde_json::Value;

use crate::ImportError;
use crate::draft::Draft;
use crate::error::quote;
use crate::level::Labels;

/// A link that is called so leads to its own point.
const BACKWARD: [&str; 4] = ["prev", "previous", "back", "from"];
/// A point that has its own value for one of these starts a new stretch.
const RULES: [&str; 3] = ["speed_limit", "oneway", "two_way"];

pub(super) struct Stop {
    /// The number of its layer.
    pub(super) layer: usize,
    pub(super) at: Vec2,
    pub(super) labels: Labels,
    pub(super) links: Vec<(String, Value)>,
}

impl Stop {
    fn title(&self) -> &str {
        if self.labels.name.is_empty() {
            &self.labels.id
        } else {
            &self.labels.name
        }
    }

    /// The number that its name ends in.
    fn number(&self) -> Option<u64> {
        let name = self.labels.name.trim_end();
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        name[stem.len()..].parse().ok()
    }
}

pub(super) fn add_routes(stops: &[Stop], draft: &mut Draft) -> Result<(), ImportError> {
    let links = links(stops, draft);
    add_stretches(stops, &links, draft)?;
    let linked: BTreeSet<usize> = links.iter().flat_map(|&(from, to)| [from, to]).collect();
    let numbered = Vec::from_iter(stops.iter().enumerate());
    for layer in numbered.chunk_by(|a, b| a.1.layer == b.1.layer) {
        let unlinked = layer.iter().filter(|(index, _)| !linked.contains(index));
        let unlinked = Vec::from_iter(unlinked.map(|&(_, stop)| stop));
        if unlinked.len() == layer.len() && layer.len() > 1 {
            add_in_order(unlinked, draft)?;
        } else {
            unlinked.iter().for_each(|_| draft.leave_out("lone point"));
        }
    }
    Ok(())
}

/// Each as the indices of the stops that it leads from and to.
fn links(stops: &[Stop], draft: &mut Draft) -> BTreeSet<(usize, usize)> {
    let (mut ids, mut names): (BTreeMap<&str, usize>, BTreeMap<&str, Option<usize>>) =
        Default::default();
    for (index, stop) in stops.iter().enumerate() {
        ids.insert(&stop.labels.id, index);
        names
            .entry(&stop.labels.name)
            .and_modify(|only| *only = None)
            .or_insert(Some(index));
    }
    let mut links = BTreeSet::new();
    for (index, stop) in stops.iter().enumerate() {
        // Tiled writes 0 for a link that is not set.
        for (name, value) in stop
            .links
            .iter()
            .filter(|(_, value)| *value != 0 && *value != "")
        {
            let first_word = name
                .split(|letter: char| !letter.is_alphabetic())
                .next()
                .unwrap_or_default();
            let text = value
                .as_str()
                .map_or(value.to_string(), |text| text.trim().to_owned());
            let (named, numbered) = (
                names.get(&*text).copied().flatten(),
                ids.get(&*text).copied(),
            );
            let found = if value.is_string() {
                named.or(numbered)
            } else {
                numbered.or(named)
            };
            match found.filter(|&other| other != index) {
                Some(other) if BACKWARD.contains(&first_word) => _ = links.insert((other, index)),
                Some(other) => _ = links.insert((index, other)),
                None => draft.warn(format!(
                    "{} of point {} is left out: no other point has the id {}, or alone that name",
                    quote(name),
                    quote(stop.title()),
                    quote(&text)
                )),
            }
        }
    }
    links
}

/// A path for each run of links between ends, forks and merges, and a closed one for each ring.
fn add_stretches(
    stops: &[Stop],
    links: &BTreeSet<(usize, usize)>,
    draft: &mut Draft,
) -> Result<(), ImportError> {
    let mut degrees: Vec<[usize; 2]> = vec![[0; 2]; stops.len()];
    for &(from, to) in links {
        degrees[from][1] += 1;
        degrees[to][0] += 1;
    }
    let mut is_inner = Vec::from_iter(degrees.iter().map(|&degree| degree == [1, 1]));
    for &(from, to) in links {
        let changes = |rule: &&str| {
            let [before, own] = [from, to].map(|stop| stops[stop].labels.properties.get(*rule));
            own.is_some() && own != before
        };
        // One whose only link leads back is an end.
        is_inner[to] &= !(links.contains(&(to, from)) || RULES.iter().any(changes));
    }
    let is_inner = |stop: usize| is_inner[stop];
    let (rings, starts): (Vec<_>, Vec<_>) = links.iter().partition(|link| is_inner(link.0));
    let mut left = links.clone();
    for &(first, second) in starts.into_iter().chain(rings) {
        if !left.remove(&(first, second)) {
            continue;
        }
        let (mut points, mut last) = (vec![stops[first].at, stops[second].at], second);
        while let Some(&link) = left
            .range((last, 0)..(last + 1, 0))
            .next()
            .filter(|_| is_inner(last))
        {
            left.remove(&link);
            last = link.1;
            points.push(stops[last].at);
        }
        let labels = draft.label(Labels {
            name: format!("{} to {}", stops[first].title(), stops[last].title()),
            id: format!("{}-{}", stops[first].labels.id, stops[second].labels.id),
            ..stops[first].labels.clone()
        })?;
        draft.add(&labels, points, last == first)?;
    }
    Ok(())
}

fn add_in_order(mut stops: Vec<&Stop>, draft: &mut Draft) -> Result<(), ImportError> {
    let name = stops[0]
        .labels
        .layers
        .last()
        .map_or("", |name| name)
        .to_owned();
    let numbers: BTreeSet<u64> = stops.iter().filter_map(|stop| stop.number()).collect();
    if numbers.len() == stops.len() && !stops.is_sorted_by_key(|stop| stop.number()) {
        stops.sort_by_key(|stop| stop.number());
        draft.warn(format!(
            "the points of {} go by the numbers in their names, not by their order",
            quote(&name)
        ));
    }
    if numbers.len() < stops.len()
        && stops.iter().all(|stop| stop.number().is_some())
        && numbers.len() > 1
    {
        draft.warn(format!(
            "the points of {} go by their order, since a number comes twice",
            quote(&name)
        ));
    }
    let classes: BTreeSet<&String> = stops.iter().flat_map(|stop| &stop.labels.classes).collect();
    if classes.len() > 1 {
        draft.warn(format!(
            "the points of {} make one route, though their classes differ",
            quote(&name)
        ));
    }
    let labels = draft.label(Labels {
        name,
        classes: classes.into_iter().cloned().collect(),
        ..stops[0].labels.clone()
    })?;
    draft.add(&labels, stops.iter().map(|stop| stop.at).collect(), false)
}
