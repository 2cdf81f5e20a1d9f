//! Shows that long work goes on: in place on a terminal, and as plain lines anywhere else.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar};

use crate::terminal::tell;

/// Work that ends sooner shows nothing.
const QUIET: Duration = Duration::from_secs(2);
/// The least time between plain lines. It grows over time, so that a long run writes few lines.
const BETWEEN_LINES: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(200);

/// Shows the present step, for as long as this value lives.
pub struct Progress {
    step: Arc<Mutex<Step>>,
    /// On a terminal, the line that changes.
    line: ProgressBar,
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Step {
    name: String,
    started: Instant,
    done: u64,
    /// How many it has in all, and of what, such as runs or builds.
    size: Option<(u64, &'static str)>,
}

impl Step {
    fn new(name: &str, size: Option<(u64, &'static str)>) -> Self {
        Self {
            name: name.into(),
            started: Instant::now(),
            done: 0,
            size,
        }
    }

    fn describe(&self) -> String {
        let elapsed = self.started.elapsed();
        if elapsed < Duration::from_secs(1) {
            return self.name.clone();
        }
        let (done @ 1.., Some((all, things))) = (self.done, self.size) else {
            return format!("{}, for {} so far", self.name, HumanDuration(elapsed));
        };
        let left = elapsed.mul_f64(all.saturating_sub(done) as f64 / done as f64);
        format!(
            "{} of {} {things}, {} left",
            HumanCount(done),
            HumanCount(all),
            HumanDuration(left)
        )
    }
}

impl Progress {
    pub fn new(name: &str) -> Self {
        let is_terminal = std::io::stderr().is_terminal();
        let line = if is_terminal {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        let step = Arc::new(Mutex::new(Step::new(name, None)));
        let (stop, stopped) = mpsc::channel();
        let (shown_step, shown_line, started) = (step.clone(), line.clone(), Instant::now());
        let ticker = thread::spawn(move || {
            let mut next = QUIET;
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if started.elapsed() < next {
                    continue;
                }
                let text = shown_step.lock().expect("no holder panics").describe();
                if is_terminal {
                    shown_line.set_message(text);
                } else {
                    tell(text);
                    next = started.elapsed() + BETWEEN_LINES.max(started.elapsed() / 20);
                }
            }
        });
        Self {
            step,
            line,
            ticker: Some((stop, ticker)),
        }
    }

    /// Starts the next step, which has this many runs or builds if it counts any.
    pub fn start(&self, name: &str, size: Option<(u64, &'static str)>) {
        *self.step.lock().expect("no holder panics") = Step::new(name, size);
    }

    pub fn advance(&self, count: u64) {
        self.step.lock().expect("no holder panics").done += count;
    }

    /// Writes a line that stays.
    pub fn tell(&self, message: impl std::fmt::Display) {
        if self.line.message().is_empty() {
            tell(message)
        } else {
            self.line.suspend(|| tell(message))
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, ticker)) = self.ticker.take() {
            drop(stop);
            _ = ticker.join();
        }
        self.line.finish_and_clear();
    }
}
