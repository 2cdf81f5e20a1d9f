//! cargo-nextest, through its listing, a tool config and its JUnit file.

mod coverage;
mod profile;
mod survey;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;

use forerun_formats::nextest_filter;
use forerun_model::Survey;
use nextest_metadata::TestListSummary;
use serde_json::json;

use crate::alone;
use crate::error::Obstacle;
use crate::invocation::{Invocation, words};
use crate::reports::{ExpectedReport, start};
use crate::runner::{
    Isolation, Launch, Listed, ListedSuite, Purpose, Ran, RunRequest, Runner, Traits,
};
use profile::Profile;

/// The options of `run` that `list` does not take: first those with a value.
const RUN_OPTIONS: &str = "-j --jobs --test-threads --retries --flaky-result --max-fail --no-tests \
    --failure-output --success-output --status-level --final-status-level --max-progress-running \
    --show-progress --message-format --message-format-version";
const RUN_FLAGS: &str = "--no-capture --nocapture --no-output-indent --hide-progress-bar \
    --no-input-handler";
const FAIL_FAST_FLAGS: [&str; 4] = ["--fail-fast", "--ff", "--no-fail-fast", "--nff"];
/// These work only once, read what nextest remembers, or make no plain run of the tests.
const REFUSED: &str = "--extract-to --rerun -R --no-run --debugger --tracer --stress-count \
    --stress-duration --help -h";

#[derive(Default)]
pub struct Nextest {
    profile: OnceCell<Profile>,
    /// Each test's binary, a space and its path.
    names: OnceCell<Vec<String>>,
}

impl Runner for Nextest {
    fn name(&self) -> &'static str {
        "nextest"
    }

    fn list(&self, launch: &Launch, _: &[String]) -> Result<ListedSuite, Obstacle> {
        let profile = self.profile(launch)?;
        let prefix = launch.prefix(profile.workspace.workspace_root.as_ref());
        // A priority says that a test must run before the others.
        let tie = (profile.isolation == Isolation::None).then(|| "all tests".to_owned());
        let mut listing = ListedSuite::default();
        for name in self.names(launch)? {
            listing.tests.push(Listed {
                tie: tie.clone(),
                ..Listed::named(format!("{prefix}{name}"))
            });
        }
        Ok(listing)
    }

    fn survey(&self, launch: &Launch, _: &[String]) -> Result<Survey, Obstacle> {
        survey::survey(launch, &self.profile(launch)?.workspace)
    }

    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
        let (profile, folder) = (self.profile(launch)?, launch.new_folder()?);
        let prefix = launch.prefix(profile.workspace.workspace_root.as_ref());
        let mut invocation = launch.invocation.clone();
        let mut instrumented = None;
        if request.purpose == Purpose::Measure {
            invocation = coverage::instrumented(&invocation, profile, &folder)?
                .without_flags(&FAIL_FAST_FLAGS)
                .without(&["--max-fail"])
                .with(["--no-fail-fast"]);
            instrumented = Some(test_list(&invocation)?);
        }

        // A report that the project asks for takes the place of this one.
        let (config, report) = (folder.join("nextest.toml"), folder.join("junit.xml"));
        let mut settings = format!("[profile.default.junit]\npath = {}\n", json!(report));
        if let Some(only) = request.only {
            settings += &self.filter(launch, only, &prefix)?;
            // The listing has passed these filters. Positions and `default()` would mean other tests now.
            invocation = invocation
                .without(&["--partition", "-E", "--filterset", "--filter-expr"])
                .without_flags(&["--ignore-default-filter"]);
        }
        fs::write(&config, settings)?;
        let mut tool = OsString::from("--tool-config-file=forerun-test:");
        tool.push(&config);
        let expected = ExpectedReport::at(profile.report.clone().unwrap_or(report));
        let mut ran = start(&mut invocation.with([tool]).command(), request)?;

        ran.outcomes = expected.outcomes(self.names.get().unwrap_or(&Vec::new()), &prefix);
        ran.outcomes
            .retain(|outcome| !outcome.test.contains("@setup-script:"));
        ran.traits = Traits {
            stops_at_first_failure: profile.fails_fast,
            isolation: profile.isolation,
            ..Traits::default()
        };
        if let Some(instrumented) = instrumented {
            match coverage::footprints(&folder, &instrumented, &prefix) {
                Ok(footprints) => ran.footprints = footprints,
                Err(obstacle) => ran.shortfall = Some(obstacle),
            }
            alone::settle(&mut ran, &[launch.root], &config);
        }
        Ok(ran)
    }

    fn coverage_needs(&self) -> &'static str {
        "it takes Unix, nextest 0.9.116 or later, no target runner, and \
         `rustup component add llvm-tools` or else LLVM_COV and LLVM_PROFDATA"
    }
}

impl Nextest {
    fn profile(&self, launch: &Launch) -> Result<&Profile, Obstacle> {
        if let Some(profile) = self.profile.get() {
            return Ok(profile);
        }
        let profile = Profile::of(&launch.invocation)?;
        Ok(self.profile.get_or_init(|| profile))
    }

    fn names(&self, launch: &Launch) -> Result<&[String], Obstacle> {
        if let Some(names) = self.names.get() {
            return Ok(names);
        }
        launch.invocation.refuse(&words(REFUSED))?;
        if self.profile(launch)?.overrides_default_filter {
            let reason = "an override in its config sets the default filter";
            return Err(Obstacle::Unsupported(reason.into()));
        }
        let mut names = Vec::new();
        for (id, binary) in test_list(&launch.invocation)?.rust_suites {
            for (name, case) in binary.test_cases {
                if case.filter_match.is_match() {
                    names.push(format!("{id} {name}"));
                }
            }
        }
        Ok(self.names.get_or_init(|| names))
    }

    /// A filter in a file has room for any number of tests, which a command line has not.
    fn filter(&self, launch: &Launch, only: &[String], prefix: &str) -> Result<String, Obstacle> {
        let wanted: HashSet<&str> = only
            .iter()
            .filter_map(|id| id.strip_prefix(prefix))
            .collect();
        let names = self.names(launch)?.iter().map(String::as_str);
        let filter = json!(nextest_filter(&Vec::from_iter(
            names.filter(|name| wanted.contains(name))
        )));
        Ok(format!(
            "[[profile.default.overrides]]\nplatform = 'cfg(all())'\ndefault-filter = {filter}\n"
        ))
    }
}

/// Builds the tests, and lists them.
fn test_list(invocation: &Invocation) -> Result<TestListSummary, Obstacle> {
    let mut listing = invocation
        .without(&words(RUN_OPTIONS))
        .without_flags(&words(RUN_FLAGS))
        .without_flags(&FAIL_FAST_FLAGS)
        .with(["--message-format=json"]);
    listing.launcher.pop();
    listing.launcher.push("list".into());
    listing
        .rest
        .retain(|word| word != "--nocapture" && word != "--no-capture");
    Ok(serde_json::from_slice(
        &crate::process::answer_with_progress(&mut listing.command())?,
    )?)
}
