//! An element's own transform, from its attribute or from CSS.

use std::f64::consts::PI;

use kurbo::{Affine, Vec2};
use svgtypes::{Length, LengthUnit, Transform, TransformOrigin};

use super::length::{pixels, with_unit};
use super::style::Style;
use crate::ImportError;
use crate::xml::bad_attribute;

/// `size` is what percentages are of, and `origin` is what it turns about if it names nothing.
pub(super) fn transform(
    style: &mut Style<'_>,
    size: Vec2,
    origin: Vec2,
) -> Result<Option<Affine>, ImportError> {
    let (mut steps, mut ignored): (Vec<Affine>, Vec<String>) = Default::default();
    let is_set = |text: &&str| !text.is_empty() && !text.eq_ignore_ascii_case("none");
    for name in ["translate", "rotate", "scale", "transform"] {
        let Some(text) = style.css(name).filter(is_set) else {
            continue;
        };
        let read = match name {
            "transform" => functions(text, size),
            _ => function(name, text.trim_start_matches("z "), size),
        };
        steps.extend(read);
        ignored.extend(read.is_none().then(|| format!("{name}: {text}")));
    }
    if let Some(text) = style
        .get("transform")
        .filter(is_set)
        .filter(|_| style.css("transform").is_none())
    {
        let bad = || bad_attribute(style.node, "transform", text, "a list of SVG transforms");
        steps.push(functions(text, size).ok_or_else(bad)?);
    }
    let Some(all) = steps.into_iter().reduce(|outer, inner| outer * inner) else {
        style.ignored.append(&mut ignored);
        return Ok(None);
    };
    if let Some(other) = style
        .get("transform-box")
        .filter(|value| *value != "view-box")
    {
        ignored.push(format!("transform-box: {other}"));
    }
    let named = style.get("transform-origin").and_then(|text| {
        let read = position(text, size);
        ignored.extend(read.is_none().then(|| format!("transform-origin: {text}")));
        read
    });
    style.ignored.append(&mut ignored);
    let origin = named.unwrap_or(origin);
    Ok(Some(
        Affine::translate(origin) * all * Affine::translate(-origin),
    ))
}

fn position(text: &str, size: Vec2) -> Option<Vec2> {
    let origin: TransformOrigin = text.parse().ok()?;
    let read = |length: Length, whole: f64| {
        let unit = match length.unit {
            LengthUnit::None | LengthUnit::Px => "",
            LengthUnit::Em => "em",
            LengthUnit::Ex => "ex",
            LengthUnit::In => "in",
            LengthUnit::Cm => "cm",
            LengthUnit::Mm => "mm",
            LengthUnit::Pt => "pt",
            LengthUnit::Pc => "pc",
            LengthUnit::Percent => "%",
        };
        pixels(&format!("{}{unit}", length.number), whole)
    };
    Some(Vec2::new(
        read(origin.x_offset, size.x)?,
        read(origin.y_offset, size.y)?,
    ))
}

fn in_svg_syntax(text: &str) -> Option<Affine> {
    let Transform { a, b, c, d, e, f }: Transform = text.parse().ok()?;
    Some(Affine::new([a, b, c, d, e, f]))
}

fn functions(text: &str, size: Vec2) -> Option<Affine> {
    in_svg_syntax(&text.replace("px", "").replace("deg", "")).or_else(|| {
        text.trim()
            .split_inclusive(')')
            .try_fold(Affine::IDENTITY, |outer, call| {
                let (name, arguments) = call.strip_suffix(')')?.split_once('(')?;
                Some(outer * function(&name.trim().to_ascii_lowercase(), arguments, size)?)
            })
    })
}

/// One of CSS's functions that keep to the plane.
fn function(name: &str, arguments: &str, size: Vec2) -> Option<Affine> {
    let arguments = Vec::from_iter(
        arguments
            .split([',', ' ', '\t', '\n'])
            .filter(|text| !text.is_empty()),
    );
    let factor = |text: &str| pixels(text, 1.0);
    let slope = |text: &str| Some(degrees(text)?.to_radians().tan());
    Some(match (name, &arguments[..]) {
        ("translate" | "translatex", [x]) => Affine::translate((pixels(x, size.x)?, 0.0)),
        ("translatey", [y]) => Affine::translate((0.0, pixels(y, size.y)?)),
        ("translatez", [_]) => Affine::IDENTITY,
        ("translate" | "translate3d", [x, y] | [x, y, _]) => {
            Affine::translate((pixels(x, size.x)?, pixels(y, size.y)?))
        }
        ("scale", [both]) => Affine::scale(factor(both)?),
        ("scalex", [x]) => Affine::scale_non_uniform(factor(x)?, 1.0),
        ("scaley", [y]) => Affine::scale_non_uniform(1.0, factor(y)?),
        ("scale" | "scale3d", [x, y] | [x, y, _]) => {
            Affine::scale_non_uniform(factor(x)?, factor(y)?)
        }
        ("rotate" | "rotatez", [angle]) => Affine::rotate(degrees(angle)?.to_radians()),
        ("skew" | "skewx", [x]) => Affine::skew(slope(x)?, 0.0),
        ("skewy", [y]) => Affine::skew(0.0, slope(y)?),
        ("skew", [x, y]) => Affine::skew(slope(x)?, slope(y)?),
        ("matrix", all) => in_svg_syntax(&format!("matrix({})", all.join(" ")))?,
        _ => return None,
    })
}

fn degrees(text: &str) -> Option<f64> {
    let (number, unit) = with_unit(text)?;
    match &*unit {
        "" | "deg" => Some(number),
        "grad" => Some(number * 0.9),
        "rad" => Some(number * 180.0 / PI),
        "turn" => Some(number * 360.0),
        _ => None,
    }
}
