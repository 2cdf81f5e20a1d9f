//! What all of nextest's tests depend on.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use cargo_metadata::{DependencyKind, Metadata, Package};
use forerun_model::{Setup, Survey};

use crate::error::Obstacle;
use crate::process::answer;
use crate::reports::files_below;
use crate::runner::Launch;
use crate::setup::{Fingerprint, Harmless};

const HARMLESS: Harmless = Harmless {
    flags: "--fail-fast --ff --no-fail-fast --nff --hide-progress-bar --no-input-handler -v --verbose",
    with_values: "--max-fail --status-level --final-status-level --failure-output --success-output \
        --show-progress --color",
};
const VARIABLES: &str =
    "RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET RUST_MIN_STACK NEXTEST_PROFILE";

pub fn survey(launch: &Launch, workspace: &Metadata) -> Result<Survey, Obstacle> {
    let mut tools = Fingerprint::default();
    let words = launch.invocation.launcher.iter();
    let toolchain = words.filter(|word| word.as_encoded_bytes().starts_with(b"+"));
    tools.add(answer(Command::new("rustc").args(toolchain).arg("-vV"))?);
    tools.add_file(workspace.workspace_root.join("Cargo.lock").as_ref());
    for folder in untraced_packages(launch.root, workspace) {
        for file in files_below(&folder.join("src"), "rs") {
            tools.add_file(&file);
        }
    }
    let setup = Setup {
        command: HARMLESS.command(launch),
        tools: tools.finish(),
        settings: Fingerprint::of_variables(launch, VARIABLES).finish(),
    };
    Ok(Survey {
        setup,
        ..Survey::default()
    })
}

/// The folders of the packages that run while others are compiled, and of those outside the project.
fn untraced_packages<'a>(root: &Path, workspace: &'a Metadata) -> BTreeSet<&'a Path> {
    let folder_of = |package: &'a Package| package.manifest_path.as_std_path().parent();
    let mut folders = BTreeSet::new();
    loop {
        let before = folders.len();
        for package in &workspace.packages {
            if package.targets.iter().any(|target| target.is_proc_macro()) {
                folders.extend(folder_of(package));
            }
            let is_untraced = folder_of(package).is_some_and(|folder| folders.contains(folder));
            for dependency in &package.dependencies {
                let is_for_compiler = dependency.kind == DependencyKind::Build
                    || (is_untraced && dependency.kind == DependencyKind::Normal);
                let folder = dependency.path.as_ref().map(|path| path.as_std_path());
                folders
                    .extend(folder.filter(|folder| is_for_compiler || !folder.starts_with(root)));
            }
        }
        if folders.len() == before {
            return folders;
        }
    }
}
