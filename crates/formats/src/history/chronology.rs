//! Which build came first: by their dates, else by their numbers, else as they first appear.

use forerun_wording::quoted;

use crate::dates::{self, Readings};
use crate::decimals::DecimalMark;
use crate::error::{Problem, ambiguous, invalid};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// Positions of builds, oldest first.
type Order = Vec<usize>;

/// What a history says of when its builds ran, besides their ids. Builds are known by position.
#[derive(Default)]
pub struct Chronology {
    dates: Dates,
    /// Each build's number or its commit's date, for ids such as hashes.
    labels: Vec<String>,
}

impl Chronology {
    /// A build is as old as the earliest of its dates.
    pub fn add_date(&mut self, build: usize, text: &str) {
        self.dates.add(build, text, |text| {
            match MARKS.iter().find_map(|mark| mark.read(text)) {
                Some(number) => [Some(number); 3],
                None => dates::readings(text),
            }
        });
    }

    /// A build's first label counts.
    pub fn add_label(&mut self, build: usize, label: &str) {
        if build == self.labels.len() {
            self.labels.push(label.to_owned());
        }
    }

    /// The order, and what gave it.
    pub fn order(&self, ids: &[String]) -> Result<(Order, &'static str), Problem> {
        let named = match by_name(ids)? {
            None => by_name(&self.labels)?,
            named => named,
        };
        let has_names = named.is_some();
        let order = named.unwrap_or_else(|| (0..ids.len()).collect());
        if self.dates.earliest.is_empty() || ids.len() == 1 {
            return Ok((order, if has_names { "name" } else { "appearance" }));
        }
        match self.dates.sorted(&order, ids) {
            Ok(by_date) => Ok((by_date, "date")),
            Err(_) if has_names => Ok((order, "name")),
            Err(problem) => Err(problem),
        }
    }
}

#[derive(Default)]
struct Dates {
    /// For each build, up to the last that has a date.
    earliest: Vec<Readings>,
    /// For each reading, a text that rules it out.
    against: [Option<String>; 3],
    /// Most rows repeat the build and the date of the one before.
    last: (usize, String),
}

impl Dates {
    fn add(&mut self, build: usize, text: &str, read: impl Fn(&str) -> Readings) {
        let is_repeated = self.last.0 == build && self.last.1 == text;
        if text.is_empty() || is_repeated || self.against.iter().all(Option::is_some) {
            return;
        }
        self.last = (build, text.to_owned());
        if self.earliest.len() <= build {
            self.earliest.resize(build + 1, Readings::default());
        }
        for (reading, seconds) in read(text).into_iter().enumerate() {
            let earliest = &mut self.earliest[build][reading];
            match seconds {
                Some(seconds) => *earliest = Some(seconds.min(earliest.unwrap_or(seconds))),
                None => _ = self.against[reading].get_or_insert_with(|| text.to_owned()),
            }
        }
    }

    /// Builds of one date keep their `order`.
    fn sorted(&self, order: &[usize], ids: &[String]) -> Result<Order, Problem> {
        const CURE: &str = "write dates as 2024-01-31 09:30:00, or number the builds";
        let mut orders: Vec<Order> = Vec::new();
        for reading in (0..3).filter(|&reading| self.against[reading].is_none()) {
            let date = |build: usize| self.earliest.get(build)?[reading];
            if let Some(&build) = order.iter().find(|&&build| date(build).is_none()) {
                return Err(invalid!(
                    "the build {} has no date, and others have one: {CURE}",
                    quoted(&ids[build])
                ));
            }
            let date = |build: usize| date(build).unwrap_or_default();
            let mut sorted = order.to_vec();
            sorted.sort_by(|&one, &other| date(one).total_cmp(&date(other)));
            orders.push(sorted);
        }
        orders.dedup();
        if orders.len() > 1 {
            return Err(ambiguous!(
                "the order of the builds depends on whether dates such as {} start with the day: \
                 {CURE}",
                quoted(&self.last.1)
            ));
        }
        orders.pop().ok_or_else(|| {
            invalid!(
                "{} is no date, or not of the same form as the others: {CURE}",
                quoted(&self.last.1)
            )
        })
    }
}

/// `None` unless the names are dates or numbers, after a start such as `build-` that all share.
fn by_name(names: &[String]) -> Result<Option<Order>, Problem> {
    if names.is_empty() {
        return Ok(None);
    }
    let mut order: Order = (0..names.len()).collect();
    let are_numbered = are_numbered(names);
    if are_numbered {
        order.sort_by_cached_key(|&build| with_padded_numbers(&names[build]));
        if let Some(numbers) = whole_numbers(names) {
            order.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
            return Ok(Some(order));
        }
    }
    let mut dates = Dates::default();
    for (build, name) in names.iter().enumerate() {
        dates.add(build, name, |name| match dates::readings(name) {
            [None, None, None] => dates::readings(split_at_number(name).1),
            readings => readings,
        });
    }
    match dates.sorted(&order, names) {
        Ok(by_date) => Ok(Some(by_date)),
        Err(problem @ Problem::Ambiguous(_)) => Err(problem),
        Err(_) => Ok(are_numbered.then_some(order)),
    }
}

fn split_at_number(name: &str) -> (&str, &str) {
    let number = name.trim_start_matches(|it: char| !it.is_ascii_digit());
    name.split_at(name.len() - number.len())
}

/// Whether all names are one prefix and a number. Letters right after the digits mean a hash.
fn are_numbered(names: &[String]) -> bool {
    let (shared_start, _) = split_at_number(&names[0]);
    names.iter().all(|name| {
        let (start, number) = split_at_number(name);
        let rest = number.trim_start_matches(|it: char| it.is_ascii_digit());
        start.eq_ignore_ascii_case(shared_start)
            && !number.is_empty()
            && !rest.starts_with(char::is_alphabetic)
    })
}

/// A spreadsheet may have grouped the thousands. Then 1,000 follows 999.
fn whole_numbers(names: &[String]) -> Option<Vec<f64>> {
    MARKS.iter().find_map(|mark| {
        let is_fraction = |name: &str| *mark == DecimalMark::Point && name.contains('.');
        let whole = |name: &String| {
            let number = mark.read(name).filter(|number| number.fract() == 0.0);
            number.filter(|_| !is_fraction(name))
        };
        names.iter().map(whole).collect()
    })
}

/// Text that sorts with numbers as numbers.
pub fn with_padded_numbers(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut padded = Vec::new();
    for part in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if part[0].is_ascii_digit() {
            padded.resize(padded.len() + DIGITS.saturating_sub(part.len()), b'0');
        }
        padded.extend(part.iter().map(u8::to_ascii_lowercase));
    }
    padded
}
