//! What a project's config and the command line say about how nextest runs its tests.

use std::path::PathBuf;

use cargo_metadata::{Metadata, MetadataCommand};
use serde_json::Value;

use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::process::answer;
use crate::runner::Isolation;

pub struct Profile {
    pub workspace: Metadata,
    /// The JUnit file that the project asks for, which a tool config cannot override.
    pub report: Option<PathBuf>,
    pub fails_fast: bool,
    pub isolation: Isolation,
    pub overrides_default_filter: bool,
}

impl Profile {
    pub fn of(invocation: &Invocation) -> Result<Self, Obstacle> {
        let workspace = workspace(invocation)?;
        let workspace_root = workspace.workspace_root.as_std_path();
        let path = invocation
            .value(&["--config-file"])
            .map_or(workspace_root.join(".config/nextest.toml"), PathBuf::from);
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let config: Value = toml::from_str(&text).unwrap_or_default();
        let variable = |name| Some(invocation.variable(name)?.to_string_lossy().into_owned());
        let name = invocation
            .value(&["--profile", "-P"])
            .or(variable("NEXTEST_PROFILE"));
        let name = name.unwrap_or("default".into());

        let parent = |name: &&str| config["profile"][name]["inherits"].as_str();
        let names = std::iter::successors(Some(name.as_str()), parent).take(20);
        let lineage = Vec::from_iter(
            names
                .chain(["default"])
                .map(|name| &config["profile"][name]),
        );
        let setting = |pointer: &str| lineage.iter().find_map(|profile| profile.pointer(pointer));
        let overrides = lineage
            .iter()
            .filter_map(|profile| profile["overrides"].as_array());
        let is_overridden = |key: &str| overrides.clone().flatten().any(|it| !it[key].is_null());

        let threads = invocation.value(&["-j", "--jobs", "--test-threads"]);
        let threads = threads.or(variable("NEXTEST_TEST_THREADS"));
        let is_serial = threads.or(setting("/test-threads").map(Value::to_string))
            == Some("1".into())
            || invocation.has(&["--no-capture", "--nocapture"])
            || is_overridden("test-group")
            || std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
        let isolation = match (is_overridden("priority"), is_serial) {
            (true, _) => Isolation::None,
            (false, true) => Isolation::Serial,
            (false, false) => Isolation::Parallel,
        };
        let store =
            workspace_root.join(config["store"]["dir"].as_str().unwrap_or("target/nextest"));
        let report = setting("/junit/path").and_then(Value::as_str);
        Ok(Self {
            report: report.map(|report| store.join(&name).join(report)),
            fails_fast: fails_fast(invocation, setting("/fail-fast")),
            isolation,
            overrides_default_filter: is_overridden("default-filter"),
            workspace,
        })
    }
}

fn fails_fast(invocation: &Invocation, setting: Option<&Value>) -> bool {
    match invocation.value(&["--max-fail"]) {
        Some(most) => most.split(':').next() == Some("1"),
        None if invocation.has(&["--no-fail-fast", "--nff"]) => false,
        None if invocation.has(&["--fail-fast", "--ff"]) => true,
        None => setting.is_none_or(|setting| *setting == true || setting["max-fail"] == 1),
    }
}

fn workspace(invocation: &Invocation) -> Result<Metadata, Obstacle> {
    let mut cargo = MetadataCommand::new();
    if let Some(manifest) = invocation.value(&["--manifest-path"]) {
        cargo.manifest_path(manifest);
    }
    let printed = answer(&mut cargo.no_deps().cargo_command())?;
    Ok(serde_json::from_slice(&printed)?)
}
