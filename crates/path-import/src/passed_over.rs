//! A count of the things in a level that did not become paths.

use std::collections::BTreeMap;

use crate::error::quote;

/// How many labels a warning offers.
const OFFERED: usize = 3;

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
        if self.labels.len() < OFFERED && !label.is_empty() && !self.labels.contains(&quote(label))
        {
            self.labels.push(quote(label));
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

    /// The warning for shapes that are read on request.
    pub(crate) fn offer(&self) -> Option<String> {
        let select = match &self.labels[..] {
            [] => String::new(),
            labels => format!(", or select {}", labels.join(" or ")),
        };
        Some(format!(
            "passed over {}; to read such shapes, turn on all-shapes{select}",
            self.list()?
        ))
    }
}
