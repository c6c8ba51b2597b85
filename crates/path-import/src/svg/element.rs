//! An element's kind, attributes and name, with SVG's namespaces told apart.

use roxmltree::Node;

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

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
