//! One subset of the knowledge, measured on some problems: Markovitch and Scott's Cost(K).

use std::rc::Rc;

use serde::Serialize;

use crate::estimate::ratio;
use crate::{Estimate, Lookups, Metric, Record, Trial};

/// A trial, and what it is charged. A failure is charged more than it took.
#[derive(Clone, Debug)]
pub struct Score {
    pub problem: usize,
    /// Its activity is sorted by item.
    pub trial: Rc<Trial>,
    pub work: f64,
    pub seconds: f64,
    pub loss: f64,
    /// What it took of the budget, which includes any work on improving the answer.
    pub spent: u64,
}

impl Score {
    pub fn activity_of(&self, item: usize) -> Record {
        let activity = &self.trial.activity;
        let found = activity.binary_search_by_key(&item, |entry| entry.0);
        found.map(|position| activity[position].1).unwrap_or_default()
    }

    pub fn lookups(&self, library: usize) -> Lookups {
        self.trial.lookups.get(library).copied().unwrap_or_default()
    }

    pub fn used(&self) -> impl Iterator<Item = usize> {
        self.trial.activity.iter().filter(|entry| entry.1.used > 0).map(|entry| entry.0)
    }
}

/// A subset's scores. Two runs that are compared have the same problems in the same order.
#[derive(Clone, Debug)]
pub struct Run {
    /// In ascending order.
    pub items: Rc<[usize]>,
    pub size: u64,
    pub scores: Vec<Score>,
}

/// What a problem costs on average with some knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Performance {
    /// How many items there were.
    pub items: usize,
    /// The problems that were not solved. Each is charged its cap.
    pub failures: usize,
    /// The cost on the chosen metric.
    pub cost: Estimate,
    /// Work units.
    pub work: f64,
    /// Seconds.
    pub seconds: f64,
    /// How poor the answers are.
    pub loss: f64,
    /// Steps of search.
    pub steps: f64,
}

/// How much dearer or poorer chance can make a run, as when a race between solvers turns.
const CHANCE: f64 = 0.15;

impl Run {
    /// Whether it solves as many as `other`, and is no worse otherwise than chance can explain.
    pub fn is_on_a_par_with(&self, other: &Self) -> bool {
        let is_near = |metric| self.share_gained(other, metric) > -CHANCE;
        self.failures() <= other.failures() && is_near(Metric::Work) && is_near(Metric::Quality)
    }

    pub fn costs(&self, metric: Metric) -> impl Iterator<Item = f64> {
        self.scores.iter().map(move |score| match metric {
            Metric::Work => score.work,
            Metric::Time => score.seconds,
            Metric::Quality => score.loss,
            Metric::Size => self.size as f64,
        })
    }

    pub fn cost(&self, metric: Metric) -> f64 {
        ratio(self.costs(metric).sum(), self.scores.len() as f64)
    }

    pub fn mean(&self, quantity: impl Fn(&Score) -> f64) -> f64 {
        ratio(self.scores.iter().map(quantity).sum(), self.scores.len() as f64)
    }

    pub fn failures(&self) -> usize {
        self.scores.iter().filter(|score| !score.trial.is_solved).count()
    }

    /// How much less this costs than `other`. Pairing by problem takes their spread out of it.
    pub fn gain_over(&self, other: &Self, metric: Metric) -> Estimate {
        let gains = other.costs(metric).zip(self.costs(metric)).map(|(old, new)| old - new);
        let at_least = metric != Metric::Size && other.failures() > self.failures();
        Estimate { at_least, ..Estimate::of(gains) }
    }

    /// The mean gain, as a share of what `other` costs.
    pub fn share_gained(&self, other: &Self, metric: Metric) -> f64 {
        let gain = self.gain_over(other, metric).mean;
        ratio(gain, if other.cost(metric) > 0.0 { other.cost(metric) } else { gain.abs() })
    }

    pub fn performance(&self, metric: Metric) -> Performance {
        let at_least = metric != Metric::Size && self.failures() > 0;
        Performance {
            items: self.items.len(),
            failures: self.failures(),
            cost: Estimate { at_least, ..Estimate::of(self.costs(metric)) },
            work: self.cost(Metric::Work),
            seconds: self.cost(Metric::Time),
            loss: self.cost(Metric::Quality),
            steps: self.mean(|score| score.trial.steps as f64),
        }
    }

    /// What each of the first `items` items did, over all the problems.
    pub fn activity(&self, items: usize) -> Vec<Record> {
        let mut totals = vec![Record::default(); items];
        for &(item, record) in self.scores.iter().flat_map(|score| &score.trial.activity) {
            totals[item] += record;
        }
        totals
    }

    /// The scores whose positions pass `test`.
    pub fn part(&self, test: impl Fn(usize) -> bool) -> Self {
        let kept = self.scores.iter().enumerate().filter(|(position, _)| test(*position));
        Self { scores: kept.map(|(_, score)| score.clone()).collect(), ..self.clone() }
    }

    /// Its items, less those in `gone`.
    pub fn items_without(&self, gone: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut gone: Vec<_> = gone.into_iter().collect();
        gone.sort_unstable();
        self.items.iter().copied().filter(|item| gone.binary_search(item).is_err()).collect()
    }
}
