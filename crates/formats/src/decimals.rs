//! Times and costs, under one decimal mark for a whole input.

use forerun_wording::quoted;

use crate::error::{Problem, ambiguous};
use crate::numbers::is_digits;

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The number, if it is one under this mark. The other mark and spaces may group thousands.
    pub fn read(self, text: &str) -> Option<f64> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        if (self == Self::Point || !text.contains('.'))
            && let Some(number) = finite(text)
        {
            return Some(number);
        }
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let groups: Vec<&str> = whole
            .split([other, ' ', '\u{A0}', '\u{202F}', '\''])
            .collect();
        let (first, later) = groups.split_first()?;
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && later
                .iter()
                .all(|group| group.len() == 3 && is_digits(group.as_bytes()));
        if !later.is_empty() && !is_grouped {
            return None;
        }
        finite(&format!("{}.{fraction}", groups.concat()))
    }
}

pub fn is_decimal(text: &str) -> bool {
    DecimalMark::Point
        .read(text)
        .or_else(|| DecimalMark::Comma.read(text))
        .is_some()
}

/// What the numbers of one input show about its decimal mark. Each field holds an example.
#[derive(Default)]
pub struct MarkEvidence {
    needs_point: Option<String>,
    needs_comma: Option<String>,
    /// Such as `1.250` and `1,250`.
    either_with_point: Option<String>,
    either_with_comma: Option<String>,
    has_whole_number: bool,
}

impl MarkEvidence {
    pub fn see(&mut self, text: &str) {
        let example = match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
            (None, None) => return,
            (Some(_), None) => &mut self.needs_point,
            (None, Some(_)) => &mut self.needs_comma,
            (Some(one), Some(other)) if one == other => {
                self.has_whole_number |= one > 0.0;
                return;
            }
            _ if text.contains('.') => &mut self.either_with_point,
            _ => &mut self.either_with_comma,
        };
        example.get_or_insert_with(|| text.to_owned());
    }

    /// The mark, once some number has needed it.
    pub fn proven(&self) -> Option<DecimalMark> {
        let point = self.needs_point.as_ref().map(|_| DecimalMark::Point);
        point.or(self.needs_comma.as_ref().map(|_| DecimalMark::Comma))
    }

    /// The mark that the numbers prove. With `trusts_point`, the input's format is one in which
    /// nobody groups thousands with a point.
    pub fn mark(&self, trusts_point: bool) -> Result<DecimalMark, Problem> {
        const CURE: &str = "write every number with a decimal point, and without grouping";
        match (&self.needs_point, &self.needs_comma) {
            (Some(point), Some(comma)) => {
                let (point, comma) = (quoted(point), quoted(comma));
                return Err(ambiguous!(
                    "{point} and {comma} have different decimal marks: {CURE}"
                ));
            }
            (Some(_), None) => return Ok(DecimalMark::Point),
            (None, Some(_)) => return Ok(DecimalMark::Comma),
            (None, None) => {}
        }
        // If every number has the same mark, both readings give the same proportions.
        match (&self.either_with_point, &self.either_with_comma) {
            (None, None) => Ok(DecimalMark::Point),
            (Some(_), None) if trusts_point || !self.has_whole_number => Ok(DecimalMark::Point),
            (None, Some(_)) if !self.has_whole_number => Ok(DecimalMark::Comma),
            (_, Some(example)) | (Some(example), _) => Err(ambiguous!(
                "the mark in {} could stand for decimals or thousands: write the numbers \
                 without grouping, and with a decimal point and not three digits after it",
                quoted(example)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};

    #[test]
    fn thousands_must_come_in_threes() {
        let grouped = [
            Point.read("1,234.5"),
            Comma.read("1.234,5"),
            Comma.read("1\u{A0}234,5"),
        ];
        assert_eq!(grouped, [Some(1234.5); 3]);
        let wrong = [
            Point.read("1,5"),
            Point.read("0,125"),
            Comma.read("1.5"),
            Point.read("inf"),
        ];
        assert_eq!(wrong, [None; 4]);
    }
}
