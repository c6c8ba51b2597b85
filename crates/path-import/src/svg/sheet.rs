//! Cuts CSS into rules and declarations. simplecss only reads the selectors, since it drops the rest
//! of a rule at the first declaration that it does not know.

use std::rc::Rc;

use roxmltree::{Document, Node};
use simplecss::Selector;

use super::element::attribute;
use crate::draft::Draft;
use crate::error::quote;
use crate::{ImportError, limits};

/// The properties that bear on whether and where a shape is drawn.
const PROPERTIES: [&str; 21] = [
    "display",
    "transform",
    "transform-origin",
    "transform-box",
    "translate",
    "rotate",
    "scale",
    "d",
    "width",
    "height",
    "x",
    "y",
    "cx",
    "cy",
    "r",
    "rx",
    "ry",
    "offset",
    "offset-path",
    "zoom",
    "all",
];
/// Matching recurses once for each part of a selector.
const LONGEST_SELECTOR: usize = 1000;

#[derive(Clone)]
pub(super) struct Declaration {
    pub(super) name: &'static str,
    pub(super) value: Rc<str>,
    pub(super) is_important: bool,
}

pub(super) struct Rule<'a> {
    pub(super) selector: Selector<'a>,
    pub(super) declarations: Rc<[Declaration]>,
}

/// The text of each style sheet, without its comments.
pub(super) fn sheets(document: &Document<'_>, draft: &mut Draft) -> Vec<String> {
    let is_linked = |node: Node<'_, '_>| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet");
    if document.root().children().any(is_linked) {
        draft.warn("a linked style sheet is not read".to_owned());
    }
    let sheet = |node: Node<'_, '_>| {
        let text = without_comments(&String::from_iter(
            node.children()
                .filter(Node::is_text)
                .filter_map(|node| node.text()),
        ));
        match attribute(node, "media").filter(|media| !media.trim().is_empty()) {
            Some(media) => format!("@media {media} {{{text}}}"),
            None => text,
        }
    };
    (document
        .descendants()
        .filter(|node| node.tag_name().name() == "style"))
    .map(sheet)
    .collect()
}

pub(super) fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, comment)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = comment.split_once("*/").unwrap_or_default().1;
    }
    kept + rest
}

/// Cuts after each of `ends` that is outside all quotes and brackets, or closes the outermost.
fn split<'a>(text: &'a str, ends: &'static [char]) -> impl Iterator<Item = &'a str> {
    let (mut depth, mut quote, mut is_escaped): (usize, Option<char>, bool) = (0, None, false);
    let pieces = text.split_inclusive(move |letter: char| {
        match (std::mem::take(&mut is_escaped), quote, letter) {
            (true, ..) => return false,
            (_, _, '\\') => is_escaped = true,
            (_, Some(open), _) => quote = quote.filter(|_| letter != open && letter != '\n'),
            (_, _, '"' | '\'') => quote = Some(letter),
            (_, _, '(' | '[' | '{') => depth += 1,
            (_, _, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && quote.is_none() && ends.contains(&letter)
    });
    pieces.map(str::trim)
}

/// Those of a block that bear on shapes.
pub(super) fn declarations(block: &str) -> impl Iterator<Item = Declaration> {
    split(block, &[';', '}']).filter_map(|text| {
        let (name, value) = text.trim_end_matches(';').split_once(':')?;
        let name =
            (PROPERTIES.into_iter()).find(|known| known.eq_ignore_ascii_case(name.trim()))?;
        let marked = value
            .rsplit_once('!')
            .filter(|(_, mark)| mark.trim().eq_ignore_ascii_case("important"));
        let value = marked.map_or(value, |(value, _)| value).trim();
        (!value.is_empty()).then(|| Declaration {
            name,
            value: value.into(),
            is_important: marked.is_some(),
        })
    })
}

/// Whether a block, or one inside it, has a declaration that bears on shapes.
fn matters(block: &str) -> bool {
    let mut parts = [block].into_iter().chain(block.split(['{', '}']));
    parts.any(|part| declarations(part).next().is_some())
}

/// Gathers the rules of sheets, and counts the work.
#[derive(Default)]
pub(super) struct Rules<'a> {
    pub(super) list: Vec<Rule<'a>>,
    pub(super) steps: usize,
}

impl<'a> Rules<'a> {
    pub(super) fn add(
        &mut self,
        sheet: &'a str,
        depth: usize,
        draft: &mut Draft,
    ) -> Result<(), ImportError> {
        limits::DEPTH.check(depth)?;
        for statement in split(sheet, &[';', '}']) {
            let (head, block) = statement.split_once('{').unwrap_or((statement, ""));
            let (head, block) = (head.trim(), block.strip_suffix('}').unwrap_or(block));
            let keyword = head.to_lowercase();
            let is_media = |kind: &str| kind.trim().trim_start_matches("only").trim().to_owned();
            let media = keyword
                .strip_prefix("@media")
                .map(|list| Vec::from_iter(list.split(',').map(is_media)));
            let is_read = match media {
                _ if keyword.starts_with("@import") => false,
                _ if !matters(block) => true,
                Some(media) if media.iter().any(|kind| kind == "screen" || kind == "all") => {
                    self.spend(block.len())?;
                    self.add(block, depth + 1, draft)?;
                    true
                }
                Some(media) => media.iter().all(|kind| kind.starts_with("print")),
                None if head.starts_with('@') => {
                    keyword.starts_with("@font-face") || keyword.starts_with("@page")
                }
                None => self.add_rule(head, block)?,
            };
            if !is_read {
                draft.warn(format!(
                    "the CSS rule {} is not applied, so shapes may be misplaced or shown",
                    quote(head)
                ));
            }
        }
        Ok(())
    }

    /// Returns whether all of it was understood.
    fn add_rule(&mut self, selectors: &'a str, block: &str) -> Result<bool, ImportError> {
        let declarations: Rc<[Declaration]> = declarations(block).collect();
        let mut is_read = !block
            .split_once('{')
            .is_some_and(|(_, nested)| matters(nested));
        for text in split(selectors, &[',']).map(|text| text.trim_end_matches(',').trim()) {
            self.spend(64 + 8 * text.len())?;
            match Some(text)
                .filter(|text| text.len() <= LONGEST_SELECTOR)
                .and_then(Selector::parse)
            {
                Some(selector) => self.list.push(Rule {
                    selector,
                    declarations: Rc::clone(&declarations),
                }),
                None => is_read = false,
            }
        }
        Ok(is_read)
    }

    fn spend(&mut self, steps: usize) -> Result<(), ImportError> {
        self.steps = self.steps.saturating_add(steps);
        limits::STYLE_STEPS.check(self.steps)
    }
}
