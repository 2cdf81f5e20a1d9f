//! What a whole job did, as `--report` writes it and as its closing line says it.

use forerun_ordering::duration;
use forerun_wording::counted;
use serde::{Deserialize, Serialize};

/// What a whole job did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct JobReport {
    /// The job's exit code.
    pub exit_code: i32,
    /// How long the whole job took.
    pub seconds: f64,
    /// Each start of a runner.
    pub runs: Vec<ReportedRun>,
    /// With `--affected`, the groups that were to run.
    pub affected: Vec<AffectedGroup>,
    /// The groups that no run was to have.
    pub left_out: Vec<LeftOut>,
}

/// One start of a runner. Its tests are named without their parameters.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReportedRun {
    pub kind: RunKind,
    pub seconds: f64,
    pub exit_code: i32,
    /// Those that ran.
    pub tests: Vec<String>,
    pub failed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunKind {
    List,
    Early,
    Measure,
    Repeat,
    Alone,
    Full,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LeftOut {
    pub group: String,
    pub tests: usize,
    pub seconds: f64,
    pub reason: WhyLeftOut,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AffectedGroup {
    pub group: String,
    pub tests: usize,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhyLeftOut {
    #[serde(rename = "in another part")]
    OtherPart,
    #[serde(rename = "nothing that it uses has changed")]
    Unaffected,
    #[serde(rename = "over the budget")]
    OverBudget,
    #[serde(rename = "fails without other tests")]
    NeedsOthers,
}

impl ReportedRun {
    pub fn without_tests(kind: RunKind, seconds: f64, exit_code: i32) -> Self {
        Self {
            kind,
            seconds,
            exit_code,
            tests: Vec::new(),
            failed: Vec::new(),
        }
    }
}

impl JobReport {
    /// A line for each group, on why it runs or not.
    pub(crate) fn reasons(&self) -> impl Iterator<Item = String> {
        let affected = self
            .affected
            .iter()
            .map(|it| format!("{} runs: {}", it.group, it.reason));
        affected.chain(self.left_out.iter().map(|it| {
            let reason = serde_json::json!(it.reason);
            format!(
                "{} is left out: {}",
                it.group,
                reason.as_str().unwrap_or_default()
            )
        }))
    }

    /// One line on the whole job, unless forerun only started the command.
    pub fn closing_line(&self) -> Option<String> {
        let is_heard = |run: &ReportedRun| run.kind != RunKind::Full || !run.tests.is_empty();
        if !self.runs.iter().any(is_heard) {
            return None;
        }
        let mut parts = Vec::new();
        for run in &self.runs {
            let what = match run.kind {
                RunKind::List => "listing",
                RunKind::Early => "the early run",
                RunKind::Measure => "measuring",
                RunKind::Repeat => "a repeat",
                RunKind::Alone => "a run alone",
                RunKind::Full => "the full run",
            };
            let tests = match run.tests.len() {
                0 => String::new(),
                count => format!(" ({})", counted(count, "test")),
            };
            parts.push(format!("{} for {what}{tests}", duration(run.seconds)));
        }
        let rest = self.seconds - self.runs.iter().map(|run| run.seconds).sum::<f64>();
        parts.push(format!("{} for the rest", duration(rest.max(0.0))));
        let colour = if self.exit_code == 0 { "green" } else { "red" };
        let mut line = format!(
            "{colour} after {}: {}",
            duration(self.seconds),
            parts.join(", ")
        );
        match self.left_out.iter().map(|group| group.tests).sum() {
            0 => {}
            count => line += &format!("; {} left out", counted(count, "test")),
        }
        Some(line)
    }
}
