//! Lengths, in the units of SVG and of CSS.

/// Each unit in pixels, at 96 an inch and with a font of 16.
const UNITS: [(&str, f64); 12] = [
    ("", 1.0),
    ("px", 1.0),
    ("em", 16.0),
    ("rem", 16.0),
    ("pc", 16.0),
    ("ex", 8.0),
    ("ch", 8.0),
    ("in", 96.0),
    ("cm", 96.0 / 2.54),
    ("mm", 96.0 / 25.4),
    ("q", 96.0 / 101.6),
    ("pt", 96.0 / 72.0),
];

/// A number, and the unit after it in lower case.
pub(super) fn with_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number =
        text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    let value: f64 = number
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())?;
    Some((value, text[number.len()..].to_ascii_lowercase()))
}

/// Whether it depends on what holds the picture, as `100%` and `100vw` do.
pub(super) fn is_relative(text: &str) -> bool {
    with_unit(text).is_some_and(|(_, unit)| is_share(&unit))
}

fn is_share(unit: &str) -> bool {
    matches!(
        unit.trim_start_matches(['d', 's', 'l']),
        "%" | "vw" | "vh" | "vmin" | "vmax"
    )
}

/// `whole` is what a percentage is of. A picture has no window, so `vw` and its like are of that too.
pub(super) fn pixels(text: &str, whole: f64) -> Option<f64> {
    let (number, unit) = with_unit(text)?;
    let known = UNITS
        .iter()
        .find(|known| known.0 == unit)
        .map(|known| known.1);
    Some(number * known.or(is_share(&unit).then_some(whole / 100.0))?)
}
