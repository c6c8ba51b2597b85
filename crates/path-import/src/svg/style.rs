//! The CSS properties that decide whether and where a shape is drawn.

use std::cell::Cell;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};

use super::element::attribute;
use crate::{ImportError, limits};

const PROPERTIES: [&str; 4] = ["display", "transform", "transform-origin", "transform-box"];
/// Matching recurses once for each part of a selector.
const LONGEST_SELECTOR: usize = 1000;

/// An element's values for [`PROPERTIES`].
pub(super) struct Style<'a> {
    pub(super) is_hidden: bool,
    pub(super) transform: Option<&'a str>,
    pub(super) transform_origin: Option<&'a str>,
    pub(super) transform_box: Option<&'a str>,
}

pub(super) struct Styles<'a> {
    /// From the least specific to the most.
    rules: Vec<Rule<'a>>,
    steps: Cell<usize>,
}

impl<'a> Styles<'a> {
    pub(super) fn of(document: &'a Document<'a>) -> Result<Self, ImportError> {
        let mut rules: Vec<Rule<'a>> = Vec::new();
        let mut steps: usize = 0;
        let relevant = document
            .descendants()
            .filter(|node| node.tag_name().name() == "style")
            .flat_map(|node| node.children().filter(Node::is_text))
            .filter_map(|node| node.text())
            .flat_map(statements)
            .filter(|text| {
                !["@font-face", "@keyframes"]
                    .iter()
                    .any(|rule| text.trim_start().starts_with(rule))
            })
            .filter(|text| PROPERTIES.iter().any(|name| text.contains(name)));
        for text in relevant {
            steps = steps.saturating_add(steps_to_parse(text));
            limits::STYLE_STEPS.check(steps)?;
            rules.append(&mut StyleSheet::parse(text).rules);
        }
        rules.retain_mut(|rule| {
            rule.declarations
                .retain(|declaration| PROPERTIES.contains(&declaration.name));
            !rule.declarations.is_empty() && rule.selector.to_string().len() <= LONGEST_SELECTOR
        });
        rules.sort_by_key(|rule| rule.selector.specificity());
        Ok(Self {
            rules,
            steps: Cell::new(steps),
        })
    }

    /// Attributes give way to style sheets, and those to the `style` attribute.
    pub(super) fn get(&self, node: Node<'a, 'a>) -> Result<Style<'a>, ImportError> {
        let mut values = PROPERTIES.map(|name| attribute(node, name));
        let mut important: [bool; 4] = [false; 4];
        let element = Element {
            node,
            steps: &self.steps,
        };
        // The tokenizer stops at a declaration that it does not know, so each goes in alone.
        let inline = attribute(node, "style")
            .unwrap_or_default()
            .split(';')
            .flat_map(DeclarationTokenizer::from);
        let declarations = self
            .rules
            .iter()
            .filter(|rule| element.step() && rule.selector.matches(&element))
            .flat_map(|rule| rule.declarations.iter().copied())
            .chain(inline);
        for declaration in declarations {
            element.step();
            let known = PROPERTIES.iter().position(|name| *name == declaration.name);
            if let Some(index) = known.filter(|index| declaration.important || !important[*index]) {
                (values[index], important[index]) =
                    (Some(declaration.value), declaration.important);
            }
        }
        limits::STYLE_STEPS.check(self.steps.get())?;
        let [display, transform, transform_origin, transform_box] =
            values.map(|value| value.map(str::trim));
        Ok(Style {
            is_hidden: display.is_some_and(|display| display.eq_ignore_ascii_case("none")),
            transform,
            transform_origin,
            transform_box,
        })
    }
}

/// Cuts a style sheet after each outermost block, so that only what matters need be parsed.
fn statements(sheet: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut in_comment, mut previous): (usize, bool, char) = (0, false, ' ');
    sheet.split_inclusive(move |letter| {
        match (std::mem::replace(&mut previous, letter), letter) {
            ('/', '*') => in_comment = true,
            ('*', '/') => in_comment = false,
            _ if in_comment => {}
            (_, '{') => depth += 1,
            (_, '}') => {
                depth = depth.saturating_sub(1);
                return depth == 0;
            }
            _ => {}
        }
        false
    })
}

/// simplecss copies a rule's declarations for each selector, and reads the text again for each
/// fault that it finds.
fn steps_to_parse(statement: &str) -> usize {
    let count = |marks: &[char]| -> usize { 1 + statement.matches(marks).count() };
    let copies = count(&[',']).saturating_mul(16 * count(&[':']));
    copies.saturating_add(count(&[',', ';', '}']).saturating_mul(statement.len() / 16))
}

/// An element as selectors see it. Past the limit it has no relatives, which ends any search.
struct Element<'s, 'a> {
    node: Node<'a, 'a>,
    steps: &'s Cell<usize>,
}

impl<'a> Element<'_, 'a> {
    fn step(&self) -> bool {
        self.steps.set(self.steps.get().saturating_add(1));
        self.steps.get() <= limits::STYLE_STEPS.most
    }

    fn relative(&self, node: Option<Node<'a, 'a>>) -> Option<Self> {
        self.step().then_some(Self {
            node: node?,
            steps: self.steps,
        })
    }
}

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.relative(self.node.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.relative(self.node.prev_sibling_element())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        attribute(self.node, name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
