//! What is asked of an audit or of forgetting, and how much it may cost.

use serde::Serialize;

/// What utility is measured on. On each, less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// Work units, which repeat exactly.
    #[default]
    Work,
    /// Seconds, which do not.
    Time,
    /// How poor the answers are.
    Quality,
    /// The room that the knowledge takes.
    Size,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 4] = [Self::Work, Self::Time, Self::Quality, Self::Size];

    /// The word that users know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Time => "time",
            Self::Quality => "quality",
            Self::Size => "size",
        }
    }
}

/// How to measure.
#[derive(Clone, Copy, Debug)]
pub struct Inquiry {
    /// What to measure.
    pub metric: Metric,
    /// Seeds every random choice.
    pub seed: u64,
    /// The most work to spend in all. The sample's size and each trial's cap follow from it.
    pub fuel: u64,
    /// The share by which a cost may differ and still count as the same.
    pub tolerance: f64,
}

impl Default for Inquiry {
    /// At worst, about half a minute's work.
    fn default() -> Self {
        Self { metric: Metric::Work, seed: 0, fuel: 3_000_000_000, tolerance: 0.02 }
    }
}

/// How far a long call has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing, such as "practising".
    pub stage: &'static str,
    /// The parts of this stage that are done.
    pub done: usize,
    /// The parts that this stage has.
    pub total: usize,
}
