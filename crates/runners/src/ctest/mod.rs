//! CTest, through its listing, the numbers of its tests and its JUnit file.

mod coverage;
mod listing;
mod preset;
mod scratch;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use forerun_model::{Setup, Survey, is_source_file};
use walkdir::WalkDir;

use crate::alone;
use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::process::answer;
use crate::reports::{ExpectedReport, files_below, start};
use crate::runner::{Isolation, Launch, ListedSuite, Purpose, Ran, RunRequest, Runner, Traits};
use crate::setup::{Fingerprint, Harmless, portable};
use listing::ListedTest;
use preset::Preset;
use scratch::{apart_from_build, without_files};

/// With these, CTest does something other than run the tests of one build.
const OTHER_MODES: &str = "-S --script -SP --script-new-process -T --test-action -M --test-model \
    -D --dashboard --build-and-test -N --show-only --print-labels --list-presets --help --version";
/// These choose tests in ways that their numbers cannot narrow.
const OTHER_CHOICES: [&str; 4] = [
    "--rerun-failed",
    "-F",
    "--tests-from-file",
    "--exclude-from-file",
];
const HARMLESS: Harmless = Harmless {
    flags: "--stop-on-failure --output-on-failure --progress -V -VV --verbose --extra-verbose -Q --quiet",
    with_values: "--output-junit --output-log -O",
};

#[derive(Default)]
pub struct CTest {
    build: OnceCell<Build>,
    tests: OnceCell<Vec<ListedTest>>,
}

struct Build {
    folder: PathBuf,
    /// What goes before the name of each test.
    prefix: String,
    preset: Preset,
}

impl Runner for CTest {
    fn name(&self) -> &'static str {
        "CTest"
    }

    fn list(&self, launch: &Launch, _: &[String]) -> Result<ListedSuite, Obstacle> {
        let prefix = &self.build(launch)?.prefix;
        Ok(listing::with_ties(self.tests(launch)?, prefix))
    }

    fn survey(&self, launch: &Launch, _: &[String]) -> Result<Survey, Obstacle> {
        let build = &self.build(launch)?.folder;
        let (mut tools, mut settings) = (
            Fingerprint::default(),
            Fingerprint::of_variables(launch, "LD_LIBRARY_PATH"),
        );
        let text = |file: &Path| {
            portable(
                launch,
                fs::read_to_string(file).unwrap_or_default().as_ref(),
            )
        };
        for file in files_below(&build.join("CMakeFiles"), "cmake") {
            if file.to_string_lossy().ends_with("Compiler.cmake") {
                tools.add(text(&file));
            }
        }
        settings.add(text(&build.join("CMakeCache.txt")));
        // What generates source code runs in the build, where nothing is traced.
        let entries = WalkDir::new(build).sort_by_file_name().into_iter();
        for entry in entries
            .filter_entry(|entry| entry.file_name() != "CMakeFiles")
            .flatten()
        {
            let is_generated =
                build != launch.root && is_source_file(&entry.file_name().to_string_lossy());
            if is_generated {
                settings.add(text(entry.path()));
            }
        }
        let setup = Setup {
            command: HARMLESS.command(launch),
            tools: tools.finish(),
            settings: settings.finish(),
        };
        Ok(Survey {
            setup,
            ..Survey::default()
        })
    }

    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
        let (build, folder) = (self.build(launch)?, launch.new_folder()?);
        let mut invocation = launch.invocation.clone();
        let mut chosen = Vec::new();
        if let Some(only) = request.only {
            let ids: HashSet<&String> = only.iter().collect();
            let is_chosen =
                |test: &&ListedTest| ids.contains(&format!("{}{}", build.prefix, test.name));
            chosen.extend(self.tests(launch)?.iter().filter(is_chosen));
            invocation = listing::with_only(&invocation, &chosen, &folder)?;
        }
        let mut report = invocation
            .value(&["--output-junit"])
            .or(build.preset.report.clone());
        let stops = invocation.has(&["--stop-on-failure"]) || build.preset.stops_on_failure;
        let is_measuring = request.purpose == Purpose::Measure;
        let is_apart = is_measuring || request.purpose == Purpose::Trial;
        if is_apart {
            let properties = if is_measuring {
                coverage::properties(&chosen, &folder)
            } else {
                String::new()
            };
            invocation = apart_from_build(&invocation, &build.folder, &folder, &properties)?;
            report = None;
        }
        if is_measuring {
            invocation = invocation.without_flags(&["--stop-on-failure"]);
        }
        let path = report
            .as_ref()
            .map_or(folder.join("junit.xml"), |it| build.folder.join(it));
        if report.is_none() {
            invocation = invocation.with_first(["--output-junit".as_ref(), path.as_os_str()]);
        }

        let expected = ExpectedReport::at(path);
        let mut ran = start(&mut invocation.command(), request)?;
        let listed = self.tests.get().into_iter().flatten();
        let names = Vec::from_iter(listed.map(|test| test.name.clone()));
        ran.outcomes = expected.outcomes(&names, &build.prefix);
        ran.traits = Traits {
            stops_at_first_failure: stops,
            isolation: Isolation::Serial,
            lacks_reports: is_apart,
            ..Traits::default()
        };
        if is_measuring {
            match coverage::footprints(&chosen, &folder, &build.prefix) {
                Ok(footprints) => ran.footprints = footprints,
                Err(outdated @ Obstacle::Outdated(_)) => return Err(outdated),
                Err(obstacle) => ran.shortfall = Some(obstacle),
            }
            let start = folder.join("CTestTestfile.cmake");
            alone::settle(&mut ran, &[&build.folder, launch.root], &start);
        }
        Ok(ran)
    }

    fn coverage_needs(&self) -> &'static str {
        "build with GCC and --coverage, and have its gcov on the path or in GCOV"
    }

    fn is_early_run_safe(&self) -> bool {
        false
    }
}

impl CTest {
    fn build(&self, launch: &Launch) -> Result<&Build, Obstacle> {
        if let Some(build) = self.build.get() {
            return Ok(build);
        }
        let invocation = &launch.invocation;
        invocation.refuse(&Vec::from_iter(OTHER_MODES.split_whitespace()))?;
        let preset = invocation.value(&["--preset"]);
        let folder = match (invocation.value(&["--test-dir"]), &preset) {
            (None, Some(_)) => preset_folder(invocation)?,
            (folder, _) => fs::canonicalize(folder.unwrap_or(".".into()))?,
        };
        let cache = fs::read_to_string(folder.join("CMakeCache.txt")).unwrap_or_default();
        let mut lines = cache.lines();
        let source = lines.find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="));
        let build = Build {
            prefix: source.map_or(String::new(), |source| launch.prefix(source.as_ref())),
            preset: preset.map_or(Ok(Preset::default()), |name| Preset::named(&name))?,
            folder,
        };
        Ok(self.build.get_or_init(|| build))
    }

    fn tests(&self, launch: &Launch) -> Result<&[ListedTest], Obstacle> {
        if let Some(tests) = self.tests.get() {
            return Ok(tests);
        }
        let build = self.build(launch)?;
        // These only look like `-F` with a value.
        let without_fixture_options = launch.invocation.without(&["-FA", "-FS", "-FC"]);
        without_fixture_options.refuse(&OTHER_CHOICES)?;
        let apart = apart_from_build(&launch.invocation, &build.folder, &launch.new_folder()?, "")?;
        let tests = listing::list(&apart)?;
        Ok(self.tests.get_or_init(|| tests))
    }
}

fn preset_folder(invocation: &Invocation) -> Result<PathBuf, Obstacle> {
    let listing = answer(&mut without_files(invocation).with_first(["-N"]).command())?;
    let listing = String::from_utf8_lossy(&listing);
    let folder = listing
        .lines()
        .find_map(|line| line.strip_prefix("Test project "));
    let reason = || Obstacle::Unsupported("it does not name its build folder".into());
    Ok(folder.ok_or_else(reason)?.into())
}
