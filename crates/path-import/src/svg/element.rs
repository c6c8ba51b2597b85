//! An element's kind, attributes and name, with SVG's namespaces told apart.

use roxmltree::Node;

use crate::Property;
use crate::error::quote;
use crate::level::Properties;

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
/// Attributes that become something other than a property.
const NOT_PROPERTIES: [&str; 10] = [
    "d",
    "points",
    "x1",
    "y1",
    "x2",
    "y2",
    "transform",
    "style",
    "id",
    "class",
];

/// The element's name, unless it belongs to another language than SVG.
pub(super) fn kind<'a>(node: Node<'a, 'a>) -> &'a str {
    match node.tag_name().namespace() {
        None | Some(SVG) => node.tag_name().name(),
        Some(_) => "",
    }
}

/// An attribute of SVG's own. [`Node::attribute`] would also take `serif:id` for `id`.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|found| found.name() == name && found.namespace().is_none())
        .map(|found| found.value())
}

/// The name shown in Inkscape, Illustrator or Affinity, or else the title.
pub(super) fn name<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    node.attribute((INKSCAPE, "label"))
        .or(attribute(node, "data-name"))
        .or(node.attribute(("http://www.serif.com/", "id")))
        .or_else(|| {
            node.first_element_child()
                .filter(|child| kind(*child) == "title")?
                .text()
        })
        .map(str::trim)
}

/// What a message calls it.
pub(super) fn title(node: Node<'_, '_>) -> String {
    (name(node).or(attribute(node, "id"))).map_or(format!("a <{}>", kind(node)), quote)
}

/// Whether a `switch` may draw this child: it needs no extension, and no language but English.
pub(super) fn is_choice(node: &Node<'_, '_>) -> bool {
    let is_english = |list: &str| {
        list.split(',')
            .any(|language| language.trim().starts_with("en"))
    };
    !matches!(
        kind(*node),
        "" | "title" | "desc" | "metadata" | "foreignObject"
    ) && attribute(*node, "requiredExtensions").is_none()
        && attribute(*node, "systemLanguage").is_none_or(is_english)
}

/// The shape's plain attributes. `data-speed` becomes `speed`.
pub(super) fn properties(node: Node<'_, '_>) -> Properties {
    node.attributes()
        .filter(|attribute| {
            attribute.namespace().is_none() && !NOT_PROPERTIES.contains(&attribute.name())
        })
        .map(|attribute| {
            let name = attribute
                .name()
                .strip_prefix("data-")
                .unwrap_or(attribute.name());
            (
                name.to_owned(),
                Property::Text(attribute.value().to_owned()),
            )
        })
        .collect()
}
