//! Every run rewrites `Testing/Temporary`, which `--rerun-failed` reads. So forerun's own runs
//! start in a scratch folder, which has the build as its one subfolder.

use std::fs;
use std::path::Path;

use crate::invocation::Invocation;

/// The files of a build that CTest reads only in the folder where it starts.
const SETTINGS: [&str; 4] = [
    "CTestCustom.cmake",
    "CTestCustom.ctest",
    "CTestConfiguration.ini",
    "DartConfiguration.tcl",
];

/// The command with its output on the terminal.
pub fn without_files(invocation: &Invocation) -> Invocation {
    invocation
        .without(&["--output-junit", "--output-log", "-O"])
        .without_flags(&["-Q", "--quiet"])
}

/// The command in `folder`, where it finds the build's tests and sets these `properties`.
pub fn apart_from_build(
    invocation: &Invocation,
    build: &Path,
    folder: &Path,
    properties: &str,
) -> std::io::Result<Invocation> {
    for name in SETTINGS.iter().filter(|name| build.join(name).is_file()) {
        fs::copy(build.join(name), folder.join(name))?;
    }
    let tests = format!(
        "subdirs({})\n{properties}",
        literal(&build.to_string_lossy())
    );
    fs::write(folder.join("CTestTestfile.cmake"), tests)?;
    let elsewhere = without_files(invocation).without(&["--test-dir"]);
    Ok(elsewhere.with_first(["--test-dir".as_ref(), folder.as_os_str()]))
}

/// A bracket argument, in which CMake gives no character a meaning.
pub fn literal(text: &str) -> String {
    let fence = (1..)
        .map(|length| "=".repeat(length))
        .find(|fence| !text.contains(&format!("]{fence}")))
        .unwrap_or_default();
    format!("[{fence}[{text}]{fence}]")
}
