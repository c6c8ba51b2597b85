//! Reads numbers, points and words. Each range lies inside what the libraries take without a panic.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use anyhow::Result;
use ecs_motion::Vec2;
use toml::de::DeValue;

use super::document::{Item, suggest};
use crate::limits::{MAX_ENTITIES, MAX_NUMBER};

/// The least that a number which must be above zero may be.
const TINY: f64 = 1e-6;

impl<'a> Item<'a> {
    fn integer(&self) -> Option<i128> {
        let integer = self.value().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub(super) fn within(&self, least: f64, most: f64) -> Result<f64> {
        let number: Option<f64> = match self.value() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().map(|integer| integer as f64),
        };
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.error(format!("expected a number from {least} to {most}")))
    }

    pub(super) fn number(&self) -> Result<f32> {
        Ok(self.within(-MAX_NUMBER, MAX_NUMBER)? as f32)
    }

    pub(super) fn seconds(&self) -> Result<f64> {
        self.within(0.0, MAX_NUMBER)
    }

    /// A number that is not negative.
    pub(super) fn amount(&self) -> Result<f32> {
        Ok(self.within(0.0, MAX_NUMBER)? as f32)
    }

    pub(super) fn positive(&self) -> Result<f32> {
        Ok(self.within(TINY, MAX_NUMBER)? as f32)
    }

    /// A number from 0 to 1.
    pub(super) fn share(&self) -> Result<f32> {
        Ok(self.within(0.0, 1.0)? as f32)
    }

    /// Degrees, as radians.
    pub(super) fn angle(&self) -> Result<f32> {
        Ok(radians(self.within(-MAX_NUMBER, MAX_NUMBER)?))
    }

    pub(super) fn whole(&self, least: u64, most: u64) -> Result<u64> {
        // A decimal such as 1e6 is as good as a whole number, while it is exact.
        let exact = |float: &toml::de::DeFloat<'_>| {
            let number: f64 = float.as_str().parse().ok()?;
            (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i128)
        };
        self.integer()
            .or_else(|| exact(self.value().as_float()?))
            .and_then(|integer| u64::try_from(integer).ok())
            .filter(|integer| (least..=most).contains(integer))
            .ok_or_else(|| self.error(format!("expected a whole number from {least} to {most}")))
    }

    /// A number of entities, from `least`.
    pub(super) fn count(&self, least: u64) -> Result<u32> {
        Ok(self.whole(least, u64::from(MAX_ENTITIES))? as u32)
    }

    pub(super) fn boolean(&self) -> Result<bool> {
        let value = self.value().as_bool();
        value.ok_or_else(|| self.error("expected true or false"))
    }

    pub(super) fn text(&self) -> Result<&'a str> {
        let value = self.value().as_str();
        value.ok_or_else(|| self.error("expected text in quotes"))
    }

    /// Whether a key that takes a number or one word has that word.
    pub(super) fn is_word(&self, word: &str) -> Result<bool> {
        let text = self.value().as_str();
        let fits = text.is_none_or(|text| text.eq_ignore_ascii_case(word));
        self.ensure(fits, format_args!("expected a number or {word:?}"))?;
        Ok(text.is_some())
    }

    /// The meaning of one of some words.
    pub(super) fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T> {
        let text = self.value().as_str();
        let is_meant = |word: &str| text.is_some_and(|text| text.eq_ignore_ascii_case(word));
        match words.iter().find(|(word, _)| is_meant(word)) {
            Some(&(_, meaning)) => Ok(meaning),
            None => {
                let all: Vec<String> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
                Err(self.error(format!("expected one of {}", all.join(", "))))
            }
        }
    }

    /// Whether a `spread` is at random, and not even.
    pub(super) fn is_random(&self) -> Result<bool> {
        self.word(&[("even", false), ("random", true)])
    }

    /// What `name` stands for among things of one `kind`.
    pub(super) fn find<'m, T>(
        &self,
        name: &str,
        kind: &str,
        known: &'m BTreeMap<String, T>,
    ) -> Result<&'m T> {
        known.get(name).ok_or_else(|| {
            let nearest = suggest(name, known.keys().map(String::as_str));
            self.error(format!("no {kind} has this name; {nearest}"))
        })
    }

    /// A list of exactly two, which `shape` shows to the user.
    pub(super) fn pair<T>(&self, shape: &str, reader: fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        match self.value().is_array().then(|| self.list()) {
            Some(Ok(items)) if items.len() == 2 => Ok([reader(&items[0])?, reader(&items[1])?]),
            _ => Err(self.error(format!("expected {shape}"))),
        }
    }

    pub(super) fn point(&self) -> Result<Vec2> {
        self.pair("a point, [x, y]", Self::number).map(Vec2::from)
    }

    pub(super) fn size(&self) -> Result<Vec2> {
        self.pair("[width, height]", Self::amount).map(Vec2::from)
    }

    pub(super) fn points(&self) -> Result<Vec<Vec2>> {
        self.list()?.iter().map(Self::point).collect()
    }
}

/// By plain arithmetic, so that every target gets the same bits.
pub(super) fn radians(degrees: f64) -> f32 {
    (degrees * (PI / 180.0)) as f32
}
