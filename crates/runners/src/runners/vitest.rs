//! Vitest, through a config that adds a reporter to the project's own. A test is a whole file.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::runner::{Job, Outcome, Runner};
use crate::error::Obstacle;
use crate::exchange;
use crate::invocation::option;
use crate::planner::Planner;

const NO_TEST_FILES: i32 = 1;
const CONFIG_OPTIONS: [&str; 2] = ["--config", "-c"];
const EXTENSIONS: [&str; 7] = ["ts", "mts", "cts", "js", "mjs", "cjs", "json"];

pub struct Vitest;

impl Runner for Vitest {
    fn name(&self) -> &'static str {
        "Vitest"
    }

    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        let root = std::path::absolute(
            job.invocation
                .value(&["--root", "-r"])
                .unwrap_or(".".into()),
        )?;
        if find(&root, &["vitest.workspace", "vitest.projects"]).is_some() {
            return Err(Obstacle::Unsupported(
                "it has a workspace file, which `test.projects` replaces",
            ));
        }
        let named = job
            .invocation
            .value(&CONFIG_OPTIONS)
            .map(|config| root.join(config));
        let own = named.or_else(|| {
            root.ancestors()
                .find_map(|folder| find(folder, &["vitest.config", "vite.config"]))
        });
        let reporter = job.scratch.join("reporter.cjs");
        let provider = provider(&root);
        let has_own_coverage = job.invocation.has(&["--coverage", "--coverage.enabled"]);
        let coverage = (job.collects && provider.is_some() && !has_own_coverage)
            .then(|| job.scratch.join("forerun-coverage"));
        // JSON is JavaScript, so each path stays text.
        let import = own.map_or("const own = {};".into(), |own| {
            format!("import own from {};", json!(own))
        });
        let settings = json!({ "reporter": reporter, "coverage": coverage, "provider": provider });
        let body = include_str!("plugins/vitest.config.mjs");
        let config = job.scratch.join("vitest.config.mjs");
        fs::write(
            &config,
            format!(
                "{import}\n{body}export default (environment) => withForerun(environment, {settings});\n"
            ),
        )?;
        fs::write(
            job.scratch.join("exchange.cjs"),
            include_str!("plugins/exchange.cjs"),
        )?;
        fs::write(&reporter, include_str!("plugins/vitest-reporter.cjs"))?;

        let mut invocation = job
            .invocation
            .without(&CONFIG_OPTIONS)
            .with([option("--config", &config)]);
        if job.is_quiet {
            invocation = invocation
                .without(&["--reporter"])
                .without_flags(&["--coverage", "--coverage.enabled"])
                .with(["--coverage.enabled=false"]);
        }
        // Reporters on the command line replace those of a config.
        if job.is_quiet || invocation.has(&["--reporter"]) {
            invocation = invocation.with([option("--reporter", &reporter)]);
        }
        exchange::run(job, &mut invocation.command(), NO_TEST_FILES, planner)
    }

    fn coverage_needs(&self) -> &'static str {
        "install @vitest/coverage-v8 or @vitest/coverage-istanbul"
    }
}

fn find(folder: &Path, stems: &[&str]) -> Option<PathBuf> {
    let mut paths = stems
        .iter()
        .flat_map(|stem| EXTENSIONS.map(|extension| folder.join(format!("{stem}.{extension}"))));
    paths.find(|path| path.is_file())
}

/// The provider of coverage that is installed.
fn provider(root: &Path) -> Option<&'static str> {
    let is_installed = |provider: &&str| {
        root.ancestors().any(|folder| {
            folder
                .join(format!("node_modules/@vitest/coverage-{provider}"))
                .exists()
        })
    };
    ["v8", "istanbul"].into_iter().find(is_installed)
}
