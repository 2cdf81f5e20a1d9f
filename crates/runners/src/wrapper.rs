//! Commands that start a runner in a way that their words do not show, such as `npm test` and
//! `make test`. Such a command runs once, as it was typed. When it starts a runner, a hook hands
//! that runner's command over to another forerun, so the wrapper's other steps never run twice.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::detect::{after_prefixes, detect};
use crate::hooks::{first_in_path, hook_node, hook_python, node_option, write_node_files};
use crate::invocation::{Invocation, is_among, program};
use crate::process::{self, Ending};

const OF_PYTEST: &str = "make gmake just tox";
const OF_NODE: &str = "npm pnpm yarn";

/// A script may set the hook's variable anew, as in `PYTHONPATH=src pytest`. So this stands in for
/// the interpreter on the path. It takes itself off the path, and puts the hook back.
const SHIM: &str = r#"#!/bin/sh
shims=${0%/*}:
case $PATH in *"$shims"*) PATH=${PATH%%"$shims"*}${PATH#*"$shims"} ;; esac
export HOOK
exec "${0##*/}" "$@"
"#;

/// A command that starts a runner in a way that its words do not show.
pub struct Wrapper {
    invocation: Invocation,
    is_of_node: bool,
}

impl Wrapper {
    /// The wrapper that a command of one word or more starts, if any.
    pub fn detect(command: &[OsString]) -> Option<Self> {
        let first = after_prefixes(command);
        let name = program(&command[first]);
        let is_launcher = is_among(&name, "python uv uvx poetry pipx");
        let launches_tox = is_launcher && command[first..].iter().any(|word| word == "tox");
        let is_of_node = is_among(&name, OF_NODE);
        (is_of_node || launches_tox || is_among(&name, OF_PYTEST)).then(|| Self {
            invocation: Invocation::new(command, first + 1),
            is_of_node,
        })
    }

    /// The runners that forerun can find inside it, for people.
    pub fn runners(&self) -> &'static str {
        if self.is_of_node {
            "Jest or Vitest"
        } else {
            "pytest"
        }
    }

    /// Runs the command. Each runner that it starts is run by `forerun` with the runner's own words
    /// after it. `folder` is for the hook.
    pub fn run(&self, folder: &Path, forerun: &[OsString]) -> std::io::Result<Ending> {
        let forerun = Vec::from_iter(forerun.iter().map(|word| word.to_string_lossy()));
        fs::write(
            folder.join("job.json"),
            json!({ "handover": forerun }).to_string(),
        )?;
        let (mut invocation, hook, interpreters);
        if self.is_of_node {
            let file = folder.join("handover.cjs");
            write_node_files(folder)?;
            invocation = hook_node(&self.invocation, &file);
            let option = node_option(&file);
            hook = format!(
                "NODE_OPTIONS=\"$NODE_OPTIONS\"{}",
                shell_words::quote(&option)
            );
            interpreters = "node";
        } else {
            invocation = self.passing_python_path(hook_python(&self.invocation, folder)?);
            let modules = folder.join("python").to_string_lossy().into_owned();
            hook = format!(
                "PYTHONPATH={}\"${{PYTHONPATH:+:$PYTHONPATH}}\"",
                shell_words::quote(&modules)
            );
            interpreters = if sets_python_path() {
                "python python3 pytest"
            } else {
                ""
            };
        }
        let shims = write_shims(folder, interpreters, &SHIM.replace("HOOK", &hook))?;
        let path = first_in_path(&shims, invocation.variable("PATH"))?;
        invocation = invocation.with_variable("PATH", path);
        process::run(&mut invocation.command())
    }

    /// tox passes on only the variables that it is told to.
    fn passing_python_path(&self, invocation: Invocation) -> Invocation {
        let is_toml = !["tox.ini", "setup.cfg"].iter().any(|file| {
            fs::read_to_string(file)
                .is_ok_and(|text| text.contains("[testenv") || text.contains("[tox"))
        });
        let section = match (is_toml, Path::new("tox.toml").exists()) {
            (false, _) => "testenv",
            (true, true) => "env_run_base",
            (true, false) => "tool.tox.env_run_base",
        };
        let mut overrides = invocation.variable("TOX_OVERRIDE").unwrap_or_default();
        overrides.push(if overrides.is_empty() { "" } else { ";" });
        overrides.push(format!("{section}.pass_env+=PYTHONPATH"));
        invocation.with_variable("TOX_OVERRIDE", overrides)
    }

    /// The runner's own command, if the wrapper only names a script of `package.json` that has one.
    pub fn script_command(&self) -> Option<Vec<OsString>> {
        let arguments = self
            .invocation
            .arguments
            .iter()
            .filter_map(|word| word.to_str());
        let mut arguments = arguments.skip_while(|word| is_among(word, "run run-script"));
        let name = arguments.next().filter(|_| self.is_of_node)?;
        let package: serde_json::Value =
            serde_json::from_slice(&fs::read("package.json").ok()?).ok()?;
        let script = package["scripts"][if name == "t" { "test" } else { name }].as_str()?;
        let words = Vec::from_iter(
            shell_words::split(script)
                .ok()?
                .into_iter()
                .map(OsString::from),
        );
        let here = std::env::current_dir().ok()?;
        let programs = here
            .ancestors()
            .map(|folder| folder.join("node_modules/.bin"));
        let path = self.invocation.variable("PATH").unwrap_or_default();
        let path = std::env::join_paths(programs.chain(std::env::split_paths(&path))).ok()?;
        let with_path = |step: &[OsString]| {
            [
                &["env".into(), crate::invocation::option("PATH", &path)],
                step,
            ]
            .concat()
        };
        let steps = words.split(|word| is_among(&word.to_string_lossy(), "&& || ; |"));
        let mut command = steps.map(with_path).find(|step| detect(step).is_some())?;
        command.extend(arguments.map(OsString::from));
        command.extend(self.invocation.rest.iter().skip(1).cloned());
        Some(command)
    }
}

/// A build may remember where it found Python, so only a project that needs shims gets them.
fn sets_python_path() -> bool {
    let files = ["Makefile", "makefile", "GNUmakefile", "justfile"];
    let sets = |file| fs::read_to_string(file).is_ok_and(|text| text.contains("PYTHONPATH"));
    files.into_iter().any(sets)
}

fn write_shims(folder: &Path, programs: &str, script: &str) -> std::io::Result<PathBuf> {
    let (shims, path) = (
        folder.join("shims"),
        std::env::var_os("PATH").unwrap_or_default(),
    );
    fs::create_dir(&shims)?;
    let exists = |program: &&str| std::env::split_paths(&path).any(|it| it.join(program).is_file());
    for program in programs.split_whitespace().filter(exists) {
        fs::write(shims.join(program), script)?;
        #[cfg(unix)]
        fs::set_permissions(
            shims.join(program),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )?;
    }
    Ok(shims)
}
