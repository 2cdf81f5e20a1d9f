//! Runs a child to its end, and passes signals on to it.

use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::Obstacle;

const POLL: Duration = Duration::from_millis(3);
/// A signal may have gone to the child too. It gets this long to end before it is sent another.
const PATIENCE: Duration = Duration::from_millis(300);

/// The last signal that has not been passed on, or 0.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let pending = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal ends forerun, which is safe too.
        _ = signal_hook::flag::register_usize(signal, pending.clone(), signal as usize);
    }
    pending
});

/// How a child ended.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// As a shell reports it: 128 and the signal's number, for a child that a signal ended.
    pub code: i32,
    /// Whether forerun was told to stop meanwhile.
    pub is_interrupted: bool,
}

impl Ending {
    pub const SUCCESS: Self = Self {
        code: 0,
        is_interrupted: false,
    };
}

/// Whether forerun was told to stop since its last child ended.
pub fn pending_interruption() -> Option<Ending> {
    let signal = PENDING.swap(0, Ordering::Relaxed);
    (signal != 0).then_some(Ending {
        code: 128 + signal as i32,
        is_interrupted: true,
    })
}

/// `attend` is called every few milliseconds while the child runs.
pub fn run(
    command: &mut Command,
    is_quiet: bool,
    mut attend: impl FnMut(),
) -> std::io::Result<Ending> {
    if let Some(ending) = pending_interruption() {
        return Ok(ending);
    }
    if is_quiet {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
    }
    let mut child = command.spawn()?;
    let (mut is_interrupted, mut to_pass_on) = (false, None);
    loop {
        let status = child.try_wait()?;
        if let signal @ 1.. = PENDING.swap(0, Ordering::Relaxed) {
            (is_interrupted, to_pass_on) = (true, Some((signal as i32, Instant::now())));
        }
        if let Some(status) = status {
            return Ok(Ending {
                code: code(status),
                is_interrupted,
            });
        }
        if let Some((signal, _)) = to_pass_on.take_if(|(_, received)| received.elapsed() > PATIENCE)
        {
            pass_on(signal, &mut child);
        }
        attend();
        std::thread::sleep(POLL);
    }
}

/// What a helper prints. Its errors are hidden, unless it `builds` and so has progress to show.
pub fn output(command: &mut Command, builds: bool) -> Result<Vec<u8>, Obstacle> {
    let output = command
        .stdin(Stdio::null())
        .stderr(if builds {
            Stdio::inherit()
        } else {
            Stdio::null()
        })
        .output()?;
    if !output.status.success() {
        let words = [command.get_program()]
            .into_iter()
            .chain(command.get_args().take(2));
        return Err(Obstacle::Failed(
            words
                .map(|word| word.to_string_lossy())
                .collect::<Vec<_>>()
                .join(" "),
        ));
    }
    Ok(output.stdout)
}

#[cfg(unix)]
fn code(status: ExitStatus) -> i32 {
    use std::os::unix::process::ExitStatusExt;
    status
        .code()
        .or(status.signal().map(|signal| 128 + signal))
        .unwrap_or(1)
}

#[cfg(not(unix))]
fn code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// A terminal sends Ctrl-C to the child itself, and a second one would cut its clean-up short.
#[cfg(unix)]
fn pass_on(signal: i32, child: &mut Child) {
    use rustix::process::{Pid, Signal, getpgrp, kill_process};
    let terminal = std::fs::File::open("/dev/tty");
    let is_in_foreground =
        terminal.is_ok_and(|terminal| rustix::termios::tcgetpgrp(terminal) == Ok(getpgrp()));
    if signal != SIGINT || !is_in_foreground {
        _ = kill_process(
            Pid::from_child(child),
            if signal == SIGINT {
                Signal::INT
            } else {
                Signal::TERM
            },
        );
    }
}

#[cfg(not(unix))]
fn pass_on(signal: i32, child: &mut Child) {
    if signal != SIGINT {
        _ = child.kill();
    }
}
