//! How far a run has come: a bar on a terminal, and plain lines anywhere else.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::terminal::tell;

/// The least time between plain lines. It grows with the run, so that days fill no log.
const QUIET: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: ProgressBar,
    /// The runs that an earlier process finished.
    resumed: u64,
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    pub fn new(all: u64, finished: u64) -> Self {
        let is_terminal = std::io::stderr().is_terminal();
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} runs, {eta} left");
        let bar = if is_terminal {
            ProgressBar::no_length()
        } else {
            ProgressBar::hidden()
        };
        let bar = bar
            .with_style(style.expect("a valid template"))
            .with_position(finished);
        bar.set_length(all);
        bar.reset_eta();
        Self {
            bar,
            resumed: finished,
            last_line: (!is_terminal).then(|| Mutex::new(Instant::now())),
        }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        let Some(Ok(mut last_line)) = self.last_line.as_ref().map(Mutex::try_lock) else {
            return;
        };
        if last_line.elapsed() > QUIET && last_line.elapsed() > self.bar.elapsed() / 20 {
            *last_line = Instant::now();
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or_default());
            let left = self
                .bar
                .elapsed()
                .mul_f64((all - done) as f64 / (done - self.resumed) as f64);
            tell(format_args!(
                "{} of {} runs, {} left",
                HumanCount(done),
                HumanCount(all),
                HumanDuration(left)
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
