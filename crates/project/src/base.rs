//! What a change is compared with.

use forerun_model::Change;

use crate::error::GitError;
use crate::git::{NeedsLines, Repository};

/// The branches that a change is usually meant for.
const USUAL_BASES: [&str; 5] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];

/// Where GitHub, GitLab, Jenkins, Azure Pipelines, Bitbucket and Buildkite name the branch that a
/// pull request is for.
const BASE_VARIABLES: [&str; 6] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "CHANGE_TARGET",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
];

/// The names that the base of this CI job's pull request may have here, the likeliest first.
pub fn pull_request_base() -> Vec<String> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let mut names = Vec::from_iter(variable("GITHUB_EVENT_PATH").and_then(merge_queue_base));
    // GitLab's clone has this commit, and may lack the branch.
    names.extend(variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
    for branch in BASE_VARIABLES.into_iter().filter_map(variable) {
        let branch = branch.strip_prefix("refs/heads/").unwrap_or(&branch);
        names.extend([format!("origin/{branch}"), branch.to_owned()]);
    }
    names
}

fn merge_queue_base(event: String) -> Option<String> {
    let event: serde_json::Value = serde_json::from_slice(&std::fs::read(event).ok()?).ok()?;
    Some(event["merge_group"]["base_sha"].as_str()?.into())
}

impl Repository {
    /// The change against the first base that differs from the work tree, and that base in words.
    /// On the base branch itself, that is the last commit or the last green run.
    pub fn usual_change(
        &self,
        pull_request_base: &[String],
        green_commit: Option<&str>,
        needs_lines: NeedsLines,
    ) -> Result<(Change, String), GitError> {
        let names = pull_request_base.iter().map(String::as_str);
        let branch = names
            .chain(USUAL_BASES)
            .find(|name| self.commit(name).is_some());
        let bases = [
            branch.map(|branch| (branch, branch)),
            Some(("HEAD", "the last commit")),
            green_commit.map(|commit| (commit, "the last green run")),
            Some(("HEAD~1", "the commit before")),
        ];
        for (base, words) in bases.into_iter().flatten() {
            match self.change_since(base, needs_lines) {
                Ok(change) if !change.files.is_empty() => return Ok((change, words.into())),
                Ok(_) | Err(GitError::UnknownBase(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Err(GitError::NoBase)
    }
}
