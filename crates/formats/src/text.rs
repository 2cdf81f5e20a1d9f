//! A file as lines of bytes: decompressed, without a byte-order mark, and within the limits.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use forerun_model::limits::{self, Limit, PastLimit};

use crate::error::{InFile, Problem, ReadError, Result, invalid};
use crate::log::Log;

const BUFFER: usize = 1 << 16;

/// An open file whose first lines can be inspected before it is read.
pub struct Text {
    pub path: PathBuf,
    head: Vec<u8>,
    rest: BufReader<LineFeeds>,
}

impl Text {
    pub fn open(path: &Path, log: &mut Log) -> Result<Self> {
        let inner = decoded(path, log.open(path)?)?;
        let lines = LineFeeds {
            inner,
            total: 0,
            in_line: 0,
            after_return: false,
        };
        let mut text = Self {
            path: path.to_owned(),
            head: Vec::new(),
            rest: BufReader::with_capacity(BUFFER, lines),
        };
        text.read_head().map_err(|error| unreadable(path, error))?;
        Ok(text)
    }

    fn read_head(&mut self) -> io::Result<()> {
        const HEAD_LINES: usize = 40;
        (&mut self.rest)
            .take(BUFFER as u64)
            .read_to_end(&mut self.head)?;
        // XML may be one long line.
        if self.is_xml() {
            return Ok(());
        }
        let mut lines = memchr::memchr_iter(b'\n', &self.head).count();
        while !self.head.ends_with(b"\n") || (lines < HEAD_LINES && self.head.len() < 256 * BUFFER)
        {
            if self.rest.read_until(b'\n', &mut self.head)? == 0 {
                break;
            }
            lines += 1;
        }
        Ok(())
    }

    /// The first lines, which are whole unless they are XML.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_blank(&self) -> bool {
        self.head.len() < BUFFER && self.head.trim_ascii().is_empty()
    }

    pub fn is_xml(&self) -> bool {
        let starts = [&b"<?xml"[..], b"<!", b"<test", b"<coverage", b"<mutations"];
        starts
            .iter()
            .any(|start| self.head.trim_ascii_start().starts_with(start))
    }

    /// The first lines that are not blank, trimmed.
    pub fn head_lines(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let lines = self.head.split(|&byte| byte == b'\n');
        lines
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
    }

    /// All of it from the start. Every line ends in one line feed.
    pub fn into_reader(self) -> impl BufRead {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let path = self.path.clone();
        read_to_end(&path, self.into_reader(), limits::FILE_BYTES)
    }

    /// Shows `visit` each line without its end. A problem that it finds gets the line's number.
    pub fn for_each_line(self, mut visit: impl FnMut(&[u8]) -> Result<(), Problem>) -> Result<()> {
        let path = self.path.clone();
        let mut reader = self.into_reader();
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            reader
                .read_until(b'\n', &mut line)
                .map_err(|error| unreadable(&path, error))?;
            let Some((_, content)) = line.split_last() else {
                break;
            };
            visit(content).map_err(|problem| problem.at(&path, number))?;
        }
        Ok(())
    }
}

/// The bytes, decompressed and as UTF-8, with their line ends as they are.
pub fn decoded(path: &Path, bytes: Box<dyn Read>) -> Result<Box<dyn Read>> {
    const GZIP: [u8; 2] = [0x1F, 0x8B];
    let mut bytes = BufReader::with_capacity(BUFFER, bytes);
    let is_gzip = bytes.fill_buf().in_file(path)?.starts_with(&GZIP);
    let bytes: Box<dyn Read> = if is_gzip {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(
        decoder.utf8_passthru(true).strip_bom(true).build(bytes),
    ))
}

pub fn read_to_end(path: &Path, reader: impl Read, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = reader.take(limit.most + 1);
    reader
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, error))?;
    limit.check(bytes.len()).in_file(path)?;
    Ok(bytes)
}

/// A whole file of at most `limit` bytes as text.
pub fn read_text(path: &Path, limit: Limit, log: &mut Log) -> Result<String> {
    let bytes = read_to_end(path, Text::open(path, log)?.into_reader(), limit)?;
    String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        invalid!("this is not UTF-8 text: save the file as UTF-8").at(path, line)
    })
}

/// The number of the line that holds the byte at `offset`.
pub fn line_at(bytes: &[u8], offset: usize) -> u64 {
    1 + memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count() as u64
}

pub fn unreadable(path: &Path, error: io::Error) -> ReadError {
    problem_of(error).of(path)
}

pub fn problem_of(error: io::Error) -> Problem {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.downcast::<PastLimit>() {
        Ok(limit) => limit.into(),
        Err(error) if matches!(error.kind(), UnexpectedEof | InvalidInput | InvalidData) => {
            invalid!("is truncated or damaged ({error}): make or copy it again")
        }
        Err(error) => error.into(),
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// Makes every kind of line end a line feed, ends the last line, and enforces the size limits.
struct LineFeeds {
    inner: Box<dyn Read>,
    total: u64,
    in_line: usize,
    after_return: bool,
}

impl Read for LineFeeds {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length == 0 && !buffer.is_empty() {
            length = self.inner.read(buffer)?;
            if length == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(std::mem::take(&mut self.in_line) > 0));
            }
            self.total += length as u64;
            if self.after_return || memchr::memchr(b'\r', &buffer[..length]).is_some() {
                length = self.drop_returns(&mut buffer[..length]);
            }
        }
        self.in_line = match memchr::memrchr(b'\n', &buffer[..length]) {
            Some(end) => length - end - 1,
            None => self.in_line + length,
        };
        limits::FILE_BYTES
            .check(self.total)
            .map_err(io::Error::other)?;
        limits::LINE_BYTES
            .check(self.in_line)
            .map_err(io::Error::other)?;
        Ok(length)
    }
}

impl LineFeeds {
    fn drop_returns(&mut self, bytes: &mut [u8]) -> usize {
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.after_return && byte == b'\n'));
            self.after_return = byte == b'\r';
        }
        kept
    }
}
