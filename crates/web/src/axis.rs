//! Axes that fit their data.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;
use utility::words::amount;

/// The most labels on an axis.
const TICKS: usize = 7;

/// The share of the data's span that is left free beyond it.
const HEADROOM: f64 = 0.04;

/// Data whose largest value is this many times its smallest is better seen in logarithms.
const WIDE: f64 = 40.0;

/// How an axis is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Evenly, from zero or from the lowest value below it.
    Linear,
    /// By powers of ten. It turns linear near zero, so that zero and negative values have a place.
    Logarithmic,
    /// Whichever suits the data.
    Automatic,
}

/// One side of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    /// What it shows.
    pub label: String,
    /// How it is divided.
    pub scale: Scale,
    /// Writes a tick's value.
    pub format: fn(f64) -> String,
}

impl Axis {
    /// An axis whose ticks read like "500" and "1.5k".
    pub fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self {
            label: label.into(),
            scale,
            format: |value| amount(value).replace(".0k", "k").replace(".0M", "M"),
        }
    }

    pub(crate) fn fit(&self, values: impl Iterator<Item = f64> + Clone) -> Ruler {
        let (low, high) = values
            .clone()
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let least = values.map(f64::abs).filter(|&value| value > 0.0).fold(f64::MAX, f64::min);
        let is_wide = high.max(-low) / least > WIDE;
        let is_logarithmic =
            self.scale == Scale::Logarithmic || (self.scale == Scale::Automatic && is_wide);
        let unit = (is_logarithmic && least < f64::MAX).then(|| 10_f64.powf(least.log10().floor()));
        let low = unit.filter(|_| low > 0.0).unwrap_or(low.min(0.0));
        Ruler { unit, low, high: if high > low { high.max(0.0) } else { low + 1.0 } }
    }
}

/// An axis with its range.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    /// On a logarithmic axis, the lowest power of ten.
    unit: Option<f64>,
    low: f64,
    high: f64,
}

impl Ruler {
    fn position(&self, value: f64) -> f64 {
        self.unit.map_or(value, |unit| (2.0 * value / unit).asinh())
    }
}

impl Ranged for Ruler {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let (low, high) = (self.position(self.low), self.position(self.high));
        let share = (self.position(*value) - low) / (high - low);
        let share = (share + HEADROOM) / (1.0 + 2.0 * HEADROOM);
        start + (f64::from(end - start) * share).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        let Some(unit) = self.unit else {
            return RangedCoordf64::from(self.range()).key_points(TICKS);
        };
        let powers = std::iter::successors(Some(unit), |power| Some(power * 10.0));
        let powers = powers.take_while(|&power| power <= self.high.max(-self.low));
        let ticks = |multiples: &'static [f64], stride: usize| -> Vec<f64> {
            let values = powers.clone().skip(stride - 1).step_by(stride);
            let values = values.flat_map(|power| multiples.iter().map(move |it| it * power));
            let signed = values.flat_map(|value| [value, -value]).chain([0.0]);
            signed.filter(|value| (self.low..=self.high).contains(value)).collect()
        };
        let choices = [ticks(&[1.0, 2.0, 5.0], 1), ticks(&[1.0], 1), ticks(&[1.0], 2)];
        choices.into_iter().find(|it| it.len() <= TICKS + 1).unwrap_or_else(|| ticks(&[1.0], 3))
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}
