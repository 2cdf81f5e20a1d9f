//! Counts as tools and spreadsheets write them.

/// A cell that says how often, or whether, something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Blank,
    /// TRUE or FALSE, yes or no.
    Word(bool),
    /// It stops at `u32::MAX`. A count below zero is 0.
    Whole(u32),
    /// Above zero, and not whole.
    Fraction,
}

impl Count {
    /// `None` if the cell is no count.
    #[inline]
    pub fn read(cell: &[u8]) -> Option<Self> {
        match cell {
            [digit @ b'0'..=b'9'] => Some(Self::Whole(u32::from(digit - b'0'))),
            _ => Self::read_longer(cell.trim_ascii()),
        }
    }

    fn read_longer(cell: &[u8]) -> Option<Self> {
        let is_any = |words: [&str; 2]| {
            words
                .iter()
                .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        };
        if cell.is_empty() {
            return Some(Self::Blank);
        }
        if let Some(number) = whole(cell) {
            return Some(Self::Whole(number.try_into().unwrap_or(u32::MAX)));
        }
        if is_any(["true", "yes"]) || is_any(["false", "no"]) {
            return Some(Self::Word(is_any(["true", "yes"])));
        }
        let mut parts = unsigned(cell).splitn(2, |byte| b"eE".contains(byte));
        let mantissa = parts.next()?;
        let is_number = mantissa.iter().any(u8::is_ascii_digit)
            && mantissa
                .iter()
                .all(|byte| byte.is_ascii_digit() || b".,".contains(byte))
            && parts
                .next()
                .is_none_or(|exponent| is_digits(unsigned(exponent)));
        if !is_number {
            return None;
        }
        // The digits decide, so that no size overflows or rounds to zero.
        if cell[0] == b'-' || !mantissa.iter().any(|byte| (b'1'..=b'9').contains(byte)) {
            return Some(Self::Whole(0));
        }
        match String::from_utf8_lossy(cell)
            .replace(',', ".")
            .parse::<f64>()
        {
            Ok(number) if number < 1.0 || number.fract() > 0.0 => Some(Self::Fraction),
            Ok(number) => Some(Self::Whole(number as u32)),
            // Several marks can only group thousands.
            Err(_) => Some(Self::Whole(u32::MAX)),
        }
    }

    #[inline]
    pub fn is_above_zero(self) -> bool {
        !matches!(self, Self::Blank | Self::Word(false) | Self::Whole(0))
    }
}

/// `None` if the cell is no count.
#[inline]
pub fn is_above_zero(cell: &[u8]) -> Option<bool> {
    Count::read(cell).map(Count::is_above_zero)
}

pub fn is_count(cell: &[u8]) -> bool {
    Count::read(cell).is_some()
}

/// Whether a cell says yes or no, and nothing more.
pub fn is_bit(cell: &[u8]) -> bool {
    matches!(
        Count::read(cell),
        Some(Count::Blank | Count::Word(_) | Count::Whole(0 | 1))
    )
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
    let mut number: u64 = 0;
    for &byte in word {
        let digit = char::from(byte).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit.into())?;
    }
    (!word.is_empty()).then_some(number)
}

/// `t12` is `t` and 12.
pub fn stem_and_number(name: &[u8]) -> Option<(&[u8], u64)> {
    let stem = name
        .iter()
        .rposition(|byte| !byte.is_ascii_digit())
        .map_or(0, |last| last + 1);
    Some((&name[..stem], whole(&name[stem..])?))
}

/// Whether two names differ only in their last number, as `t1` and `t2` do.
pub fn are_of_one_series(one: &[u8], other: &[u8]) -> bool {
    match (stem_and_number(one), stem_and_number(other)) {
        (Some((one, _)), Some((other, _))) => !one.is_empty() && one.eq_ignore_ascii_case(other),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_above_zero;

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
}
