//! What one item saves and costs, given all the others.

use serde::Serialize;

use crate::bench::Bench;
use crate::estimate::ratio;
use crate::run::Run;
use crate::{Estimate, Metric};

/// What some knowledge is worth for one problem, on the chosen metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Worth {
    /// What it would gain if it cost nothing to have.
    pub saving: f64,
    /// What it costs to have: its retrieval, or its room. It is zero on quality.
    pub cost: f64,
    /// The saving less the cost: how much dearer a problem is without it.
    pub utility: Estimate,
}

impl Worth {
    pub(crate) fn new(utility: Estimate, cost: f64) -> Self {
        Self { saving: utility.mean + cost, cost, utility }
    }
}

/// What can be said of an item by itself. Harm is said of sets: see [`Finding`](crate::Finding).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Problems cost more without it, or get poorer answers.
    Useful,
    /// It is used, or stands in for one that is, but the others do as well.
    Redundant,
    /// It is used, and the fuel ended before its turn.
    Unmeasured,
    /// No sample problem uses it.
    Irrelevant,
}

impl Verdict {
    /// The word that users know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Useful => "useful",
            Self::Redundant => "redundant",
            Self::Unmeasured => "unmeasured",
            Self::Irrelevant => "irrelevant",
        }
    }
}

/// One item's part in the sample.
#[derive(Clone, Debug, Serialize)]
pub struct Appraisal<Id = usize> {
    /// The item.
    pub item: Id,
    /// Its kind.
    pub library: &'static str,
    /// What it comes to.
    pub verdict: Verdict,
    /// How often it was used.
    pub uses: i64,
    /// The work of retrieving it, for one problem.
    pub retrieval: f64,
    /// What it is worth, unless it is unmeasured.
    pub worth: Option<Worth>,
    /// The unused items that are used once it is gone.
    pub stand_ins: Vec<Id>,
}

/// Appraises every item, in the inventory's order. Only the used ones take trials.
pub fn appraise(bench: &mut Bench, all: &Run) -> Vec<Appraisal> {
    let mut appraisals = without_trials(bench, all);
    let mut used: Vec<_> =
        all.items.iter().copied().filter(|&it| appraisals[it].uses > 0).collect();
    used.sort_by_key(|&item| -appraisals[item].uses);
    for (done, &item) in used.iter().enumerate() {
        bench.report(done, used.len());
        let Some(without) = bench.ablate(all, item) else { break };
        let mut stand_ins: Vec<_> = without.scores.iter().flat_map(|score| score.used()).collect();
        stand_ins.retain(|&other| appraisals[other].uses == 0);
        stand_ins.sort_unstable();
        stand_ins.dedup();
        for &other in &stand_ins {
            appraisals[other].verdict = Verdict::Redundant;
        }

        let utility = all.gain_over(&without, bench.inquiry.metric);
        let is_useful = utility.mean > 0.0 || !bench.answers_as_well(&without, all);
        let size = bench.inventory.items[item].size;
        let appraisal = &mut appraisals[item];
        appraisal.verdict = if is_useful { Verdict::Useful } else { Verdict::Redundant };
        appraisal.worth = Some(Worth::new(utility, price(bench, all)(appraisal.retrieval, size)));
        appraisal.stand_ins = stand_ins;
    }
    appraisals
}

/// An unused item saves nothing. It costs its own matches, and its share of whatever work of its
/// library's retrievals no item accounts for.
fn without_trials(bench: &Bench, all: &Run) -> Vec<Appraisal> {
    let inventory = &bench.inventory;
    let (activity, problems) = (all.activity(inventory.items.len()), all.scores.len());
    let mut squares = vec![0.0; activity.len()];
    for (item, record) in all.scores.iter().flat_map(|score| &score.trial.activity) {
        squares[*item] += (record.match_cost as f64).powi(2);
    }
    let overhead = |library| {
        let items = inventory.select(|item| item.library == library);
        let matching: i64 = items.iter().map(|&item| activity[item].match_cost).sum();
        let total = all.mean(|score| score.lookups(library).work as f64);
        ratio((total - matching as f64 / problems as f64).max(0.0), items.len() as f64)
    };
    let overheads: Vec<_> = (0..inventory.libraries.len()).map(overhead).collect();
    let price = price(bench, all);

    let appraise = |(item, entry): (usize, &crate::Item)| {
        let uses = activity[item].used;
        let matching =
            Estimate::from_sums(problems, activity[item].match_cost as f64, squares[item]);
        let retrieval = matching.mean + overheads[entry.library];
        let cost = price(retrieval, entry.size);
        let utility = Estimate { mean: 0.0 - cost, margin: price(matching.margin, 0), ..matching };
        Appraisal {
            item,
            library: inventory.libraries[entry.library].name,
            verdict: if uses > 0 { Verdict::Unmeasured } else { Verdict::Irrelevant },
            uses,
            retrieval,
            worth: (uses == 0).then(|| Worth::new(utility, cost)),
            stand_ins: Vec::new(),
        }
    };
    inventory.items.iter().enumerate().map(appraise).collect()
}

/// What some work of retrieval and some room cost on the chosen metric.
pub fn price(bench: &Bench, all: &Run) -> impl Fn(f64, u64) -> f64 + use<> {
    let (metric, pace) =
        (bench.inquiry.metric, ratio(all.cost(Metric::Time), all.cost(Metric::Work)));
    move |retrieval, size| match metric {
        Metric::Work => retrieval,
        Metric::Time => retrieval * pace,
        Metric::Quality => 0.0,
        Metric::Size => size as f64,
    }
}
