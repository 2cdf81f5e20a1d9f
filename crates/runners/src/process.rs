//! Runs a child to its end, and passes signals on to it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::error::Obstacle;

#[cfg_attr(unix, path = "process/unix.rs")]
#[cfg_attr(not(unix), path = "process/other.rs")]
mod signals;

/// A signal may have gone to the child too. It gets this long to end before it is sent another.
const PATIENCE: Duration = Duration::from_millis(300);

/// How a child ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ending {
    /// As a shell reports it: 128 and the signal's number, for a child that a signal ended.
    pub code: i32,
    /// Whether forerun was told to stop meanwhile.
    pub is_interrupted: bool,
}

/// What a child printed.
#[derive(Default)]
pub struct Output {
    /// Its standard output.
    pub out: Vec<u8>,
    /// Its standard error.
    pub err: Vec<u8>,
}

/// How to end, if forerun has been told to stop. From the first call on, a signal no longer ends
/// forerun at once, so that it can end its child and remove its files.
pub fn pending_interruption() -> Option<Ending> {
    signals::last().map(|signal| Ending {
        code: 128 + signal,
        is_interrupted: true,
    })
}

/// Runs a command that has a word or more, and adds nothing to it.
pub fn run_as_typed(words: &[OsString]) -> std::io::Result<Ending> {
    run(Command::new(&words[0]).args(&words[1..]))
}

pub fn run(command: &mut Command) -> std::io::Result<Ending> {
    if let Some(ending) = pending_interruption() {
        return Ok(ending);
    }
    let (mut child, started) = (command.spawn()?, Instant::now());
    let mut to_pass_on = None;
    let status = loop {
        if let Some(signal) = signals::take_new() {
            to_pass_on = Some((signal, Instant::now()));
        }
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if let Some((signal, _)) = to_pass_on.take_if(|(_, since)| since.elapsed() > PATIENCE) {
            signals::pass_on(signal, &mut child);
        }
        let pause = started.elapsed() / 200;
        std::thread::sleep(pause.clamp(Duration::from_millis(1), Duration::from_millis(20)));
    };
    let interruption = pending_interruption();
    if interruption.is_some() {
        signals::end_orphans();
    }
    Ok(Ending {
        code: code(status),
        is_interrupted: interruption.is_some(),
    })
}

fn code(status: ExitStatus) -> i32 {
    let of_signal = || signals::cause(status).map(|signal| 128 + signal);
    status.code().or_else(of_signal).unwrap_or(1)
}

/// Runs a child out of the user's sight. It prints to files, since a server that a test has left
/// running would keep a pipe open.
pub fn run_quietly(command: &mut Command) -> std::io::Result<(Ending, Output)> {
    let (out, err) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdout(out.try_clone()?).stderr(err.try_clone()?);
    let ending = run(command.stdin(Stdio::null()))?;
    let (out, err) = (read(out)?, read(err)?);
    Ok((ending, Output { out, err }))
}

/// What a helper prints, if it succeeds.
pub fn answer(command: &mut Command) -> Result<Vec<u8>, Obstacle> {
    let (ending, output) = run_quietly(command)?;
    if ending.code != 0 {
        return Err(failure(command, ending, &output));
    }
    Ok(output.out)
}

/// The same for a helper that builds, and shows the user its progress and its errors itself.
pub fn answer_with_progress(command: &mut Command) -> Result<Vec<u8>, Obstacle> {
    let out = tempfile::tempfile()?;
    let ending = run(command.stdin(Stdio::null()).stdout(out.try_clone()?))?;
    if ending.code != 0 {
        return Err(failure(command, ending, &Output::default()));
    }
    Ok(read(out)?)
}

fn read(mut file: File) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A child's failure in its own words: its first lines that tell of an error, or else its last.
pub fn failure(command: &Command, ending: Ending, output: &Output) -> Obstacle {
    const LINES: usize = 4;
    let words = std::iter::once(command.get_program()).chain(command.get_args().take(2));
    let text = [&output.out[..], b"\n", &output.err].concat();
    let text = String::from_utf8_lossy(&text);
    let is_decoration = |letter: char| letter.is_whitespace() || "=!-_".contains(letter);
    let mut lines = Vec::from_iter(text.lines().map(|line| line.trim_matches(is_decoration)));
    let is_error = |line: &&str| line.to_lowercase().contains("error") && !line.starts_with("at ");
    if lines.iter().any(is_error) {
        lines.retain(is_error);
        lines.truncate(LINES);
    }
    lines.retain(|line| !line.is_empty());
    Obstacle::Failed {
        program: Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" "),
        code: ending.code,
        message: lines[lines.len().saturating_sub(LINES)..].join(" | "),
    }
}
