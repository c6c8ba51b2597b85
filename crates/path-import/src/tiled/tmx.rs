//! Tiled's XML form, read into the same model as its JSON form.

use roxmltree::Node;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::model::{Layer, Map, Object, Point, Template};
use crate::ImportError;
use crate::xml::{self, bad_attribute};

pub(super) fn map(text: &str) -> Result<Map, ImportError> {
    let document = xml::parse(text, "map")?;
    let root = document.root_element();
    Ok(Map {
        orientation: self::text(root, "orientation"),
        tilewidth: loose(root, "tilewidth"),
        tileheight: loose(root, "tileheight"),
        height: loose(root, "height"),
        layers: layers(root)?,
    })
}

pub(super) fn template(text: &str) -> Result<Template, ImportError> {
    let document = xml::parse(text, "template")?;
    let node = children(document.root_element(), "object")
        .next()
        .ok_or_else(|| ImportError::malformed("the template has no <object>"))?;
    Ok(Template {
        object: object(node)?,
    })
}

pub(super) fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent
        .children()
        .filter(move |child| child.has_tag_name(name))
}

fn layers(parent: Node<'_, '_>) -> Result<Vec<Layer>, ImportError> {
    let mut found: Vec<Layer> = Vec::new();
    for node in parent.children() {
        if node.has_tag_name("objectgroup") || node.has_tag_name("group") {
            found.push(Layer {
                name: text(node, "name"),
                offsetx: number(node, "offsetx")?.unwrap_or_default(),
                offsety: number(node, "offsety")?.unwrap_or_default(),
                parallaxx: loose(node, "parallaxx"),
                parallaxy: loose(node, "parallaxy"),
                objects: children(node, "object")
                    .map(object)
                    .collect::<Result<_, _>>()?,
                layers: layers(node)?,
            });
        }
    }
    Ok(found)
}

fn object(node: Node<'_, '_>) -> Result<Object, ImportError> {
    let has = |child: &'static str| children(node, child).next().is_some();
    let entry = |node: Node<'_, '_>| json!({"name": node.attribute("name").unwrap_or_default(), "type": node.attribute("type"), "value": value(node)});
    Ok(Object {
        width: loose(node, "width"),
        height: loose(node, "height"),
        gid: loose(node, "gid"),
        text: has("text").then_some(IgnoredAny),
        point: has("point"),
        ellipse: has("ellipse"),
        capsule: has("capsule"),
        id: number(node, "id")?,
        name: text(node, "name"),
        class: text(node, "class"),
        r#type: text(node, "type"),
        template: text(node, "template"),
        x: number(node, "x")?.unwrap_or_default(),
        y: number(node, "y")?.unwrap_or_default(),
        rotation: number(node, "rotation")?,
        polyline: children(node, "polyline").next().map(points).transpose()?,
        polygon: children(node, "polygon").next().map(points).transpose()?,
        properties: properties(node).map(entry).collect(),
    })
}

pub(super) fn text(node: Node<'_, '_>, name: &str) -> Option<String> {
    node.attribute(name).map(str::to_owned)
}

fn finite(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// A number that polylines do not need, and so is no reason to refuse a map.
fn loose(node: Node<'_, '_>, name: &str) -> Option<f64> {
    finite(node.attribute(name)?)
}

pub(super) fn number(node: Node<'_, '_>, name: &str) -> Result<Option<f64>, ImportError> {
    node.attribute(name)
        .map(|value| {
            finite(value).ok_or_else(|| bad_attribute(node, name, value, "a finite number"))
        })
        .transpose()
}

fn points(node: Node<'_, '_>) -> Result<Vec<Point>, ImportError> {
    let point = |pair: &str| -> Option<Point> {
        let (x, y) = pair.split_once(',')?;
        Some(Point {
            x: finite(x)?,
            y: finite(y)?,
        })
    };
    node.attribute("points")
        .unwrap_or_default()
        .split_whitespace()
        .map(|pair| point(pair).ok_or_else(|| bad_attribute(node, "a point", pair, "x,y")))
        .collect()
}

fn properties<'a, 'i>(owner: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    children(owner, "properties").flat_map(|list| children(list, "property"))
}

/// The members of a property whose type is a class.
fn members(owner: Node<'_, '_>) -> Value {
    properties(owner)
        .map(|node| (node.attribute("name").unwrap_or_default(), value(node)))
        .collect()
}

fn value(node: Node<'_, '_>) -> Value {
    // Text of several lines is the element's content.
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    match node.attribute("type").unwrap_or_default() {
        "class" => members(node),
        "list" => children(node, "item")
            .map(|item| json!({"type": item.attribute("type").unwrap_or("string"), "value": value(item)}))
            .collect(),
        "int" | "float" | "object" | "bool" => text.parse().unwrap_or_else(|_| text.into()),
        _ => text.into(),
    }
}
