//! `forerun test`: the user's own command, in forerun's order, with the runner's own verdict.

use std::collections::HashMap;
use std::ffi::OsString;

use forerun_algorithms::Registry;
use forerun_formats::{Coverage, Log, read_costs};

use crate::error::Error;
use crate::options::TestOptions;
use crate::planner::ByRisk;
use crate::project::Project;
use crate::runners::{self, Outcome};
use crate::session::{Purpose, Session, run_as_it_is};

/// How a test command ended.
pub struct Tested {
    /// The runner's exit code.
    pub code: i32,
    /// The tests that were chosen, in their order.
    pub order: Vec<String>,
}

/// Runs `command`, which has a word or more, in the current folder. `tell` gets each line for the
/// user. From the first call on, Ctrl-C ends the tests and not this process.
pub fn test(
    project: &Project,
    command: &[OsString],
    options: &TestOptions,
    registry: &Registry,
    tell: &dyn Fn(&str),
) -> Result<Tested, Error> {
    let plan = read_plan(options)?;
    let as_it_is = |why: String| {
        if options.is_dry_run {
            return Err(Error::Unlisted(why));
        }
        let all = if options.split.is_some() || options.budget.is_some() {
            "all "
        } else {
            ""
        };
        tell(&format!("{why}, so {all}the tests run in their own order"));
        Ok(Tested {
            code: run_as_it_is(command)?.code,
            order: Vec::new(),
        })
    };
    let Some((runner, invocation)) = runners::recognise(command) else {
        return as_it_is(format!("this command is none of {}", runners::NAMES));
    };
    let scratch = match tempfile::Builder::new().prefix("forerun-").tempdir() {
        Ok(scratch) => scratch,
        Err(error) => return as_it_is(format!("there is no room for scratch files ({error})")),
    };
    let session = Session {
        project,
        runner,
        invocation,
        scratch: scratch.path().to_owned(),
        options,
        tell,
    };
    let mut planner = ByRisk::new(project, registry, options, plan);
    let outcome = match session.run(Purpose::Ordered, &mut planner) {
        Ok(outcome) if planner.offered.is_some() => outcome,
        Ok(Outcome { ending, .. })
            if !options.is_dry_run && (ending.code == 0 || ending.is_interrupted) =>
        {
            return Ok(Tested {
                code: ending.code,
                order: Vec::new(),
            });
        }
        // No test has run, and forerun's own additions to the command may be why.
        Ok(_) => {
            return as_it_is(format!(
                "{} ended before it listed its tests",
                runner.name()
            ));
        }
        Err(obstacle) => {
            return as_it_is(format!("{} cannot be steered: {obstacle}", runner.name()));
        }
    };
    for line in planner
        .evidence()
        .notes
        .clone()
        .iter()
        .chain(&planner.summary)
    {
        tell(line);
    }
    let code = if options.is_dry_run {
        // A dry run hides the runner's output.
        if outcome.ending.code != 0 && !outcome.ending.is_interrupted {
            tell(&format!(
                "{} failed while it listed its tests: run the command itself to see why",
                runner.name()
            ));
        }
        outcome.ending.code
    } else {
        session.conclude(&mut planner, outcome, command)?
    };
    Ok(Tested {
        code,
        order: planner.chosen,
    })
}

/// Workers that fell back on different things would disagree, so a bad plan is an error.
fn read_plan(options: &TestOptions) -> Result<HashMap<String, f64>, Error> {
    let mut timed = Coverage::of_names(Vec::new(), false);
    read_costs(options.plan.as_slice(), &mut timed, &mut Log::default())?;
    Ok(timed
        .tests
        .into_iter()
        .zip(timed.costs.unwrap_or_default())
        .collect())
}
