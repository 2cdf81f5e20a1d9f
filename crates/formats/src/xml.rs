//! XML as a stream of elements, with damage refused by its line.

use std::borrow::Cow;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Problem, Result, invalid};
use crate::text::line_at;

pub enum Node<'a> {
    Open(&'a BytesStart<'a>),
    /// The element's name, and what stands between its tags as it is written.
    Close(&'a [u8], &'a [u8]),
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    invalid!("the XML is truncated or damaged ({cause}): make it again, as UTF-8")
}

/// The name of the outermost element.
pub fn root(xml: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Reader::from_reader(xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().as_ref().into()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub fn walk(
    xml: &[u8],
    path: &Path,
    mut visit: impl FnMut(Node) -> Result<(), Problem>,
) -> Result<()> {
    let mut reader = Reader::from_reader(xml);
    let mut content_starts = Vec::new();
    loop {
        let before = reader.buffer_position() as usize;
        let visited = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                content_starts.push(reader.buffer_position() as usize);
                visit(Node::Open(&tag))
            }
            Ok(Event::Empty(tag)) => visit(Node::Open(&tag))
                .and_then(|()| visit(Node::Close(tag.local_name().as_ref(), b""))),
            Ok(Event::End(tag)) => {
                let content = &xml[content_starts.pop().unwrap_or(before)..before];
                visit(Node::Close(tag.local_name().as_ref(), content))
            }
            Ok(Event::Eof) if content_starts.is_empty() => return Ok(()),
            Ok(Event::Eof) => Err(damaged("an element is not closed")),
            Ok(_) => Ok(()),
            Err(error) => Err(damaged(error)),
        };
        visited.map_err(|problem| problem.at(path, line_at(xml, before)))?;
    }
}

/// The attribute's value, which is empty if the tag lacks it.
pub fn attribute(tag: &BytesStart, name: &str) -> Result<String, Problem> {
    match tag.try_get_attribute(name).map_err(damaged)? {
        Some(attribute) => Ok(attribute.unescape_value().map_err(damaged)?.into_owned()),
        None => Ok(String::new()),
    }
}

/// The text that an element's content stands for.
pub fn text(content: &[u8]) -> Result<Cow<'_, str>, Problem> {
    unescape(std::str::from_utf8(content).map_err(damaged)?).map_err(damaged)
}
