//! Counts and costs as tools and spreadsheets write them.

/// Whether a count is above zero, judged by its digits so that no size overflows.
/// `None` if it is no count.
#[inline]
pub fn is_above_zero(count: &[u8]) -> Option<bool> {
    match count {
        [digit @ b'0'..=b'9'] => Some(*digit != b'0'),
        _ => is_written_above_zero(count.trim_ascii()),
    }
}

fn is_written_above_zero(count: &[u8]) -> Option<bool> {
    if count.is_empty() || count.eq_ignore_ascii_case(b"false") {
        return Some(false);
    }
    if count.eq_ignore_ascii_case(b"true") {
        return Some(true);
    }
    let mut parts = unsigned(count).splitn(2, |byte| b"eE".contains(byte));
    let mantissa = parts.next()?;
    let is_number = mantissa.iter().any(u8::is_ascii_digit)
        && mantissa
            .iter()
            .all(|byte| byte.is_ascii_digit() || b".,".contains(byte))
        && parts
            .next()
            .is_none_or(|exponent| is_digits(unsigned(exponent)));
    is_number.then(|| count[0] != b'-' && mantissa.iter().any(|byte| (b'1'..=b'9').contains(byte)))
}

fn unsigned(number: &[u8]) -> &[u8] {
    number
        .strip_prefix(b"-")
        .or(number.strip_prefix(b"+"))
        .unwrap_or(number)
}

pub fn is_digits(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

pub fn whole(word: &[u8]) -> Option<u64> {
    let add = |sum: u64, &byte: &u8| {
        sum.checked_mul(10)?
            .checked_add(char::from(byte).to_digit(10)?.into())
    };
    word.iter().try_fold(0, add).filter(|_| !word.is_empty())
}

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The number, if it is one under this mark. The other mark and spaces may group thousands.
    pub fn read(self, text: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point {
            ('.', ',')
        } else {
            (',', '.')
        };
        let (whole, fraction) = text
            .split_once(mark)
            .map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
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
        let plain = groups.concat()
            + &fraction
                .map(|fraction| format!(".{fraction}"))
                .unwrap_or_default();
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::{DecimalMark::*, is_above_zero};

    #[test]
    fn counts_are_judged_as_written() {
        for count in [
            "1",
            "7",
            "1.0",
            "TRUE",
            "0,5",
            "1e-400",
            "1E+400",
            "18446744073709551616",
            " 2 ",
        ] {
            assert_eq!(is_above_zero(count.as_bytes()), Some(true), "{count}");
        }
        for count in ["0", "", "0.0", "false", "0e5", "-3"] {
            assert_eq!(is_above_zero(count.as_bytes()), Some(false), "{count}");
        }
        for count in ["x", "NaN", "1e", "-", ".", "1 1"] {
            assert_eq!(is_above_zero(count.as_bytes()), None, "{count}");
        }
    }

    #[test]
    fn thousands_must_come_in_threes() {
        assert_eq!(
            [
                Point.read("1,234.5"),
                Comma.read("1.234,5"),
                Comma.read("1\u{A0}234,5")
            ],
            [Some(1234.5); 3]
        );
        assert_eq!(
            [
                Point.read("1,5"),
                Point.read("0,125"),
                Comma.read("1.5"),
                Point.read("inf")
            ],
            [None; 4]
        );
    }
}
