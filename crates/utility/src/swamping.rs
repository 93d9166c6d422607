//! Francis and Ram's analysis of one kind of knowledge, given all the other kinds.

use serde::Serialize;

use crate::appraisal::price;
use crate::bench::Bench;
use crate::estimate::ratio;
use crate::run::Run;
use crate::threshold::{Growth, Observation};
use crate::{Cadence, Library, Metric, Retrieval, Threshold, Worth};

/// A library's growth is seen at these eighths of its size.
const EIGHTHS: [usize; 4] = [6, 4, 2, 1];

/// What one library saves and costs. Quantities are means for one problem, in work units.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    /// The library.
    #[serde(flatten)]
    pub library: Library,
    /// Its size, K.
    pub items: usize,
    /// What it is worth on the chosen metric.
    pub worth: Worth,
    /// The steps of search without it, C_p.
    pub steps_without: f64,
    /// The steps with it, C_p'.
    pub steps_with: f64,
    /// The work of a step without it, R_o.
    pub step_cost: f64,
    /// The work of retrieving from it, for each step.
    pub retrieval_per_step: f64,
    /// The same for the whole problem.
    pub retrieval_per_problem: f64,
    /// The work of one retrieval at which it would only just pay.
    pub tolerable_lookup: f64,
    /// The interaction through which it costs most.
    pub root_cause: Interaction,
    /// When it would swamp, for each way of retrieving that can be judged.
    pub thresholds: Vec<Threshold>,
}

/// How a property of the knowledge acts, through a part of the reasoner, on performance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Interaction {
    /// The property of the knowledge.
    pub parameter: String,
    /// The part of the reasoner.
    pub module: &'static str,
    /// What grows.
    pub effect: &'static str,
}

/// Compares `all` with the run `without` the library at this position.
pub fn analyse(bench: &mut Bench, position: usize, all: &Run, without: &Run) -> Analysis {
    let library = bench.inventory.libraries[position];
    let items = bench.inventory.select(|item| item.library == position);
    let now = observe(position, items.len(), all);
    let retrieval = now.lookups * now.lookup;
    let unguided = without.cost(Metric::Work);
    let steps = |run: &Run| run.mean(|score| score.trial.steps as f64);
    let least_steps = all.mean(|score| score.trial.least_steps as f64);
    let irreducible = ratio(least_steps, steps(all)).min(1.0);
    let growth = Growth { library, unguided, irreducible, now, earlier: &[] };

    let usual = bench.inventory.retrieval;
    let earlier = history(bench, position, &items, usual, all);
    let mut thresholds = vec![Growth { earlier: &earlier, ..growth }.threshold(usual, true)];
    if bench.inventory.has_both_retrievals {
        let other = if usual == Retrieval::Serial { Retrieval::Indexed } else { Retrieval::Serial };
        if let Some(run) = bench.measure_by(other, &all.items, all) {
            // The other libraries' retrieval changes too, which is no part of this one's account.
            let now = Observation { search: now.search, ..observe(position, items.len(), &run) };
            let mut seen = history(bench, position, &items, other, all);
            seen.truncate(earlier.len());
            seen.iter_mut().zip(&earlier).for_each(|(it, usual)| it.search = usual.search);
            thresholds.push(Growth { now, earlier: &seen, ..growth }.threshold(other, true));
        }
    } else if usual == Retrieval::Indexed {
        let scan =
            |it: &Observation| Observation { lookup: it.size * mean_match(all, &items), ..*it };
        let (now, seen) = (scan(&now), Vec::from_iter(earlier.iter().map(scan)));
        let scanning = Growth { now, earlier: &seen, ..growth };
        thresholds.extend((now.lookup > 0.0).then(|| scanning.threshold(Retrieval::Serial, false)));
    }

    let least_search = earlier.iter().map(|it| it.search).fold(unguided, f64::min);
    let utility = all.gain_over(without, bench.inquiry.metric);
    Analysis {
        library,
        items: items.len(),
        worth: Worth::new(utility, price(bench, all)(retrieval, all.size - without.size)),
        steps_without: steps(without),
        steps_with: steps(all),
        step_cost: ratio(without.mean(|score| score.trial.work as f64), steps(without)),
        retrieval_per_step: ratio(retrieval, steps(all)),
        retrieval_per_problem: retrieval,
        tolerable_lookup: ratio(unguided - now.search, now.lookups).max(0.0),
        root_cause: root_cause(library, now.search - least_search > retrieval),
        thresholds,
    }
}

fn observe(library: usize, size: usize, run: &Run) -> Observation {
    let lookups = run.mean(|score| score.lookups(library).count as f64);
    let work = run.mean(|score| score.lookups(library).work as f64);
    let search = run.cost(Metric::Work) - work;
    Observation { size: size as f64, search, lookups, lookup: ratio(work, lookups) }
}

/// The library as it was when it held only the first of its `items`.
fn history(
    bench: &mut Bench,
    library: usize,
    items: &[usize],
    retrieval: Retrieval,
    all: &Run,
) -> Vec<Observation> {
    let mut sizes = EIGHTHS.map(|eighths| items.len() * eighths / 8).to_vec();
    sizes.dedup();
    let at = |size: usize| {
        let subset = all.items_without(items[size..].iter().copied());
        Some(observe(library, size, &bench.measure_by(retrieval, &subset, all)?))
    };
    sizes.into_iter().filter(|&size| size > 0).map_while(at).collect()
}

/// The constant c of the paper's R = cK.
fn mean_match(run: &Run, items: &[usize]) -> f64 {
    let activity = run.scores.iter().flat_map(|score| &score.trial.activity);
    let own = activity.filter(|(item, _)| items.binary_search(item).is_ok());
    let (cost, tried) = own.fold((0, 0), |sum, (_, it)| (sum.0 + it.match_cost, sum.1 + it.tried));
    ratio(cost as f64, tried as f64)
}

/// The paper's two classes: a search-space problem if the items add more search than they take
/// to retrieve, and otherwise an architectural one.
fn root_cause(library: Library, adds_search: bool) -> Interaction {
    let (property, module, effect) = match library.cadence {
        _ if adds_search => ("choice among the", "the search", "the states searched"),
        Cadence::EachStep => ("number of", library.module, "retrieval work at each step"),
        Cadence::Once => ("number of", library.module, "retrieval work once a problem"),
    };
    Interaction { parameter: format!("the {property} {}s", library.name), module, effect }
}
