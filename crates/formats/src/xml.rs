//! XML as a stream of elements, with damage refused by its line.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Problem, Result, invalid};
use crate::text::{Text, unreadable};

pub enum Node<'a> {
    Open(&'a BytesStart<'a>),
    /// The element's name, and its text since the last start tag, still escaped.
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

pub fn walk(text: Text, visit: &mut dyn FnMut(Node) -> Result<(), Problem>) -> Result<()> {
    let path = text.path.clone();
    let mut reader = Reader::from_reader(text.into_reader());
    let (mut written, mut content) = (Vec::new(), Vec::new());
    let (mut depth, mut line) = (0_usize, 1);
    loop {
        written.clear();
        let visited = match reader.read_event_into(&mut written) {
            Ok(Event::Start(tag)) => {
                depth += 1;
                content.clear();
                visit(Node::Open(&tag))
            }
            Ok(Event::Empty(tag)) => visit(Node::Open(&tag))
                .and_then(|()| visit(Node::Close(tag.local_name().as_ref(), b""))),
            Ok(Event::End(tag)) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(tag.local_name().as_ref(), &content))
            }
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err(damaged("an element is not closed")),
            Ok(event) => {
                add_text(&mut content, event);
                Ok(())
            }
            Err(quick_xml::Error::Io(error)) => {
                let error = Arc::try_unwrap(error).unwrap_or_else(io::Error::other);
                return Err(unreadable(&path, error));
            }
            Err(error) => Err(damaged(error)),
        };
        visited.map_err(|problem| problem.at(&path, line))?;
        line += memchr::memchr_iter(b'\n', &written).count() as u64;
    }
}

fn add_text(content: &mut Vec<u8>, event: Event) {
    match event {
        Event::Text(text) => content.extend_from_slice(&text),
        Event::GeneralRef(name) => content.extend([b"&", &*name, b";"].concat()),
        Event::CData(data) => {
            for part in data.split_inclusive(|&byte| byte == b'&') {
                content.extend_from_slice(part);
                content.extend_from_slice(if part.ends_with(b"&") { b"amp;" } else { b"" });
            }
        }
        _ => {}
    }
}

/// The attribute's value, which is empty if the tag lacks it.
pub fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Result<Cow<'a, str>, Problem> {
    match tag.try_get_attribute(name).map_err(damaged)? {
        Some(attribute) => attribute.unescape_value().map_err(damaged),
        None => Ok("".into()),
    }
}

/// The same for several attributes, in one pass over the tag.
pub fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> Result<[Cow<'a, str>; N], Problem> {
    let mut values = [const { None }; N];
    for found in tag.attributes().with_checks(false) {
        let found = found.map_err(damaged)?;
        let position = names.iter().position(|name| name.as_bytes() == found.key.0);
        if let Some(value @ None) = position.map(|position| &mut values[position]) {
            *value = Some(found.unescape_value().map_err(damaged)?);
        }
    }
    Ok(values.map(Option::unwrap_or_default))
}

/// The text that an element's content stands for.
pub fn text(content: &[u8]) -> Result<Cow<'_, str>, Problem> {
    unescape(std::str::from_utf8(content).map_err(damaged)?).map_err(damaged)
}
