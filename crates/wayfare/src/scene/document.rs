//! A scene's TOML, with each value tied to its file, line and full key for errors.
//!
//! The values are read by hand from the parser's spanned tree, since a derived reader forgets
//! where a value stood, and most faults show only once the libraries are given it.

use std::fmt::Display;

use anyhow::{Error, Result, anyhow};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The most characters of a value that an error repeats.
const QUOTED: usize = 70;

pub(super) struct Document<'a> {
    file: &'a str,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let root = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            let written = shorten(text.lines().nth(line - 1).unwrap_or(""));
            anyhow!("{file}: line {line}: {}, in `{written}`", error.message())
        })?;
        let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
        Ok(Self { file, text, root })
    }

    pub(super) fn root(&self) -> Item<'_> {
        Item {
            document: self,
            key: String::new(),
            value: &self.root,
        }
    }
}

/// The line of a byte, from 1.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|&byte| byte == b'\n').count()
}

fn shorten(text: &str) -> String {
    let mut words = Vec::from_iter(text.split_whitespace().take(QUOTED)).join(" ");
    if let Some((end, _)) = words.char_indices().nth(QUOTED) {
        words.replace_range(end.., "...");
    }
    words.replace(char::is_control, "?")
}

/// Says which of the known words is nearest to a wrong one.
pub(super) fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong
        .chars()
        .take(QUOTED)
        .collect::<String>()
        .to_lowercase();
    let likeness = |word: &str| strsim::jaro_winkler(&wrong, &word.to_lowercase());
    known
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .map_or("there are none".to_owned(), |word| {
            format!("the nearest is `{word}`")
        })
}

/// One value of a document.
#[derive(Clone)]
pub(super) struct Item<'a> {
    document: &'a Document<'a>,
    /// Its full key, such as `spawners[0].follow.speed`. The root's is empty.
    key: String,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub(super) fn value(&self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// An error that reads `file: line 3: key = value: cause`.
    pub(super) fn error(&self, cause: impl Display) -> Error {
        let Document { file, text, .. } = self.document;
        if self.key.is_empty() {
            return anyhow!("{file}: {cause:#}");
        }
        let span = self.value.span();
        let line = line_at(text, span.start);
        let written = text.get(span).unwrap_or("");
        // The span of a table that is not inline is only its header.
        let is_header = match self.value() {
            DeValue::Table(_) => !written.starts_with('{'),
            DeValue::Array(items) => {
                written.starts_with("[[") && items.iter().all(|item| item.get_ref().is_table())
            }
            _ => false,
        };
        let value = if is_header {
            String::new()
        } else {
            format!(" = {}", shorten(written))
        };
        anyhow!("{file}: line {line}: {}{value}: {cause:#}", self.key)
    }

    /// Lays a library's error at this value.
    pub(super) fn blame<T>(&self, result: Result<T, impl Display>) -> Result<T> {
        result.map_err(|cause| self.error(cause))
    }

    pub(super) fn ensure(&self, holds: bool, cause: impl Display) -> Result<()> {
        if holds {
            Ok(())
        } else {
            Err(self.error(cause))
        }
    }

    /// The items of an array.
    pub(super) fn list(&self) -> Result<Vec<Self>> {
        let DeValue::Array(items) = self.value() else {
            return Err(self.error(match self.value() {
                DeValue::Table(_) => "expected a list; a list of tables has [[double]] brackets",
                _ => "expected a list",
            }));
        };
        let item = |(index, value)| Self {
            document: self.document,
            key: format!("{}[{index}]", self.key),
            value,
        };
        Ok(items.iter().enumerate().map(item).collect())
    }

    /// The entries of a table whose keys are the user's own, in the file's order.
    pub(super) fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let DeValue::Table(table) = self.value() else {
            return Err(self.error("expected a table"));
        };
        let dot = if self.key.is_empty() { "" } else { "." };
        let mut entries: Vec<(&'a str, Self)> = Vec::new();
        for (name, value) in table {
            let item = Self {
                document: self.document,
                key: format!("{}{dot}{}", self.key, shorten(name.get_ref())),
                value,
            };
            entries.push((name.get_ref(), item));
        }
        entries.sort_by_key(|(_, item)| item.value.span().start);
        Ok(entries)
    }

    /// A table that may have only these keys.
    pub(super) fn table(&self, known: &[&str]) -> Result<Table<'a>> {
        let entries = self.entries()?;
        if let Some((name, item)) = entries.iter().find(|(name, _)| !known.contains(name)) {
            let nearest = suggest(name, known.iter().copied());
            return Err(item.error(format!("unknown key; {nearest}")));
        }
        Ok(Table {
            item: self.clone(),
            entries,
        })
    }
}

/// A table whose keys are all known.
pub(super) struct Table<'a> {
    pub(super) item: Item<'a>,
    entries: Vec<(&'a str, Item<'a>)>,
}

impl<'a> Table<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&Item<'a>> {
        let entry = self.entries.iter().find(|(name, _)| *name == key)?;
        Some(&entry.1)
    }

    pub(super) fn need(&self, key: &str) -> Result<&Item<'a>> {
        self.get(key)
            .ok_or_else(|| self.item.error(format!("the key `{key}` is missing")))
    }

    /// Reads a key that may be left out.
    pub(super) fn read<T>(
        &self,
        key: &str,
        reader: impl FnOnce(&Item<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(reader).transpose()
    }

    /// Passes `base` through a builder's method, if the key is there.
    pub(super) fn apply<B, T>(
        &self,
        base: B,
        key: &str,
        reader: impl FnOnce(&Item<'a>) -> Result<T>,
        with: impl FnOnce(B, T) -> B,
    ) -> Result<B> {
        Ok(match self.read(key, reader)? {
            Some(value) => with(base, value),
            None => base,
        })
    }

    /// A key that is false if it is left out.
    pub(super) fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, Item::boolean)?.unwrap_or(false))
    }

    /// A list that is empty if it is left out.
    pub(super) fn list(&self, key: &str) -> Result<Vec<Item<'a>>> {
        Ok(self.read(key, Item::list)?.unwrap_or_default())
    }

    /// Whichever of some keys that exclude each other is there.
    pub(super) fn at_most_one(&self, keys: &[&str]) -> Result<Option<(&'a str, &Item<'a>)>> {
        let mut found = self.entries.iter().filter(|(name, _)| keys.contains(name));
        match (found.next(), found.next()) {
            (Some((first, _)), Some((_, second))) => {
                Err(second.error(format!("this cannot go with `{first}`")))
            }
            (first, _) => Ok(first.map(|(name, item)| (*name, item))),
        }
    }

    pub(super) fn one_of(&self, keys: &[&str]) -> Result<(&'a str, &Item<'a>)> {
        self.at_most_one(keys)?.ok_or_else(|| {
            let keys = keys.join("`, `");
            self.item.error(format!("one of `{keys}` is missing"))
        })
    }

    /// Refuses keys that would have no effect beside `other`.
    pub(super) fn forbid(&self, keys: &[&str], other: &str) -> Result<()> {
        match keys.iter().find_map(|key| self.get(key)) {
            Some(item) => Err(item.error(format!("this cannot go with `{other}`"))),
            None => Ok(()),
        }
    }
}
