//! The audit: everything that can be measured of some knowledge, the most telling first.

use serde::Serialize;

use crate::appraisal::appraise;
use crate::bench::Bench;
use crate::curve::{forgetting, ladder, learning};
use crate::finding::diagnose;
use crate::policy::{after, propose};
use crate::run::Run;
use crate::swamping::analyse;
use crate::{
    Analysis, Appraisal, Budget, Estimate, Finding, Inquiry, Metric, Performance, Policy, Progress,
    Reason, Reasoner, Removal,
};

/// What some knowledge saves and costs, and which of it is harmful.
#[derive(Clone, Debug, Serialize)]
pub struct Audit<Id = usize> {
    /// What it is measured on.
    pub metric: Metric,
    /// The problems that were measured.
    pub problems: usize,
    /// Those that were left out, since solving them again and again would take too long.
    pub left_out: usize,
    /// Those of them that reach the cap on work both with the knowledge and without.
    pub hopeless: usize,
    /// With all the knowledge.
    pub with: Performance,
    /// With none.
    pub without: Performance,
    /// The difference.
    pub utility: Estimate,
    /// The problems left out that could be solved once with the knowledge and once without.
    pub dear: Option<Dear>,
    /// With what elimination leaves. It chose by these very problems, so this is hopeful.
    pub best: Option<Performance>,
    /// The harmful sets.
    pub findings: Vec<Finding<Id>>,
    /// Each kind of which there are items.
    pub libraries: Vec<Analysis>,
    /// Each item: the useful first, and by utility.
    pub items: Vec<Appraisal<Id>>,
    /// Cost against size.
    pub curves: Curves,
    /// Whether the fuel and the time sufficed for all of it.
    pub is_complete: bool,
}

/// The problems that take too long for more than the overall comparison.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Dear {
    /// How many there are.
    pub problems: usize,
    /// With all the knowledge.
    pub with: Performance,
    /// With none.
    pub without: Performance,
}

/// Performance from the full size down.
#[derive(Clone, Debug, Serialize)]
pub struct Curves {
    /// With the items that were learned first.
    pub learning: Vec<Performance>,
    /// Forgetting at random.
    pub random: Vec<Performance>,
    /// Forgetting what elimination removes, and then the least useful.
    pub elimination: Vec<Performance>,
}

/// Audits `reasoner`. Nothing comes of it unless some problem can be measured both with the
/// knowledge and without.
pub fn audit(
    reasoner: &mut dyn Reasoner,
    inquiry: Inquiry,
    budget: &Budget,
    progress: &mut dyn FnMut(Progress),
) -> Option<Audit> {
    let metric = inquiry.metric;
    let mut bench = Bench::new(reasoner, inquiry, budget, progress);
    let sample = bench.sample()?;
    let all = sample.cheap;
    let none = bench.stage("solving without knowledge", 1.0, |bench| {
        bench.report(0, 1);
        bench.measure(&[], &all)
    })?;

    // Each stage has a share of what the earlier ones left.
    let dear = bench.stage("solving without knowledge", 0.4, |bench| compare(bench, &sample.dear));
    let mut items = bench.stage("appraising items", 0.25, |bench| appraise(bench, &all));
    let removals = bench
        .stage("eliminating", 0.3, |bench| propose(bench, Policy::Elimination, &all, None))
        .removals;
    let (findings, best) = bench.stage("diagnosing", 0.5, |bench| {
        (diagnose(bench, &all, &items, &removals), bench.measure(&after(&all, &removals), &all))
    });
    let libraries = bench.stage("analysing kinds", 0.5, |bench| analyse_all(bench, &all, &none));
    let value = |it: &Appraisal| it.worth.map_or(0.0, |worth| worth.utility.mean);
    items.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(value(b).total_cmp(&value(a))));
    let curves = trace_curves(&mut bench, &all, &none, &items, removals);

    Some(Audit {
        metric,
        problems: all.scores.len(),
        left_out: bench.inventory.problems - all.scores.len(),
        hopeless: bench.hopeless,
        with: all.performance(metric),
        without: none.performance(metric),
        utility: all.gain_over(&none, metric),
        dear,
        best: best.map(|run| run.performance(metric)),
        findings,
        libraries,
        items,
        curves,
        is_complete: !bench.was_cut_short,
    })
}

fn compare(bench: &mut Bench, dear: &Run) -> Option<Dear> {
    let (metric, problems) = (bench.inquiry.metric, dear.scores.len());
    let without = bench.measure(&[], dear).filter(|_| problems > 0)?.performance(metric);
    Some(Dear { problems, with: dear.performance(metric), without })
}

fn analyse_all(bench: &mut Bench, all: &Run, none: &Run) -> Vec<Analysis> {
    let others = |library| (library, bench.inventory.select(|item| item.library != library));
    let mut stocked: Vec<_> = (0..bench.inventory.libraries.len()).map(others).collect();
    stocked.retain(|(_, others)| others.len() < all.items.len());
    let analyse = |(done, (library, others)): (usize, &(usize, Vec<usize>))| {
        bench.report(done, stocked.len());
        let without = bench.measure(others, none)?;
        let share = 1.0 / (stocked.len() - done) as f64;
        Some(bench.stage("analysing kinds", share, |bench| analyse(bench, *library, all, &without)))
    };
    stocked.iter().enumerate().filter_map(analyse).collect()
}

fn trace_curves(
    bench: &mut Bench,
    all: &Run,
    none: &Run,
    best_first: &[Appraisal],
    mut order: Vec<Removal>,
) -> Curves {
    let kept = after(all, &order);
    let is_left =
        |item: &usize| kept.binary_search(item).is_ok() && !bench.inventory.items[*item].is_pinned;
    let rest = best_first.iter().rev().map(|appraisal| appraisal.item).filter(is_left);
    order.extend(rest.map(|item| Removal { item, reason: Reason::Crowded }));

    // Small subsets are the dearest to measure, so they go last. The empty one is known.
    let mut sizes = ladder(all.items.len());
    sizes.push(kept.len());
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes.dedup();
    let mut trace = |share, curve: &dyn Fn(&mut Bench) -> Vec<Performance>| {
        let mut points = bench.stage("tracing curves", share, |bench| curve(bench));
        // A line across sizes that were not measured would mislead.
        points
            .extend((points.len() == sizes.len()).then(|| none.performance(bench.inquiry.metric)));
        points.dedup_by_key(|point| point.items);
        points
    };
    Curves {
        learning: trace(1.0 / 3.0, &|bench| learning(bench, all, &sizes)),
        elimination: trace(1.0 / 2.0, &|bench| forgetting(bench, all, &order, &sizes)),
        random: trace(1.0, &|bench| {
            let order = propose(bench, Policy::Random, all, Some(0)).removals;
            forgetting(bench, all, &order, &sizes)
        }),
    }
}

impl Audit {
    /// The same audit, with each item known by `name` instead of by its position.
    pub fn named<Id>(self, name: impl Fn(usize) -> Id) -> Audit<Id> {
        let names = |items: Vec<usize>| items.into_iter().map(&name).collect();
        let finding = |Finding { harm, set, cure, metric, gain, share }| Finding {
            harm,
            set: names(set),
            cure: names(cure),
            metric,
            gain,
            share,
        };
        let appraisal =
            |Appraisal { item, library, verdict, uses, retrieval, worth, stand_ins }| {
                let (item, stand_ins) = (name(item), names(stand_ins));
                Appraisal { item, library, verdict, uses, retrieval, worth, stand_ins }
            };
        Audit {
            metric: self.metric,
            problems: self.problems,
            left_out: self.left_out,
            hopeless: self.hopeless,
            with: self.with,
            without: self.without,
            utility: self.utility,
            dear: self.dear,
            best: self.best,
            findings: self.findings.into_iter().map(finding).collect(),
            libraries: self.libraries,
            items: self.items.into_iter().map(appraisal).collect(),
            curves: self.curves,
            is_complete: self.is_complete,
        }
    }
}
