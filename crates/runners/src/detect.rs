//! Finds the runner in a command, also behind `env`, `timeout`, `python -m`, `uv run` or `npx`.

use std::ffi::OsString;

use crate::invocation::{Invocation, is_among, program};
use crate::runner::Runner;
use crate::{ctest::CTest, jest::Jest, nextest::Nextest, pytest::Pytest, vitest::Vitest};

/// The runners, for people.
pub const NAMES: &str = "pytest, cargo nextest run, ctest, jest and vitest";

/// Programs that only set up the command that follows their own options.
const PREFIXES: &str = "env timeout nice time stdbuf xvfb-run cross-env";
/// Programs that start the runner on this machine, and hand it their last arguments as they are.
const LAUNCHERS: &str = "python pypy py coverage uv uvx poetry pipenv pdm hatch pixi \
    node npx pnpm yarn bunx cargo cargo-nextest";
/// After one of these, a runner's name is that of a package.
const PACKAGE_OPTIONS: &str =
    "--with -w --workspace --from --group --extra --package -p --filter -F";
/// After one of these, a launcher does something other than start a runner.
const OTHER_COMMANDS: &str = "pip install add remove update why -c";

/// The position of the first program that is not there to set up the next.
pub fn after_prefixes(command: &[OsString]) -> usize {
    if !is_among(&program(&command[0]), PREFIXES) {
        return 0;
    }
    let is_setup = |word: &OsString| {
        let is_option_or_value = |first: char| first == '-' || first.is_ascii_digit();
        let text = word.to_string_lossy();
        // A name in capitals is a signal or a variable.
        let is_name = text.chars().all(|it| it.is_ascii_uppercase() || it == '_');
        is_name
            || text.starts_with(is_option_or_value)
            || text.contains('=')
            || is_among(&program(word), PREFIXES)
    };
    command.iter().position(|word| !is_setup(word)).unwrap_or(0)
}

/// The runner that a command of one word or more starts, if it names one.
pub fn detect(command: &[OsString]) -> Option<(Box<dyn Runner>, Invocation)> {
    let names: Vec<String> = command.iter().map(program).collect();
    let first = after_prefixes(command);
    let is_launcher = is_among(&names[first], LAUNCHERS);
    for position in first..if is_launcher { names.len() } else { first + 1 } {
        let word = command[position].to_string_lossy();
        if position > first && is_among(&command[position - 1].to_string_lossy(), PACKAGE_OPTIONS) {
            continue;
        }
        let is_run = names
            .get(position + 1)
            .is_some_and(|next| is_among(next, "run r"));
        let (runner, words): (Box<dyn Runner>, usize) = match names[position].as_str() {
            "pytest" => (Box::new(Pytest), 1),
            "ctest" => (Box::new(CTest::default()), 1),
            "jest" => (Box::new(Jest), 1),
            "vitest" => (Box::new(Vitest), 1),
            "nextest" if is_run => (Box::new(Nextest::default()), 2),
            _ if is_among(&word, OTHER_COMMANDS) => return None,
            // The words after a script are its own.
            _ if position > first && forerun_model::is_source_file(&word) => return None,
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
            (
                "timeout -s KILL 5m env -u X A=b/jest pytest",
                Some(("pytest", 9)),
            ),
            ("cargo +nightly nextest run -p jest", Some(("nextest", 4))),
            ("npx --no-install jest@29 --bail", Some(("Jest", 3))),
            (
                "node node_modules/vitest/vitest.mjs run",
                Some(("Vitest", 2)),
            ),
            ("ctest.exe --test-dir build", Some(("CTest", 1))),
            ("cargo nextest list", None),
            ("make pytest", None),
            ("timeout 9 make pytest", None),
            ("python -m pip install pytest", None),
            ("docker run image pytest", None),
            ("env A=1 docker run image pytest", None),
            ("python run.py pytest", None),
        ] {
            let words: Vec<OsString> = command.split(' ').map(OsString::from).collect();
            let found = detect(&words).map(|(runner, it)| (runner.name(), it.launcher.len()));
            assert_eq!(found, expected, "{command}");
        }
    }
}
