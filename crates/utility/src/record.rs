//! The ledger: what one item of knowledge has cost and saved.

use std::ops::{AddAssign, Sub};

/// An item's running totals. They only add up, so records from two processes merge by addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// How often it was matched against a situation.
    pub tried: i64,
    /// How often it then did its job.
    pub used: i64,
    /// The work spent on matching it.
    pub match_cost: i64,
    /// The work that it spared the solver. Negative if it made work.
    pub saved_work: i64,
    /// The steps that it took off solutions. Negative if it added some.
    pub saved_steps: i64,
}

impl Record {
    /// Minton's utility: the mean saving times the rate of use, less the mean cost of a match.
    pub fn utility(&self) -> f64 {
        (self.saved_work - self.match_cost) as f64 / self.tried.max(1) as f64
    }

    /// Counts one match that took `work`.
    pub fn count_match(&mut self, work: u64) {
        self.tried += 1;
        self.match_cost += work as i64;
    }

    /// `later`, with each of its uses taken to have saved what a use in this record saved.
    pub fn extrapolated(&self, later: Self) -> Self {
        let share = later.used as f64 / self.used.max(1) as f64;
        let scaled = |total: i64| (total as f64 * share).round() as i64;
        Self { saved_work: scaled(self.saved_work), saved_steps: scaled(self.saved_steps), ..later }
    }

    fn zip(self, other: Self, join: fn(i64, i64) -> i64) -> Self {
        Self {
            tried: join(self.tried, other.tried),
            used: join(self.used, other.used),
            match_cost: join(self.match_cost, other.match_cost),
            saved_work: join(self.saved_work, other.saved_work),
            saved_steps: join(self.saved_steps, other.saved_steps),
        }
    }
}

impl AddAssign for Record {
    fn add_assign(&mut self, other: Self) {
        *self = self.zip(other, i64::saturating_add);
    }
}

impl Sub for Record {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, i64::saturating_sub)
    }
}
