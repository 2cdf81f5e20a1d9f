//! A TOML file whose every value can be pointed at.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use forerun_formats::read_text;
use forerun_model::limits;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};

use crate::Error;

pub type Result<T> = std::result::Result<T, Box<SpecError>>;

/// A mistake in a spec, with the text that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{}, line {line}: {message}", path.display())]
pub struct SpecError {
    pub path: PathBuf,
    pub line: usize,
    pub message: String,
    pub help: Option<String>,
    pub text: String,
    pub span: Range<usize>,
}

pub struct Document {
    path: PathBuf,
    text: String,
    value: Value,
}

/// A place in a document, which need not hold a value.
#[derive(Clone)]
pub struct At<'a> {
    document: &'a Document,
    keys: Vec<String>,
    pub value: &'a Value,
}

impl Document {
    pub fn read(path: &Path) -> std::result::Result<Self, Error> {
        let mut document = Self {
            path: path.to_owned(),
            text: read_text(
                path,
                limits::SPEC_BYTES,
                &mut forerun_formats::Log::default(),
            )?,
            value: Value::Null,
        };
        document.value = toml::from_str(&document.text).map_err(|error| {
            let mut mistake = document.error(
                error.span().unwrap_or(0..0),
                error.message().trim_end().to_owned(),
            );
            if document
                .text
                .lines()
                .nth(mistake.line - 1)
                .is_some_and(|line| line.contains('\\'))
            {
                mistake.help =
                    Some("write a Windows path with `/`, or between single quotes".into());
            }
            mistake
        })?;
        document.root().check_values()?;
        Ok(document)
    }

    pub fn root(&self) -> At<'_> {
        At {
            document: self,
            keys: Vec::new(),
            value: &self.value,
        }
    }

    fn error(&self, span: Range<usize>, message: String) -> Box<SpecError> {
        let line = 1 + self
            .text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        Box::new(SpecError {
            path: self.path.clone(),
            line,
            help: suggestion(&message),
            message,
            text: self.text.clone(),
            span,
        })
    }

    /// The span of the deepest of `keys` that the text has.
    fn span(&self, keys: &[String]) -> Range<usize> {
        let Ok(root) = DeTable::parse(&self.text) else {
            return 0..0;
        };
        let (mut value, mut span) = (&DeValue::Table(root.into_inner()), 0..0);
        for key in keys {
            let inner = match value {
                DeValue::Table(table) => table
                    .iter()
                    .find(|(name, _)| name.get_ref() == key)
                    .map(|(name, inner)| (name.span(), inner)),
                DeValue::Array(items) => key
                    .parse()
                    .ok()
                    .and_then(|index: usize| items.get(index))
                    .map(|item| (item.span(), item)),
                _ => None,
            };
            let Some((inner_span, inner)) = inner else {
                break;
            };
            (span, value) = (inner_span, inner.get_ref());
        }
        span
    }
}

impl<'a> At<'a> {
    /// The value under a key or index, which is null if there is none.
    pub fn get(&self, key: impl Display) -> Self {
        let key = key.to_string();
        let value = self
            .value
            .get(&key)
            .or_else(|| self.value.get(key.parse::<usize>().ok()?))
            .unwrap_or(&Value::Null);
        Self {
            document: self.document,
            keys: [self.keys.clone(), vec![key]].concat(),
            value,
        }
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    /// The items of a list, or the value itself if it is none.
    pub fn items(&self) -> Vec<Self> {
        match self.value {
            Value::Array(items) => (0..items.len()).map(|index| self.get(index)).collect(),
            Value::Null => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a String, Self)> {
        self.value
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .map(|key| (key, self.get(key)))
    }

    pub fn error(&self, message: impl Display) -> Box<SpecError> {
        self.document
            .error(self.document.span(&self.keys), message.to_string())
    }

    pub fn ensure(&self, is_sound: bool, message: impl Display) -> Result<()> {
        if is_sound {
            Ok(())
        } else {
            Err(self.error(message))
        }
    }

    /// Refuses a `name` that is not among the `known` ones of its sort.
    pub fn ensure_known<T: AsRef<str>>(
        &self,
        sort: &str,
        name: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let known: indexmap::IndexSet<String> = known
            .into_iter()
            .map(|known| known.as_ref().to_owned())
            .collect();
        if known.contains(name) {
            return Ok(());
        }
        let listed: Vec<String> = known
            .iter()
            .take(40)
            .map(|known| format!("`{known}`"))
            .collect();
        let expected = if listed.is_empty() {
            "and there is none".into()
        } else {
            format!("expected one of {}", listed.join(", "))
        };
        Err(self.error(format!("unknown {sort} `{name}`, {expected}")))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_instead(self.value)
    }

    /// Reads `value`, which was made from the value here and has the same keys.
    pub fn parse_instead<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        serde_path_to_error::deserialize(value).map_err(|error| {
            let at = error
                .path()
                .iter()
                .fold(self.clone(), |at, segment| match segment {
                    Segment::Seq { index } => at.get(index),
                    Segment::Map { key } => at.get(key),
                    _ => at,
                });
            at.error(in_toml_terms(&error.inner().to_string()))
        })
    }

    /// A path from the spec's folder, which must exist.
    pub fn path(&self, written: &str) -> Result<PathBuf> {
        let path = self.folder().join(written.replace('\\', "/"));
        self.ensure(
            !written.is_empty() && path.exists(),
            format!("the path `{written}` leads to nothing: paths start from the spec's folder"),
        )?;
        Ok(path)
    }

    pub fn folder(&self) -> &'a Path {
        self.document.path.parent().unwrap_or(Path::new(""))
    }

    /// A name goes into files of every kind, so it is one line and not blank.
    pub fn ensure_name(&self, name: &str) -> Result<()> {
        self.ensure(
            !name.trim().is_empty() && !name.contains(char::is_control),
            "a name must be one line of text, and not blank",
        )
    }

    /// JSON has no infinity and no NaN, so they arrive as null.
    fn check_values(&self) -> Result<()> {
        match self.value {
            Value::Null => Err(self.error("this is not a finite number")),
            Value::Array(_) => self.items().iter().try_for_each(Self::check_values),
            _ => self
                .entries()
                .try_for_each(|(_, inner)| inner.check_values()),
        }
    }
}

/// serde's messages speak of Rust's types.
pub fn in_toml_terms(message: &str) -> String {
    let terms = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown value"),
        ("there are no fields", "and there are no settings"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected u16", "expected a whole number up to 65535"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
        ("type: sequence", "type: list"),
        ("type: map", "type: table"),
    ];
    terms
        .iter()
        .fold(message.to_owned(), |message, (rust, toml)| {
            message.replace(rust, toml)
        })
}

/// The nearest of the names that an "unknown …, expected …" message lists.
fn suggestion(message: &str) -> Option<String> {
    let mut names = message
        .strip_prefix("unknown ")?
        .split('`')
        .skip(1)
        .step_by(2);
    let written = names.next()?.to_lowercase();
    let similarity = |name: &str| strsim::jaro_winkler(&written, &name.to_lowercase());
    let nearest = names.max_by(|one, other| similarity(one).total_cmp(&similarity(other)))?;
    (similarity(nearest) > 0.7).then(|| format!("did you mean `{nearest}`?"))
}
