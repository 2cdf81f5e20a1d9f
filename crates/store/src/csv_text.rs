//! How names and numbers are written as cells of CSV.

use std::borrow::Cow;
use std::fmt::Write;

/// A name as a cell. An apostrophe keeps a spreadsheet from taking it for a formula.
pub fn text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\'', '\t']) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// The name in a cell that [`text`] made.
pub fn name(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// CSV in memory, written a cell at a time.
pub struct CsvText {
    writer: csv::Writer<Vec<u8>>,
    digits: String,
}

const IN_MEMORY: &str = "writing to memory cannot fail";

impl Default for CsvText {
    fn default() -> Self {
        let writer = csv::WriterBuilder::new()
            .flexible(true)
            .from_writer(Vec::new());
        Self {
            writer,
            digits: String::new(),
        }
    }
}

impl CsvText {
    /// Adds a name.
    pub fn text(&mut self, name: &str) -> &mut Self {
        self.writer
            .write_field(text(name).as_bytes())
            .expect(IN_MEMORY);
        self
    }

    /// Adds several names.
    pub fn texts<T: AsRef<str>>(&mut self, names: impl IntoIterator<Item = T>) -> &mut Self {
        for name in names {
            self.text(name.as_ref());
        }
        self
    }

    /// Adds a number at full precision, or an empty cell.
    pub fn number(&mut self, value: impl Into<Option<f64>>) -> &mut Self {
        self.digits.clear();
        match value.into().filter(|value| value.is_finite()) {
            Some(value) if value != 0.0 && value.abs() < 1e-7 => {
                write!(self.digits, "{value:e}").expect(IN_MEMORY)
            }
            Some(value) => write!(self.digits, "{}", value + 0.0).expect(IN_MEMORY),
            None => {}
        }
        self.writer.write_field(&self.digits).expect(IN_MEMORY);
        self
    }

    /// Adds a whole number.
    pub fn count(&mut self, count: impl std::fmt::Display) -> &mut Self {
        self.digits.clear();
        write!(self.digits, "{count}").expect(IN_MEMORY);
        self.writer.write_field(&self.digits).expect(IN_MEMORY);
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        self.writer.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.writer.get_ref().len()
    }

    /// The text so far.
    pub fn into_bytes(self) -> Vec<u8> {
        self.writer.into_inner().expect(IN_MEMORY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_a_formula_and_each_comes_back() {
        for written in ["=1+1", "-x", "@a", "'quoted", "plain", ""] {
            assert!(!text(written).starts_with(['=', '-', '@']));
            assert_eq!(name(&text(written)), written);
        }
    }

    #[test]
    fn numbers_keep_every_digit_and_have_no_negative_zero() {
        let mut csv = CsvText::default();
        csv.number(0.1 + 0.2)
            .number(-0.0)
            .number(1e-9)
            .number(None)
            .number(f64::NAN)
            .end_row();
        assert_eq!(csv.into_bytes(), b"0.30000000000000004,0,1e-9,,\n");
    }
}
