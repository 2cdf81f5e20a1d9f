//! The arguments that several commands share.

use std::path::PathBuf;

use clap::Args;
use forerun_formats::{Format, SubjectFiles};
use forerun_model::Criterion;
use forerun_ordering::Inputs;
use forerun_project::Project;
use serde_json::Value;

/// How to read a user's coverage and costs.
#[derive(Args)]
pub struct Reading {
    /// statement (the default), decision or function, where the input has several
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
    /// Each test's time: JUnit XML, a folder of it, or a table of names and numbers
    #[arg(long, value_name = "FILE")]
    costs: Vec<PathBuf>,
    /// matrix, transposed, pairs, lists, bits, raise, gzoltar, lcov, gcov, coverage-py, pit, stryker or selectqa [default: detected]
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<Format>,
    /// The project's folder where it was measured. Repeat it for several checkouts
    #[arg(long = "root", value_name = "DIR")]
    roots: Vec<String>,
    /// Accept coverage.py data in which tests share almost no lines
    #[arg(long)]
    allow_disjoint: bool,
}

impl Reading {
    pub fn of(self, coverage: Vec<PathBuf>) -> Inputs {
        let criterion = self.criterion.as_deref().unwrap_or(Criterion::USUAL).into();
        let files = SubjectFiles {
            coverage: Vec::from_iter((!coverage.is_empty()).then_some((criterion, coverage))),
            costs: self.costs,
            format: self.format,
            roots: self.roots,
            working_folder: std::env::current_dir().ok(),
            allow_disjoint: self.allow_disjoint,
            ..SubjectFiles::default()
        };
        Inputs {
            files,
            names_criterion: self.criterion.is_some(),
            diff: None,
        }
    }
}

pub fn format(name: &str) -> Result<Format, forerun_deserializer::Mistake> {
    forerun_deserializer::from_value(&name.to_lowercase().into()).map_err(|(_, mistake)| mistake)
}

pub fn setting(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE")?;
    Ok((
        key.into(),
        serde_json::from_str(value).unwrap_or_else(|_| value.into()),
    ))
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("write a share from 0 to 1, such as 0.05 or 5%")
}

/// `K/N`, as a part and the number of parts.
pub fn part<T: std::str::FromStr + PartialOrd + From<u8>>(
    text: &str,
) -> Result<(T, T), &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
    parsed
        .filter(|(part, of)| T::from(1) <= *part && part <= of)
        .ok_or("write K/N, with K from 1 to N")
}

/// The project that holds the current folder.
pub fn project() -> Project {
    Project::around(&std::env::current_dir().unwrap_or(".".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_from_one_to_the_number_of_parts() {
        assert_eq!(part::<u32>("3/3"), Ok((3, 3)));
        for text in ["0/3", "4/3", "3", "-1/3", "1/x"] {
            assert!(part::<u32>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_format_may_have_any_letter_case_and_the_name_of_its_tool() {
        assert_eq!(format("AGA"), Ok(Format::Lists));
        assert!(format("sheet").is_err());
    }
}
