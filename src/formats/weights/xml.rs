//! A small XML tree that remembers where each element lies in the text.
//!
//! roxmltree would refuse files that load here, such as one with a blank line before its
//! declaration. Its time also grows with the square of an element's attributes, which an upload picks.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::Problem;
use crate::formats::text::excerpt;

const MAX_DEPTH: usize = 32;
const MAX_ELEMENTS: usize = 50_000;
const MAX_ATTRIBUTES: usize = 64;

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
    pub line: usize,
    /// The bytes of the element with its tags, and those between its tags.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
}

impl Element {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.is(name))
    }

    /// This element if it has the name, or else the first below it that has.
    pub fn find(&self, name: &str) -> Option<&Element> {
        let below = || self.children.iter().find_map(|child| child.find(name));
        self.is(name).then_some(self).or_else(below)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes = self.attributes.iter();
        let found = attributes.find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim())
    }

    pub fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        format!("line {}: {cause}", self.line)
    }
}

/// Whether a file is well-formed XML, whatever it holds.
pub(crate) fn check_xml(path: &std::path::Path) -> Result<(), Problem> {
    let text = crate::formats::text::read(path, super::MAX_WEIGHTS_BYTES);
    parse(&text.map_err(|error| error.to_string())?).map(drop)
}

/// The root element. Entities that a document type declares are never expanded.
pub(super) fn parse(text: &str) -> Result<Element, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = vec![Element::default()];
    let (mut line, mut position, mut elements) = (1, 0, 0);
    loop {
        let fail = |cause: String| format!("line {line}: {cause}");
        let event = reader.read_event();
        let event = event.map_err(|error| fail(format!("not valid XML: {error}")))?;
        let span = position..reader.buffer_position() as usize;
        let depth = open.len() - 1;
        match event {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(fail(format!("elements nest deeper than {MAX_DEPTH}")));
            }
            Event::Start(_) if elements == MAX_ELEMENTS => {
                return Err(fail(format!("more than {MAX_ELEMENTS} elements")));
            }
            Event::Start(tag) => {
                elements += 1;
                open.push(Element {
                    name: tag.name().0.to_owned(),
                    attributes: attributes(&tag).map_err(fail)?,
                    line,
                    outer: span.clone(),
                    inner: span.end..span.end,
                    ..Element::default()
                });
            }
            // The reader has refused an end tag that closes nothing.
            Event::End(_) => {
                let mut element = open.remove(depth);
                (element.inner.end, element.outer.end) = (span.start, span.end);
                open[depth - 1].children.push(element);
            }
            Event::Text(piece) => open[depth].text.push_str(&piece),
            Event::CData(piece) => open[depth].text.push_str(&piece),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                let unknown = |_| fail(format!("unknown entity {}", excerpt(&reference)));
                let piece = escape::unescape(&reference).map_err(unknown)?;
                open[depth].text.push_str(&piece);
            }
            Event::Eof => return root(open.remove(depth)),
            _ => {}
        }
        let passed = text.as_bytes().get(span.clone()).unwrap_or_default();
        line += passed.iter().filter(|&&byte| byte == b'\n').count();
        position = span.end;
    }
}

fn root(mut last_open: Element) -> Result<Element, Problem> {
    if last_open.line > 0 {
        let name = excerpt(&last_open.name);
        return Err(last_open.problem(format!("the file ends before <{name}> is closed")));
    }
    match last_open.children.as_slice() {
        [] => Err("not valid XML: there is no element".into()),
        [_] => Ok(last_open.children.remove(0)),
        [_, second, ..] => Err(second.problem("not valid XML: a second root element")),
    }
}

fn attributes(tag: &BytesStart) -> Result<Vec<(String, String)>, String> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| format!("not valid XML: {error}"))?;
        let value = attribute.normalized_value(XmlVersion::Explicit1_0);
        let value = value.map_err(|error| format!("not valid XML: {error}"))?;
        attributes.push((attribute.key.0.to_owned(), value.into_owned()));
        if attributes.len() > MAX_ATTRIBUTES {
            return Err(format!("more than {MAX_ATTRIBUTES} attributes"));
        }
    }
    Ok(attributes)
}

/// `text` without the characters that XML forbids even when escaped.
pub(super) fn legal(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
