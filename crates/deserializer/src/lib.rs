//! Reads typed settings from the values of a spec, with mistakes in the spec's own terms.
//!
//! serde's messages speak of Rust's types, such as `u64` and "a sequence". These speak of whole
//! numbers and lists, and keep an unknown name apart, so that the nearest one can be suggested.

use std::fmt::Display;

use forerun_wording::UnknownName;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;
use serde_path_to_error::Segment;

/// What is wrong with a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// A key or value that is none of the known ones.
    #[error(transparent)]
    Unknown(UnknownName),
    /// A table lacks a key.
    #[error("missing key `{0}`")]
    MissingKey(&'static str),
    /// What was found, and what belongs there.
    #[error("found {0}, but expected {1}")]
    WrongType(String, String),
    /// Anything else.
    #[error("{0}")]
    Other(String),
}

impl de::Error for Mistake {
    fn custom<T: Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::Unknown(UnknownName::new("key", key, known))
    }

    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        Self::Unknown(UnknownName::new("value", value, known))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::MissingKey(key)
    }
}

/// Reads a value. A mistake comes with the keys and indices that lead to it.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, (Vec<String>, Mistake)> {
    serde_path_to_error::deserialize(Reader(value)).map_err(|error| {
        let mut keys = Vec::new();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => keys.push(index.to_string()),
                Segment::Map { key } => keys.push(key.clone()),
                _ => {}
            }
        }
        (keys, error.into_inner())
    })
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value);

impl<'a> Reader<'a> {
    fn read_if<V: Visitor<'a>>(
        self,
        fits: bool,
        expected: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if fits {
            return self.deserialize_any(visitor);
        }
        let found = match self.0 {
            Value::Null => "nothing".into(),
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "a table".into(),
            other => other.to_string(),
        };
        Err(Mistake::WrongType(found, expected.into()))
    }
}

impl<'a> IntoDeserializer<'a, Mistake> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Defines each method to accept the values that pass a test, and to name what it expected.
macro_rules! expect {
    ($($method:ident: $fits:expr, $expected:literal;)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
            self.read_if($fits(self.0), $expected, visitor)
        }
    )*};
}

fn is_at_most(most: impl Into<u64> + Copy) -> impl Fn(&Value) -> bool {
    move |value| value.as_u64().is_some_and(|number| number <= most.into())
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Number(number) => number.deserialize_any(visitor).map_err(de::Error::custom),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => {
                SeqDeserializer::new(items.iter().map(Reader)).deserialize_any(visitor)
            }
            Value::Object(table) => {
                let entries = table
                    .iter()
                    .map(|(key, value)| (key.as_str(), Reader(value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
        }
    }

    expect! {
        deserialize_bool: Value::is_boolean, "true or false";
        deserialize_u16: is_at_most(u16::MAX), "a whole number up to 65535";
        deserialize_u32: is_at_most(u32::MAX), "a whole number up to 4294967295";
        deserialize_u64: Value::is_u64, "a whole number, 0 or more";
        deserialize_f64: Value::is_number, "a number";
        deserialize_string: Value::is_string, "text in quotes";
        deserialize_seq: Value::is_array, "a list";
        deserialize_map: Value::is_object, "a table";
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.0.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::String(text) => visitor.visit_enum(text.as_str().into_deserializer()),
            Value::Object(_) => self
                .0
                .deserialize_enum(name, variants, visitor)
                .map_err(de::Error::custom),
            _ => self.read_if(
                false,
                &format!("one of `{}`", variants.join("`, `")),
                visitor,
            ),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Settings {
        sizes: Vec<u16>,
        rate: Option<f64>,
    }

    fn mistake(value: Value) -> String {
        let (keys, mistake) = from_value::<Settings>(&value).unwrap_err();
        format!("{}: {mistake}", keys.join("."))
    }

    #[test]
    fn a_whole_number_will_do_for_a_fraction() {
        let read = from_value(&json!({ "sizes": [2], "rate": 1 }));
        assert_eq!(
            read,
            Ok(Settings {
                sizes: vec![2],
                rate: Some(1.0)
            })
        );
    }

    #[test]
    fn a_mistake_names_its_place_and_no_type_of_rust() {
        assert_eq!(
            mistake(json!({ "sizes": [1, -1] })),
            "sizes.1: found -1, but expected a whole number up to 65535"
        );
        assert_eq!(
            mistake(json!({ "size": [] })),
            "size: unknown key `size`, expected one of `sizes`, `rate`"
        );
        assert_eq!(mistake(json!({})), ": missing key `sizes`");
    }
}
