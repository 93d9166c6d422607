//! Sample problems, and what solving them costs under some guidance.

use itertools::Itertools;
use pddl::{Domain, Plan};
use utility::{Budget, Retrieval};

use super::{Guidance, GuidedPlanner, Records};
use crate::Example;
use crate::ground::Grounding;
use crate::search::Outcome;

/// The most work on one sample: about a tenth of a second.
const SAMPLE_FUEL: u64 = 8_000_000;

/// A failure counts as this many times [`SAMPLE_FUEL`].
const FAILURE_PENALTY: u64 = 3;

/// Differences well below this much work, a millisecond, are of no account.
const NEGLIGIBLE_WORK: u64 = 100_000;

/// How many problems to survey, and after how many failures larger ones are taken to be hopeless.
const SURVEYED: usize = 24;
const MOST_FAILURES: usize = 5;

/// A problem that is grounded, and how plain search fared on it.
pub struct Sample<'a> {
    pub source: &'a str,
    pub grounding: Grounding<'a>,
    /// Guidance cannot save this.
    grounding_work: u64,
    pub plain: Trial,
    pub plan: Option<Plan>,
}

/// One search of one sample.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// With [`FAILURE_PENALTY`] if there is no plan.
    pub work: u64,
    /// The length of the plan, if there is one.
    pub steps: Option<usize>,
    pub records: Records,
}

/// Solves `examples`, which go from small to large, by plain search as far as that is cheap.
pub fn survey<'a>(
    domain: &'a Domain,
    examples: &[Example<'a>],
    budget: &Budget,
) -> Vec<Sample<'a>> {
    let spread = (1..=SURVEYED).map(|it| (it * examples.len()).div_ceil(SURVEYED)).dedup();
    let (mut samples, mut failures) = (Vec::new(), 0);
    for example in spread.filter_map(|count| examples.get(count.checked_sub(1)?)) {
        let grounding = Grounding::new(domain, example.problem);
        let (task, grounding_work) =
            budget.measure(|| budget.within(SAMPLE_FUEL, || grounding.advance(budget)));
        let (plain, plan) = match task {
            Some(Ok(_)) => search(&grounding, &Guidance::default(), SAMPLE_FUEL, budget),
            Some(Err(_)) => continue,
            None => break,
        };
        if budget.is_spent() {
            break;
        }
        failures += usize::from(plan.is_none());
        let plan = example.plan.map(Plan::from).or(plan);
        samples.push(Sample { source: example.source, grounding, grounding_work, plain, plan });
        if failures == MOST_FAILURES {
            break;
        }
    }
    samples
}

impl Sample<'_> {
    /// Whether plain search leaves so little to save that a trial could show nothing.
    pub fn is_trivial(&self) -> bool {
        self.plain.work < NEGLIGIBLE_WORK + self.grounding_work
    }

    /// Searches under `guidance`, and gives up once that is clearly worse than `rival`.
    pub fn trial(&self, guidance: &Guidance, rival: &Trial, budget: &Budget) -> Trial {
        let fuel = SAMPLE_FUEL.min(FAILURE_PENALTY * (rival.work + NEGLIGIBLE_WORK));
        search(&self.grounding, guidance, fuel, budget).0
    }

    /// The logarithm of how many times better `trial` is than `rival`, in work and plan length.
    pub fn gain(&self, trial: &Trial, rival: &Trial) -> f64 {
        let work = |it: &Trial| (self.grounding_work + NEGLIGIBLE_WORK + it.work) as f64;
        let (steps, rival_steps) = trial.steps.zip(rival.steps).unwrap_or_default();
        (work(rival) / work(trial) * (rival_steps + 1) as f64 / (steps + 1) as f64).ln()
    }
}

fn search(
    grounding: &Grounding,
    guidance: &Guidance,
    fuel: u64,
    budget: &Budget,
) -> (Trial, Option<Plan>) {
    let mut planner = GuidedPlanner::new(grounding, guidance.clone(), Retrieval::Indexed);
    let (work, plan) = match budget.measure(|| budget.within(fuel, || planner.advance(budget))) {
        (Outcome::Solved(plan), work) => (work, Some(plan)),
        _ => (FAILURE_PENALTY * fuel, None),
    };
    (Trial { work, steps: plan.as_ref().map(Vec::len), records: planner.records() }, plan)
}
