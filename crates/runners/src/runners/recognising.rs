//! Finds the runner in a command, also behind `python -m`, `uv run` or `npx`.

use std::ffi::OsString;
use std::path::Path;

use super::runner::Runner;
use super::{ctest::CTest, jest::Jest, nextest::Nextest, pytest::Pytest, vitest::Vitest};
use crate::invocation::Invocation;

pub const NAMES: &str = "pytest, cargo nextest run, ctest, jest and vitest";

/// Programs that start the runner on this machine, and hand it their last arguments as they are.
const LAUNCHERS: [&str; 19] = [
    "python",
    "pypy",
    "py",
    "coverage",
    "uv",
    "uvx",
    "poetry",
    "pipenv",
    "pdm",
    "hatch",
    "pixi",
    "node",
    "npx",
    "pnpm",
    "yarn",
    "bunx",
    "cargo",
    "cargo-nextest",
    "env",
];
/// After one of these, a runner's name is that of a package.
const PACKAGE_OPTIONS: [&str; 8] = [
    "--with",
    "-w",
    "--from",
    "--group",
    "--extra",
    "--package",
    "-p",
    "--filter",
];

/// A program's name without its folder, version or extension.
fn program(word: &OsString) -> String {
    let name = Path::new(word)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .replace("py.test", "pytest");
    name.split(['.', '@'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(|last: char| last.is_ascii_digit() || last == '-')
        .into()
}

pub fn recognise(command: &[OsString]) -> Option<(&'static dyn Runner, Invocation)> {
    let names: Vec<String> = command.iter().map(program).collect();
    let searched = if LAUNCHERS.contains(&names[0].as_str()) {
        names.len()
    } else {
        1
    };
    for position in 0..searched {
        let before = position
            .checked_sub(1)
            .map(|before| command[before].to_string_lossy())
            .unwrap_or_default();
        if PACKAGE_OPTIONS.contains(&&*before) {
            continue;
        }
        let is_run = names
            .get(position + 1)
            .is_some_and(|next| next == "run" || next == "r");
        let (runner, words): (&dyn Runner, usize) = match names[position].as_str() {
            "pytest" => (&Pytest, 1),
            "ctest" => (&CTest, 1),
            "jest" => (&Jest, 1),
            "vitest" => (&Vitest, 1),
            "nextest" if is_run => (&Nextest, 2),
            // The words after a script are its own.
            _ if position > 0
                && forerun_model::is_source_file(&command[position].to_string_lossy()) =>
            {
                return None;
            }
            _ => continue,
        };
        return Some((runner, Invocation::new(command, position + words)));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runners_are_found_behind_launchers_and_nowhere_else() {
        for (command, expected) in [
            ("pytest -x", Some(("pytest", 1))),
            (
                ".venv/bin/python3.12 -W error -m pytest",
                Some(("pytest", 5)),
            ),
            ("uv run --with pytest pytest tests", Some(("pytest", 5))),
            ("cargo +nightly nextest run -p jest", Some(("nextest", 4))),
            ("npx --no-install jest@29 --bail", Some(("Jest", 3))),
            (
                "node node_modules/vitest/vitest.mjs run",
                Some(("Vitest", 2)),
            ),
            ("ctest.exe --test-dir build", Some(("CTest", 1))),
            ("cargo nextest list", None),
            ("make pytest", None),
            ("docker run image pytest", None),
            ("python run.py pytest", None),
        ] {
            let words: Vec<OsString> = command.split(' ').map(OsString::from).collect();
            let found = recognise(&words)
                .map(|(runner, invocation)| (runner.name(), invocation.launcher.len()));
            assert_eq!(found, expected, "{command}");
        }
    }
}
