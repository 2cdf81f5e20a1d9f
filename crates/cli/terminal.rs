//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use crate::failure::{Failure, Result};

/// Writes a result. A reader that has stopped listening is no failure.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::System(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn tell_notes(notes: &[impl Display]) {
    notes
        .iter()
        .for_each(|note| tell(format_args!("note: {note}")));
}
