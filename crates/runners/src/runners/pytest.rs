//! pytest, through a plugin that is loaded from the scratch folder.

use std::{env, fs};

use super::runner::{Job, Outcome, Runner};
use crate::error::Obstacle;
use crate::exchange;
use crate::planner::Planner;

const NO_TESTS_COLLECTED: i32 = 5;

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        fs::write(
            job.scratch.join("forerun_rules.py"),
            forerun_formats::pytest_plugin(&[]),
        )?;
        fs::write(
            job.scratch.join("forerun_tracer.py"),
            include_str!("plugins/forerun_tracer.py"),
        )?;
        fs::write(
            job.scratch.join("forerun_pytest.py"),
            include_str!("plugins/forerun_pytest.py"),
        )?;
        let mut invocation = job.invocation.clone();
        invocation
            .arguments
            .splice(..0, ["-p".into(), "forerun_pytest".into()]);
        let mut command = invocation.command();
        let own_path = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let folders = own_path
            .iter()
            .flat_map(env::split_paths)
            .chain([job.scratch.clone()]);
        command.env(
            "PYTHONPATH",
            env::join_paths(folders).map_err(std::io::Error::other)?,
        );
        if job.is_quiet {
            command.env("COVERAGE_FILE", job.scratch.join("unused"));
        }
        exchange::run(job, &mut command, NO_TESTS_COLLECTED, planner)
    }

    fn coverage_needs(&self) -> &'static str {
        "the code must be imported from this project's folder, and before Python 3.12 the command cannot have --cov too"
    }
}
