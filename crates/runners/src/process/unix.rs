//! Signals on Unix.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, getpgrp, kill_process, waitpid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

#[derive(Default)]
struct Received {
    last: Arc<AtomicUsize>,
    is_new: Arc<AtomicBool>,
}

static RECEIVED: LazyLock<Received> = LazyLock::new(|| {
    let received = Received::default();
    let hangup = Some(SIGHUP).filter(|_| !is_hangup_ignored());
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
        // Without a handler the signal ends forerun, which is safe too.
        _ = signal_hook::flag::register_usize(signal, received.last.clone(), signal as usize);
        _ = signal_hook::flag::register(signal, received.is_new.clone());
    }
    received
});

/// Under `nohup`, a handler would make the runner lose that protection.
fn is_hangup_ignored() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (SIGHUP - 1)) != 0)
}

/// The last signal that has told forerun to stop.
pub fn last() -> Option<i32> {
    Some(RECEIVED.last.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
}

/// The same, if it has come since the last call. From then on forerun adopts the processes that
/// lose their parent, such as a runner behind a shell.
pub fn take_new() -> Option<i32> {
    let signal = RECEIVED.is_new.swap(false, Ordering::SeqCst).then(last)??;
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    Some(signal)
}

pub fn cause(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// A terminal sends Ctrl-C to every process itself, and a second one would cut a clean-up short.
fn is_sent_to_all(signal: i32) -> bool {
    let terminal = std::fs::File::open("/dev/tty");
    let is_in_foreground = |terminal| rustix::termios::tcgetpgrp(terminal) == Ok(getpgrp());
    signal == SIGINT && terminal.is_ok_and(is_in_foreground)
}

/// `make` and shells wait for their children without passing on any signal but SIGTERM, so those
/// children get it from here.
pub fn pass_on(signal: i32, child: &mut Child) {
    let mut receivers = vec![Pid::from_child(child)];
    while let Some(process) = receivers.pop().filter(|_| !is_sent_to_all(signal)) {
        let name = std::fs::read_to_string(format!("/proc/{}/comm", process.as_raw_nonzero()));
        let is_silent =
            |name: String| ["make", "gmake", "sh", "dash", "bash"].contains(&name.trim());
        if signal != SIGTERM && name.is_ok_and(is_silent) {
            receivers.extend(children(process));
        }
        _ = kill_process(
            process,
            Signal::from_named_raw(signal).unwrap_or(Signal::TERM),
        );
    }
}

/// Only Linux tells them.
fn children(process: Pid) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", process.as_raw_nonzero()));
    let mut children = Vec::new();
    for thread in threads.into_iter().flatten().flatten() {
        let ids = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(
            ids.split(' ')
                .filter_map(|id| Pid::from_raw(id.parse().ok()?)),
        );
    }
    children
}

/// Ends the processes that an interrupted runner has left, and gives them a while to clean up.
pub fn end_orphans() {
    const LONGEST_WAIT: Duration = Duration::from_secs(5);
    let (started, mut told) = (Instant::now(), Vec::new());
    loop {
        let mut orphans = children(rustix::process::getpid());
        orphans.retain(|&orphan| matches!(waitpid(Some(orphan), WaitOptions::NOHANG), Ok(None)));
        let is_overdue = started.elapsed() > LONGEST_WAIT;
        for &orphan in &orphans {
            if is_overdue || !told.contains(&orphan) {
                _ = kill_process(
                    orphan,
                    if is_overdue {
                        Signal::KILL
                    } else {
                        Signal::TERM
                    },
                );
                told.push(orphan);
            }
        }
        if is_overdue || children(rustix::process::getpid()).is_empty() {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
