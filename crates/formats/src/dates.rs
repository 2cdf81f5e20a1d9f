//! Dates, with or without a time of day, as tools and spreadsheets write them.

use chrono::format::{Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, NaiveDate, NaiveTime};

/// Seconds since 1970 under three readings of a date: day first, month first and year first.
pub type Readings = [Option<f64>; 3];

const PLAIN_DAYS: [&str; 10] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d.%m.%Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d-%B-%Y",
    "%d-%B-%y",
];
const DAYS_BY_READING: [&[&str]; 3] = [
    &["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y", "%d.%m.%y"],
    &["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"],
    &["%y-%m-%d", "%y.%m.%d"],
];
const CLOCKS: [&str; 6] = [
    "%I:%M:%S %p",
    "%I:%M %p",
    "%H:%M:%S%.f",
    "%H:%M",
    "%H-%M-%S",
    "%H%M%S",
];
const GIT_DATE: &str = "%a %b %e %T %Y %z";

pub fn readings(text: &str) -> Readings {
    let with_weekday = || {
        let time = DateTime::parse_from_rfc2822(text)
            .or_else(|_| DateTime::parse_from_str(text, GIT_DATE));
        Some(time.ok()?.timestamp() as f64)
    };
    match read(text, &PLAIN_DAYS).or_else(with_weekday) {
        Some(seconds) => [Some(seconds); 3],
        None => DAYS_BY_READING.map(|formats| read(text, formats)),
    }
}

/// Whether it may be the seconds or milliseconds from 1970 to about today.
pub fn is_recent(count: f64) -> bool {
    (1e9..3e9).contains(&count) || (1e12..3e12).contains(&count)
}

pub fn is_date(text: &str) -> bool {
    text.parse().is_ok_and(is_recent) || readings(text).iter().any(Option::is_some)
}

pub fn is_time_of_day(text: &str) -> bool {
    text.contains(':') && since_midnight(text).is_some()
}

fn read(text: &str, day_formats: &[&str]) -> Option<f64> {
    /// `1.2.10` is a version, and no date.
    const SHORTEST_DAY: usize = "01.02.10".len();
    day_formats.iter().find_map(|format| {
        let (day, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
        let is_long_enough = text.len() - rest.len() >= SHORTEST_DAY || format.contains('/');
        if day.year() < 1970 || !is_long_enough {
            return None;
        }
        let midnight = day.and_time(NaiveTime::MIN).and_utc().timestamp() as f64;
        match rest.trim_start_matches(['T', ' ', ',', '_', '-']) {
            "" => Some(midnight),
            clock => Some(midnight + since_midnight(clock)?),
        }
    })
}

/// The seconds since midnight in UTC. A time without a zone is taken to be in UTC.
fn since_midnight(clock: &str) -> Option<f64> {
    CLOCKS.iter().find_map(|format| {
        let (time, zone) = NaiveTime::parse_and_remainder(clock, format).ok()?;
        let zone = zone.trim().trim_end_matches("UTC").trim_end_matches("GMT");
        let mut parsed = Parsed::new();
        if !zone.is_empty() {
            chrono::format::parse(&mut parsed, zone.trim(), StrftimeItems::new("%#z")).ok()?;
        }
        let offset = f64::from(parsed.offset().unwrap_or(0));
        Some((time - NaiveTime::MIN).as_seconds_f64() - offset)
    })
}

#[cfg(test)]
mod tests {
    use super::readings;

    #[test]
    fn one_moment_has_many_spellings() {
        for text in [
            "2024-01-25T14:30:00Z",
            "2024-01-25 14:30",
            "2024-01-25 15:30:00.000+01",
            "2024-01-25T09:30:00-05:00",
            "2024-01-25 14:30:00 UTC",
            "2024-01-25 15:30:00 +0100",
            "20240125-143000",
            "25.01.2024 14:30",
            "25 Jan 2024 14:30:00 GMT",
            "January 25, 2024, 2:30 PM",
            "Thu, 25 Jan 2024 14:30:00 +0000",
            "Thu Jan 25 15:30:00 2024 +0100",
        ] {
            assert_eq!(readings(text), [Some(1706193000.0); 3], "{text}");
        }
    }

    #[test]
    fn the_numbers_rule_out_some_readings() {
        for (text, expected) in [
            ("25/01/2024", [true, false, false]),
            ("1/25/24 2:30 PM", [false, true, false]),
            ("01/02/2024", [true, true, false]),
            ("24.01.05", [true, false, true]),
            ("1.2.10", [false; 3]),
            ("2024-01-25 or so", [false; 3]),
        ] {
            assert_eq!(readings(text).map(|it| it.is_some()), expected, "{text}");
        }
    }
}
