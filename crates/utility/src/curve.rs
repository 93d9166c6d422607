//! Learning and forgetting curves: cost against the number of items, as in FUNES.

use crate::bench::Bench;
use crate::policy::{after, propose};
use crate::run::Run;
use crate::{Budget, Inquiry, Performance, Policy, Progress, Reasoner, Removal};

/// A curve has this many even steps.
const STEPS: usize = 8;

/// Below the first step, where curves are steepest, sizes fall by this factor.
const TAPER: usize = 4;

/// The way that a curve goes through the knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// The items that were learned first.
    Learning,
    /// The items that a policy would give up last.
    Forgetting(Policy),
}

/// The performance at each of `sizes`, as far as the fuel lasts.
///
/// A policy is measured here on the problems that it chose by, which flatters all but the random
/// one. To compare policies, [`forget`](crate::forget) on some problems and measure on others.
pub fn curve(
    reasoner: &mut dyn Reasoner,
    course: Course,
    sizes: &[usize],
    inquiry: Inquiry,
    budget: &Budget,
    progress: &mut dyn FnMut(Progress),
) -> Vec<Performance> {
    let mut bench = Bench::new(reasoner, inquiry, budget, progress);
    let Some(all) = bench.sample().map(|sample| sample.cheap) else { return Vec::new() };
    let order = match course {
        Course::Learning => None,
        Course::Forgetting(policy) => {
            Some(bench.stage("choosing", 0.5, |bench| propose(bench, policy, &all, Some(0))))
        }
    };
    bench.stage("tracing the curve", 1.0, |bench| match order {
        None => learning(bench, &all, sizes),
        Some(order) => forgetting(bench, &all, &order.removals, sizes),
    })
}

pub fn learning(bench: &mut Bench, all: &Run, sizes: &[usize]) -> Vec<Performance> {
    let first = |&size: &usize| all.items.iter().copied().take(size).collect();
    points(bench, all, sizes.iter().map(first))
}

pub fn forgetting(
    bench: &mut Bench,
    all: &Run,
    order: &[Removal],
    sizes: &[usize],
) -> Vec<Performance> {
    let left =
        |&size: &usize| after(all, &order[..all.items.len().saturating_sub(size).min(order.len())]);
    points(bench, all, sizes.iter().map(left))
}

fn points(
    bench: &mut Bench,
    all: &Run,
    subsets: impl ExactSizeIterator<Item = Vec<usize>>,
) -> Vec<Performance> {
    let runs = trace(bench, all, subsets);
    runs.iter().map(|run| run.performance(bench.inquiry.metric)).collect()
}

/// Measures each subset in turn, as far as the fuel lasts.
pub fn trace(
    bench: &mut Bench,
    like: &Run,
    subsets: impl ExactSizeIterator<Item = Vec<usize>>,
) -> Vec<Run> {
    let total = subsets.len();
    let measure = |(done, items): (usize, Vec<usize>)| {
        bench.report(done, total);
        bench.measure(&items, like)
    };
    subsets.enumerate().map_while(measure).collect()
}

/// Sizes from zero to `most`, in ascending order.
pub fn ladder(most: usize) -> Vec<usize> {
    let taper = std::iter::successors(Some(most / STEPS), |size| Some(size / TAPER));
    let even = (0..=STEPS).map(|step| most * step / STEPS);
    let mut sizes: Vec<_> = taper.take_while(|&size| size > 0).chain(even).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}
