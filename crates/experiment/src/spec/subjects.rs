//! The `[[subject]]` tables.

use std::path::{Path, PathBuf};

use forerun_formats::{Format, find_table, read_text};
use forerun_model::{Metric, limits};
use forerun_store::design::Cell;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::document::{At, Result};
use super::suites::{Family, Method, Source};
use crate::Error;
use crate::pool::{Files, Pool};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(rename = "path")]
    _path: Value,
    group: Option<String>,
    suites: Option<Vec<String>>,
    criteria: Option<Vec<String>>,
    #[serde(rename = "costs")]
    _costs: Option<Value>,
    faults_format: Option<Format>,
    #[serde(default)]
    roots: Vec<String>,
    faults: Option<String>,
    format: Option<Format>,
    #[serde(default)]
    allow_disjoint: bool,
    #[serde(default)]
    note: String,
}

pub struct Subject<'a> {
    pub at: At<'a>,
    pub name: String,
    pub group: String,
    pub note: String,
    pub criteria: Vec<String>,
    pub families: Vec<&'a Family<'a>>,
    pub files: Files,
}

impl<'a> Subject<'a> {
    pub fn read(
        at: At<'a>,
        root: &At<'a>,
        families: &'a [Family<'a>],
        metrics: &[Metric],
    ) -> Result<Self> {
        let written: Written = at.parse()?;
        let group = written.group.unwrap_or_else(|| written.name.clone());
        at.get("name").ensure_name(&written.name)?;
        at.get("group").ensure_name(&group)?;

        let drawn = || {
            families
                .iter()
                .filter(|family| !family.written().method.is_synthetic())
        };
        let chosen = super::distinct_names(&at.get("suites"))?;
        chosen.iter().try_for_each(|(name, at)| {
            at.ensure_known("suites", name, drawn().map(|family| family.name))
        })?;
        let families: Vec<&Family> = drawn()
            .filter(|family| {
                written
                    .suites
                    .as_ref()
                    .is_none_or(|names| names.iter().any(|name| name == family.name))
            })
            .collect();
        at.ensure(
            !families.is_empty(),
            "this subject has no suites: add a table such as [suites.all] with method = \"whole\"",
        )?;

        let mut criteria = super::distinct_names(&if written.criteria.is_some() {
            at.get("criteria")
        } else {
            root.get("criteria")
        })?;
        if criteria.is_empty() {
            criteria.insert("statement".into(), at.get("path"));
        }
        let scored = criteria.keys().cloned().collect();
        for family in &families {
            criteria.extend(
                family
                    .written()
                    .adequacy
                    .clone()
                    .map(|adequacy| (adequacy, family.at.get("adequacy"))),
            );
        }
        let path = at.get("path");
        let paths_of = |(criterion, named): (&String, &At)| {
            Ok((criterion.clone(), coverage_paths(&path, criterion, named)?))
        };
        let coverage: IndexMap<String, Vec<PathBuf>> =
            criteria.iter().map(paths_of).collect::<Result<_>>()?;

        let folder = Some(coverage[0].as_slice())
            .filter(|_| path.value.is_string())
            .map(|paths| paths[0].as_path())
            .filter(|path| path.is_dir());
        let beside = |stem: &str| {
            folder
                .map_or(Ok(None), |folder| find_table(folder, stem))
                .map_err(|error| path.error(error))
        };
        let mut costs = Vec::new();
        for item in at.get("costs").items() {
            costs.push(item.path(&item.parse::<String>()?)?);
        }
        if costs.is_empty() {
            costs.extend(beside("costs")?);
        }
        let mut faults = written
            .faults
            .map(|written| at.get("faults").path(&written))
            .transpose()?;
        if let Some(metric) = metrics
            .iter()
            .find(|metric| metric.needs_faults())
            .filter(|_| faults.is_none())
        {
            faults = beside("faults")?;
            at.ensure(
                faults.is_some(),
                format!(
                    "`{}` needs faults: put faults.csv in this subject's folder, or name a file with `faults`",
                    metric.name()
                ),
            )?;
        }
        let files = Files {
            coverage,
            costs,
            faults,
            format: written.format,
            faults_format: written.faults_format,
            roots: written.roots,
            allow_disjoint: written.allow_disjoint,
        };
        Ok(Self {
            at,
            name: written.name,
            group,
            note: written.note,
            criteria: scored,
            families,
            files,
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.families
            .iter()
            .map(|family| family.cell(&self.name, &self.group, &self.criteria))
    }

    /// Where one family's suites come from, and the file that lists them if one does.
    pub fn source(
        &self,
        family: &Family,
        index: usize,
        pool: &Pool,
    ) -> std::result::Result<(Source, Option<PathBuf>), Error> {
        let written = family.written();
        if let Some(adequacy) = written.adequacy.clone() {
            let message = format!(
                "no test of `{}` covers anything under `{adequacy}`, so no suite can be drawn",
                self.name
            );
            family
                .at
                .get("adequacy")
                .ensure(pool.criteria[&adequacy].suite.elements() > 0, message)?;
            return Ok((
                Source::Sampled {
                    pool: index,
                    adequacy,
                    keeps_all: written.method == Method::Cumulative,
                },
                None,
            ));
        }
        let Some(file) = &written.file else {
            return Ok((Source::Whole { pool: index }, None));
        };
        let path = family
            .at
            .get("file")
            .path(&file.replace("{subject}", &self.name))?;
        let listed = forerun_suites::listed(
            &read_text(
                &path,
                limits::FILE_BYTES,
                &mut forerun_formats::Log::default(),
            )?,
            &pool.tests,
        );
        let mut suites = listed
            .map_err(|error| forerun_formats::Problem::Invalid(error.to_string()).of(&path))?;
        let count = written.count.unwrap_or(suites.len());
        family.at.get("count").ensure(
            count <= suites.len(),
            format!(
                "`count` is {count}, but {} lists {} suites",
                path.display(),
                suites.len()
            ),
        )?;
        suites.truncate(count);
        Ok((
            Source::Listed {
                pool: index,
                suites,
            },
            Some(path),
        ))
    }
}

/// `path` is a path, a list of them, or a table of those by criterion.
fn coverage_paths(path: &At, criterion: &str, named: &At) -> Result<Vec<PathBuf>> {
    let own = if path.value.is_object() {
        path.get(criterion)
    } else {
        path.clone()
    };
    let paths: Vec<PathBuf> = own
        .items()
        .iter()
        .map(|item| item.path(&item.parse::<String>()?))
        .collect::<Result<_>>()?;
    own.ensure(
        !paths.is_empty(),
        format!("there is no path for the criterion `{criterion}`"),
    )?;
    let has_table = |folder: &Path, stem: &str| {
        folder.is_dir() && find_table(folder, stem).is_ok_and(|table| table.is_some())
    };
    let tables = ["block", "decision", "statement", "function"]
        .into_iter()
        .filter(|stem| has_table(&paths[0], stem));
    if tables.clone().next().is_some()
        && find_table(&paths[0], criterion).is_ok_and(|table| table.is_none())
    {
        named
            .ensure_known("criterion", criterion, tables)
            .map_err(|mut error| {
                error.message += &format!(": {} has no {criterion}.csv", paths[0].display());
                error
            })?;
    }
    Ok(paths)
}
