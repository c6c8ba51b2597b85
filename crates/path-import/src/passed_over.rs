//! A count of the things in a level that did not become paths.

use std::collections::BTreeMap;

use crate::error::quote;

/// How many labels a warning offers, and how many are kept to choose those from.
const OFFERED: usize = 3;
const KEPT: usize = 20;

#[derive(Default)]
pub(crate) struct PassedOver {
    /// By what they are, in the singular.
    counts: BTreeMap<&'static str, usize>,
    /// Texts that would select some of them.
    labels: Vec<String>,
}

impl PassedOver {
    pub(crate) fn add(&mut self, what: &'static str, label: &str) {
        *self.counts.entry(what).or_default() += 1;
        if self.labels.len() < KEPT
            && !label.is_empty()
            && !self.labels.iter().any(|known| known == label)
        {
            self.labels.push(label.to_owned());
        }
    }

    /// As in `1 circle, 2 points`.
    pub(crate) fn list(&self) -> Option<String> {
        let counted = |(what, &count): (&&str, &usize)| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        let all = Vec::from_iter(self.counts.iter().map(counted));
        (!all.is_empty()).then(|| all.join(", "))
    }

    /// The warning for shapes that are read on request. A label that `is_taken` selects usual paths.
    pub(crate) fn offer(&self, is_taken: impl Fn(&str) -> bool) -> Option<String> {
        let free = self.labels.iter().filter(|label| !is_taken(label));
        let select = match &Vec::from_iter(free.take(OFFERED).map(|label| quote(label)))[..] {
            [] => String::new(),
            labels => format!(", or select {}", labels.join(" or ")),
        };
        Some(format!(
            "passed over {}; to read such shapes, turn on all-shapes{select}",
            self.list()?
        ))
    }
}
