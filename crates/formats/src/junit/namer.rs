//! The names of cases. Runners name them in many ways, and the known tests show which.

use std::cmp::Reverse;

use forerun_model::is_source_file;

use super::case::{Case, Place};
use super::namesakes;
use super::pytest_ids::PytestIds;
use super::report::Report;
use crate::known_names::{KnownNames, sample};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Pytest,
    /// The class name, this text and the name.
    Class(&'static str),
    /// The same with the suite's name.
    Suite(&'static str),
    /// The file, `::` and the name.
    File,
    Name,
    /// `module.Class.test`, without parameters, as coverage.py's `dynamic_context` has it.
    Function,
    /// These three make one test of many cases.
    WholeClass,
    WholeFile,
    WholeSuite,
}

const GLUES: [&str; 5] = ["#", ".", "::", " ", " > "];

pub struct Namer<'a> {
    pytest: PytestIds<'a>,
    pub known: KnownNames<'a>,
    /// `None` where no naming fits the known tests better than each case's usual one.
    chosen: Option<Naming>,
}

/// How a case's runner names it. This depends on no other case, so it is the same in every build.
fn usual_naming(case: &Case) -> Naming {
    let Place { class, suite, .. } = &*case.place;
    if suite.is_from_pytest {
        Naming::Pytest
    } else if **class == *case.name || (class.is_empty() && suite.name == case.place.file) {
        Naming::Name
    } else if class.is_empty() {
        Naming::Suite(".")
    } else if is_source_file(class) {
        Naming::Class("::")
    } else if *class == suite.name && !class.contains(|it: char| it == '.' || it.is_uppercase()) {
        // As nextest prints a test: its binary, a space and its name.
        Naming::Class(" ")
    } else {
        Naming::Class("#")
    }
}

impl<'a> Namer<'a> {
    pub fn new(report: &Report, known: &'a [String]) -> Self {
        let mut namer = Self {
            pytest: PytestIds::new(known, report),
            known: KnownNames::new(known),
            chosen: None,
        };
        namer.chosen = namer.choose(&report.cases);
        namer
    }

    fn choose(&self, cases: &[Case]) -> Option<Naming> {
        if self.known.is_empty() {
            return None;
        }
        if self.pytest.knows_any(cases) {
            return Some(Naming::Pytest);
        }
        let mut namings = Vec::from(GLUES.map(Naming::Class));
        namings.extend(GLUES.map(Naming::Suite));
        namings.extend([
            Naming::File,
            Naming::Name,
            Naming::Function,
            Naming::WholeClass,
            Naming::WholeFile,
            Naming::WholeSuite,
        ]);
        let usual_fit = self.fit(cases, |case| self.usual_name(case));
        let (_, exact) = usual_fit;
        if 2 * exact > sample(cases).count() {
            return None;
        }
        let fits = namings.into_iter().map(|naming| {
            (
                self.fit(cases, |case| self.name_under(case, naming)),
                naming,
            )
        });
        let (fit, best) = fits.min_by_key(|(fit, _)| Reverse(*fit))?;
        (fit > usual_fit).then_some(best)
    }

    fn fit(&self, cases: &[Case], name: impl Fn(&Case) -> Option<String>) -> (usize, usize) {
        self.known.fit(sample(cases).filter_map(|case| {
            let name = name(case)?;
            Some(namesakes::known_name(case, &name, &self.known).unwrap_or(name))
        }))
    }

    pub fn naming(&self, case: &Case) -> Naming {
        self.chosen.unwrap_or_else(|| usual_naming(case))
    }

    pub fn unites_cases(&self) -> bool {
        use Naming::{Function, WholeClass, WholeFile, WholeSuite};
        matches!(
            self.chosen,
            Some(Function | WholeClass | WholeFile | WholeSuite)
        )
    }

    pub fn leaves_out_class(&self) -> bool {
        matches!(
            self.chosen,
            Some(Naming::Name | Naming::File | Naming::Suite(_))
        )
    }

    /// `None` for a case that has no name.
    pub fn name(&self, case: &Case) -> Option<String> {
        let chosen = self.chosen.and_then(|naming| self.name_under(case, naming));
        chosen.or_else(|| self.usual_name(case))
    }

    fn usual_name(&self, case: &Case) -> Option<String> {
        let naming = usual_naming(case);
        let name = self.name_under(case, naming)?;
        match case.telling_file().filter(|_| naming != Naming::Pytest) {
            Some(file) => Some(format!("{file}::{name}")),
            None => Some(name),
        }
    }

    fn name_under(&self, case: &Case, naming: Naming) -> Option<String> {
        // JUnit 5 ends a method's name in `()` in some reports, and not in others.
        let name = case
            .name
            .strip_suffix("()")
            .filter(|name| !name.contains(' '))
            .unwrap_or(&case.name);
        let after = |scope: &str, glue: &str| {
            if scope.is_empty() {
                name.to_owned()
            } else {
                [scope, glue, name].concat()
            }
        };
        let whole = |class: &str| self.known.class_around(class).unwrap_or(class).to_owned();
        let written = match naming {
            Naming::Pytest => self.pytest.id(case),
            Naming::Class(glue) => after(&case.place.class, glue),
            Naming::Suite(glue) => after(&case.place.suite.name, glue),
            Naming::File => after(&case.place.file, "::"),
            Naming::Name => name.to_owned(),
            Naming::Function => self.function(case),
            Naming::WholeClass => whole(&case.place.class),
            Naming::WholeFile => case.place.file.clone(),
            Naming::WholeSuite => whole(&case.place.suite.name),
        };
        match memchr::memchr2(b'\n', b'\r', written.as_bytes()) {
            _ if written.trim().is_empty() => None,
            Some(_) => Some(written.replace(['\n', '\r'], " ")),
            None => Some(written),
        }
    }

    /// A module's name lacks the folders above its package, which its class name has.
    fn function(&self, case: &Case) -> String {
        let whole = format!(
            "{}.{}",
            case.place.class,
            case.name.split('[').next().unwrap_or_default()
        );
        let starts =
            std::iter::once(0).chain(case.place.class.match_indices('.').map(|(dot, _)| dot + 1));
        let known = starts
            .map(|start| &whole[start..])
            .find(|name| self.known.has(name));
        known.unwrap_or(&whole).to_owned()
    }
}
