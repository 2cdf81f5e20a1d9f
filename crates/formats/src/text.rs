//! A file as lines of bytes: decompressed, without a byte-order mark, and within the limits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use forerun_model::limits;

use crate::error::{ReadError, Result};

const BUFFER: usize = 1 << 16;

/// An open file whose first lines can be inspected before it is read.
pub struct Text {
    pub path: PathBuf,
    head: Vec<u8>,
    rest: BufReader<Lines>,
}

impl Text {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)
            .map_err(|error| ReadError::of(path, format!("cannot be opened: {error}")))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        limits::FILE_BYTES
            .check(size)
            .map_err(|error| ReadError::of(path, error))?;
        Self::new(path, file)
    }

    pub fn new(path: &Path, bytes: impl Read + 'static) -> Result<Self> {
        const HEAD_LINES: usize = 40;
        let mut bytes = BufReader::with_capacity(BUFFER, bytes);
        let is_gzip = bytes
            .fill_buf()
            .map_err(|error| unreadable(path, &error))?
            .starts_with(&[0x1F, 0x8B]);
        let bytes: Box<dyn Read> = if is_gzip {
            Box::new(MultiGzDecoder::new(bytes))
        } else {
            Box::new(bytes)
        };
        let decoded = Box::new(
            DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(bytes),
        );
        let mut rest = BufReader::with_capacity(
            BUFFER,
            Lines {
                inner: decoded,
                total: 0,
                in_line: 0,
                after_return: false,
            },
        );
        let (mut head, mut lines) = (Vec::new(), 0);
        while head.len() < BUFFER || (lines < HEAD_LINES && head.len() < 256 * BUFFER) {
            match rest
                .read_until(b'\n', &mut head)
                .map_err(|error| unreadable(path, &error))?
            {
                0 => break,
                _ => lines += 1,
            }
        }
        Ok(Self {
            path: path.to_owned(),
            head,
            rest,
        })
    }

    /// The first lines, whole.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_blank(&self) -> bool {
        self.head.len() < BUFFER && self.head.trim_ascii().is_empty()
    }

    /// The first lines that are not blank, trimmed.
    pub fn head_lines(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.head
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
    }

    /// All of it from the start. Every line ends in one line feed.
    pub fn into_reader(self) -> impl BufRead {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let (path, mut bytes) = (self.path.clone(), Vec::new());
        self.into_reader()
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(&path, &error))?;
        Ok(bytes)
    }

    /// Shows `visit` each line without its end. A message that it returns gets the line's number.
    pub fn for_each_line(self, mut visit: impl FnMut(&[u8]) -> Result<(), String>) -> Result<()> {
        let (path, mut line) = (self.path.clone(), Vec::new());
        let mut reader = self.into_reader();
        for number in 1.. {
            line.clear();
            reader
                .read_until(b'\n', &mut line)
                .map_err(|error| unreadable(&path, &error))?;
            let Some((_, content)) = line.split_last() else {
                break;
            };
            visit(content).map_err(|message| ReadError::at(&path, number, message))?;
        }
        Ok(())
    }
}

/// A whole file of at most `limit` bytes as text.
pub fn read_text(path: &Path, limit: limits::Limit) -> Result<String> {
    let mut bytes = Vec::new();
    Text::open(path)?
        .into_reader()
        .take(limit.most + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    limit
        .check(bytes.len())
        .map_err(|error| ReadError::of(path, error))?;
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        ReadError::at(
            path,
            1 + memchr::memchr_iter(b'\n', before).count() as u64,
            "this is not UTF-8 text: save the file as UTF-8",
        )
    })
}

pub fn unreadable(path: &Path, error: &io::Error) -> ReadError {
    match error.kind() {
        io::ErrorKind::FileTooLarge => ReadError::of(path, error),
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            ReadError::of(
                path,
                format!("is truncated or damaged ({error}): make or copy it again"),
            )
        }
        _ => ReadError::of(path, format!("cannot be read: {error}")),
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// Makes every kind of line end a line feed, ends the last line, and enforces the size limits.
struct Lines {
    inner: Box<dyn Read>,
    total: u64,
    in_line: usize,
    after_return: bool,
}

impl Read for Lines {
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
        self.in_line = memchr::memrchr(b'\n', &buffer[..length])
            .map_or(self.in_line + length, |end| length - end - 1);
        let within = limits::FILE_BYTES
            .check(self.total)
            .and(limits::LINE_BYTES.check(self.in_line));
        within.map_err(|error| io::Error::new(io::ErrorKind::FileTooLarge, error))?;
        Ok(length)
    }
}

impl Lines {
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
