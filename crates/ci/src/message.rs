//! What a job tells the user as it goes.

use std::fmt::{self, Display};

use forerun_ordering::duration;
use forerun_runners::{NAMES, Obstacle, Output};
use forerun_verdict::Ruling;
use forerun_wording::{counted, some_of};

use crate::split::Split;

/// What a job tells the user as it goes. Each is one line, but for [`Message::Printed`].
pub enum Message<'a> {
    /// Something that is missing or old.
    Note(&'a str),
    /// The command starts no runner that forerun knows.
    UnknownCommand,
    /// The wrapper did not start these runners where forerun could see it.
    NoRunnerInside(&'a str),
    /// forerun cannot start this runner for its own purposes, so all tests run in one run.
    NoOwnRuns(&'a str, &'a Obstacle),
    /// forerun cannot even listen to this runner.
    NotHeard(&'a str, &'a Obstacle),
    /// This worker's part, and its number of tests.
    Part(Split, usize),
    /// What a change can break.
    Affected {
        /// The number of affected tests.
        tests: usize,
        /// Why the riskiest of them runs.
        first_reason: Option<&'a str>,
        /// The number of the others.
        others: usize,
        /// Their seconds.
        seconds: f64,
    },
    /// A budget cannot choose, since no test has a time.
    NoTimes,
    /// The groups that the budget leaves out, their number of tests, and their seconds.
    OverBudget(&'a [&'a str], usize, f64),
    /// The early run starts, with tests that were chosen on this evidence.
    EarlyRun(&'a [String]),
    /// So many tests are about to be measured.
    Measuring(usize),
    /// Measuring saw no line of the project run, and this is what it needs.
    NoCodeMeasured(&'a str),
    /// Measuring fell short.
    Shortfall(&'a Obstacle),
    /// These tests fail without the others, and pass among them.
    NeedOthers(&'a [String]),
    /// What the verdict makes of the failures of these tests.
    Ruling(Ruling, &'a [String]),
    /// The output of a run of forerun's own in which a test failed. `is_last` says that this run
    /// stands for the user's command.
    Printed {
        /// What the runner printed.
        output: &'a Output,
        /// Whether the job ends with this run.
        is_last: bool,
    },
    /// The results could not be kept.
    NotRemembered(&'a forerun_project::StateError),
}

impl Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tests = |count: &usize| counted(*count, "test");
        match self {
            Self::Note(note) => write!(f, "{note}"),
            Self::UnknownCommand => {
                write!(f, "this command is none of {NAMES}, so it runs as it is")
            }
            Self::NoRunnerInside(runners) => {
                write!(
                    f,
                    "this command started no {runners} that forerun could see, so it ran as it is"
                )
            }
            Self::NoOwnRuns(runner, why) => {
                write!(f, "{runner} has only its full run, since {why}")
            }
            Self::NotHeard(runner, why) => write!(f, "{runner} runs as it is, since {why}"),
            Self::Part(Split { part, of }, count) => {
                write!(f, "part {part} of {of} has {}", tests(count))
            }
            Self::Affected {
                tests: affected,
                first_reason,
                others,
                seconds,
            } => {
                let left_out =
                    format!("{} of about {} left out", tests(others), duration(*seconds));
                match first_reason {
                    None => write!(f, "no test is affected; {left_out}"),
                    Some(why) => write!(
                        f,
                        "{} affected, the first since {why}; {left_out}",
                        tests(affected)
                    ),
                }
            }
            Self::NoTimes => write!(
                f,
                "no times are remembered yet, so the budget leaves nothing out"
            ),
            Self::OverBudget(groups, count, seconds) => {
                let (time, names) = (duration(*seconds), some_of(groups));
                write!(
                    f,
                    "the budget left out {} of about {time}: {names}",
                    tests(count)
                )
            }
            Self::EarlyRun(evidence) => write!(f, "an early run, going by {}", evidence.join(", ")),
            Self::Measuring(0) => write!(f, "nothing has changed that needs measuring"),
            Self::Measuring(count) => write!(f, "measuring {}", tests(count)),
            Self::NoCodeMeasured(needs) => write!(f, "no product code was measured: {needs}"),
            Self::Shortfall(why) => write!(f, "measuring fell short: {why}"),
            Self::NeedOthers(names) => {
                write!(
                    f,
                    "{} pass only among others: {}",
                    tests(&names.len()),
                    some_of(names)
                )
            }
            Self::Ruling(ruling, names) => write!(f, "{} {}", some_of(names), in_words(*ruling)),
            Self::Printed { output, .. } => {
                write!(
                    f,
                    "{}",
                    String::from_utf8_lossy(&[&output.out[..], &output.err].concat())
                )
            }
            Self::NotRemembered(why) => write!(f, "this run is not remembered, since {why}"),
        }
    }
}

fn in_words(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::FailedEarly => "failed early, and the full run will decide",
        Ruling::FailedAlone => "failed alone and used to pass alone, so the job ends",
        Ruling::SetAside => "failed early each time and passed in the full run, which counts",
        Ruling::NotRepeated => {
            "failed early and not again. A failure by chance counts, so the job is red"
        }
        Ruling::NotRun => "failed early and did not run in the full run, so the job is red",
    }
}
