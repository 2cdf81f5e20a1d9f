//! A child process that answers a line with a line, and never outlives forerun.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

const LONGEST_ANSWER: u64 = 64 << 20;
const KEPT_ERROR_BYTES: usize = 4000;
/// How long a process gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How often to look whether a process has started to read.
const POLL: Duration = Duration::from_millis(1);

/// What a process did wrong.
#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("cannot be started: {0}")]
    Start(#[from] std::io::Error),
    #[error("gave no answer in {0:?}: flush its output after each line, or raise `timeout`")]
    Timeout(Duration),
    #[error("ended without an answer ({0})")]
    Ended(String),
    #[error("printed more than one line for a suite: print anything else to standard error")]
    Surplus,
    #[error("printed `{0}`, which is not a JSON list of positions")]
    NoList(String),
    #[error("answered `{0}`, which is no permutation of the {1} positions from 0")]
    NoPermutation(String, usize),
    #[error("answered `{0}`, which is neither a whole order nor {{\"{1}\": [...]}}")]
    NoSolution(String, &'static str),
}

pub struct Answer {
    pub line: Vec<u8>,
    /// How long it took, without the start-up of the process.
    pub wait: Duration,
}

pub struct Process {
    child: Child,
    watchdog: Option<Child>,
    /// Feeds the thread that writes to the process. The first request starts that thread.
    requests: Option<Sender<Vec<u8>>>,
    answers: Receiver<Vec<u8>>,
    errors: Receiver<Vec<u8>>,
    slowest_answer: Duration,
}

impl Process {
    pub fn start(arguments: &[String], folder: &Path) -> Result<Self, ProcessError> {
        let folder = std::path::absolute(folder.join("."))?;
        let program = if arguments[0].contains('/') {
            folder.join(&arguments[0])
        } else {
            arguments[0].clone().into()
        };
        let mut command = Command::new(program);
        command
            .args(&arguments[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let watchdog = watch(&mut command)?;
        let mut child = command.spawn()?;
        // Each pipe has a thread, so that a process which neither reads nor writes cannot block the timeout.
        Ok(Self {
            requests: None,
            answers: lines_of(child.stdout.take().expect("piped")),
            errors: end_of(child.stderr.take().expect("piped")),
            child,
            watchdog,
            slowest_answer: Duration::ZERO,
        })
    }

    pub fn ask(&mut self, mut request: Vec<u8>, timeout: Duration) -> Result<Answer, ProcessError> {
        // A line that nobody asked for would pass for this suite's answer.
        if self.answers.try_recv().is_ok() {
            return Err(ProcessError::Surplus);
        }
        request.push(b'\n');
        let deadline = Instant::now() + timeout;
        let mut early_line = None;
        if let Some(mut input) = self.child.stdin.take() {
            // Start-up is not timed. So one byte goes first, and the clock starts once it is read.
            // A failed write means that the process has ended, which is reported below.
            _ = input.write_all(&[request.remove(0)]);
            early_line = self.wait_until_read(&input, deadline);
            self.requests = Some(feed(input));
        }
        let asked = Instant::now();
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
        let left = deadline.saturating_duration_since(asked);
        let line = early_line.map_or_else(|| self.answers.recv_timeout(left), Ok);
        let wait = asked.elapsed();
        self.slowest_answer = self.slowest_answer.max(wait);
        match line {
            Ok(line) => Ok(Answer { line, wait }),
            Err(RecvTimeoutError::Timeout) => Err(ProcessError::Timeout(timeout)),
            Err(RecvTimeoutError::Disconnected) => Err(ProcessError::Ended(self.stop())),
        }
    }

    /// Waits until the process reads its input or ends. If it prints a line first, returns that.
    fn wait_until_read(&self, input: &ChildStdin, deadline: Instant) -> Option<Vec<u8>> {
        while has_unread_bytes(input) && Instant::now() < deadline {
            match self.answers.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                other => return other.ok(),
            }
        }
        None
    }

    /// Closes its input, and fails if another line comes. That shows that some earlier line was
    /// no answer, and that all answers since belong to other suites.
    pub fn finish(&mut self) -> Result<(), ProcessError> {
        self.requests = None;
        match self.answers.recv_timeout(2 * (self.slowest_answer + GRACE)) {
            Ok(_) => Err(ProcessError::Surplus),
            Err(_) => Ok(()),
        }
    }

    /// Stops the process, and returns the end of its standard error.
    pub fn last_words(mut self) -> String {
        self.stop();
        match self
            .errors
            .recv_timeout(GRACE)
            .unwrap_or_default()
            .trim_ascii()
        {
            [] => "Its standard error was empty.".into(),
            said => format!("Its standard error:\n{}", String::from_utf8_lossy(said)),
        }
    }

    fn stop(&mut self) -> String {
        (self.requests, self.child.stdin) = (None, None);
        let closed = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && closed.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(2));
        }
        _ = self.child.kill();
        // Waiting closes the watchdog's input, so it kills what the process has left running.
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.wait();
        }
        self.child
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(target_os = "linux")]
fn has_unread_bytes(input: &ChildStdin) -> bool {
    rustix::io::ioctl_fionread(input).is_ok_and(|bytes| bytes > 0)
}

#[cfg(not(target_os = "linux"))]
fn has_unread_bytes(_: &ChildStdin) -> bool {
    false
}

fn feed(mut input: ChildStdin) -> Sender<Vec<u8>> {
    let (requests, queued) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        queued
            .into_iter()
            .try_for_each(|request| input.write_all(&request))
    });
    requests
}

fn lines_of(output: ChildStdout) -> Receiver<Vec<u8>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut output = BufReader::new(output);
        loop {
            let mut line = Vec::new();
            let read = (&mut output)
                .take(LONGEST_ANSWER)
                .read_until(b'\n', &mut line);
            if !matches!(read, Ok(1..)) || sender.send(line).is_err() {
                break;
            }
        }
    });
    lines
}

fn end_of(mut errors: ChildStderr) -> Receiver<Vec<u8>> {
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        let (mut tail, mut chunk) = (VecDeque::new(), [0; 8192]);
        while let Ok(length @ 1..) = errors.read(&mut chunk) {
            tail.extend(&chunk[..length]);
            tail.drain(..tail.len().saturating_sub(KEPT_ERROR_BYTES));
        }
        sender.send(tail.into())
    });
    end
}

/// Puts `command` in the process group of a shell that kills the group when its input closes.
/// That happens however forerun ends, even by `kill -9`, and reaches the command's children too.
#[cfg(unix)]
fn watch(command: &mut Command) -> std::io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", "read -r line; kill -s KILL 0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let watchdog = shell.process_group(0).spawn()?;
    command.process_group(watchdog.id() as i32);
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn watch(_: &mut Command) -> std::io::Result<Option<Child>> {
    Ok(None)
}
