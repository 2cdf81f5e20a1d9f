//! One cell of a table, which is spelled one way for programs and another for people.

use forerun_store::csv_text::CsvText;
use serde::Serialize;

use crate::comparison::{Comparison, PairTest};
use crate::numbers;
use crate::quantity::Quantity;
use crate::scope::Scope;

#[derive(Clone, Copy)]
pub enum Field<'a> {
    /// A name for programs, and its label for people.
    Named(&'a str, &'a str),
    /// A number, and how people read it.
    Number(Option<f64>, fn(f64) -> String),
}

/// A cell as people read it.
#[derive(Clone, Serialize)]
pub struct Shown {
    pub text: String,
    pub is_number: bool,
}

impl<'a> Field<'a> {
    pub const BLANK: Self = Self::Named("", "");

    pub fn text(text: &'a str) -> Self {
        Self::Named(text, text)
    }

    pub fn algorithm(scope: &Scope<'a>) -> Self {
        Self::Named(&scope.algorithm().name, &scope.algorithm().label)
    }

    pub fn pair(comparison: &Comparison<'a>, (a, b): (usize, usize)) -> [Self; 2] {
        [a, b].map(|one| Self::algorithm(&comparison.algorithms[one]))
    }

    /// A test's p, before and after its correction.
    pub fn p_values(test: &PairTest) -> [Self; 2] {
        [
            test.ranks.map(|ranks| ranks.p),
            test.corrected.map(|result| result.p),
        ]
        .map(Self::p)
    }

    pub fn number(value: impl Into<Option<f64>>, show: fn(f64) -> String) -> Self {
        Self::Number(value.into().filter(|value| value.is_finite()), show)
    }

    pub fn count(count: usize) -> Self {
        Self::number(count as f64, numbers::count)
    }

    pub fn percent(fraction: impl Into<Option<f64>>) -> Self {
        Self::number(fraction, numbers::percent)
    }

    /// A difference of scores, which needs a further decimal.
    pub fn points(fraction: impl Into<Option<f64>>) -> Self {
        Self::number(fraction, |fraction| numbers::fixed(100.0 * fraction, 3))
    }

    /// A score of this quantity. Only a share is shown in percent.
    pub fn of(self, quantity: Quantity) -> Self {
        match (self, quantity) {
            (Self::Number(value, _), Quantity::Score(metric)) if metric.is_count() => {
                Self::two_decimals(value)
            }
            (Self::Number(value, _), Quantity::Score(metric)) if !metric.is_share() => {
                Self::number(value, numbers::significant)
            }
            _ => self,
        }
    }

    /// A mean rank or an effect size.
    pub fn two_decimals(value: impl Into<Option<f64>>) -> Self {
        Self::number(value, |value| numbers::fixed(value, 2))
    }

    pub fn p(p: impl Into<Option<f64>>) -> Self {
        Self::number(p, numbers::p_value)
    }

    pub fn write(self, csv: &mut CsvText) {
        match self {
            Self::Named(name, _) => csv.text(name),
            Self::Number(value, _) => csv.number(value),
        };
    }

    pub fn shown(self) -> Shown {
        match self {
            Self::Named(_, label) => Shown {
                text: label.into(),
                is_number: false,
            },
            Self::Number(value, show) => Shown {
                text: value.map_or(numbers::NONE.into(), show),
                is_number: true,
            },
        }
    }
}
