//! A child process that answers a line with a line, and never outlives forerun.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

const LONGEST_ANSWER: u64 = 64 << 20;
const KEPT_ERROR_BYTES: usize = 4000;
/// How long a process gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    watchdog: Option<Child>,
    requests: Option<Sender<Vec<u8>>>,
    answers: Receiver<Vec<u8>>,
    errors: Receiver<Vec<u8>>,
}

impl Process {
    pub fn start(arguments: &[String], folder: &Path) -> Result<Self, String> {
        let failed =
            |error: std::io::Error| format!("`{}` cannot be started: {error}", arguments[0]);
        let folder = std::path::absolute(folder.join(".")).map_err(failed)?;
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
        let watchdog = watch(&mut command).map_err(failed)?;
        let mut child = command.spawn().map_err(failed)?;
        let (mut input, output, mut error) = (
            child.stdin.take().expect("piped"),
            child.stdout.take().expect("piped"),
            child.stderr.take().expect("piped"),
        );

        // Each pipe has a thread, so that a process which neither reads nor writes cannot block the timeout.
        let (requests, queued) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || {
            queued
                .into_iter()
                .try_for_each(|request| input.write_all(&request))
        });
        let (answered, answers) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while matches!(
                (&mut output)
                    .take(LONGEST_ANSWER)
                    .read_until(b'\n', &mut line),
                Ok(1..)
            ) && answered.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        let (said, errors) = mpsc::channel();
        thread::spawn(move || {
            let (mut tail, mut chunk) = (VecDeque::new(), [0; 8192]);
            while let Ok(length @ 1..) = error.read(&mut chunk) {
                tail.extend(&chunk[..length]);
                tail.drain(..tail.len().saturating_sub(KEPT_ERROR_BYTES));
            }
            said.send(tail.into())
        });
        Ok(Self {
            child,
            watchdog,
            requests: Some(requests),
            answers,
            errors,
        })
    }

    pub fn ask(&mut self, mut request: Vec<u8>, timeout: Duration) -> Result<Vec<u8>, String> {
        // A line that nobody asked for would pass for this suite's answer.
        if self.answers.try_recv().is_ok() {
            return Err(
                "printed more than one line for a suite: print anything else to standard error"
                    .into(),
            );
        }
        request.push(b'\n');
        self.requests
            .iter()
            .for_each(|requests| _ = requests.send(std::mem::take(&mut request)));
        self.answers.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => {
                format!("gave no answer in {timeout:?}: flush its output after each line, or raise `timeout`")
            }
            RecvTimeoutError::Disconnected => format!("ended without an answer ({})", self.stop()),
        })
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
        self.requests = None;
        let closed = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && closed.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(2));
        }
        _ = self.child.kill();
        // Waiting closes the watchdog's input.
        self.watchdog
            .iter_mut()
            .for_each(|watchdog| _ = watchdog.wait());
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
