//! Learning from a set of problems.

use pddl::{Domain, Problem, Step};
use utility::Budget;

use crate::{Knowledge, Options};

/// A problem to learn from.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// What new items name as their origin.
    pub source: &'a str,
    /// The problem.
    pub problem: &'a Problem,
    /// A valid plan that someone else made for it.
    pub plan: Option<&'a [Step]>,
}

/// How far learning has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing, such as "practising".
    pub stage: &'static str,
    /// The parts of this stage that are done.
    pub done: usize,
    /// The parts that this stage has.
    pub total: usize,
}

/// Learns from `examples`. `knowledge` is usable at every call of `report` and after any stop.
pub fn learn(
    _domain: &Domain,
    _examples: &[Example],
    _knowledge: &mut Knowledge,
    _options: Options,
    _budget: &Budget,
    _report: &mut dyn FnMut(Progress, &Knowledge),
) {
}

/// Measures on `examples` which control rules pay, and makes those the active ones.
pub fn review(
    _domain: &Domain,
    _examples: &[Example],
    _knowledge: &mut Knowledge,
    _options: Options,
    _budget: &Budget,
    _report: &mut dyn FnMut(Progress, &Knowledge),
) {
}
