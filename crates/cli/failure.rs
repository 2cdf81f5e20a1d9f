//! The one place where errors become messages and exit codes.

use std::path::Path;
use std::process::ExitCode;

use forerun_experiment::{Error, SpecError};
use forerun_formats::ReadError;
use forerun_store::StoreError;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic};

use crate::terminal::tell;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    System(String),
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Spec(Box<SpecError>),
    #[error(transparent)]
    Input(#[from] ReadError),
    #[error("{0}")]
    Folder(String),
    #[error("{0}")]
    Algorithm(String),
}

impl Failure {
    pub fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::System(format!("{}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        tell(format_args!("error: {self}"));
        ExitCode::from(match self {
            Self::System(_) => 1,
            Self::Usage(_) => 2,
            Self::Spec(error) => {
                tell(excerpt(*error).trim_end());
                3
            }
            Self::Input(_) => 3,
            Self::Folder(_) => 4,
            Self::Algorithm(_) => 5,
        })
    }
}

/// The offending lines, with the mistake underlined.
fn excerpt(error: SpecError) -> String {
    let mut diagnostic = MietteDiagnostic::new("").with_label(LabeledSpan::underline(error.span));
    diagnostic.help = error.help;
    // miette pads to a mistake's column, and formatting cannot pad to just any width.
    let is_readable = error.text.lines().all(|line| line.len() < 2000);
    let report = miette::Report::new(diagnostic);
    let report = if is_readable {
        report.with_source_code(error.text)
    } else {
        report
    };
    let mut text = String::new();
    _ = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
        .render_report(&mut text, report.as_ref());
    text.split_once('\n')
        .map_or(String::new(), |(_, below_the_message)| {
            below_the_message.into()
        })
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Refused { .. } => Self::Folder(error.to_string()),
            StoreError::Io { .. } => Self::System(error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Spec(error) => Self::Spec(error),
            Error::Read(error) => error.into(),
            Error::Store(error) => error.into(),
            Error::Algorithm { .. } => Self::Algorithm(error.to_string()),
        }
    }
}
