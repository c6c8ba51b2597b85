//! A hash of what a scene says, however it is laid out. Saves hold it, so it is kept for good.

use ecs_motion::StateHasher;
use toml::de::DeValue;

/// The keys that a resumed run may change. A save has its seed beside this hash.
const FREE: [&str; 3] = ["title", "seconds", "seed"];

pub(super) fn of(scene: &DeValue<'_>) -> u64 {
    hash(scene, &FREE)
}

fn hash(value: &DeValue<'_>, free: &[&str]) -> u64 {
    match value {
        DeValue::Table(table) => (table.iter())
            .filter(|(key, _)| !free.iter().any(|free| key.get_ref() == free))
            .map(|(key, value)| StateHasher::hash(&(&**key.get_ref(), hash(value.get_ref(), &[]))))
            .fold(0, u64::wrapping_add),
        DeValue::Array(items) => StateHasher::hash(&Vec::from_iter(
            items.iter().map(|item| hash(item.get_ref(), &[])),
        )),
        DeValue::String(text) => StateHasher::hash(&Vec::from_iter(text.split_whitespace())),
        DeValue::Integer(whole) => StateHasher::hash(
            &i128::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|whole| whole as f64),
        ),
        DeValue::Float(number) => StateHasher::hash(&number.as_str().parse::<f64>().ok()),
        DeValue::Boolean(flag) => StateHasher::hash(flag),
        DeValue::Datetime(_) => 0,
    }
}
