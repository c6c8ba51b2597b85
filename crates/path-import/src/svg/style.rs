//! The cascade: which value an element has for each property that bears on shapes.

use std::cell::Cell;
use std::collections::BTreeMap;

use roxmltree::Node;
use simplecss::{AttributeOperator, PseudoClass};

use super::element::attribute;
use super::sheet::{self, Declaration, Rule, Rules};
use crate::draft::Draft;
use crate::{ImportError, limits};

/// What style sheets and its `style` say of an element. That goes before its attributes.
pub(super) struct Style<'a> {
    pub(super) node: Node<'a, 'a>,
    values: BTreeMap<&'static str, Declaration>,
    /// The declarations that cannot be honoured.
    pub(super) ignored: Vec<String>,
}

impl Style<'_> {
    pub(super) fn css(&self, name: &str) -> Option<&str> {
        let value: &str = &self.values.get(name)?.value;
        Some(resolved(name, value))
    }

    /// From CSS or else the attribute, unless it is empty or has been reset.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let own = attribute(self.node, name).map(|value| resolved(name, value.trim()));
        self.css(name).or(own).filter(|value| !value.is_empty())
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.get("display")
            .is_some_and(|display| display.eq_ignore_ascii_case("none"))
    }
}

/// A value that resets its property is empty. SVG's origin of 0 comes from the browser's own style
/// sheet, and CSS's initial one is the middle.
fn resolved<'a>(name: &str, value: &'a str) -> &'a str {
    let is = |word: &str| word.eq_ignore_ascii_case(value);
    match is("initial") || is("unset") {
        true if name == "transform-origin" => "center",
        is_reset if is_reset || is("revert") || is("revert-layer") => "",
        _ => value,
    }
}

pub(super) struct Styles<'a> {
    /// From the least specific to the most.
    rules: Vec<Rule<'a>>,
    steps: Cell<usize>,
}

impl<'a> Styles<'a> {
    pub(super) fn of(sheets: &'a [String], draft: &mut Draft) -> Result<Self, ImportError> {
        let mut rules = Rules::default();
        sheets
            .iter()
            .try_for_each(|sheet| rules.add(sheet, 0, draft))?;
        rules.list.sort_by_key(|rule| rule.selector.specificity());
        Ok(Self {
            rules: rules.list,
            steps: Cell::new(rules.steps),
        })
    }

    /// Style sheets give way to the `style` attribute.
    pub(super) fn get(&self, node: Node<'a, 'a>) -> Result<Style<'a>, ImportError> {
        let element = Element {
            node,
            steps: &self.steps,
        };
        let inline = sheet::without_comments(attribute(node, "style").unwrap_or_default());
        let declarations = (self.rules.iter())
            .filter(|rule| element.step() && rule.selector.matches(&element))
            .flat_map(|rule| rule.declarations.iter().cloned())
            .chain(sheet::declarations(&inline));
        let mut style = Style {
            node,
            values: BTreeMap::new(),
            ignored: Vec::new(),
        };
        for new in declarations.take_while(|_| element.step()) {
            self.steps
                .set(self.steps.get().saturating_add(new.value.len() / 16));
            if new.is_important
                || !style
                    .values
                    .get(new.name)
                    .is_some_and(|old| old.is_important)
            {
                style.values.insert(new.name, new);
            }
        }
        limits::STYLE_STEPS.check(self.steps.get())?;
        style.values.retain(|&name, Declaration { value, .. }| {
            let is_computed = ["var(", "calc(", "env(", "attr("]
                .iter()
                .any(|call| value.contains(call));
            let is_read = !is_computed
                && (&**value != "inherit" || name == "display")
                && (!matches!(name, "offset" | "offset-path" | "zoom" | "all")
                    || matches!(&**value, "none" | "1"));
            if !is_read {
                style.ignored.push(format!("{name}: {value}"));
            }
            is_read
        });
        Ok(style)
    }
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
