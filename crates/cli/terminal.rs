//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

/// Writes a result. A reader that has stopped listening is no failure.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a result that is a line for each item.
pub fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    print(|out| {
        lines
            .into_iter()
            .try_for_each(|line| writeln!(out, "{line}"))
    })
}

pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn tell_notes(notes: &[impl Display]) {
    for note in notes {
        tell(format_args!("note: {note}"));
    }
}
