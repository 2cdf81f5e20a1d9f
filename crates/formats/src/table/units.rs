//! The headings of durations, and the units that they name.

use forerun_wording::quoted;

use super::Table;
use super::headings::{Role, words_of};
use crate::error::{Problem, invalid};

/// A unit as a fraction of seconds, since multiplying by 0.001 would add a rounding error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    seconds: f64,
    units: f64,
}

/// Each word may also end in an `s`, unless it is a symbol of one or two letters.
const UNITS: [(&str, Unit); 7] = [
    ("ns nsec nano nanosec nanosecond", unit(1.0, 1e9)),
    (
        "us µs μs usec µsec μsec micro microsec microsecond",
        unit(1.0, 1e6),
    ),
    ("ms msec milli millisec millisecond", unit(1.0, 1e3)),
    ("s sec second", Unit::SECOND),
    ("m min minute", unit(60.0, 1.0)),
    ("h hr hrs hour", unit(3600.0, 1.0)),
    ("days", unit(86400.0, 1.0)),
];
/// These have other meanings too, so they are units only after a word for a duration.
const DOUBTFUL_UNITS: [&str; 12] = [
    "nano", "us", "micro", "milli", "s", "m", "min", "minute", "h", "hr", "hour", "days",
];
/// With these, a heading is about some other length of time than a test's.
const OTHER_SPANS: [&str; 4] = ["timeout", "limit", "budget", "since"];
/// Times in these cannot be read, and must not be taken for seconds.
const FOREIGN_UNITS: &str = "tick cycle jiffy jiffies instruction ps psec picosec picosecond cs centisec centisecond day week";

fn has_word_or_its_singular(words: &str, word: &str) -> bool {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 2);
    words
        .split(' ')
        .any(|known| known == word || Some(known) == singular)
}

const fn unit(seconds: f64, units: f64) -> Unit {
    Unit { seconds, units }
}

impl Unit {
    pub const SECOND: Self = unit(1.0, 1.0);

    pub fn in_seconds(self, value: f64) -> f64 {
        (value * self.seconds / self.units).min(f64::MAX)
    }

    /// Refuses a table in which a column names another unit.
    pub fn check_against(self, table: &Table) -> Result<(), Problem> {
        let Some(column) = table
            .top()
            .column(&["timeunit", "durationunit", "unit", "units"])
        else {
            return Ok(());
        };
        let mut named = table
            .body()
            .iter()
            .map(|row| row.text(column).to_lowercase());
        match named.find(|word| Self::named(word).is_some_and(|unit| unit != self)) {
            None => Ok(()),
            Some(word) => Err(invalid!(
                "a column gives the unit {}: put one unit into the times' heading, as in `duration_ms`",
                quoted(word)
            )),
        }
    }

    fn named(word: &str) -> Option<Self> {
        let has_word = |(words, _): &&(&str, Self)| has_word_or_its_singular(words, word);
        UNITS.iter().find(has_word).map(|(_, unit)| *unit)
    }
}

/// The heading of a column of durations.
pub struct DurationHeading {
    /// Without the unit.
    pub words: Vec<String>,
    /// Seconds, unless it names another.
    pub unit: Unit,
    /// A unit that cannot be turned into seconds.
    unknown_unit: Option<String>,
}

impl DurationHeading {
    /// `None` if it is the heading of something else.
    pub fn of(heading: &[u8]) -> Option<Self> {
        let mut words = words_of(heading);
        part_glued_unit(&mut words);
        let unit_word = words.pop_if(|last| Unit::named(last).is_some());
        words.pop_if(|last| last == "in");
        let role = Role::of(words.join(" ").as_bytes());
        let is_duration = match &unit_word {
            None => Role::of(heading) == Role::Time,
            Some(word) if DOUBTFUL_UNITS.contains(&word.as_str()) => role == Role::Time,
            Some(_) => role != Role::Date,
        };
        let is_other = words
            .iter()
            .any(|word| OTHER_SPANS.contains(&word.as_str()));
        let is_time = |word: &String| Role::of(word.as_bytes()) == Role::Time;
        let later = &words[words.iter().position(is_time).unwrap_or(words.len())..];
        let plain_units = words
            .iter()
            .filter(|word| !DOUBTFUL_UNITS.contains(&word.as_str()));
        let unit = unit_word
            .iter()
            .chain(plain_units)
            .chain(later)
            .find_map(|word| Unit::named(word));
        // A cost may be in any unit.
        let needs_unit = unit.is_none() && !words.iter().any(|word| word.starts_with("cost"));
        let unknown_unit = later
            .iter()
            .find(|word| has_word_or_its_singular(FOREIGN_UNITS, word))
            .filter(|_| needs_unit)
            .cloned();
        (is_duration && !is_other).then(|| Self {
            words,
            unit: unit.unwrap_or(Unit::SECOND),
            unknown_unit,
        })
    }

    /// Refuses a heading whose times may be in some other unit than seconds.
    pub fn check_unit(&self) -> Result<(), Problem> {
        match &self.unknown_unit {
            None => Ok(()),
            Some(word) => Err(invalid!(
                "the times' heading has {}, which is no known unit: head them `duration` if they are \
                 seconds, or else convert them and name a unit, as in `duration_ms`",
                quoted(word)
            )),
        }
    }
}

/// `durationms` is two words.
fn part_glued_unit(words: &mut Vec<String>) {
    let parts = ["duration", "runtime", "time", "elapsed"]
        .into_iter()
        .find_map(|start| {
            let unit = words.last()?.strip_prefix(start)?;
            Unit::named(unit).map(|_| [start.to_owned(), unit.to_owned()])
        });
    if let Some(parts) = parts {
        words.pop();
        words.extend(parts);
    }
}

#[cfg(test)]
mod tests {
    use super::DurationHeading;

    #[test]
    fn an_unknown_unit_is_not_taken_for_seconds() {
        let is_known = |heading: &str| {
            DurationHeading::of(heading.as_bytes())
                .unwrap()
                .check_unit()
                .is_ok()
        };
        for heading in [
            "duration_ticks",
            "Time (cycles)",
            "elapsedJiffies",
            "time [ps]",
            "Time (tick)",
            "Time (day)",
        ] {
            assert!(!is_known(heading), "{heading}");
        }
        for heading in [
            "time_taken",
            "Time (CPU)",
            "wall time",
            "duration_avg",
            "Time (s) avg",
            "cost (USD)",
        ] {
            assert!(is_known(heading), "{heading}");
        }
    }

    #[test]
    fn a_heading_names_its_unit_in_any_spelling() {
        for (seconds, headings) in [
            (Some(1500.0), "duration|Time (s)|times|elapsed_secs|cost"),
            (
                Some(1.5),
                "duration_ms|Time (ms)|durationMs|DURATIONMS|ms|Time in milliseconds|duration_milli|cpu [msec]|ms_elapsed|Time (ms) avg",
            ),
            (
                Some(0.0015),
                "time_us|Duration (µs)|execution_time_micros|duration_microsecs",
            ),
            (Some(0.0000015), "runtime_ns|nanos|duration_nanosec"),
            (Some(90000.0), "duration_min|Time (minutes)|Time (min) avg"),
            (Some(129_600_000.0), "duration_days"),
            (
                None,
                "day|micro|time_of_day|start_time_ms|timeout_ms|min|lines_min|time_0|time_since|status",
            ),
        ] {
            for heading in headings.split('|') {
                let read = DurationHeading::of(heading.as_bytes());
                let read = read.map(|heading| heading.unit.in_seconds(1500.0));
                assert_eq!(read, seconds, "{heading}");
            }
        }
    }
}
