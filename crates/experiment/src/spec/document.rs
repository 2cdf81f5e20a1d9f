//! A TOML file, read so that a mistake in any value can be shown with its line.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use forerun_deserializer::{Mistake, from_value};
use forerun_formats::{Log, read_text};
use forerun_model::limits;
use forerun_wording::UnknownName;
use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use crate::error::{Error, SpecError};

pub type Result<T> = std::result::Result<T, Box<SpecError>>;

pub struct Document {
    path: PathBuf,
    text: String,
    value: Value,
}

/// A place in a document, which need not hold a value.
#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    keys: Vec<String>,
    pub value: &'a Value,
}

impl Document {
    pub fn read(path: &Path) -> std::result::Result<Self, Error> {
        let mut document = Self {
            path: path.to_owned(),
            text: read_text(path, limits::SPEC_BYTES, &mut Log::default())?,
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

    pub fn root(&self) -> Node<'_> {
        Node {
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
            help: None,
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

impl<'a> Node<'a> {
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

    /// This place with another value, which was made from its own.
    pub fn with_value(&self, value: &'a Value) -> Self {
        Self {
            value,
            ..self.clone()
        }
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    /// The items of a list. A single value counts as a list of one.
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
        let known: IndexSet<String> = known
            .into_iter()
            .map(|known| known.as_ref().to_owned())
            .collect();
        if known.contains(name) {
            return Ok(());
        }
        Err(self.unknown(&UnknownName::new(sort, name, known)))
    }

    /// The error of an unknown name, with the nearest known one as help.
    pub fn unknown(&self, unknown: &UnknownName) -> Box<SpecError> {
        let written = unknown.name.to_lowercase();
        let similarity = |name: &String| strsim::jaro_winkler(&written, &name.to_lowercase());
        let nearest = unknown
            .known
            .iter()
            .max_by(|one, other| similarity(one).total_cmp(&similarity(other)));
        let mut error = self.error(unknown);
        error.help = nearest
            .filter(|name| similarity(name) > 0.7)
            .map(|name| format!("did you mean `{name}`?"));
        error
    }

    /// Refuses a table that lacks a `needed` key, or has one that is not `optional` either.
    pub fn ensure_keys(&self, sort: &str, needed: &[&str], optional: &[&str]) -> Result<()> {
        for (key, value) in self.entries() {
            value.ensure_known(sort, key, needed.iter().chain(optional))?;
        }
        for key in needed {
            self.ensure(
                !self.get(key).items().is_empty(),
                format!("missing key `{key}`"),
            )?;
        }
        Ok(())
    }

    /// In a table that may have any key, refuses one that is a letter away from one of `keys`.
    pub fn refuse_misspellings(&self, keys: &[&str]) -> Result<()> {
        for (written, value) in self.entries() {
            if keys
                .iter()
                .any(|key| strsim::damerau_levenshtein(&written.to_lowercase(), key) < 2)
            {
                value.ensure_known("key", written, keys)?;
            }
        }
        Ok(())
    }

    /// The names in a list that, if given, is not empty and repeats none.
    pub fn distinct_names(&self) -> Result<IndexMap<String, Self>> {
        self.ensure(
            !self.is_given() || !self.items().is_empty(),
            "this list is empty: name at least one",
        )?;
        let mut names = IndexMap::new();
        for item in self.items() {
            let name = item.name_or("")?;
            item.ensure(
                !names.contains_key(&name),
                format!("`{name}` is in this list twice"),
            )?;
            names.insert(name, item);
        }
        Ok(names)
    }

    /// The name here, or else `default`.
    pub fn name_or(&self, default: &str) -> Result<String> {
        let name = self
            .parse::<Option<String>>()?
            .unwrap_or_else(|| default.into());
        self.ensure_name(&name)?;
        Ok(name)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_instead(self.value)
    }

    /// Reads `value`, which was made from the value here and has the same keys.
    pub fn parse_instead<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        from_value(value).map_err(|(keys, mistake)| {
            let node = keys.iter().fold(self.clone(), |node, key| node.get(key));
            match mistake {
                Mistake::Unknown(unknown) => node.unknown(&unknown),
                other => node.error(other),
            }
        })
    }

    /// The path here, or each of a list of them.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        self.items()
            .iter()
            .map(|item| item.path(&item.parse::<String>()?))
            .collect()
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
