//! Markovitch and Scott's three ways in which correct knowledge does harm.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::bench::Bench;
use crate::run::Run;
use crate::{Appraisal, Estimate, Metric, Removal, Verdict};

/// A kind of harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    /// Items that are never used, and still cost something.
    Irrelevance,
    /// A set that takes more resources than a part of it does.
    HarmfulRedundancy,
    /// A set that gives poorer answers than a part of it does.
    Sociopathy,
}

/// A harmful set of items, and the removal that cures it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<Id = usize> {
    /// What is wrong.
    pub harm: Harm,
    /// The items that do the harm together.
    pub set: Vec<Id>,
    /// Those of them to remove.
    pub cure: Vec<Id>,
    /// What the gain is measured on.
    pub metric: Metric,
    /// What a problem gains by the cure, after the cure of any irrelevance.
    pub gain: Estimate,
    /// The gain, as a share of the cost before it.
    pub share: f64,
}

/// Divides what elimination removed into findings. Gains within the tolerance are none.
pub fn diagnose(
    bench: &mut Bench,
    all: &Run,
    appraisals: &[Appraisal],
    removals: &[Removal],
) -> Vec<Finding> {
    let (irrelevant, harmful): (Vec<_>, Vec<_>) = (removals.iter().map(|removal| removal.item))
        .partition(|&item| appraisals[item].verdict == Verdict::Irrelevant);
    let resource = match bench.inquiry.metric {
        Metric::Quality => Metric::Work,
        metric => metric,
    };
    let tolerance = bench.inquiry.tolerance;
    let mut findings = Vec::new();
    let mut consider = |harm, metric, cure: &[usize], before: &Run, after: &Run| {
        let (gain, share) = (after.gain_over(before, metric), after.share_gained(before, metric));
        if share > tolerance {
            let mut set = BTreeSet::from_iter(cure.iter().copied());
            let cure = set.iter().copied().collect();
            if harm != Harm::Irrelevance {
                set.extend(partners(appraisals, &set, metric, before, after));
            }
            findings.push(Finding { harm, set: Vec::from_iter(set), cure, metric, gain, share });
        }
    };

    if let Some(relevant) = bench.measure(&all.items_without(irrelevant.clone()), all) {
        consider(Harm::Irrelevance, resource, &irrelevant, all, &relevant);
        if let Some(cured) = bench.measure(&relevant.items_without(harmful.clone()), &relevant) {
            consider(Harm::HarmfulRedundancy, resource, &harmful, &relevant, &cured);
            consider(Harm::Sociopathy, Metric::Quality, &harmful, &relevant, &cured);
        }
    }
    findings
}

/// The items that stay, and beside which the cure did harm: those that take over its job or whose
/// job it could do. Failing any, those that were used on the problems that gain.
fn partners(
    appraisals: &[Appraisal],
    cure: &BTreeSet<usize>,
    metric: Metric,
    before: &Run,
    after: &Run,
) -> Vec<usize> {
    let (old, new) = (before.activity(appraisals.len()), after.activity(appraisals.len()));
    let overlaps = |&item: &usize| {
        new[item].used > old[item].used
            || appraisals[item].stand_ins.iter().any(|other| cure.contains(other))
    };
    let overlapping: Vec<_> = after.items.iter().copied().filter(overlaps).collect();
    if !overlapping.is_empty() {
        return overlapping;
    }
    let gains = before.costs(metric).zip(after.costs(metric)).map(|(old, new)| new < old);
    let gainers = before.scores.iter().zip(gains).filter(|(_, gains)| *gains);
    gainers.flat_map(|(score, _)| score.used()).collect()
}
