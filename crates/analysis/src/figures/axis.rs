//! Where values lie along an axis, and which of them get a label.

use forerun_questions::Scale;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::numbers;
use crate::quantity::Quantity;
use crate::scope::Scope;

#[derive(Clone, PartialEq)]
pub enum Spacing {
    Linear,
    Log,
    /// The logarithm of the distance from 100, which spreads out scores near it.
    NearHundred,
    /// These names stand at 0, 1, 2 and so on.
    Names(Vec<String>),
}

impl Spacing {
    /// The spacing for `values` in their unit. Unless one is `asked` for, it is logarithmic where a
    /// linear axis would squeeze most of them into one end.
    pub fn of(
        values: impl Iterator<Item = f64>,
        is_near_hundred_best: bool,
        asked: Option<Scale>,
    ) -> Self {
        const SQUEEZED: f64 = 20.0;
        let distances = values.map(|value| {
            if is_near_hundred_best {
                100.0 - value
            } else {
                value
            }
        });
        let [least, most] = extent(distances).unwrap_or_default();
        match asked.unwrap_or(if most > SQUEEZED * least {
            Scale::Log
        } else {
            Scale::Linear
        }) {
            Scale::Log if least > 0.0 && is_near_hundred_best => Self::NearHundred,
            Scale::Log if least > 0.0 => Self::Log,
            _ => Self::Linear,
        }
    }

    fn apply(&self, value: f64) -> f64 {
        match self {
            Self::Log => value.max(f64::MIN_POSITIVE).log10(),
            Self::NearHundred => -(100.0 - value).max(f64::MIN_POSITIVE).log10(),
            Self::Linear | Self::Names(_) => value,
        }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    values
        .map(|value| [value; 2])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    spacing: Spacing,
    /// After the spacing is applied.
    ends: [f64; 2],
}

impl Axis {
    /// An axis that holds `values`, with a margin.
    pub fn new(label: &str, spacing: Spacing, values: impl Iterator<Item = f64>) -> Self {
        let [low, high] = extent(values.map(|value| spacing.apply(value))).unwrap_or([0.0, 1.0]);
        let ends = match &spacing {
            Spacing::Names(names) => [-0.5, names.len() as f64 - 0.5],
            _ if high - low < 1e-6 => [low - 0.5, high + 0.5],
            _ => [low - 0.05 * (high - low), high + 0.05 * (high - low)],
        };
        Self {
            label: label.into(),
            spacing,
            ends,
        }
    }

    /// The axis of a metric, time or count of evaluations, for `values` in its unit.
    pub fn of_quantity(
        scope: &Scope,
        quantity: Quantity,
        spacing: Spacing,
        values: &[f64],
    ) -> Self {
        let scale = match spacing {
            Spacing::Log => "log scale",
            Spacing::NearHundred => "stretched",
            _ => "",
        };
        let label = scope.label_with_unit(quantity, scale);
        Self::new(&label, spacing, values.iter().copied())
    }

    /// It has none where it shows numbers.
    pub fn names(&self) -> &[String] {
        match &self.spacing {
            Spacing::Names(names) => names,
            _ => &[],
        }
    }

    pub fn is_stretched(&self) -> bool {
        self.spacing == Spacing::NearHundred
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        self.unclamped(value).clamp(0.0, 1.0)
    }

    fn unclamped(&self, value: f64) -> f64 {
        (self.spacing.apply(value) - self.ends[0]) / (self.ends[1] - self.ends[0])
    }

    /// The share and label of each tick: as many as fit `length`, where a label takes `room`.
    pub fn ticks(&self, length: f64, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let labelled = |values: Vec<f64>| -> Vec<(f64, String)> {
            let ticks = values
                .into_iter()
                .map(|value| (self.unclamped(value), label(value)));
            let mut ticks: Vec<_> = ticks.filter(|tick| (0.0..=1.0).contains(&tick.0)).collect();
            ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
            ticks
        };
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.windows(2).all(|two| {
                (two[1].0 - two[0].0) * length >= (room(&two[0].1) + room(&two[1].1)) / 2.0
            })
        };
        let even = |[low, high]: [f64; 2]| {
            (2..=8)
                .rev()
                .map(move |most| RangedCoordf64::from(low..high).key_points(most))
        };
        let decades = |to_value: fn(f64) -> f64| {
            [
                (&[1.0, 2.0, 5.0][..], 1),
                (&[1.0, 3.0], 1),
                (&[1.0], 1),
                (&[1.0], 2),
                (&[1.0], 4),
            ]
            .map(|(digits, step)| {
                let powers = (-12..=20).step_by(step).map(|power| 10f64.powi(power));
                powers
                    .flat_map(|power| digits.iter().map(move |digit| to_value(digit * power)))
                    .collect::<Vec<f64>>()
            })
        };
        // Over less than a decade, evenly spaced values give more ticks than round ones.
        let is_short = self.ends[1] - self.ends[0] < 0.9;
        let choices: Vec<Vec<f64>> = match &self.spacing {
            Spacing::Names(names) => {
                let every = |step| {
                    names
                        .iter()
                        .zip(0..)
                        .step_by(step)
                        .map(|(name, at)| (self.share(f64::from(at)), name.clone()))
                        .collect()
                };
                return (1..=names.len()).map(every).find(fits).unwrap_or_default();
            }
            Spacing::Linear => even(self.ends).collect(),
            Spacing::Log if is_short => even(self.ends.map(|end| 10f64.powf(end))).collect(),
            Spacing::NearHundred if is_short => {
                even(self.ends.map(|end| 100.0 - 10f64.powf(-end))).collect()
            }
            Spacing::Log => decades(|value| value).into(),
            Spacing::NearHundred => decades(|distance| 100.0 - distance).into(),
        };
        choices
            .into_iter()
            .map(labelled)
            .find(fits)
            .unwrap_or_default()
    }
}

fn label(value: f64) -> String {
    if value.abs() >= 1000.0 {
        return numbers::count(value);
    }
    numbers::fixed(value, 9)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .into()
}
