//! How a memory maintains itself in a stream of problems.
//!
//! Reviews follow the 1st, 2nd, 4th, 8th, ... problem, so their share of a stream tends to nothing.

use std::time::Instant;

use planning::{Example, Knowledge, Solver};
use utility::Budget;

use super::checkout::Checkout;
use super::forget::maintain;
use crate::event::Observer;
use crate::{Error, Event, Review, Settings};

/// A review may take this much for each problem seen, and half of what solving has taken,
const FUEL_PER_PROBLEM: u64 = 8_000_000;
/// up to a few seconds.
const MOST_FUEL: u64 = 200_000_000;

/// From this many problems on, the sample is large enough to say that any item does not pay.
const FEWEST_TO_FORGET_BY: u64 = 32;

pub fn is_due(problems_seen: u64) -> bool {
    problems_seen.is_power_of_two()
}

/// Chooses the rules and macros afresh on the sample, then sets aside whatever does harm.
pub fn review(
    checkout: &mut Checkout,
    knowledge: &mut Knowledge,
    problems_seen: u64,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Review, Error> {
    let started = Instant::now();
    let solving: i64 = Solver::ALL.map(|it| knowledge.portfolio[it].work).iter().sum();
    let fuel = (FUEL_PER_PROBLEM.saturating_mul(problems_seen))
        .saturating_add(solving as u64 / 2)
        .min(MOST_FUEL);

    let sample = checkout.sample(&[])?;
    let examples: Vec<Example> = sample.iter().map(|lesson| lesson.example()).collect();
    let (budget, options) = (Budget::new(settings.limits.clone()), settings.options(true));
    let report = &mut |progress, _: &Knowledge| observer(Event::Progress(progress));
    let domain = checkout.domain();
    budget
        .within(fuel, || planning::review(domain, &examples, knowledge, options, &budget, report));
    let mut changes = checkout.commit(knowledge, &[])?.changes;

    let mut work = budget.work();
    if problems_seen >= FEWEST_TO_FORGET_BY
        && let Some(forgotten) = maintain(checkout.store, fuel, settings, observer)?
    {
        changes.set_aside.extend(forgotten.items.iter().map(|item| item.id));
        work += forgotten.work;
        checkout.reload(knowledge)?;
    }
    Ok(Review {
        problems: examples.len(),
        knowledge: changes,
        work,
        seconds: started.elapsed().as_secs_f64(),
    })
}
