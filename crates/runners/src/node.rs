//! What all tests of Jest or Vitest depend on.

use std::path::Path;
use std::process::Command;

use forerun_model::{Setup, Survey};
use walkdir::WalkDir;

use crate::error::Obstacle;
use crate::invocation::program;
use crate::process::answer;
use crate::runner::Launch;
use crate::setup::{Fingerprint, Harmless};

/// Where npm, pnpm and yarn note the version of each package that they have installed.
const INSTALLED: [&str; 4] = [
    ".package-lock.json",
    ".pnpm/lock.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
];
/// Parts of the names of files that the runners and their compilers read.
const SETTINGS: [&str; 6] = [
    "package.json",
    "tsconfig",
    ".config.",
    ".babelrc",
    ".swcrc",
    ".env",
];

pub fn survey(launch: &Launch, harmless: &Harmless) -> Result<Survey, Obstacle> {
    let mut tools = Fingerprint::default();
    let node = launch
        .invocation
        .launcher
        .iter()
        .find(|word| program(word) == "node");
    tools.add(answer(
        Command::new(node.unwrap_or(&"node".into())).arg("--version"),
    )?);
    for folder in std::env::current_dir()?.ancestors() {
        add_packages(&mut tools, &folder.join("node_modules"));
    }
    let mut settings =
        Fingerprint::of_variables(launch, "NODE_OPTIONS NODE_ENV NODE_PATH BABEL_ENV");
    for file in launch.files_named(|name| SETTINGS.iter().any(|part| name.contains(part))) {
        settings.add_file(&file);
    }
    let setup = Setup {
        command: harmless.command(launch),
        tools: tools.finish(),
        settings: settings.finish(),
    };
    Ok(Survey {
        setup,
        ..Survey::default()
    })
}

fn add_packages(tools: &mut Fingerprint, modules: &Path) {
    for name in INSTALLED {
        tools.add_file(&modules.join(name));
    }
    let is_scope = |path: &Path| {
        path.file_name()
            .is_some_and(|it| it.as_encoded_bytes().starts_with(b"@"))
    };
    let mut entries = WalkDir::new(modules)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(Ok(entry)) = entries.next() {
        if entry.file_type().is_dir() && !is_scope(entry.path()) {
            entries.skip_current_dir();
        }
        tools.add_file(&entry.path().join("package.json"));
    }
}
