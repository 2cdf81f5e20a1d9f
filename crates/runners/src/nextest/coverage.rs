//! The lines that each of nextest's tests runs, from LLVM's source-based coverage.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use forerun_model::{Footprint, Input, Untraced};
use nextest_metadata::{RustBinaryId, TestListSummary};
use rayon::prelude::*;
use serde_json::json;

use super::profile::Profile;
use crate::error::Obstacle;
use crate::invocation::{Invocation, option};
use crate::process::answer;
use crate::reports::{files_below, footprint};

/// Cargo starts the compiler through this. Launch `RUSTFLAGS` would discard the project's own flags.
const INSTRUMENT: &str =
    "#!/bin/sh\nexec \"$@\" -C instrument-coverage -C llvm-args=-runtime-counter-relocation\n";
/// nextest starts each test through this, which gives it a folder for its name and its counts.
/// With `%c` and relocated counters, Linux keeps the counts of a program that is killed.
const MEASURE: &str = r#"[ -n "$NEXTEST_TEST_NAME" ] || exec "$@"
folder=$(mktemp -d "${0%/*}/test.XXXXXX") || exec "$@"
printf '%s %s' "$NEXTEST_BINARY_ID" "$NEXTEST_TEST_NAME" >"$folder/test.name"
[ "$(uname)" = Linux ] && continuous=%c
LLVM_PROFILE_FILE=$folder/%m$continuous.profraw exec "$@"
"#;

/// The command with a build of its own, in which each test writes its counts below `folder`.
pub fn instrumented(
    invocation: &Invocation,
    profile: &Profile,
    folder: &Path,
) -> Result<Invocation, Obstacle> {
    invocation.refuse(&["--archive-file", "--binaries-metadata"])?;
    // Cargo builds everything again when a wrapper's path changes, so it is not a scratch file.
    let target = profile
        .workspace
        .target_directory
        .as_std_path()
        .join("forerun-coverage");
    let (wrapper, script) = (target.join("instrument"), folder.join("measure.sh"));
    fs::create_dir_all(&target)?;
    fs::write(&wrapper, INSTRUMENT)?;
    #[cfg(unix)]
    fs::set_permissions(
        &wrapper,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )?;
    fs::write(&script, MEASURE)?;
    let runner = format!("target.'cfg(all())'.runner={}", json!(["sh", script]));
    Ok(invocation
        .without(&["--target-dir"])
        .with([option("--target-dir", target), option("--config", runner)])
        .with_variable("RUSTC_WORKSPACE_WRAPPER", wrapper)
        .with_variable("LLVM_PROFILE_FILE", folder.join("unused/%m.profraw")))
}

pub fn footprints(
    folder: &Path,
    list: &TestListSummary,
    prefix: &str,
) -> Result<Vec<Footprint>, Obstacle> {
    let of_test = |name_file: &PathBuf| test_footprint(name_file, list, prefix).transpose();
    files_below(folder, "name")
        .par_iter()
        .filter_map(of_test)
        .collect()
}

fn test_footprint(
    name_file: &Path,
    list: &TestListSummary,
    prefix: &str,
) -> Result<Option<Footprint>, Obstacle> {
    let name = fs::read_to_string(name_file)?;
    let [merged, lcov] = ["profdata", "info"].map(|extension| name_file.with_extension(extension));
    let folder = name_file.parent().unwrap_or(name_file);
    let mut counts = files_below(folder, "profraw");
    counts.retain(|counts| counts.metadata().is_ok_and(|counts| counts.len() > 0));
    let id = RustBinaryId::new(name.split(' ').next().unwrap_or_default());
    let binary = list.rust_suites.get(&id).map(|suite| &suite.binary);
    let Some(binary) = binary.filter(|_| !counts.is_empty()) else {
        return Ok(None);
    };
    let mut merge = llvm_tool("llvm-profdata", "LLVM_PROFDATA");
    merge.args(["merge", "--sparse", "--failure-mode=all", "-o"]);
    answer(merge.arg(&merged).args(&counts))?;

    let mut export = llvm_tool("llvm-cov", "LLVM_COV");
    export.args([
        "export",
        "--format=lcov",
        "--skip-functions",
        "--skip-branches",
    ]);
    export
        .arg(option("--instr-profile", merged))
        .arg(&binary.binary_path);
    // Counts from more than one program mean that the test started one of the workspace's.
    let build = &list.rust_build_meta;
    let programs = Vec::from_iter(build.non_test_binaries.values().flatten());
    for program in programs.iter().filter(|_| counts.len() > 1) {
        export
            .arg("--object")
            .arg(build.target_directory.join(&program.path));
    }
    fs::write(&lcov, answer(&mut export)?)?;
    let footprint = footprint(format!("{prefix}{name}"), lcov);
    fs::remove_dir_all(folder)?;
    let mut footprint = footprint?;
    // The counts of an unknown program cannot be read.
    if counts.len() > 1 + programs.len() {
        footprint.inputs.push(Input::Untraced(Untraced::Everything));
    }
    Ok(Some(footprint))
}

/// The program in `variable`, or else the toolchain's own, or else one on the path.
fn llvm_tool(name: &str, variable: &str) -> Command {
    static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
        let libraries = answer(Command::new("rustc").args(["--print", "target-libdir"]));
        let libraries = libraries.unwrap_or_default();
        Path::new(String::from_utf8_lossy(&libraries).trim()).with_file_name("bin")
    });
    let of_toolchain = Some(TOOLS.join(name)).filter(|tool| tool.exists());
    let found = std::env::var_os(variable).or(of_toolchain.map(OsString::from));
    Command::new(found.unwrap_or(name.into()))
}
