//! The one place where errors become messages and exit codes.

use forerun_formats::ReadError;
use forerun_project::StateError;

use crate::terminal::tell;

pub type Result<T = ()> = std::result::Result<T, Failure>;

const NOT_WRITTEN: u8 = 1;
const WRONG_ARGUMENTS: u8 = 2;
const BAD_INPUT: u8 = 3;
const FOLDER_REFUSED: u8 = 4;
const ALGORITHM_FAILED: u8 = 5;
/// The code that a shell gives.
const COMMAND_NOT_FOUND: u8 = 127;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[cfg(feature = "lab")]
    #[error("{path}: {1}", path = .0.display())]
    Write(std::path::PathBuf, std::io::Error),
    #[error("standard output: {0}")]
    Output(#[from] std::io::Error),
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Ordering(#[from] forerun_ordering::Error),
    #[error(transparent)]
    Project(#[from] forerun_project::Error),
    #[error(transparent)]
    Test(#[from] forerun_ci::Error),
    #[cfg(feature = "lab")]
    #[error(transparent)]
    Lab(#[from] forerun_lab::Error),
}

impl From<StateError> for Failure {
    fn from(error: StateError) -> Self {
        Self::Project(error.into())
    }
}

impl Failure {
    /// Says what went wrong, and returns the exit code.
    pub fn report(self) -> u8 {
        use forerun_ci::Error as Test;
        use forerun_ordering::Error as Ordering;
        use forerun_project::Error as Project;
        tell(format_args!("error: {self}"));
        match self {
            #[cfg(feature = "lab")]
            Self::Write(..) => NOT_WRITTEN,
            Self::Output(_) | Self::Project(Project::State(StateError::Io(..))) => NOT_WRITTEN,
            Self::Usage(_) | Self::Ordering(Ordering::Setting(_) | Ordering::Lacks(..)) => {
                WRONG_ARGUMENTS
            }
            Self::Project(Project::State(StateError::Missing(_))) => WRONG_ARGUMENTS,
            Self::Read(_)
            | Self::Ordering(Ordering::Read(_))
            | Self::Project(Project::Read(_) | Project::State(StateError::Full(..)))
            | Self::Test(Test::Plan(_) | Test::Unlisted(_)) => BAD_INPUT,
            Self::Project(Project::State(_)) => FOLDER_REFUSED,
            Self::Test(Test::Start(..)) => COMMAND_NOT_FOUND,
            Self::Ordering(Ordering::Algorithm(..)) => ALGORITHM_FAILED,
            #[cfg(feature = "lab")]
            Self::Lab(error) => of_lab(error),
        }
    }
}

#[cfg(feature = "lab")]
fn of_lab(error: forerun_lab::Error) -> u8 {
    use forerun_lab::{Error, ExperimentError, StoreError};
    match error {
        Error::Experiment(ExperimentError::Spec(error)) => {
            tell(excerpt(*error).trim_end());
            BAD_INPUT
        }
        Error::Experiment(ExperimentError::Read(_)) | Error::Fetch(..) => BAD_INPUT,
        Error::Experiment(ExperimentError::Algorithm { .. } | ExperimentError::Metric { .. }) => {
            ALGORITHM_FAILED
        }
        Error::Experiment(ExperimentError::Store(error)) | Error::Store(error) => match error {
            StoreError::Io(..) => NOT_WRITTEN,
            StoreError::Refused(..) | StoreError::Damaged(..) => FOLDER_REFUSED,
        },
        Error::Unknown(_) => WRONG_ARGUMENTS,
        Error::Threads(_) | Error::Io(..) | Error::Experiment(ExperimentError::Stopped) => {
            NOT_WRITTEN
        }
    }
}

/// The offending lines, with the mistake underlined.
#[cfg(feature = "lab")]
pub fn excerpt(error: forerun_lab::SpecError) -> String {
    use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
    let lines = Snippet::source(&error.text).annotation(AnnotationKind::Primary.span(error.span));
    let help = error.help.map(|help| Level::HELP.message(help));
    let excerpt = Group::with_level(Level::ERROR).element(lines);
    Renderer::plain().render(&[excerpt.elements(help)])
}
