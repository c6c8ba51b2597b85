//! What the XML formats share.

use roxmltree::{Document, Node, ParsingOptions};
use xmlparser::{ElementEnd, EntityDefinition, Token, Tokenizer};

use crate::error::quote;
use crate::{ImportError, limits};

/// Parses a document whose outermost element is called `root`.
pub(crate) fn parse<'a>(text: &'a str, root: &str) -> Result<Document<'a>, ImportError> {
    check_limits(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let marker = format!(" at {}", error.pos());
        let message = error.to_string();
        let line = if message.contains(&marker) {
            error.pos().row as usize
        } else {
            0
        };
        ImportError::syntax("XML", &message, &marker, line)
    })?;
    let found = document.root_element().tag_name().name();
    if found != root {
        let detail = format!("the outermost element is {}, not <{root}>", quote(found));
        return Err(ImportError::malformed(detail).at(line_of(document.root_element())));
    }
    Ok(document)
}

/// Reads the text once without building anything, so that the tree has a known size and depth.
fn check_limits(text: &str) -> Result<(), ImportError> {
    let [
        mut depth,
        mut elements,
        mut attributes,
        mut entities,
        mut longest_entity,
    ]: [usize; 5] = [0; 5];
    for token in Tokenizer::from(text) {
        let token = token.map_err(|error| {
            let marker = format!(" at {}", error.pos());
            ImportError::syntax("XML", &error.to_string(), &marker, error.pos().row as usize)
        })?;
        let checked = match token {
            Token::ElementStart { .. } => {
                (depth, elements, attributes) = (depth + 1, elements + 1, 0);
                limits::DEPTH
                    .check(depth)
                    .and(limits::ELEMENTS.check(elements))
            }
            Token::ElementEnd {
                end: ElementEnd::Close(..) | ElementEnd::Empty,
                ..
            } => {
                depth = depth.saturating_sub(1);
                Ok(())
            }
            Token::Attribute { .. } => {
                attributes += 1;
                limits::ATTRIBUTES.check(attributes)
            }
            Token::EntityDeclaration {
                definition: EntityDefinition::EntityValue(value),
                ..
            } => {
                (entities, longest_entity) = (entities + 1, longest_entity.max(value.len()));
                check_entity(&value).and(limits::ENTITIES.check(entities))
            }
            _ => Ok(()),
        };
        checked.map_err(|error| error.at(line_at(text, token.span().start())))?;
    }
    let expansion = longest_entity.saturating_mul(text.matches('&').count());
    limits::BYTES.check(expansion.saturating_add(text.len()))
}

/// Drawing programs use entities for plain text. One that holds more could grow without bound.
fn check_entity(value: &str) -> Result<(), ImportError> {
    let is_character = |rest: &str| -> bool {
        ["#", "amp;", "lt;", "gt;", "quot;", "apos;"]
            .iter()
            .any(|name| rest.starts_with(name))
    };
    if value.contains('<') || !value.split('&').skip(1).all(is_character) {
        return Err(ImportError::malformed(
            "an XML entity may hold only text, not elements or other entities",
        ));
    }
    Ok(())
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

/// The line on which an element starts. It reads the text up to there.
pub(crate) fn line_of(node: Node<'_, '_>) -> usize {
    line_at(node.document().input_text(), node.range().start)
}

/// The error for an attribute whose value is not what it should be.
pub(crate) fn bad_attribute(
    node: Node<'_, '_>,
    name: &str,
    value: &str,
    wanted: &str,
) -> ImportError {
    let element = node.tag_name().name();
    let detail = format!(
        "{name} of <{element}> is {}, which is not {wanted}",
        quote(value)
    );
    ImportError::malformed(detail).at(line_of(node))
}
